"""One task with an ability, done alone or by a link: who is in it, who pays, and who suffers a critical failure."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from ledger.advice import TO_FILL, advise, retry
from ledger.command import Command
from ledger.errors import Refusal
from ledger.event import Personal
from ledger.grammar import NameArg, Wording, opt
from ledger.gurps.characters.abilities import AbilityArg, WentOffline, require_available
from ledger.gurps.characters.editing import parse_levels
from ledger.gurps.characters.fatigue import injury_from, lose_fp, require_awake
from ledger.gurps.characters.powers import owe_check
from ledger.gurps.links.combining import combine, require_members, written_sum
from ledger.gurps.links.linking import MemberValues
from ledger.gurps.state import LINK, Ability, GurpsDecision
from ledger.names import Names, listed, same
from ledger.spans import FieldName, say


class PowersCombined(Personal):
    kind = "powers_combined"
    parties = ("who", "link", "members")

    link: str
    ability: str
    members: tuple[str, ...]
    talent: int
    talent_from: str
    level: int | None = None
    level_from: str = ""
    percent: int = 0

    def tell(self, names: Names) -> list[str]:
        gain = f"+{self.percent}% of modifiers" if self.level is None else f"{self.level_from} = {self.level}"
        return [
            f'{names[self.who]} leads "{names[self.link]}"',
            f"Talent {self.talent_from} = {self.talent}; {self.ability} {gain}",
        ]


LinkOpt = Annotated[str, opt("Do it as the leader of this link.", "LINK", refers=LINK)]


def lead(
    decision: GurpsDecision, link: str, who: str, ability: str, without: Sequence[str] = ()
) -> PowersCombined:
    """Emits how the link's powers combine behind its leader."""
    together = combine(decision.state, link, who, ability, without)
    combined = PowersCombined(
        who=who,
        link=link,
        ability=ability,
        members=(who, *(member for member in decision.state.links[link].members if member != who)),
        talent=together.talent,
        talent_from=written_sum(together.talents),
        level=together.level,
        level_from=written_sum(together.levels),
        percent=together.percent,
    )
    decision.emit(combined)
    return combined


@dataclass(frozen=True, slots=True)
class Task:
    """One use of an ability, with the Talent and level that apply to it."""

    leader: str
    name: str
    ability: Ability
    talent: int
    level: int | None
    # The leader first.
    members: tuple[str, ...]
    link: str = ""
    shares: tuple[tuple[str, int], ...] = ()
    split: str | None = None

    def fp_by_member(self, cost: int) -> dict[str, int]:
        """Who pays what, unless it is left to a die."""
        if self.split == "equal":
            each, odd = divmod(cost, len(self.members))
            return {who: each + 1 if place < odd else each for place, who in enumerate(self.members)}
        shares = dict(self.shares)
        left = cost - sum(shares.values())
        if left < 0 or (left and self.leader in shares):
            raise Refusal(
                say(FieldName("paid_by"), f" adds up to {cost - left} FP, and this costs {cost}."),
                "Lower the shares." if left < 0 else "Raise the shares.",
                advise(
                    "Or share it equally", retry(paid_by=None, split="equal").labelled("Split it equally")
                ),
            )
        return {self.leader: left} | shares

    def price_text(self, decision: GurpsDecision, cost: int) -> str:
        """The cost in words: who pays it, and any HP that it would take."""
        bill = {who: part for who, part in self.fp_by_member(cost).items() if part}
        if cost and self.split == "random":
            return f"{cost} FP, from a member picked by a die"
        hurt = [
            f"{decision.name(who)} {injury} HP"
            for who, part in bill.items()
            if (injury := injury_from(decision.state, who, part))
        ]
        text = f"{cost} FP"
        if self.link and bill:
            text += f" ({listed(f'{decision.name(who)} {part}' for who, part in bill.items())})"
        if hurt:
            text += f", which would cost {listed(hurt)}"
        return text

    def pay(self, decision: GurpsDecision, cost: int, cause: str, reason: str) -> None:
        bill = self.fp_by_member(cost)
        if cost and self.split == "random" and len(self.members) > 1:
            bill = {self.members[decision.roll(len(self.members), "who pays") - 1]: cost}
        for who, part in bill.items():
            if part:
                lose_fp(decision, who, part, cause, reason)

    def suffer_critical_failure(self, decision: GurpsDecision, seconds: int) -> None:
        """A critical failure, on each member as if they had rolled it."""
        for who in self.members:
            theirs = same(self.name, decision.state.sheets[who].abilities)
            if theirs and seconds:
                decision.emit(WentOffline(who=who, ability=theirs, seconds=seconds))
            owe_check(decision, who, self._power_of(decision, who, theirs))

    def _power_of(self, decision: GurpsDecision, who: str, ability: str | None) -> str:
        """The power on which a member owes the crippling check."""
        if who == self.leader:
            return self.ability.power
        sheet, source = decision.state.sheets[who], decision.state.links[self.link].source
        powers = sheet.working_powers(source)
        if ability and sheet.abilities[ability].power in powers:
            return sheet.abilities[ability].power
        return same(self.ability.power, powers) or sheet.best_power(source)


class WithAbility(Command):
    """The base of the verbs that a link can do together."""

    section = "Stunts"
    exclusive = (("paid_by", "split"),)

    name: NameArg
    ability: AbilityArg
    link: LinkOpt = ""
    without: Annotated[
        MemberValues,
        opt("Leave out this member's ability, not their Talent.", "NAME", many=True, refers="character"),
        Wording("Leave out", parts="without"),
    ] = ()
    paid_by: Annotated[
        MemberValues,
        opt(
            "A member's share of the FP. The leader pays the rest.", "NAME=N", many=True, refers="character="
        ),
        Wording("Shares of the FP", example="Bo=2", parts="share"),
    ] = ()
    split: Annotated[
        Literal["equal", "random"] | None,
        opt("Share the FP equally, or let a die pick who pays."),
        Wording("Share the FP"),
    ] = None

    def task(self, decision: GurpsDecision, name: str) -> Task:
        """The task with the sheet's ability `name`. For a link, this emits how the powers combine."""
        who, sheet = self.name, decision.state.sheets[self.name]
        ability = sheet.abilities[name]
        require_awake(decision.state, who)
        require_available(decision.state, who, name)
        if not self.link:
            if given := [field for field in ("without", "paid_by", "split") if getattr(self, field)]:
                raise Refusal(
                    say(FieldName(given[0]), " is for a group."),
                    advise(
                        "Name the link, or do it alone",
                        retry(link=TO_FILL).labelled("Choose a link"),
                        retry(**dict.fromkeys(given)).labelled("Do it alone"),
                    ),
                )
            return Task(who, name, ability, sheet.talent(ability.power), ability.level, (who,))
        together = lead(decision, self.link, who, name, self.without)
        shares = self._shares(decision)
        return Task(
            who,
            name,
            ability,
            together.talent,
            together.level,
            together.members,
            self.link,
            shares,
            self.split,
        )

    def _shares(self, decision: GurpsDecision) -> tuple[tuple[str, int], ...]:
        # By name, so that an error quotes what was typed and not an id.
        shares = [text.partition("=") for text in self.paid_by]
        ids = {decision.name(who): who for who, _, _ in shares}
        typed = [decision.name(who) + equals + part for who, equals, part in shares]
        require_members(decision.state, self.link, list(ids.values()))
        return tuple((ids[name], part) for name, part in parse_levels(typed, "paid_by", "Bo=2").items())
