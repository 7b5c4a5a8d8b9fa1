"""A sheet, an ability and a power, as their forms open on them."""

from cli.common import present
from cli.verbs.present import Among, Holdings, Present, dropped_by_name, held
from ledger.gurps.state import SWITCHES, GurpsState
from projections.view import View


def _sheet(view: View[GurpsState], who: str) -> Holdings:
    sheet = view.state.sheets[who]
    return {
        **present.casting(view, who),
        **{attribute.lower(): held(score) for attribute, score in sheet.attributes.items()},
        "skills": dropped_by_name(sheet.skills.items(), "drop"),
        "traits": dropped_by_name(zip(sheet.traits), "drop"),
        "drop": Among(),
    }


def _ability(view: View[GurpsState], who: str, name: str) -> Holdings:
    ability = view.state.sheets[who].abilities[view.state.ability_named(who, name)]
    return {
        **{field: held(getattr(ability, field)) for field in ("points", "type", "damage")},
        **{
            field: held(getattr(ability, field), drop=(field,))
            for field in (*SWITCHES, "power", "level", "uses")
        },
        "fp_cost": held(ability.fp_cost, fp_cost=0),
        "enhancements": dropped_by_name(ability.enhancements.items(), "drop"),
        "limitations": dropped_by_name(zip(ability.limitations), "drop"),
        "drop": Among(),
    }


def _power(view: View[GurpsState], who: str, name: str) -> Holdings:
    power = view.state.sheets[who].powers[view.state.power_named(who, name)]
    return {"source": held(power.source), "talent": held(power.talent, talent=0)}


PRESENT = {
    **present.PRESENT,
    "character edit": Present(("name",), _sheet),
    "ability edit": Present(("name", "ability"), _ability),
    "power edit": Present(("name", "power"), _power),
}
