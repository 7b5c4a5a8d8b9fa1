"""The column that a roll is made on, and each thing that shifted it (E2, E4, E5, H8, S4)."""

from collections.abc import Iterable, Iterator
from typing import Annotated, NamedTuple

from pydantic import Field

from ledger.faserip.forms import DODGING, ESCAPING
from ledger.faserip.ranks import Rank
from ledger.faserip.state import AN_EFFECT, EVERY_ROLL, Faserip, Hero, Shift
from ledger.grammar import Label, Wording, opt
from ledger.names import pick

Columns = Annotated[int, Field(ge=-20, le=20)]
ColumnsOpt = Annotated[Columns, opt("Shift the column, such as by 2 or -1.", "N"), Wording("Column shift")]
TalentOpt = Annotated[Label | None, opt("A talent that helps with this roll.", "TALENT", refers="talent")]


class Column(NamedTuple):
    """The rank to roll on, and the shifts that led to it, as the roll will record them."""

    rank: Rank
    shifts: tuple[Shift, ...] = ()


def column_for(
    state: Faserip,
    who: str,
    trait: str,
    *,
    cs: int = 0,
    form: str = "",
    talent: str | None = None,
    others: Iterable[Shift] = (),
    check: bool = False,
    penalty: bool = True,
) -> Column:
    """Gathers every shift of a character's roll. They are summed before the ladder's ends stop them.

    `form` is the form of attack, `talent` one that was named for this roll, and `others` are the caller's own.
    Effects on every roll spare a `check` for slam, stun or kill, and a Kill check also takes no `penalty`.
    """
    hero = state.heroes[who]
    number, shifts = _trait_shifts(state, hero, trait)
    if not check:
        shifts += _effect_shifts(hero, EVERY_ROLL, form)
        if (defense := state.defense_of(who)) and defense.form == DODGING:
            shifts.append(Shift(-state.number("dodge.penalty"), "dodging"))
    if penalty:
        shifts.append(Shift(state.penalty(who), "recovering"))
    shifts += [*_best_talent(state, who, trait, form, talent), *others, Shift(cs, "circumstances")]
    return shifted(state, state.ladder.of(abs(number)), shifts)


def may_be_shifted(state: Faserip, who: str) -> set[str]:
    """The traits and gear for which `column_for`, given nothing more, may differ from their own rank."""
    hero = state.heroes[who]
    if hero.effects or hero.recovering or state.defense_of(who):
        return set(hero.ranked)
    return {*hero.stunts, *(talent.helps for talent in hero.talents.values())}


def shifted(state: Faserip, rank: Rank, shifts: Iterable[Shift]) -> Column:
    """A rank moved by these shifts."""
    counted = tuple(shift for shift in shifts if shift.cs)
    column = state.ladder.shifted(rank, sum(shift.cs for shift in counted if not shift.sets))
    return Column(column, counted if state.rules["rolls.working"] else ())


def column_of(state: Faserip, who: str, trait: str) -> Rank:
    """The trait's own column: with the effects on it and a stunt's shift, and nothing that belongs to a roll."""
    number, shifts = _trait_shifts(state, state.heroes[who], trait)
    return shifted(state, state.ladder.of(abs(number)), shifts).rank


def _trait_shifts(state: Faserip, hero: Hero, trait: str) -> tuple[int, list[Shift]]:
    """The number to start from, and the shifts that belong to the trait itself."""
    stunt = hero.stunts.get(trait)
    shifts: list[Shift]
    if stunt is None:
        number, shifts = hero.current(trait), []
    else:
        own = stunt.number
        number, shifts = _trait_shifts(state, hero, stunt.power) if own is None else (own, [])
        shifts.append(Shift(stunt.columns, "copies a costlier power"))
    for effect in hero.effects.values():
        if effect.trait == trait and effect.number is not None:
            was = _lasting_rank(state, hero, trait)
            now = state.ladder.of(effect.number)
            why = f"{effect.label or AN_EFFECT}, to {now.name}"
            number, shifts = effect.number, [Shift(now.place - was.place, why, sets=True)]
    return number, shifts + _effect_shifts(hero, trait)


def _lasting_rank(state: Faserip, hero: Hero, trait: str) -> Rank:
    if stunt := hero.stunts.get(trait):
        return state.ladder.of(hero.current(stunt.power) if stunt.number is None else stunt.number)
    return state.ladder.of(abs(hero.current(trait)))


def _effect_shifts(hero: Hero, trait: str, form: str = "") -> list[Shift]:
    """No hold shifts an escape. Ruling: the holds of several count once."""
    counting = (it for it in hero.effects.values() if not (it.against or (it.by and form == ESCAPING)))
    shifts = (Shift(it.columns, it.label or AN_EFFECT) for it in counting if it.trait == trait)
    return list(dict.fromkeys(shifts))


def _best_talent(state: Faserip, who: str, trait: str, form: str, named: str | None) -> Iterator[Shift]:
    """Ruling: of the talents that apply, only the highest tier counts."""
    hero = state.heroes[who]
    helped = {trait, form, hero.stunts[trait].power if trait in hero.stunts else ""} - {""}
    applying = [name for name, talent in hero.talents.items() if talent.helps in helped]
    if named:
        what = f"talent of {state.name_of(who)}'s"
        applying.insert(0, pick(named, hero.talents, what, field="talent"))
    if applying:
        best = max(applying, key=lambda name: hero.talents[name].tier)
        yield Shift(hero.talents[best].tier, best)
