"""The fight at a glance: the order, and how everyone stands (F9)."""

from collections.abc import Iterator
from typing import TypedDict

from ledger.advice import TO_FILL, advise, suggest
from ledger.faserip.effect_words import what_it_does
from ledger.faserip.fight_state import Fight
from ledger.faserip.forms import DODGING
from ledger.faserip.state import Faserip
from projections.document import Block, Cell, Heading, Lazy, Line, Report, Table, advice_line
from projections.faserip.character_sheet import effect_in_words, health_cell, status_cell, time_until
from projections.lens import Urgency
from projections.pending import waiting
from projections.view import View


class FighterJson(TypedDict):
    """Of a foe, players get only the name, the side, the group, whether it is up, and its holds and evasions."""

    name: str
    side: str
    group: str
    up: bool
    status: str | None
    health: int | None
    max_health: int | None
    due: str | None
    # The dodge or block, and the effects, in words.
    conditions: list[str] | None


class FightJson(TypedDict):
    # 0 when there is no fight.
    turn: int
    order: list[str]
    # The side that won the initiative, or None before it is rolled.
    first: str | None
    fighters: list[FighterJson]


def fighters(view: View[Faserip]) -> list[str]:
    """Those in the fight whom this reader knows of, in their order."""
    state = view.state
    return [who for who in state.fight.order if not state.roster[who].retired] if state.fight else []


def fight(view: View[Faserip]) -> Report[FightJson]:
    now, order = view.state.fight, fighters(view)
    data: FightJson = {
        "turn": view.state.fight_turn,
        "order": [view.name(who) for who in order],
        "first": now.first if now else None,
        "fighters": [_fighter(view, now, who) for who in order] if now else [],
    }
    return Report(data, Lazy(_page, view, data))


def _fighter(view: View[Faserip], now: Fight, who: str) -> FighterJson:
    hero, seen = view.state.heroes[who], view.sees(who)
    under = list(conditions(view.state, who))
    return {
        "name": view.name(who),
        "side": now.sides[who],
        "group": view.state.roster[who].group,
        "up": hero.status == "conscious",
        "status": hero.status if seen else None,
        "health": hero.body.points if seen else None,
        "max_health": hero.maximum() if seen else None,
        "due": hero.due.result if seen and hero.due else None,
        "conditions": under if seen or under else None,
    }


def conditions(state: Faserip, who: str) -> Iterator[str]:
    if defense := state.defense_of(who):
        yield f"dodging {defense.columns:+} CS" if defense.form == DODGING else f"blocking {defense.armor}"
    for effect in state.heroes[who].effects.values():
        if effect.other or effect.health:
            yield effect_in_words(state, who, effect)
            continue
        words = [effect.label, *what_it_does(effect, state.number("clock.turn"), state.name_of)]
        if effect.ends_at is not None:
            words.append(f"for {time_until(state, who, effect.ends_at)}")
        yield " ".join(filter(None, words))


def _page(view: View[Faserip], data: FightJson) -> Iterator[Block]:
    if not data["turn"]:
        yield Line("There is no fight.")
        if not view.players:
            begin = suggest("initiative", foes=TO_FILL).labelled("Begin a fight")
            yield advice_line(advise("Begin one", begin), "dim")
        return
    yield Heading(f"The fight, turn {data['turn']}")
    order = fighters(view)
    rows = [_row(view, who, fighter) for who, fighter in zip(order, data["fighters"], strict=True)]
    yield Table(["Fighter", "Side", "Health", "Status", "Effects"], rows, (2,))
    for pending in waiting(view, Urgency.HOLDS, Urgency.URGENT):
        if pending.offered and pending.who in order:
            yield advice_line(pending.advice, "warn")


def _row(view: View[Faserip], who: str, fighter: FighterJson) -> list[str | Cell]:
    if not view.sees(who):
        standing = Cell("up") if fighter["up"] else Cell("down", "warn")
        return [fighter["name"], fighter["side"], "", standing, ", ".join(fighter["conditions"] or ())]
    hero = view.state.heroes[who]
    health = health_cell(hero.body.points, hero.maximum(), "")
    status = status_cell(view, who)._replace(path="")
    return [fighter["name"], fighter["side"], health, status, ", ".join(fighter["conditions"] or ())]
