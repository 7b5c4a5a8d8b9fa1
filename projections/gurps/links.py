"""A link's sheet, and what it lends a leader."""

from collections.abc import Iterator, Sequence
from typing import NotRequired, TypedDict

from ledger.errors import Refusal
from ledger.gurps.characters.abilities import require_available
from ledger.gurps.links import combining
from ledger.gurps.links.combining import Share, written_sum
from ledger.gurps.sheets import LinkSheet, link_sheet
from ledger.gurps.state import LINK, GurpsState
from ledger.model.state import CHARACTER
from projections.document import Block, Cell, Facts, Heading, Lazy, Line, Report, Table
from projections.sheets import sheet_heading
from projections.view import View


class ShareJson(TypedDict):
    name: str
    power: str
    amount: int
    percent: int


class CombinationJson(TypedDict):
    """An ability with levels has `level`, and `load` too if it lifts. Any other has `percent`."""

    link: str
    leader: str
    ability: str
    talent: int
    percent: NotRequired[int]
    level: NotRequired[int]
    load: NotRequired[int]
    talent_from: list[ShareJson]
    ability_from: list[ShareJson]


class _Strength(TypedDict, total=False):
    percent: int
    level: int
    load: int


def sheet(view: View[GurpsState], link: str) -> LinkSheet:
    return link_sheet(view.name(link), view.state.links[link], view.name)


def page(view: View[GurpsState], link: str) -> Iterator[Block]:
    data = sheet(view, link)
    yield sheet_heading(data["name"], f"a link of {data['source']} powers")
    rows = [
        [name, part, data["remote"].get(name, "touch"), data["via"].get(name, "")]
        for part, names in (("linked", data["members"]), ("only a bridge", data["bridges"]))
        for name in names
    ]
    yield Table(["Name", "Part", "Contact", "Only through"], rows) if rows else Line("No one is in it now.")


def combination(
    view: View[GurpsState], link: str, leader: str, ability: str, without: Sequence[str] = ()
) -> Report[CombinationJson]:
    """The effective Talent and level of a link's leader, with the working."""
    state = view.state
    link, leader = view.find(link, LINK), view.find(leader, CHARACTER)
    if not all(map(view.sees, state.links[link].members)):
        raise Refusal(
            f'"{view.name(link)}" draws on a sheet that players cannot see.', "Ask the GM.", field="link"
        )
    name = state.ability_named(leader, ability)
    require_available(state, leader, name)
    it = combining.combine(state, link, leader, name, [view.find(who, CHARACTER) for who in without])
    strength: _Strength = {"percent": it.percent} if it.level is None else {"level": it.level}
    if (load := combining.extra_heavy_load(state, name, it.level)) is not None:
        strength["load"] = load
    data: CombinationJson = {
        "link": view.name(link),
        "leader": view.name(leader),
        "ability": name,
        "talent": it.talent,
        **strength,
        "talent_from": [_share_json(view, share) for share in it.talents],
        "ability_from": [_share_json(view, share) for share in it.levels or it.boosts],
    }
    return Report(data, Lazy(_combination_page, view, it, data))


def _share_json(view: View[GurpsState], share: Share) -> ShareJson:
    return {
        "name": view.name(share.who),
        "power": share.power,
        "amount": share.amount,
        "percent": share.percent,
    }


def _combination_page(
    view: View[GurpsState], it: combining.Combination, data: CombinationJson
) -> Iterator[Block]:
    yield Heading(f'{data["leader"]} leads "{data["link"]}" with {data["ability"]}')
    lent = {share.who: written_sum([share]) for share in it.levels}
    lent |= {share.who: f"+{share.percent}%" for share in it.boosts}
    rows = [
        [view.name(share.who), share.power, written_sum([share]), lent.get(share.who, "")]
        for share in it.talents
    ]
    yield Table(["Member", "Power", "Talent", data["ability"]], rows, (2, 3))
    facts = [("Talent", Cell(f"{written_sum(it.talents)} = {it.talent}", "strong"))]
    if it.level is None:
        facts.append(("Modifiers", Cell(f"+{it.percent}% to add enhancements or ease limitations", "strong")))
    else:
        facts.append(("Level", Cell(f"{written_sum(it.levels)} = {it.level}", "strong")))
    if "load" in data:
        facts.append(("Extra-heavy load", Cell(f"{data['load']:,} lb")))
    yield Facts(facts)
