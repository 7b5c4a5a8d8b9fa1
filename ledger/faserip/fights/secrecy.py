"""Which fighters the players have yet to meet (F1, F9)."""

from collections.abc import Iterable

from ledger.command import Past
from ledger.names import created_in


def still_secret(history: Past, characters: Iterable[str]) -> tuple[str, ...]:
    """The NPCs among them who were added in secret, and whom no public entry has shown since."""
    roster = history.state.roster
    return tuple(who for who in dict.fromkeys(characters) if roster[who].npc and not _shown(history, who))


def _shown(history: Past, who: str) -> bool:
    if not history.is_secret(history.entry(created_in(who))):
        return True
    roster = history.state.roster
    for entry in history.entries(tag=f"who:{who}"):
        for event in () if history.is_secret(entry) else entry.events:
            seen = None if event.secret else event.without_sheets(lambda it: roster[it].npc)
            if seen and who in seen.involves():
                return True
    return False
