"""The character sheet, and a team pool's."""

from collections.abc import Iterator
from typing import Any

from ledger.common.clock import span
from ledger.faserip.health.dying import turns_left
from ledger.faserip.rolls.feats import offers
from ledger.faserip.rolls.stunts import color_needed
from ledger.faserip.state import ABILITIES, POPULARITY, RESOURCES, Faserip
from ledger.faserip.traits import column_of
from ledger.names import counted
from projections.document import Block, Cell, Facts, Heading, Line, Table, figure
from projections.sheets import listing_json, role
from projections.view import View


def hero_json(view: View[Faserip], who: str) -> dict[str, Any]:
    state = view.state
    hero = state.heroes[who]

    def trait(name: str) -> dict[str, Any]:
        return {"number": hero.current(name), "rank": state.ladder.of(hero.current(name)).name}

    has_negative, has_mental = (
        state.word("health.when_down") == "negative-health",
        state.word("health.mental") != "off",
    )
    return {
        **listing_json(view, who),
        "status": hero.status,
        "ethos": hero.ethos,
        "health": hero.body.points,
        "max_health": hero.maximum(),
        "negative_health": hero.maximum() - hero.body.negative_lost if has_negative else None,
        "mental_health": hero.mind.points if has_mental else None,
        "penalty": state.penalty(who),
        "abilities": {name.lower(): trait(name) | {"full": hero.traits[name]} for name in ABILITIES},
        "resources": trait(RESOURCES),
        "popularity": hero.traits[POPULARITY],
        "powers": {name: trait(name) | {"cost": cost} for name, cost in hero.powers.items()},
        "karma": {
            **{account: state.balance(who, account) for account in view.system.accounts},
            "owed": state.owed.get(who, 0),
        },
        "talents": {name: {"tier": talent.tier} for name, talent in hero.talents.items()},
        "contacts": list(hero.contacts),
        "quirks": list(hero.quirks),
        "stunts": {name: stunt_json(state, who, name) for name in hero.stunts},
        "effects": {
            name: {
                "column": column_of(state, who, name).name,
                "seconds": it.ends_at and it.ends_at - state.clock,
            }
            for name, it in hero.effects.items()
        },
        "pools": [view.name(pool) for pool in state.pools_of(who) if view.sees(pool)],
        "open_roll": hero.open_roll is not None,
    }


def stunt_json(state: Faserip, who: str, name: str) -> dict[str, Any]:
    stunt = state.heroes[who].stunts[name]
    return {
        "power": stunt.power,
        "rank": column_of(state, who, name).name,
        "successes": stunt.successes,
        "attempts": stunt.attempts,
        "needs": None if stunt.mastered else color_needed(state, stunt.successes),
        "mastered": stunt.mastered,
        "forbidden": stunt.forbidden,
    }


def health_cell(points: int, most: int, path: str) -> Cell:
    return Cell(f"{points}/{most}", "bad" if points * 4 <= most else "warn" if points < most else "", path)


def status_cell(view: View[Faserip], who: str) -> Cell:
    state = view.state
    hero = state.heroes[who]
    status = hero.status
    if status in ("dying", "fading"):
        return Cell(
            f"{status.upper()}, {counted(turns_left(state, who, status == 'fading'), 'turn')} left",
            "bad",
            "status",
        )
    waking = [it.wakes_at for it in (hero.body, hero.mind) if it.wakes_at]
    if status == "unconscious" and waking and not view.players:
        return Cell(
            f"{status}, {span(max(waking) - state.clock, state.number('clock.turn'))}", "warn", "status"
        )
    if status != "conscious":
        return Cell(status, "warn" if status == "unconscious" else "bad", "status")
    notes = ["open roll"] * bool(hero.open_roll) + [f"{state.penalty(who)} CS"] * hero.recovering
    return Cell(", ".join([status, *notes]), "warn" * bool(notes), "status")


def progress_cell(state: Faserip, name: str, stunt: dict[str, Any]) -> Cell:
    goal, done = state.number("stunts.mastery"), stunt["successes"]
    steps = f"[{'#' * min(done, goal):.<{goal}}] " if goal <= 20 else ""
    return Cell(f"{steps}{done}/{goal}", "good" * stunt["mastered"], f"stunts.{name}.successes")


def next_step(stunt: dict[str, Any]) -> Cell:
    if stunt["mastered"] or stunt["forbidden"]:
        return Cell("mastered", "good") if stunt["mastered"] else Cell("forbidden", "bad")
    return Cell(f"needs {stunt['needs']}", stunt["needs"])


