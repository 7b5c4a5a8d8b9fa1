"""What players know of a GURPS campaign."""

from ledger.gurps.state import ROLLED_ATTRIBUTES, Ability, GurpsState, Link, Power, Sheet
from projections.redaction.game import Secrecy
from projections.redaction.knowledge import Knowledge
from projections.redaction.tables import copied, redacted

AVERAGE = 10


class GurpsSecrecy(Secrecy[GurpsState]):
    def share(self, state: GurpsState, public: GurpsState, known: Knowledge) -> None:
        public.sheets = redacted(
            state.sheets,
            known.knows,
            lambda who: _hero(state.sheets[who]) if known.sees(who) else _foe(state, who),
            _blank,
        )
        public.links = redacted(state.links, known.sees, lambda who: _link(state.links[who], known))


def _hero(sheet: Sheet) -> Sheet:
    """An impossible stunt seems to have worked."""
    shown = copied(sheet)
    for stunt in shown.stunts.values():
        stunt.futile = False
    return shown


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


def _link(link: Link, known: Knowledge) -> Link:
    """Players do not see how an NPC is connected."""
    return Link(
        link.source,
        remote={who: way for who, way in link.remote.items() if known.sees(who)},
        via={who: other for who, other in link.via.items() if known.sees(who) and known.knows(other)},
        members=list(filter(known.knows, link.members)),
        bridges=list(filter(known.knows, link.bridges)),
    )


SECRECY = GurpsSecrecy()
