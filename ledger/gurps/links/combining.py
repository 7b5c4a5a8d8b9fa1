"""What a link lends its leader: effective Talent, and a level or a share of modifiers."""

from collections.abc import Sequence
from typing import NamedTuple

from ledger.advice import TO_FILL, advise, suggest
from ledger.errors import Refusal
from ledger.gurps.characters.abilities import require_working
from ledger.gurps.state import GurpsState
from ledger.names import listed, same


class Share(NamedTuple):
    """`percent` of one member's `amount`."""

    who: str
    power: str
    amount: int
    percent: int


class Combination(NamedTuple):
    talents: tuple[Share, ...]
    # Empty for an ability without levels, which has `boosts` instead.
    levels: tuple[Share, ...]
    boosts: tuple[Share, ...]

    @property
    def talent(self) -> int:
        return _total(self.talents)

    @property
    def level(self) -> int | None:
        return _total(self.levels) if self.levels else None

    @property
    def percent(self) -> int:
        return sum(share.percent for share in self.boosts)


def _total(shares: Sequence[Share]) -> int:
    return sum(share.amount * share.percent for share in shares) // 100


def written_sum(shares: Sequence[Share]) -> str:
    """The sum as a GM would write it: 3 + 2/2 + (2+2+4)/4."""
    terms = []
    for percent in dict.fromkeys(share.percent for share in sorted(shares, key=lambda share: -share.percent)):
        amounts = [str(share.amount) for share in shares if share.percent == percent]
        sum_ = amounts[0] if len(amounts) == 1 else f"({'+'.join(amounts)})"
        part = f"/{100 // percent}" if percent and 100 % percent == 0 else f" x {percent}%"
        terms.append(sum_ if percent == 100 else sum_ + part)
    return " + ".join(terms)


def extra_heavy_load(state: GurpsState, ability: str, level: int | None) -> int | None:
    """The extra-heavy load in pounds, for an ability that lifts."""
    if level is None or not same(ability.partition(" (")[0], state.words("effort.lifts")):
        return None
    return state.number("effort.load") * level * level


def require_members(state: GurpsState, link: str, named: Sequence[str]) -> None:
    members = state.links[link].members
    for who in named:
        if who not in members:
            linked = listed(map(state.name_of, members)) or "no one"
            raise Refusal(
                f'{state.name_of(who)} is not linked in "{state.name_of(link)}", which holds {linked}.',
                advise(
                    "Name a member, or link the whole group again",
                    suggest("link", link=state.name_of(link), who=TO_FILL).labelled("Link up again"),
                ),
            )


def combine(state: GurpsState, link: str, leader: str, name: str, without: Sequence[str] = ()) -> Combination:
    """What the link lends its leader for the ability `name`. Those `without` lend only their Talent."""
    require_members(state, link, [leader, *without])
    if leader in without:
        raise state.refusal(
            leader, f"leads with {name}, so cannot be left out.", "Choose another leader.", field="without"
        )
    require_working(state, leader, name)
    source, sheet = state.links[link].source, state.sheets[leader]
    ability = sheet.abilities[name]
    if ability.power not in sheet.working_powers(source):
        raise Refusal(
            f'"{state.name_of(link)}" combines {source} powers, and {name} belongs to none.',
            "Use it without the link.",
            field="link",
        )
    others = [who for who in state.links[link].members if who != leader]
    talents = (
        Share(leader, ability.power, sheet.talent(ability.power), 100),
        *(_talent(state, who, ability.power, source) for who in others),
    )
    lent = [share for who in others if who not in without and (share := _lent(state, who, name, source))]
    alike = [share for share in lent if same(share.power, [ability.power])]
    unlike = [share for share in lent if share not in alike]
    if ability.level is None:
        boosts = _at_percent(alike, state.number("combine.same_percent"))
        return Combination(talents, (), boosts + _at_percent(unlike, state.number("combine.other_percent")))
    own = Share(leader, ability.power, ability.level, 100)
    highest, *rest = sorted([own, *alike], key=lambda share: -share.amount)
    levels = _at_percent(rest, state.number("combine.same_power"))
    levels += _at_percent(unlike, state.number("combine.same_source"))
    return Combination(talents, (highest, *levels), ())


def _at_percent(shares: Sequence[Share], percent: int) -> tuple[Share, ...]:
    return tuple(share._replace(percent=percent) for share in shares)


def _talent(state: GurpsState, who: str, power: str, source: str) -> Share:
    sheet = state.sheets[who]
    if theirs := same(power, sheet.working_powers(source)):
        return Share(who, theirs, sheet.talent(theirs), state.number("combine.same_power"))
    best = sheet.best_power(source)
    return Share(who, best, sheet.talent(best), state.number("combine.same_source"))


def _lent(state: GurpsState, who: str, name: str, source: str) -> Share | None:
    """A member's level in the same ability, if it is available and of the link's source."""
    sheet = state.sheets[who]
    theirs = same(name, sheet.abilities)
    if not (theirs and sheet.available(theirs)):
        return None
    ability = sheet.abilities[theirs]
    working = ability.power in sheet.working_powers(source)
    return Share(who, ability.power, ability.level or 0, 100) if working else None
