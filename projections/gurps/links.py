"""A link's sheet, and what it lends a leader."""

from collections.abc import Iterator, Sequence
from typing import Any

from ledger.errors import Refusal
from ledger.gurps.links import combining
from ledger.gurps.links.combining import Share, working
from ledger.gurps.state import LINK, GurpsState
from ledger.model.state import CHARACTER
from projections.document import Block, Cell, Facts, Heading, Line, Report, Table
from projections.view import View


def sheet(view: View[GurpsState], link: str) -> dict[str, Any]:
    state = view.state
    it = state.links[link]
    seen = [who for who in it.connected if view.sees(who)]
    return {
        "name": view.name(link),
        "source": it.source,
        "members": [view.name(who) for who in it.members],
        "bridges": [view.name(who) for who in it.bridges],
        "remote": {view.name(who): it.remote[who] for who in seen if who in it.remote},
        "via": {view.name(who): view.name(it.via[who]) for who in seen if who in it.via},
    }


def page(view: View[GurpsState], link: str) -> Iterator[Block]:
    data = sheet(view, link)
    yield Heading(f"{data['name']} (a link of {data['source']} powers)")
    rows = [
        [name, part, data["remote"].get(name, "touch"), data["via"].get(name, "")]
        for part, names in (("linked", data["members"]), ("only a bridge", data["bridges"]))
        for name in names
    ]
    yield Table(["Name", "Part", "Contact", "Only through"], rows) if rows else Line("No one is in it now.")


def combination(
    view: View[GurpsState], link: str, leader: str, ability: str, without: Sequence[str] = ()
) -> Report:
    """The effective Talent and level of a link's leader, with the working."""
    state = view.state
    link, leader = view.find(link, LINK), view.find(leader, CHARACTER)
    if not all(map(view.sees, state.links[link].members)):
        raise Refusal(
            f'"{view.name(link)}" draws on a sheet that players cannot see.',
            "Ask the GM.",
            field="link",
            about=[state.named(link)],
        )
    name = state.ability_named(leader, ability)
    it = combining.combine(state, link, leader, name, [view.find(who, CHARACTER) for who in without])
    load = combining.load(state, name, it.level)
    data = {
        "link": view.name(link),
        "leader": view.name(leader),
        "ability": name,
        "talent": it.talent,
        **({"percent": it.percent} if it.level is None else {"level": it.level}),
        **({} if load is None else {"load": load}),
        "talent_from": [_share_json(view, share) for share in it.talents],
        "ability_from": [_share_json(view, share) for share in it.levels or it.boosts],
    }
    return Report(data, _combination_page(view, it, data))


def _share_json(view: View[GurpsState], share: Share) -> dict[str, Any]:
    return {
        "name": view.name(share.who),
        "power": share.power,
        "amount": share.amount,
        "percent": share.percent,
    }


def _combination_page(
    view: View[GurpsState], it: combining.Combination, data: dict[str, Any]
) -> Iterator[Block]:
    yield Heading(f'{data["leader"]} leads "{data["link"]}" with {data["ability"]}')
    lent = {share.who: working([share]) for share in it.levels}
    lent |= {share.who: f"+{share.percent}%" for share in it.boosts}
    rows = [
        [view.name(share.who), share.power, working([share]), lent.get(share.who, "")] for share in it.talents
    ]
    yield Table(["Member", "Power", "Talent", data["ability"]], rows, (2, 3))
    facts = [("Talent", Cell(f"{working(it.talents)} = {it.talent}", "strong"))]
    if it.level is None:
        facts.append(("Modifiers", Cell(f"+{it.percent}% to add enhancements or ease limitations", "strong")))
    else:
        facts.append(("Level", Cell(f"{working(it.levels)} = {it.level}", "strong")))
    if "load" in data:
        facts.append(("Extra-heavy load", Cell(f"{data['load']:,} lb")))
    yield Facts(facts)
