"""A character's sheet."""

from collections.abc import Iterator
from typing import Any

from ledger.common.clock import span
from ledger.gurps.characters.abilities import SWITCHES
from ledger.gurps.state import POINTS, ROLLED_ATTRIBUTES, GurpsState, Power, Sheet, Stunt
from ledger.gurps.stunts.attempts import lasting
from ledger.gurps.stunts.enhancements import enhanced_by
from ledger.names import counted
from projections.document import Block, Cell, Facts, Heading, Line, Table, figure
from projections.sheets import listing_json, role
from projections.view import View

Json = dict[str, Any]


def sheet(view: View[GurpsState], who: str) -> Json:
    state = view.state
    it = state.sheets[who]
    improvised = {name: stunt for name, stunt in it.improvised().items() if stunt.live(state.clock)}
    return {
        **listing_json(view, who),
        "attributes": {name: it.attributes[name] for name in ROLLED_ATTRIBUTES},
        "fp": state.fp(who),
        "max_fp": it.attributes["FP"],
        "hp": it.hp,
        "max_hp": it.attributes["HP"],
        "tired": state.tired(who),
        "unconscious": state.unconscious(who),
        "points": state.balance(who, POINTS),
        "total_points": state.balance(who, POINTS) + it.invested,
        "owed": state.owed.get(who, 0),
        "skills": dict(it.skills),
        "traits": list(it.traits),
        "powers": {name: _power(state, power) for name, power in it.powers.items()},
        "abilities": {name: _ability(state, it, name) for name in it.abilities}
        | {name: _improvised(view, it, stunt) for name, stunt in improvised.items()},
        "links": [
            view.name(link) for link, its in state.links.items() if who in its.members and view.sees(link)
        ],
    }


def _left(state: GurpsState, until: int | None) -> int | None:
    return None if until is None else until - state.clock


def _power(state: GurpsState, power: Power) -> Json:
    return {
        "source": power.source,
        "talent": power.talent,
        "check_owed": power.check_owed,
        "crippled": power.crippled,
        "crippled_seconds": _left(state, power.crippled_until),
    }


def _ability(state: GurpsState, it: Sheet, name: str) -> Json:
    ability, stunt = it.abilities[name], it.stunts.get(name)
    enhanced = None
    if stunt and stunt.live(state.clock):
        enhanced = {
            "percent": stunt.percent,
            "with": list(stunt.enhancements),
            "seconds": _left(state, stunt.until),
        }
    return {
        "available": it.available(name),
        "power": ability.power,
        "points": ability.points,
        "level": ability.level,
        "type": ability.type,
        **{switch: getattr(ability, switch) for switch in SWITCHES},
        "enhancements": dict(ability.enhancements),
        "limitations": list(ability.limitations),
        "damage": ability.damage,
        "fp_cost": ability.fp_cost,
        "uses": ability.uses,
        "uses_left": None if ability.uses is None else max(0, ability.uses - ability.used),
        "offline_seconds": _left(state, ability.offline_until),
        "enhanced": enhanced,
        "improvised": None,
    }


def _improvised(view: View[GurpsState], it: Sheet, stunt: Stunt) -> Json:
    """It keeps the first ability's power, limitations, cost and uses."""
    origin: Json = {"from": stunt.ability, "how": stunt.how, "seconds": _left(view.state, stunt.until)}
    if stunt.futile and not view.players:
        origin["impossible"] = True
    return _ability(view.state, it, stunt.ability) | {
        "points": stunt.points,
        "level": None,
        "type": stunt.type,
        "ongoing": stunt.until is not None,
        "enhancements": {},
        "damage": "",
        "enhanced": None,
        "improvised": origin,
    }


def glance(view: View[GurpsState], who: str) -> dict[str, Cell]:
    state = view.state
    it = state.sheets[who]
    fp_tone = "bad" if state.fp(who) <= 0 else "warn" * state.tired(who)
    return {
        "FP": Cell(f"{state.fp(who)}/{it.attributes['FP']}", fp_tone, "fp"),
        "HP": Cell(f"{it.hp}/{it.attributes['HP']}", "bad" * (it.hp <= 0 < it.injury), "hp"),
        "Points": figure(state.balance(who, POINTS), "points"),
    }


