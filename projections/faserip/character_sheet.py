"""The character sheet, and a team pool's."""

from collections.abc import Collection, Iterator
from functools import lru_cache

from ledger.common.clock import span
from ledger.faserip.characters.sheet_json import (
    StuntJson,
    karma_json,
    pool_json,
    stunt_json,
)
from ledger.faserip.conditions import turns_left
from ledger.faserip.effect_words import what_it_does
from ledger.faserip.forms import ability_for, damage_with
from ledger.faserip.ranks import Rank
from ledger.faserip.rolls.shifts import column_for, may_be_shifted
from ledger.faserip.state import (
    ABILITIES,
    CIVILIAN,
    POPULARITY,
    RESOURCES,
    Effect,
    Faserip,
    Hero,
    Talent,
    effect_title,
)
from ledger.names import counted, listed
from ledger.spans import CastLink, Figure, Result, Shorthand, joined, say, term
from projections.document import Block, Cell, Facts, Table, advice_line, figure
from projections.lens import Urgency
from projections.sheets import role, sheet_heading
from projections.view import View


def health_cell(points: int, most: int, path: str) -> Cell:
    """Health out of its maximum, in the tone "bad" at a quarter or less."""
    return Cell(Figure(points, most), "bad" if points * 4 <= most else "warn" if points < most else "", path)


def time_until(state: Faserip, who: str, moment: int) -> str:
    return span(moment - state.clock_of(who), state.number("clock.turn"))


def status_cell(view: View[Faserip], who: str) -> Cell:
    state = view.state
    hero = state.heroes[who]
    status = hero.status
    if status in ("dying", "fading"):
        left = counted(turns_left(state, who, status == "fading"), "turn")
        return Cell(f"{status.upper()}, {left} left", "bad", "status")
    waking = [track.wakes_at for track in (hero.body, hero.mind) if track.wakes_at]
    if status == "unconscious" and waking and not view.players:
        return Cell(f"{status}, {time_until(state, who, max(waking))}", "warn", "status")
    if status != "conscious":
        return Cell(status, "warn" if status == "unconscious" else "bad", "status")
    notes = ["a roll to settle"] if hero.open_roll else []
    if hero.due:
        notes.append(f"{hero.due.result} check due")
    if hero.recovering:
        notes.append(f"recovering, {state.penalty(who)} CS")
    return Cell(", ".join(notes) or status, "warn" if notes else "", "status")


def progress_cell(state: Faserip, name: str, stunt: StuntJson) -> Cell:
    goal, done = state.number("stunts.mastery"), stunt["successes"]
    bar = Shorthand(f"[{'#' * min(done, goal):.<{goal}}] ", "") if goal <= 20 else ""
    return Cell(say(bar, Figure(done, goal)), "good" if stunt["mastered"] else "", f"stunts.{name}.successes")


def next_step(stunt: StuntJson) -> Cell:
    """The color that the next attempt needs, or why there will be none."""
    if stunt["needs"] is None:
        return Cell("mastered", "good")
    if stunt["forbidden"]:
        return Cell("forbidden", "bad")
    return Cell(say("needs ", Result(stunt["needs"])), stunt["needs"])


