"""A file's notes beside those that the campaign has: only the new are added, and the edited are reworded."""

import datetime
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import product
from typing import NamedTuple

from ledger.command import Command
from ledger.common.amending.amendments import Revert
from ledger.common.amending.secrecy import Hide
from ledger.common.amending.strikes import standing
from ledger.entry import Entry
from ledger.errors import Refusal
from ledger.importers.doubts import Doubt, short_id
from ledger.importers.files import dates
from ledger.importers.files.cells import quoted
from ledger.importers.files.source import Source
from ledger.importers.intake import ROWS_SHOWN, Intake
from ledger.importers.notes.reading import Chapter, Written, read_notes
from ledger.importers.origins import digest
from ledger.importers.report import Finding
from ledger.importers.sessions import Sighting, bring_sessions, is_unadopted, offer_of_adoption
from ledger.log.history import History
from ledger.names import counted, key
from ledger.story.notes import Note, NoteTaken
from ledger.story.wording import Reword, latest_wording

# It begins the origin of whatever a file of notes wrote.
NOTES = "notes:"
# The share of their words that two notes have in common, if one is the other edited.
ALIKE = 0.5
MOST_COMPARED = 250_000
READERS = {"secret": "Keep them secret", "public": "Let the players read them"}


class Kept(NamedTuple):
    """A note in the campaign. `text` is what a file last said, and `author` tells that file from other people's."""

    entry: int
    text: str
    author: str
    stands: bool


def bring_notes(source: Source, intake: Intake) -> None:
    if is_unadopted(intake.batch.past):
        raise Refusal(
            "The sessions of the logs that were imported are not the campaign's yet.", offer_of_adoption()
        )
    chapters, outside = read_notes(source.text)
    for paragraph in outside:
        intake.not_read(paragraph.text[:200], f"line {paragraph.line}")
    notes = [note for chapter in chapters for note in chapter.notes]
    intake.expect(len(notes))
    marked = sum(note.secret for note in notes)
    hidden = f", {marked:,} of them marked as the Judge's and so secret" if marked else ""
    intake.explain(f"{counted(len(chapters), 'session')} with {counted(len(notes), 'note')}{hidden}")
    which = "the notes that are not marked as yours" if marked else "these notes"
    question = f"May the players read {which}, and the sessions' titles?"
    doubt = Doubt(short_id("readers", source.text), source.name, question, READERS)
    if intake.batch.is_secret:
        _bring(chapters, intake)
    elif 0 < marked == len(notes):
        with intake.batch.in_secret():
            _bring(chapters, intake)
    else:
        with intake.batch.in_secret() if intake.said_of(doubt) == "secret" else nullcontext():
            if _bring(chapters, intake):
                intake.ask(doubt)


def _bring(chapters: list[Chapter], intake: Intake) -> bool:
    """Whether it has brought a session, a title or a note that the file does not mark as the Judge's."""
    dated, before = list(_dated(chapters, intake)), intake.batch.entries
    sightings = (Sighting(chapter.number, day, title=chapter.title) for chapter, day in dated)
    bring_sessions(intake, sightings, NOTES)
    if intake.is_held_up:
        return False
    has_sessions = intake.batch.entries != before
    history = intake.batch.draft.history()
    by_day = {session.date: session.number for session in reversed(history.sessions)} | history.state.dated
    written: dict[int, list[Written]] = {}
    for chapter, day in dated:
        number = chapter.number
        if number is None or not history.state.has_played(number):
            number = by_day.get(day) if day else None
        if number is None:
            intake.reject("no session was played on its date, so give it a number", f"line {chapter.line}")
        else:
            written.setdefault(number, []).extend(chapter.notes)
    edition = _Edition(intake, history, written)
    edition.bring()
    return has_sessions or not all(note.secret for notes in edition.new.values() for note in notes)


def _dated(chapters: list[Chapter], intake: Intake) -> Iterator[tuple[Chapter, str]]:
    order = dates.column_order((chapter.date for chapter in chapters), intake.options.date_format)
    today = datetime.date.today().isoformat()
    for chapter in chapters:
        try:
            day = dates.moment(chapter.date, order).date().isoformat() if chapter.date else ""
        except Refusal as refusal:
            intake.reject(refusal.summary, f"line {chapter.line}")
            continue
        if day > today:
            intake.warn(f"left out, since {day} is still to come", f"line {chapter.line}")
        else:
            yield chapter, day


def _kept(history: History, session: int) -> Iterator[Kept]:
    """One that the Judge struck by itself is among them, and is not brought back. An import that was undone is."""
    for entry in history.entries(tag=f"session:{session}", struck=True):
        for note in entry.events_of(NoteTaken):
            filed = entry.session if note.session is None else note.session
            stands = history.stands(entry.number)
            if filed is None or history.state.session_now(filed, entry.number) != session:
                continue
            if stands or _was_singled_out(history, entry):
                later = map(history.entry, history.state.reworded.get(entry.number, ()))
                text = latest_wording(edit for edit in later if _author(edit)) or note.text
                yield Kept(entry.number, text, _author(entry), stands)


