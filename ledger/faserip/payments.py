"""Which accounts pay for what, and in which order (K1, K3, P2)."""

from collections.abc import Iterable, Iterator
from typing import Annotated

from ledger.advice import TO_FILL, Advice, Suggestion, advise, retry, suggest
from ledger.errors import Refusal
from ledger.faserip.prices import share_of
from ledger.faserip.state import Faserip
from ledger.grammar import Wording, opt
from ledger.model.accounts import LossAssessed
from ledger.model.decision import Decision

KARMA = "Karma"

PoolOpt = Annotated[str, opt("Pay from this team pool.", "POOL", refers="pool"), Wording("Team pool")]


def available(state: Faserip, accounts: Iterable[str]) -> int:
    """What the accounts hold between them."""
    return sum(state.books.get(account, 0) for account in accounts)


def draw(
    decision: Decision[Faserip],
    accounts: Iterable[str],
    target: str,
    amount: int,
    cause: str,
    reason: str,
    session: int | None = None,
) -> None:
    """Takes from each account in turn, as far as they reach."""
    for account in accounts:
        part = min(amount, decision.state.books.get(account, 0))
        decision.move(account, target, part, cause, reason, session=session)
        amount -= part


def check_not_dissolved(state: Faserip, pool: str) -> None:
    if state.pools[pool].dissolved:
        raise Refusal(
            f'Team pool "{state.name_of(pool)}" has dissolved.',
            advise("Form another", suggest("pool create", name=TO_FILL, who=TO_FILL).labelled("Form a pool")),
            field="pool",
        )


def check_member(state: Faserip, who: str, pool: str) -> None:
    check_not_dissolved(state, pool)
    if who not in state.pools[pool].members:
        member, team = state.named(who), state.named(pool)
        raise Refusal(
            f'{member.name} is not a member of "{team.name}".',
            advise("Join it first", suggest("pool join", pool=team, name=member).labelled("Join the pool")),
            field="pool",
        )


def paying_accounts(state: Faserip, who: str, pool: str, luck: bool) -> list[str]:
    """The accounts that pay for a character. Luck pays only on rolls."""
    if pool:
        check_member(state, who, pool)
        if state.pools[pool].locked:
            unlock = suggest("pool unlock", pool=state.named(pool)).labelled("Unlock the pool")
            raise Refusal(
                f'Team pool "{state.name_of(pool)}" is locked and pays nothing.',
                advise("Unlock it first", unlock),
                field="pool",
            )
    payer = pool or who
    return [f"{payer}:luck", f"{payer}:earned"] if luck else [f"{payer}:earned"]


def from_each_source(state: Faserip, who: str, way: Suggestion, least: int) -> Iterator[Suggestion]:
    """A priced way to spend Karma on a roll, from the character's own and each team pool's, if it holds `least`."""
    for payer in (who, *state.pools_open_to(who)):
        if (held := state.spendable(payer)) >= least:
            paid = way if payer == who else way.filled(pool=state.named(payer))
            source = "" if payer == who else f" from {state.name_of(payer)}"
            yield paid.labelled(way.label + source, min(way.price or 0, held))


def spend(
    decision: Decision[Faserip],
    who: str,
    amount: int,
    cause: str,
    reason: str,
    pool: str = "",
    luck: bool = False,
) -> None:
    """Pays the whole amount or refuses. The command must have a `pool` field, which the refusal may suggest."""
    accounts = paying_accounts(decision.state, who, pool, luck)
    if (held := available(decision.state, accounts)) < amount:
        raise _cannot_pay(decision.state, who, pool, amount, held, reason or cause, luck)
    reason = f"{reason or cause}, for {decision.name(who)}" if pool else reason
    draw(decision, accounts, f"sinks:{cause}", amount, cause, reason)


def _cannot_pay(
    state: Faserip, who: str, pool: str, amount: int, held: int, what: str, luck: bool
) -> Refusal:
    payer = f'Team pool "{state.name_of(pool)}"' if pool else state.name_of(who)
    has = f"{held:,} in all" if luck else f"{held:,} earned"
    if not luck and (unusable := state.balance(pool or who, "luck")):
        has += f" ({unusable:,} luck pays only for rolls)"
    advice = []
    for other in map(state.named, state.pools_open_to(who)):
        holds = state.balance(other.id, "earned")
        if other.id != pool and holds >= amount:
            from_pool = retry(pool=other).labelled(f"Pay from {other.name}")
            advice.append(advise(f'Team pool "{other.name}" holds {holds:,}', from_pool))
    advice = advice or list(_paying_together(state, who, pool, amount, luck))
    return Refusal(
        f'{payer} cannot pay {amount:,} Karma for "{what}": {has}.',
        *(advice or [advise(f"{amount - held:,} more is needed: earn it first.")]),
    )


def _paying_together(state: Faserip, who: str, tried: str, amount: int, luck: bool) -> Iterator[Advice]:
    """How a pool that is short could pay, once the character has given it the rest."""
    for pool in sorted(state.pools_open_to(who), key=lambda other: other != tried):
        holds, can_give = (
            available(state, paying_accounts(state, who, pool, luck)),
            state.balance(who, "earned"),
        )
        # A temporary pool takes luck first, which may be of no use here.
        ahead = state.balance(who, "luck") if state.pools[pool].temporary else 0
        short, team = amount - holds, state.named(pool)
        if not (holds and 0 < short <= can_give + (ahead if luck else 0)):
            continue
        gift = short if luck else short + ahead
        give = suggest("pool give", pool=team, name=state.named(who), amount=gift)
        yield advise(
            f'Team pool "{team.name}" holds {holds:,}, and together they have enough. First give it the rest',
            give.labelled(f"Give {gift:,} to {team.name}"),
        )
        if pool == tried:
            yield advise("Then try again.")
        else:
            yield advise("Then pay from it", retry(pool=team).labelled(f"Pay from {team.name}"))
        return


def gain(
    decision: Decision[Faserip], who: str, usual: int, cause: str, reason: str, session: int | None = None
) -> None:
    """Gives a hero their share of an award, a deed or a victory."""
    share = share_of(decision.state, who, "gain", usual)
    decision.gain(who, share.amount, cause, reason, session=session)
    share.recorded(decision)


def lose(
    decision: Decision[Faserip],
    who: str,
    due: int | None,
    cause: str,
    reason: str,
    session: int | None = None,
) -> None:
    """Takes a loss from earned Karma and then luck. It stops at zero, and spares the advancement pool.

    With None for `due`, all of that is forfeit, and so is all that is in the character's team pools.
    """
    state = decision.state
    covering = state.pools_open_to(who) if state.rules["karma.pool_covers_losses"] else []
    owners = [who, *(state.pools_of(who) if due is None else covering)]
    accounts = [f"{owner}:{account}" for owner in owners for account in ("earned", "luck")]
    held = available(state, accounts)
    share = share_of(state, who, "loss", held if due is None else due)
    due = share.amount
    decision.emit(LossAssessed(who=who, due=due, taken=min(due, held), unit=KARMA, reason=reason))
    draw(decision, accounts, f"losses:{cause}", due, cause, reason, session)
    share.recorded(decision)
