"""A character's sheet."""

from collections.abc import Iterator

from ledger.common.clock import span
from ledger.gurps.sheets import AbilityJson, PowerJson, character_sheet, power_json
from ledger.gurps.state import POINTS, SWITCHES, GurpsState, duration_text, enhanced_by
from ledger.names import counted
from ledger.spans import Figure
from projections.document import Block, Cell, Facts, Line, Table, figure
from projections.sheets import role, sheet_heading
from projections.view import View


def glance(view: View[GurpsState], who: str) -> dict[str, Cell]:
    state = view.state
    it = state.sheets[who]
    fp_tone = "warn" if state.tired(who) else ""
    if state.fp(who) <= 0:
        fp_tone = "bad"
    return {
        "FP": Cell(Figure(state.fp(who), it.attributes["FP"]), fp_tone, "fp"),
        "HP": Cell(Figure(it.hp, it.attributes["HP"]), "bad" if it.injury and it.hp <= 0 else "", "hp"),
        "Points": figure(state.balance(who, POINTS), "points"),
    }


def warnings(view: View[GurpsState], who: str) -> Iterator[str]:
    """What the table should not forget about a character."""
    state = view.state
    sheet = state.sheets[who]
    if condition := _condition(state, who):
        yield condition
    for name, power in sheet.powers.items():
        if power.crippled or power.check_owed:
            yield f"{name} {_power_state(power_json(state.clock_of(who), power))}"
    for name, ability in sheet.abilities.items():
        if ability.offline_until is not None:
            yield f"{name} offline for {span(ability.offline_until - state.clock_of(who))}"


def _condition(state: GurpsState, who: str) -> str:
    if state.unconscious(who):
        return "unconscious"
    return "tired" if state.tired(who) else ""


def page(view: View[GurpsState], who: str) -> Iterator[Block]:
    data, vitals = character_sheet(view.state, who, view.name), glance(view, who)
    yield sheet_heading(data["name"], role(view, who))
    scores = [figure(score, f"attributes.{name}") for name, score in data["attributes"].items()]
    yield Table(list(data["attributes"]), [scores], range(len(scores)), "Attributes")
    facts: list[tuple[str, str | Cell]] = [
        ("FP", vitals["FP"]),
        ("HP", vitals["HP"]),
        ("Unspent points", vitals["Points"]),
        ("Total points", figure(data["total_points"], "total_points")),
    ]
    optional = {
        "Owed": f"{data['owed']:,}" if data["owed"] else "",
        "Condition": _condition(view.state, who),
        "Linked in": ", ".join(data["links"]),
        "Skills": ", ".join(f"{skill} {level}" for skill, level in data["skills"].items()),
        "Traits": "; ".join(data["traits"]),
    }
    yield Facts(facts + [(label, text) for label, text in optional.items() if text])
    if data["powers"]:
        rows: list[list[str | Cell]] = [
            [
                name,
                power["source"],
                figure(power["talent"], f"powers.{name}.talent"),
                Cell(_power_state(power), "warn"),
            ]
            for name, power in data["powers"].items()
        ]
        yield Table(["Power", "Source", "Talent", "State"], rows, (2,), "Powers")
    if data["abilities"]:
        rows = [_ability_row(name, ability) for name, ability in data["abilities"].items()]
        yield Table(["Ability", "Power", "Level", "Points", "State"], rows, (2, 3), "Abilities")
    for name, ability in data["abilities"].items():
        if details := _details(ability):
            yield Line(f"{name}: {details}", "dim")


def _power_state(power: PowerJson) -> str:
    parts = []
    if power["crippled"]:
        length = "good" if power["crippled_seconds"] is None else span(power["crippled_seconds"])
        parts.append(f"crippled for {length}")
    if power["check_owed"]:
        parts.append("owes a crippling check")
    return ", ".join(parts)


def _ability_row(name: str, it: AbilityJson) -> list[str | Cell]:
    path = f"abilities.{name}"
    level = "" if it["level"] is None else figure(it["level"], f"{path}.level")
    state = Cell("; ".join(_ability_state(it)), "" if it["available"] else "bad", f"{path}.available")
    return [name, it["power"], level, figure(it["points"], f"{path}.points"), state]


def _ability_state(ability: AbilityJson) -> Iterator[str]:
    if ability["offline_seconds"]:
        yield f"offline for {span(ability['offline_seconds'])}"
    elif not ability["available"] and ability["uses_left"] != 0:
        yield "crippled"
    if ability["uses"]:
        yield f"{ability['uses_left']} of {counted(ability['uses'], 'use')} left"
    if enhanced := ability["enhanced"]:
        yield f"{enhanced_by(enhanced['percent'], enhanced['with'])} for {duration_text(enhanced['seconds'])}"
    if origin := ability["improvised"]:
        yield f"from {origin['from']} for {duration_text(origin['seconds'])}"
        if origin.get("impossible"):
            yield "secretly impossible"


def _details(ability: AbilityJson) -> str:
    parts = [
        f"{ability['damage']} {ability['type']}".strip(),
        *(switch for switch in SWITCHES if ability.get(switch)),
        f"{ability['fp_cost']} FP a use" if ability["fp_cost"] else "",
        *(name if level == 1 else f"{name} {level}" for name, level in ability["enhancements"].items()),
        *ability["limitations"],
    ]
    return "; ".join(filter(None, parts))