def hero_page(view: View[Faserip], who: str) -> Iterator[Block]:
    sheet = hero_json(view, who)
    yield Heading(f"{sheet['name']} ({', '.join(filter(None, (sheet['ethos'], role(view, who))))})")
    yield Facts(list(_vitals(view, who, sheet)))
    yield Table(
        ["Trait", "Rank", "Number", "Green", "Yellow", "Red", "Note"], _traits(view.state, who), (2, 3, 4, 5)
    )
    if sheet["stunts"]:
        rows: list[list[str | Cell]] = [
            [name, it["power"], it["rank"], progress_cell(view.state, name, it), next_step(it)]
            for name, it in sheet["stunts"].items()
        ]
        yield Table(["Stunt", "Power", "Rank", "Successes", "Next"], rows)
    talents = [name + f" (tier {it['tier']})" * (it["tier"] > 1) for name, it in sheet["talents"].items()]
    lists = {
        "Talents": talents,
        "Contacts": sheet["contacts"],
        "Quirks": sheet["quirks"],
        "Pools": sheet["pools"],
    }
    if facts := [(label, ", ".join(names)) for label, names in lists.items() if names]:
        yield Facts(facts)
    if sheet["open_roll"] and not view.players:
        prices = "".join(f", {color} for {price}" for color, price in offers(view.state, who).items())
        yield Line(f"A roll is open: `pass`, or `pay`{prices}.", "warn")


def _vitals(view: View[Faserip], who: str, sheet: dict[str, Any]) -> Iterator[tuple[str, Cell]]:
    state = view.state
    yield "Status", status_cell(view, who)
    yield "Health", health_cell(sheet["health"], sheet["max_health"], "health")
    if sheet["negative_health"] is not None:
        yield "Negative Health", health_cell(sheet["negative_health"], sheet["max_health"], "negative_health")
    if sheet["mental_health"] is not None:
        yield (
            "Mental Health",
            health_cell(sheet["mental_health"], state.heroes[who].maximum(True), "mental_health"),
        )
    karma = sheet["karma"]
    if karma["luck"] or state.word("karma.starting") == "luck":
        yield "Luck", figure(karma["luck"], "karma.luck")
    yield "Earned Karma", figure(karma["earned"], "karma.earned", "strong")
    yield "Advancement", figure(karma["advancement"], "karma.advancement")
    if karma["owed"]:
        yield "Karma owed", figure(karma["owed"], "karma.owed", "bad")


def _traits(state: Faserip, who: str) -> list[list[str | Cell]]:
    """Each trait with the lowest d100 for each color, as it would be rolled now."""
    hero = state.heroes[who]
    paths = {name: f"abilities.{name.lower()}.number" for name in ABILITIES}
    paths |= {name: f"powers.{name}.number" for name in hero.powers}
    paths |= {RESOURCES: "resources.number", POPULARITY: "popularity"}
    rows: list[list[str | Cell]] = []
    for name, path in paths.items():
        number, column = hero.current(name), column_of(state, who, name, state.penalty(who))
        rank = state.ladder.of(abs(number))
        notes = [f"of {hero.traits[name]}"] * (number != hero.traits[name])
        notes += [f"rolls as {column.name}"] * (column != rank)
        if (effect := hero.effects.get(name)) and effect.ends_at:
            notes.append(f"effect ends in {span(effect.ends_at - state.clock, state.number('clock.turn'))}")
        lowest = (Cell(str(face), "dim") for face in column.lowest[1:])
        rows.append([name, rank.name, figure(number, path), *lowest, Cell(", ".join(notes), "warn")])
    return rows


def pool_json(view: View[Faserip], who: str) -> dict[str, Any]:
    state = view.state
    pool, luck, earned = state.pools[who], state.balance(who, "luck"), state.balance(who, "earned")
    return {
        "name": view.name(who),
        "balance": luck + earned,
        "luck": luck,
        "earned": earned,
        "members": [view.name(member) for member in pool.members],
        "temporary": pool.temporary,
        "locked": pool.locked,
        "dissolved": pool.dissolved,
    }


def pool_page(view: View[Faserip], who: str) -> Iterator[Block]:
    pool = pool_json(view, who)
    traits = [it for it in ("temporary", "locked", "dissolved") if pool[it]]
    yield Heading(f"{pool['name']} ({', '.join(['team pool', *traits])})")
    facts: list[tuple[str, str | Cell]] = [("Karma", figure(pool["balance"], "balance", "strong"))]
    if pool["luck"]:
        facts.append(("Of that, luck", figure(pool["luck"], "luck")))
    if members := pool["members"]:
        share = pool["luck"] // len(members) + pool["earned"] // len(members)
        facts += [("Members", ", ".join(members)), ("A leaver takes", f"{share:,}")]
    yield Facts(facts)
