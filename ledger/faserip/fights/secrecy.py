"""Which fighters the players have yet to meet (F1, F9)."""

from collections.abc import Iterable
from typing import Annotated

from ledger.command import Past
from ledger.grammar import Wording, opt
from ledger.names import created_in

RevealOpt = Annotated[
    bool, opt("Let players know every secret character that it names."), Wording("Reveal them")
]


def still_secret(history: Past, characters: Iterable[str]) -> tuple[str, ...]:
    """The NPCs among them who were added in secret, and whom no public command has named since."""
    roster = history.state.roster
    return tuple(who for who in dict.fromkeys(characters) if roster[who].npc and not _shown(history, who))


def _shown(history: Past, who: str) -> bool:
    if not history.audience(history.entry(created_in(who))).secret:
        return True
    roster, group = history.state.roster, history.state.roster[who].group
    for entry in history.entries(tag=f"who:{who}"):
        if history.audience(entry).secret:
            continue
        command = history.command_of(entry)
        if entry.command.get("reveal") and who in command.mentions():
            return True
        if not command.reveals or who in entry.command.get("grouped", ()):
            continue
        # Several of one group were given by the group's name, which reveals none of them.
        if {it for it in command.mentions() if it == who or (group and roster[it].group == group)} == {who}:
            return True
    return False
