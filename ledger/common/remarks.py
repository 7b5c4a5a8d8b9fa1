"""What any entry may carry beside its command."""

import re
from typing import Annotated, Any

from pydantic import Field

from ledger.audience import EVERYONE, Audience, whisper_to
from ledger.command import Command, Declaration, FollowUp, Past
from ledger.entry import Entry
from ledger.errors import Refusal
from ledger.grammar import Day, EntryNumber, Label, Text, Who, Wording, opt
from ledger.model.state import Session, State
from ledger.release import WITHOUT_DRAFTS
from ledger.spans import FieldName, say

NO_SESSION = "none"


class Comments(Declaration):
    """Not a verb: the options that a person may give with any write, declared and checked in the same way."""

    verb = "remarks"
    example = 'award Ada 20 "saved the dam" --note "agreed by all" --by Sam'
    exclusive = (("secret", "whisper"),)

    note: Annotated[Text, opt("Why.", "TEXT")] = ""
    by: Annotated[Label, opt("Who recorded it.", "NAME"), Wording("Recorded by")] = ""
    secret: Annotated[bool, opt("For the Judge's eyes only.")] = False
    whisper: Annotated[
        Who,
        # A list that came out empty must not make the entry public.
        Field(min_length=1),
        opt("For the Judge and these heroes' players only.", "WHO", refers="who"),
        Wording("Whisper to", "Only their players are told.", among="the party"),
    ] = ()
    key: Annotated[Label, opt("A repeat with the same key stores nothing.", "KEY", flag="--id")] = ""


class Remarks(Comments):
    """The rest have no help: imports, merges and journals write them, people do not."""

    day: Annotated[Day, opt("", "DATE", flag="--recorded-on")] = ""
    batch: Annotated[EntryNumber | None, opt("", "N")] = None
    origin: Annotated[Label, opt("", "ROW")] = ""
    # The session that a merged entry was played in, which need not be the one that is open.
    in_session: Annotated[str, Field(pattern=rf"^([0-9]{{1,7}}|{NO_SESSION})?$"), opt("", "N")] = ""
    # The earlier release under which it was first decided, where that bears on its rule.
    under: Annotated[
        str, Field(pattern=f"^({'|'.join(map(re.escape, WITHOUT_DRAFTS))})?$"), opt("", "VERSION")
    ] = ""

    def resolve(self, command: Command, past: Past, today: str) -> tuple[Command, Audience]:
        """The command as it is stored, and whom its entry is for."""
        heroes = self._listeners(past)
        command = command.whispered_to(heroes).resolved(past, today)
        if heroes or self.secret:
            return command, whisper_to(*heroes)
        audience = command.earlier_audience(past) if self.under else command.default_audience(past)
        # A player who was not told what their step follows from takes it in public.
        is_unaware = audience.secret and not all(map(audience.includes, self._senders(command, past.state)))
        return command, EVERYONE if is_unaware else audience

    def _senders(self, command: Command, state: State) -> list[str]:
        """The hero, if it is a follow-up that their own player sent."""
        if not (self.by and isinstance(command, FollowUp) and command.player_options is not None):
            return []
        heroes = {who: state.roster[who] for who in command.mentions() if not state.roster[who].npc}
        return [who for who, hero in heroes.items() if self.by == (hero.player or hero.name)]

    def _listeners(self, past: Past) -> tuple[str, ...]:
        try:
            heroes = past.resolver.who(self.whisper)
        except Refusal as refusal:
            refusal.field = "whisper"
            raise
        for who in heroes:
            if past.state.roster[who].npc:
                cause = "is one of the Judge's characters, and has no player to whisper to."
                raise past.state.refusal(who, cause, "Name a hero.", field="whisper")
        return heroes

    def check_batch(self, past: Past) -> None:
        """A batch is a run of entries that one `undo` takes back. It is named for its first."""
        if self.batch not in (None, past.number + 1) and self.batch != past.entry(past.number).batch:
            raise Refusal(
                say(
                    FieldName("batch"),
                    f" must be this entry's number, {past.number + 1}, or the batch of the one before.",
                )
            )

    def session_number(self, open_session: Session | None) -> int | None:
        if self.in_session:
            return None if self.in_session == NO_SESSION else int(self.in_session)
        return open_session.number if open_session else None

    def filing(self, state: State, open_session: Session | None, today: str) -> tuple[int | None, str]:
        """The entry's session and day."""
        if not self.in_session and open_session:
            return open_session.number, open_session.date
        number = self.session_number(open_session)
        if number is not None and not state.has_played(number):
            raise Refusal(f"There is no session {number}.", field="in_session")
        return number, self.day or today


def remarks_of(entry: Entry) -> dict[str, Any]:
    """The remarks with which its command would be filed in the same way again."""
    found = {name: getattr(entry, name) for name in ("note", "by", "secret", "key", "day", "batch", "origin")}
    found = {name: value for name, value in found.items() if value}
    if entry.whisper:
        del found["secret"]
        found["whisper"] = entry.whisper
    if entry.release in WITHOUT_DRAFTS:
        found["under"] = entry.release
    if entry.merged_from:
        found["in_session"] = NO_SESSION if entry.session is None else str(entry.session)
    return found


def heard_in(state: State, entry: Entry) -> Entry:
    """Another copy's entry, whispered only to those who are heroes here. If none is, it is the Judge's alone."""
    heroes = tuple(who for who in entry.whisper if who in state.roster and not state.roster[who].npc)
    # A `reveal` to nobody would be one to everyone, so it is left to be refused.
    return entry._replace(whisper=heroes) if heroes or entry.verb != "reveal" else entry
