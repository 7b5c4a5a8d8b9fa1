"""What players know of a GURPS campaign."""

from msgspec.structs import replace

from ledger.gurps.characters.abilities import AbilityGained, AbilityRevised
from ledger.gurps.characters.powers import PowerGained, PowerRevised
from ledger.gurps.state import ROLLED_ATTRIBUTES, Ability, GurpsState, Link, Power, Sheet
from projections.redaction.features import KnownFeatures
from projections.redaction.game import Secrecy
from projections.redaction.knowledge import Knowledge
from projections.redaction.tables import redacted

AVERAGE = 10


def _sheets(state: GurpsState, known: Knowledge) -> dict[str, Sheet]:
    def row(who: str) -> Sheet:
        return _hero(state.sheets[who], KnownFeatures(known, who)) if known.sees(who) else _foe(state, who)

    return redacted(state.sheets, known.knows, row, _blank)


def _hero(sheet: Sheet, features: KnownFeatures) -> Sheet:
    """A known ability makes its power known. An impossible stunt seems to have worked."""
    abilities = features.among("ability", sheet.abilities)
    for name, ability in abilities.items():
        if isinstance(told := features.before_secrets("ability", name), AbilityGained | AbilityRevised):
            abilities[name] = replace(
                told.as_ability(), used=ability.used, offline_until=ability.offline_until
            )
    behind = {ability.power for ability in abilities.values()}
    powers = {
        name: power for name, power in sheet.powers.items() if name in behind or features.knows("power", name)
    }
    for name, power in powers.items():
        if isinstance(told := features.before_secrets("power", name), PowerGained | PowerRevised):
            powers[name] = replace(power, source=told.source)
    stunts = {
        name: replace(stunt, futile=False)
        for name, stunt in features.among("stunt", sheet.stunts).items()
        if stunt.ability in abilities and not features.before_secrets("stunt", name)
    }
    return replace(
        sheet,
        skills=features.among("skill", sheet.skills),
        traits=[trait for trait in sheet.traits if features.knows("trait", trait)],
        powers=powers,
        abilities=abilities,
        stunts=stunts,
        failures=features.among("failure", sheet.failures),
    )


def _blank() -> Sheet:
    return Sheet(dict.fromkeys((*ROLLED_ATTRIBUTES, "HP", "FP"), AVERAGE))


def _foe(state: GurpsState, who: str) -> Sheet:
    """One who is in a link has whatever that takes, or a preview would show the link falling apart."""
    foe = _blank()
    for link in state.links.values():
        if who in link.connected:
            foe.powers[link.source] = Power(link.source, talent=0)
            for contact in state.words("link.contacts"):
                foe.abilities[f"{contact} ({link.source})"] = Ability(points=0, power=link.source)
    return foe


def _links(state: GurpsState, known: Knowledge) -> dict[str, Link]:
    return redacted(state.links, known.sees, lambda who: _link(state.links[who], known))


def _link(link: Link, known: Knowledge) -> Link:
    """Players do not see how an NPC is connected."""
    return Link(
        link.source,
        remote={who: way for who, way in link.remote.items() if known.sees(who)},
        via={who: other for who, other in link.via.items() if known.sees(who) and known.knows(other)},
        members=known.among(link.members),
        bridges=known.among(link.bridges),
    )


SECRECY = Secrecy({"sheets": _sheets, "links": _links})
