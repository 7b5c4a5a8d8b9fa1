"""Team pools (P1-P4)."""

from typing import Annotated, Self, cast

from ledger.advice import TO_FILL, advise, retry, suggest
from ledger.command import Command, Past
from ledger.common.several import ForSeveral, each_of, stored_form
from ledger.errors import Refusal
from ledger.faserip.conditions import check_in_play
from ledger.faserip.karma.pool_events import (
    PoolCreated,
    PoolDissolved,
    PoolJoined,
    PoolLeft,
    PoolLocked,
    PoolUnlocked,
)
from ledger.faserip.payments import check_member, check_not_dissolved
from ledger.faserip.state import Faserip, Pool
from ledger.grammar import AmountArg, Count, Label, NameArg, WhoArg, Wording, arg, opt
from ledger.model.decision import Decision
from ledger.names import key

ACCOUNTS = ("luck", "earned")


def leave(decision: Decision[Faserip], pool: str, who: str) -> None:
    """The member takes an equal share. A pool that is left with one member dissolves (P4)."""
    _take_share(decision, pool, who)
    if len(decision.state.pools[pool].members) == 1:
        dissolve(decision, pool)


def dissolve(decision: Decision[Faserip], pool: str) -> None:
    """The members leave in the order they joined, so the last takes what rounding left."""
    for who in list(decision.state.pools[pool].members):
        _take_share(decision, pool, who)
    decision.emit(PoolDissolved(who=pool))


def _take_share(decision: Decision[Faserip], pool: str, who: str) -> None:
    members = len(decision.state.pools[pool].members)
    decision.emit(PoolLeft(pool=pool, who=who))
    for account in ACCOUNTS:
        share = decision.state.balance(pool, account) // members
        decision.move(f"{pool}:{account}", f"{who}:{account}", share, "pool share")


def _admit(decision: Decision[Faserip], pool: str, who: str) -> None:
    check_in_play(decision.state, who)
    decision.emit(PoolJoined(pool=pool, who=who))


class CreatePool(Command):
    """Form a team pool of two or more."""

    verb = "pool create"
    section = "Team pools"
    example = 'pool create "Night Watch" Ada,Bo'

    name: Annotated[Label, arg("POOL")]
    who: WhoArg
    temporary: Annotated[bool, opt("It ends with the adventure, and takes luck.")] = False
    balance: Annotated[Count, opt("An opening balance.", "N")] = 0

    def decide(self, decision: Decision[Faserip]) -> None:
        decision.resolver.check_new(self.name)
        if len(self.who) < 2:
            raise Refusal(
                "A team pool needs at least two members.", "Name them all, as in Ada,Bo.", field="who"
            )
        pool, npc = decision.new_id(), all(decision.state.roster[who].npc for who in self.who)
        decision.emit(PoolCreated(who=pool, name=self.name, temporary=self.temporary, npc=npc))
        for who in self.who:
            _admit(decision, pool, who)
        decision.move("sources:opening", f"{pool}:earned", self.balance, "opening", "opening balance")


class PoolCommand(Command):
    section = "Team pools"

    pool: Annotated[str, arg("POOL", refers="pool"), Wording("Team pool")]

    def active_pool(self, decision: Decision[Faserip]) -> Pool:
        """The pool, unless it has dissolved."""
        check_not_dissolved(decision.state, self.pool)
        return decision.state.pools[self.pool]


class JoinPool(PoolCommand):
    """Add a member."""

    verb = "pool join"
    example = "pool join Watch Cy"

    name: NameArg

    def decide(self, decision: Decision[Faserip]) -> None:
        pool = self.active_pool(decision)
        member, team = decision.state.named(self.name), decision.state.named(self.pool)
        if self.name in pool.members:
            give = suggest("pool give", pool=team, name=member, amount=TO_FILL).labelled("Give Karma")
            cause = f'{member.name} is already a member of "{team.name}".'
            raise Refusal(cause, advise("A member can add Karma to it", give), field="name")
        if self.name in pool.left:
            start = suggest("adventure start", name=TO_FILL).labelled("Start an adventure")
            cause = f'{member.name} left "{team.name}" in this adventure.'
            raise Refusal(cause, advise("They can rejoin in the next", start), field="name")
        _admit(decision, self.pool, self.name)


class LeavePool(PoolCommand):
    """Leave a pool with an equal share of it."""

    verb = "pool leave"
    example = "pool leave Watch Cy"

    name: NameArg

    def decide(self, decision: Decision[Faserip]) -> None:
        check_member(decision.state, self.name, self.pool)
        leave(decision, self.pool, self.name)


class GiveToPool(ForSeveral, PoolCommand):
    """Give earned Karma to a pool. A temporary pool takes luck first. Several each give the whole amount."""

    verb = "pool give"
    caption = "Give to a pool"
    example = "pool give Watch Ada 50"

    amount: AmountArg

    def resolved(self, history: Past, today: str) -> Self:
        """Here the party is those of it who belong to the pool."""
        command = super().resolved(history, today)
        members = cast(Faserip, history.state).pools[command.pool].members
        givers = tuple(who for who in each_of(command.name) if who in members)
        if givers and isinstance(self.name, str) and key(self.name) == "party":
            return command.model_copy(update={"name": stored_form(givers)})
        return command

    def decide(self, decision: Decision[Faserip]) -> None:
        for who in each_of(self.name):
            self._give(decision, who)

    def _give(self, decision: Decision[Faserip], who: str) -> None:
        check_member(decision.state, who, self.pool)
        luck, earned = (decision.state.balance(who, account) for account in ACCOUNTS)
        usable = luck if self.active_pool(decision).temporary else 0
        if self.amount > usable + earned:
            unusable = f" ({luck:,} luck cannot go to a permanent pool)" if luck > usable else ""
            most = usable + earned
            raise Refusal(
                f"{decision.name(who)} cannot give {self.amount:,} Karma, only {most:,}{unusable}.",
                advise("Give less", retry(amount=most).labelled(f"Give {most:,}"))
                if most
                else "Earn some first.",
                field="amount",
            )
        usable = min(usable, self.amount)
        for account, part in zip(ACCOUNTS, (usable, self.amount - usable), strict=True):
            decision.move(f"{who}:{account}", f"{self.pool}:{account}", part, "pool gift")


class LockPool(PoolCommand):
    """Stop a pool from paying."""

    verb = "pool lock"
    example = "pool lock Watch"

    def decide(self, decision: Decision[Faserip]) -> None:
        if self.active_pool(decision).locked:
            team = decision.state.named(self.pool)
            unlock = advise(
                "It can be opened again", suggest("pool unlock", pool=team).labelled("Unlock the pool")
            )
            raise Refusal(f'"{team.name}" is already locked.', unlock, field="pool")
        decision.emit(PoolLocked(who=self.pool))


class UnlockPool(PoolCommand):
    """Let a locked pool pay again."""

    verb = "pool unlock"
    example = "pool unlock Watch"

    def decide(self, decision: Decision[Faserip]) -> None:
        if not self.active_pool(decision).locked:
            team, advice = decision.name(self.pool), "Its members can already pay from it."
            raise Refusal(f'"{team}" is not locked.', advice, field="pool")
        decision.emit(PoolUnlocked(who=self.pool))


class DissolvePool(PoolCommand):
    """End a pool, and share it out."""

    verb = "pool dissolve"
    example = "pool dissolve Watch"

    def decide(self, decision: Decision[Faserip]) -> None:
        self.active_pool(decision)
        dissolve(decision, self.pool)