def _was_singled_out(history: History, entry: Entry) -> bool:
    striker = history.entry(history.struck_by(entry.number) or entry.number)
    return striker.verb == Revert.verb and not _author(striker) and len(standing([striker])) == 1


def _author(entry: Entry) -> str:
    return entry.imported_row.split(":")[1] if entry.imported_row.startswith(NOTES) else ""


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", key(text)))


def _share(one: set[str], other: set[str]) -> float:
    return len(one & other) / (len(one | other) or 1)


class _Edition:
    """One reading of a file. Its notes are paired with the campaign's by their words."""

    def __init__(self, intake: Intake, history: History, written: dict[int, list[Written]]) -> None:
        self.intake = intake
        self.history = history
        self.written = written
        # What is still unpaired on each side, by session.
        self.new = {session: list(notes) for session, notes in written.items()}
        self.gone = {session: list(_kept(history, session)) for session in written}
        self.pairs: dict[Written, Kept] = {}

    def bring(self) -> None:
        for session in self.written:
            self._pair_the_same(session)
            self._pair_the_alike(session)
        # Notes of which it has none are somebody else's, and are left alone.
        authors = Counter(kept.author for kept in self.pairs.values() if kept.author)
        author = max(authors, key=authors.__getitem__, default=digest(self.written))
        for session, notes in self.written.items():
            for kept in self.gone[session]:
                if kept.author == author and kept.stands:
                    self._ask_about(kept, author)
            for note in notes:
                with self.intake.row(f"line {note.line}"):
                    self._store(session, note, author)

    def _pair_the_same(self, session: int) -> None:
        by_text: dict[str, list[Kept]] = {}
        for kept in sorted(self.gone[session], key=lambda kept: kept.stands):
            by_text.setdefault(kept.text, []).append(kept)
        self._pair(
            session, {note: same.pop() for note in self.new[session] if (same := by_text.get(note.text))}
        )

    def _pair_the_alike(self, session: int) -> None:
        new, gone = self.new[session], [kept for kept in self.gone[session] if kept.author]
        if len(new) * len(gone) > MOST_COMPARED:
            raise Refusal(f"Session {session} has too many changed notes to compare.", "Split it up.")
        words = {text: _words(text) for text in [note.text for note in new] + [kept.text for kept in gone]}
        shares = (
            (_share(words[note.text], words[kept.text]), note, kept) for note, kept in product(new, gone)
        )
        pairs: dict[Written, Kept] = {}
        for share, note, kept in sorted(shares, key=lambda found: -found[0]):
            if share >= ALIKE and note not in pairs and kept not in pairs.values():
                pairs[note] = kept
        self._pair(session, pairs)

    def _pair(self, session: int, pairs: dict[Written, Kept]) -> None:
        self.pairs |= pairs
        taken = set(pairs.values())
        self.new[session] = [note for note in self.new[session] if note not in pairs]
        self.gone[session] = [kept for kept in self.gone[session] if kept not in taken]

    def _ask_about(self, kept: Kept, author: str) -> None:
        """The file may only be an older or a partial copy, so the note stays unless a person says otherwise."""
        text = f"The file no longer has the note of entry {kept.entry}, {quoted(kept.text)}. Should it go?"
        choices = {"drop": "Strike it", "keep": "Keep it"}
        if self.intake.ask(Doubt(short_id("note", kept.entry), "", text, choices, optional=True)) == "drop":
            self._execute(Revert(entry=kept.entry), author, "It is no longer in the file of notes.")
            self.intake.report.updated += 1

    def _store(self, session: int, note: Written, author: str) -> None:
        report, kept = self.intake.report, self.pairs.get(note)
        if not kept:
            self._execute(Note(text=note.text, for_session=session), author, secret=note.secret)
            report.added += 1
            if len(report.rows) < ROWS_SHOWN:
                report.rows.append(Finding(f"line {note.line}", f"Note, for session {session}: {note.text}"))
            return
        is_public = kept.stands and not self.history.audience(self.history.entry(kept.entry)).secret
        hides = note.secret and is_public and kept.entry not in self.history.state.secrecy
        if hides:
            self._execute(Hide(entry=kept.entry), author)
        if rewords := kept.stands and kept.text != note.text:
            self._execute(Reword(entry=kept.entry, text=note.text), author, secret=hides)
        report.updated += bool(hides or rewords)
        report.known += not (hides or rewords)

    def _execute(self, command: Command, author: str, note: str = "", secret: bool = False) -> None:
        mark = digest(command.stored())
        self.intake.occurrences[mark, ""] += 1
        origin = f"{NOTES}{author}:{mark}.{self.intake.occurrences[mark, '']}"
        self.intake.batch.execute(command, origin, note, **{"secret": True} if secret else {})
