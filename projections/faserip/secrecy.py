"""What players know of a FASERIP campaign."""

from ledger.faserip.health import wounds
from ledger.faserip.rolls.feats import latest_roll
from ledger.faserip.state import (
    ABILITIES,
    DEAD,
    DYING,
    INSANE,
    POPULARITY,
    RESOURCES,
    UNCONSCIOUS,
    WELL,
    Faserip,
    Hero,
    Pool,
    Track,
)
from projections.faserip.fights.secrecy import public_fight
from projections.redaction.game import Secrecy
from projections.redaction.knowledge import Knowledge
from projections.redaction.tables import copied, redacted

CONDITIONS = {
    wounds.KnockedOut: UNCONSCIOUS,
    wounds.Woke: WELL,
    wounds.DyingBegan: DYING,
    wounds.Died: DEAD,
    wounds.WentInsane: INSANE,
}
# A blank sheet is Typical, with so much Health that no preview foretells a fall.
TYPICAL, ENDLESS = 6, 10**9


class FaseripSecrecy(Secrecy[Faserip]):
    def share(self, state: Faserip, public: Faserip, known: Knowledge) -> None:
        public.heroes = redacted(
            state.heroes,
            known.knows,
            lambda who: _hero(state, who, known) if known.sees(who) else _foe(state, who, known),
            _blank,
        )
        public.pools = redacted(state.pools, known.sees, lambda who: _pool(state.pools[who], known))
        public.undecided = [
            who for who in state.undecided if known.sees(who) and public.heroes[who].open_roll
        ]
        public.due = list(filter(known.sees, state.due))
        public.fight = public_fight(state, known)
        if state.adventure and not known.conceals(state.adventure.entry):
            public.adventure = copied(state.adventure)


def _hero(state: Faserip, who: str, known: Knowledge) -> Hero:
    """The prices of a secret open roll would give its die away."""
    hero = copied(state.heroes[who])
    if roll := hero.open_roll:
        if roll.pool and not known.sees(roll.pool):
            roll.pool = ""
        if (entry := latest_roll(known.history, who)) and known.is_secret(entry):
            hero.open_roll = None
    return hero


def _blank() -> Hero:
    traits = dict.fromkeys((*ABILITIES, RESOURCES, POPULARITY), TYPICAL)
    return Hero(traits, body=Track(ENDLESS), mind=Track(ENDLESS))


def _foe(state: Faserip, who: str, known: Knowledge) -> Hero:
    """Up or down, as the table last saw them."""
    foe = _blank()
    for mental in (False,) if state.word("health.mental") == "off" else (False, True):
        for event in known.witnessed(who):
            if isinstance(event, wounds.Wound) and event.mental == mental and type(event) in CONDITIONS:
                foe.track(mental).condition = CONDITIONS[type(event)]
                break
    return foe


def _pool(pool: Pool, known: Knowledge) -> Pool:
    shown = copied(pool)
    shown.members, shown.left = list(filter(known.knows, pool.members)), list(filter(known.knows, pool.left))
    return shown


SECRECY = FaseripSecrecy()
