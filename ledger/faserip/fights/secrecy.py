"""Which fighters the players have yet to meet (F1, F9)."""

from collections.abc import Iterable

from ledger.command import Past
from ledger.names import created_in


def still_secret(history: Past, characters: Iterable[str]) -> tuple[str, ...]:
    """The NPCs among them who were added in secret, and whom no public command has named since."""
    roster = history.state.roster
    return tuple(who for who in dict.fromkeys(characters) if roster[who].npc and not _shown(history, who))


def _shown(history: Past, who: str) -> bool:
    if not history.is_secret(history.entry(created_in(who))):
        return True
    roster = history.state.roster
    for entry in history.entries(tag=f"who:{who}"):
        # Several of one group were given by the group's name, which reveals none of them.
        named = {
            it
            for it in entry.mentions()
            if it == who or (roster[who].group and roster[it].group == roster[who].group)
        }
        if (
            named == {who}
            and not history.is_secret(entry)
            and getattr(history.command_of(entry), "reveals", True)
        ):
            return True
    return False