def hero_page(view: View[Faserip], who: str) -> Iterator[Block]:
    state, hero = view.state, view.state.heroes[who]
    yield sheet_heading(view.name(who), ", ".join(filter(None, (hero.ethos, role(view, who)))))
    is_masked = hero.civilian_popularity is not None
    described = {"Secret identity" if is_masked else "Real name": hero.real_name, "About": hero.about}
    if known := [(label, " ".join(text.split())) for label, text in described.items() if text]:
        yield Facts(known)
    yield Facts(list(_vitals(view, who)))
    headers = ["Trait", "Rank", "Number", *map(Result, ("Green", "Yellow", "Red")), "Note"]
    yield Table(headers, _traits(state, who), (2, 3, 4, 5), "Traits")
    if hero.attacks:
        yield Table(["Attack", "Form", "Rolls", "Damage"], [*_attacks(state, hero)], (3,), "Attacks")
    if stunts := {name: stunt_json(state, who, name) for name in hero.stunts}:
        rows: list[list[str | Cell]] = [
            [name, stunt["power"], stunt["rank"], progress_cell(state, name, stunt), next_step(stunt)]
            for name, stunt in stunts.items()
        ]
        yield Table(["Stunt", "Power", "Rank", "Successes", "Next"], rows, title="Stunts")
    lists: dict[str, Collection[str]] = {
        "Talents": [_talent(name, talent) for name, talent in hero.talents.items()],
        "Gear": [name for name, number in hero.gear.items() if number is None],
        "Notes": [notes] if (notes := _notes(hero)) else [],
        "Effects": list(_effects(state, who)),
        "Contacts": [_contact(view, contact) for contact in hero.contacts],
        "Quirks": hero.quirks,
        "Tags": hero.tags,
        "Pools": [view.name(pool) for pool in state.pools_of(who)],
    }
    if facts := [(label, joined(", ", names)) for label, names in lists.items() if names]:
        yield Facts(facts)
    if hero.open_roll or hero.due:
        from projections.pending import waiting

        yield from (
            advice_line(held.advice, "warn") for held in waiting(view, Urgency.HOLDS) if held.who == who
        )


def _contact(view: View[Faserip], contact: str) -> str:
    return CastLink(contact, who) if (who := view.cast.named_in(contact)) else contact


def _talent(name: str, talent: Talent) -> str:
    details = [f"tier {talent.tier}"] if talent.tier > 1 else []
    if talent.helps:
        details.append(f"helps {talent.helps}")
    return f"{name} ({', '.join(details)})" if details else name


def _notes(hero: Hero) -> str:
    """Those on talents and on gear without a rank. The rest show beside their trait."""
    unranked = (name for name, number in hero.gear.items() if number is None)
    noted = (("talent", hero.talents), ("gear", unranked))
    return "; ".join(
        f"{name}: {note}" for sort, names in noted for name in names if (note := hero.note(sort, name))
    )


def effect_in_words(state: Faserip, who: str, effect: Effect) -> str:
    title = effect_title(effect.label, effect.by, effect.against, state.name_of)
    details = what_it_does(effect, state.number("clock.turn"), state.name_of)
    if effect.ends_at and effect.ends_at > state.clock_of(who):
        details.append(f"{time_until(state, who, effect.ends_at)} left")
    text = ", ".join(details)
    return f"{title} ({text})" if title and text else title or text


def _effects(state: Faserip, who: str) -> Iterator[str]:
    """Those with a name or on all rolls. The rest show beside their trait."""
    effects = state.heroes[who].effects.values()
    return (effect_in_words(state, who, effect) for effect in effects if effect.label or not effect.trait)


def _attacks(state: Faserip, hero: Hero) -> Iterator[list[str | Cell]]:
    for name, attack in hero.attacks.items():
        damage = hero.damage_of(name)
        deals = Cell("by form", "dim") if damage is None else figure(damage, f"attacks.{name}.damage")
        if damage is None and attack.material is not None:
            deals = figure(damage_with(state, hero, attack.form, attack.material), f"attacks.{name}.material")
        form = joined(", ", [*([term(attack.form)] if attack.form else []), *attack.qualities])
        if attack.resisted_by:
            yield [
                name,
                form,
                Cell("no roll", "dim"),
                Cell("none", "dim") if attack.damage is None else deals,
            ]
        else:
            yield [name, form, attack.trait or ability_for(state, attack.form), deals]