def troubles(view: View[GurpsState], who: str) -> Iterator[str]:
    """What the table should not forget about a character."""
    state = view.state
    it = state.sheets[who]
    if state.tired(who):
        yield "unconscious" if state.unconscious(who) else "tired"
    for name, power in it.powers.items():
        if power.crippled or power.check_owed:
            yield f"{name} {_power_state(_power(state, power))}"
    for name, ability in it.abilities.items():
        if ability.offline_until is not None:
            yield f"{name} offline for {span(ability.offline_until - state.clock)}"


def page(view: View[GurpsState], who: str) -> Iterator[Block]:
    data, vitals = sheet(view, who), glance(view, who)
    yield Heading(data["name"] + (f" ({cast})" if (cast := role(view, who)) else ""))
    scores = [figure(score, f"attributes.{name}") for name, score in data["attributes"].items()]
    yield Table(list(data["attributes"]), [scores], range(len(scores)))
    facts: list[tuple[str, str | Cell]] = [
        ("FP", vitals["FP"]),
        ("HP", vitals["HP"]),
        ("Unspent points", vitals["Points"]),
        ("Total points", figure(data["total_points"], "total_points")),
    ]
    optional = {
        "Owed": f"{data['owed']:,}" if data["owed"] else "",
        "Condition": "unconscious" if data["unconscious"] else "tired" * data["tired"],
        "Linked in": ", ".join(data["links"]),
        "Skills": ", ".join(f"{skill} {level}" for skill, level in data["skills"].items()),
        "Traits": "; ".join(data["traits"]),
    }
    yield Facts(facts + [(label, text) for label, text in optional.items() if text])
    if data["powers"]:
        rows = [
            [
                name,
                it["source"],
                figure(it["talent"], f"powers.{name}.talent"),
                Cell(_power_state(it), "warn"),
            ]
            for name, it in data["powers"].items()
        ]
        yield Table(["Power", "Source", "Talent", "State"], rows, (2,))
    if data["abilities"]:
        rows = [_ability_row(name, it) for name, it in data["abilities"].items()]
        yield Table(["Ability", "Power", "Level", "Points", "State"], rows, (2, 3))
    for name, it in data["abilities"].items():
        if details := _details(it):
            yield Line(f"{name}: {details}", "dim")


def _power_state(power: Json) -> str:
    length = "good" if power["crippled_seconds"] is None else span(power["crippled_seconds"])
    parts = (f"crippled for {length}" * power["crippled"], "owes a crippling check" * power["check_owed"])
    return ", ".join(filter(None, parts))


def _ability_row(name: str, it: Json) -> list[str | Cell]:
    path = f"abilities.{name}"
    level = "" if it["level"] is None else figure(it["level"], f"{path}.level")
    state = Cell("; ".join(_ability_state(it)), "" if it["available"] else "bad", f"{path}.available")
    return [name, it["power"], level, figure(it["points"], f"{path}.points"), state]


def _ability_state(it: Json) -> Iterator[str]:
    if it["offline_seconds"]:
        yield f"offline for {span(it['offline_seconds'])}"
    elif not it["available"] and it["uses_left"] != 0:
        yield "crippled"
    if it["uses"]:
        yield f"{it['uses_left']} of {counted(it['uses'], 'use')} left"
    if stunt := it["enhanced"] or it["improvised"]:
        what = f"from {stunt['from']}" if it["improvised"] else enhanced_by(stunt["percent"], stunt["with"])
        yield f"{what} for {lasting(stunt['seconds'])}"
        if stunt.get("impossible"):
            yield "secretly impossible"


def _details(it: Json) -> str:
    parts = [
        f"{it['damage']} {it['type']}".strip(),
        *(switch for switch in SWITCHES if it[switch]),
        f"{it['fp_cost']} FP a use" if it["fp_cost"] else "",
        *(name if level == 1 else f"{name} {level}" for name, level in it["enhancements"].items()),
        *it["limitations"],
    ]
    return "; ".join(filter(None, parts))
