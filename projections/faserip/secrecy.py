"""What players know of a FASERIP campaign."""

from msgspec.structs import replace

from ledger.common.amending.secrecy import latest_entry
from ledger.faserip.health import wounds
from ledger.faserip.rolls.results import Rolled
from ledger.faserip.state import (
    ABILITIES,
    DEAD,
    DYING,
    INSANE,
    POPULARITY,
    RESOURCES,
    UNCONSCIOUS,
    WELL,
    Adventure,
    Faserip,
    Hero,
    Pool,
    Track,
)
from projections.faserip.fights.secrecy import public_fight
from projections.redaction.game import Secrecy
from projections.redaction.knowledge import Knowledge
from projections.redaction.tables import redacted

CONDITIONS = {
    wounds.KnockedOut: UNCONSCIOUS,
    wounds.Woke: WELL,
    wounds.DyingBegan: DYING,
    wounds.Died: DEAD,
    wounds.WentInsane: INSANE,
}
# A blank sheet is Typical, with so much Health that no preview foretells a fall.
TYPICAL, ENDLESS = 6, 10**9


def _heroes(state: Faserip, known: Knowledge) -> dict[str, Hero]:
    def row(who: str) -> Hero:
        return (_hero if known.sees(who) else _foe)(state, who, known)

    return redacted(state.heroes, known.knows, row, _blank)


def _hero(state: Faserip, who: str, known: Knowledge) -> Hero:
    """The prices of a secret open roll would give its die away."""
    hero = state.heroes[who]
    if not (roll := hero.open_roll):
        return hero
    if (entry := latest_entry(known.history, Rolled, who)) and known.withholds(entry):
        return replace(hero, open_roll=None)
    if roll.pool and not known.sees(roll.pool):
        return replace(hero, open_roll=replace(roll, pool=""))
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


def _pools(state: Faserip, known: Knowledge) -> dict[str, Pool]:
    return {
        who: replace(pool, members=known.among(pool.members), left=known.among(pool.left))
        for who, pool in state.pools.items()
        if known.sees(who)
    }


def _undecided(state: Faserip, known: Knowledge) -> list[str]:
    return [who for who in state.undecided if known.sees(who) and _hero(state, who, known).open_roll]


def _adventure(state: Faserip, known: Knowledge) -> Adventure | None:
    return state.adventure if state.adventure and not known.conceals(state.adventure.entry) else None


SECRECY = Secrecy(
    {
        "heroes": _heroes,
        "pools": _pools,
        "adventure": _adventure,
        "undecided": _undecided,
        "due": lambda state, known: list(filter(known.sees, state.due)),
        "fight": public_fight,
    }
)