def _vitals(view: View[Faserip], who: str) -> Iterator[tuple[str, Cell]]:
    state, hero = view.state, view.state.heroes[who]
    most, karma = hero.maximum(), karma_json(state, who)
    yield "Status", status_cell(view, who)
    yield "Health", health_cell(hero.body.points, most, "health")
    if state.word("health.when_down") == "negative-health":
        yield "Negative Health", health_cell(most - hero.body.negative_lost, most, "negative_health")
    if state.word("health.mental") != "off":
        yield "Mental Health", health_cell(hero.mind.points, hero.maximum(mental=True), "mental_health")
    if armor := hero.rated(hero.armor):
        yield "Armor", figure(armor, "armor")
    if force_field := hero.rated(hero.force_field):
        yield "Force field", figure(force_field, "force_field")
    for trait, kinds in hero.protections.items():
        yield f"{trait}, against {listed(kinds)}", figure(hero.rated(trait), f"protections.{trait}.number")
    if karma["luck"] or state.word("karma.starting") == "luck":
        yield "Luck", figure(karma["luck"], "karma.luck")
    yield "Earned Karma", figure(karma["earned"], "karma.earned", "strong")
    yield "Advancement", figure(karma["advancement"], "karma.advancement")
    if karma["owed"]:
        yield "Karma owed", figure(karma["owed"], "karma.owed", "bad")


def _traits(state: Faserip, who: str) -> list[tuple[str | Cell, ...]]:
    """Each trait with the lowest d100 for each color, as it would be rolled now."""
    hero = state.heroes[who]
    paths = {name: f"abilities.{name.lower()}.number" for name in ABILITIES}
    paths |= {name: f"powers.{name}.number" for name in hero.powers}
    paths |= {RESOURCES: "resources.number", POPULARITY: "popularity"}
    if hero.civilian_popularity is not None:
        paths[CIVILIAN] = "civilian_popularity"
    paths |= {name: f"gear.{name}.number" for name, number in hero.gear.items() if number is not None}
    ladder, shifting = state.ladder, may_be_shifted(state, who)
    rows = []
    for name, path in paths.items():
        number, ends_in = hero.current(name), ""
        rank = ladder.of(abs(number))
        column = column_for(state, who, name).rank if name in shifting else rank
        if (effect := hero.effects.get(name)) and effect.ends_at:
            ends_in = time_until(state, who, effect.ends_at)
        lasting, note = hero.traits.get(name), hero.note_on_trait(name)
        if hero.is_civilian(name):
            lasting, note, column = number, "secret", column_for(state, who, name).rank
        rows.append(_trait_row(name, path, number, lasting, rank, column, ends_in, note))
    return rows


# A replay draws a sheet at every entry, and its rows seldom change.
@lru_cache(1024)
def _trait_row(
    name: str, path: str, number: int, lasting: int | None, rank: Rank, column: Rank, ends_in: str, note: str
) -> tuple[str | Cell, ...]:
    """Gear has no `lasting` number."""
    notes = []
    if lasting is None:
        notes.append("gear")
    elif number != lasting:
        notes.append(f"of {lasting}")
    if column != rank:
        notes.append(f"rolls as {column.name}")
    if ends_in:
        notes.append(f"effect ends in {ends_in}")
    lowest = (Cell(str(face), "dim") for face in column.lowest[1:])
    return (
        name,
        rank.name,
        figure(number, path),
        *lowest,
        Cell("; ".join(filter(None, (", ".join(notes), note))), "warn" if notes or not note else ""),
    )


def pool_page(view: View[Faserip], who: str) -> Iterator[Block]:
    pool = pool_json(view.state, who, view.name)
    traits = [flag for flag in ("temporary", "locked", "dissolved") if pool[flag]]
    yield sheet_heading(pool["name"], ", ".join(["team pool", *traits]))
    facts: list[tuple[str, str | Cell]] = [("Karma", figure(pool["balance"], "balance", "strong"))]
    if pool["luck"]:
        facts.append(("Of that, luck", figure(pool["luck"], "luck")))
    if members := pool["members"]:
        share = pool["luck"] // len(members) + pool["earned"] // len(members)
        facts += [("Members", ", ".join(members)), ("A leaver takes", f"{share:,}")]
    yield Facts(facts)
