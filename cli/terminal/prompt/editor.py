"""What the prompt knows of the campaign: completions, and the status line."""

import time
from collections.abc import Iterator

from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import CompleteEvent, Completion, PathCompleter
from prompt_toolkit.completion import Completer as PromptCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples

from cli.terminal.prompt.field import REDRAW_SECONDS, Field
from cli.terminal.prompt.recall import Recall
from cli.terminal.prompt.status_line import status_line
from cli.terminal.shell import Shell
from cli.verbs.completion import Candidate, Completer, FileWanted, beginning, typed
from cli.verbs.lines import LEAVING, quoted
from cli.verbs.text import escape_controls
from ledger.errors import LedgerError
from ledger.store.disk import WINDOWS
from projections.view import View

PROMPT = "> "


class Editor(PromptCompleter):
    """It looks at the campaign once a second while it waits, and holds nothing open in between."""

    def __init__(self, shell: Shell) -> None:
        self.shell = shell
        self.view: View | None = None
        self._looked = 0.0
        self._drawn: tuple[tuple[View | None, int], StyleAndTextTuples] | None = None
        recall = Recall(shell.campaign.log.entry(1).campaign)
        self._lines = Field(shell.out.color, self._status, self, recall)
        self._lines.buffer.on_text_insert += lambda buffer: self._drop_kept(buffer, "")
        self._lines.on_entered = lambda buffer: self._drop_kept(buffer, " ")
        self._kept = ""
        self._answers = Field(shell.out.color, lambda width: [])

    def line(self, kept: str) -> str:
        self._look()
        self._kept = kept
        return self._lines.read(PROMPT, kept)

    def answer(self, question: str) -> str:
        return self._answers.read(question)

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        self._look()
        line = document.current_line_before_cursor
        try:
            words, word, start = typed(line)
            try:
                found = Completer(self.shell.catalog, self.view).candidates(words, word)
            except FileWanted:
                if WINDOWS:
                    word = line[start:].strip("\"'").replace("\\", "/")
                found = _files(word, complete_event)
        except LedgerError:
            return
        found += [] if words else beginning(word, [Candidate("quit", "Leave the prompt.")])
        for it in found:
            text = quoted(it.text) + " " * it.whole
            yield Completion(text, start - len(line), escape_controls(it.text), it.about)

    def _drop_kept(self, buffer: Buffer, ending: str) -> None:
        """A verb typed hard against a refused line begins a new one: the Judge is watching the table."""
        if self._kept[-1:].strip() and buffer.text.startswith(self._kept):
            added = buffer.text[len(self._kept) :]
            verb, space, _ = (added + ending).partition(" ")
            if space and verb in {*LEAVING, *(name.split()[0] for name in self.shell.catalog.names())}:
                self._kept, buffer.document = "", Document(added)

    def _look(self) -> None:
        self._looked = time.monotonic()
        try:
            self.view = self._latest()
        except LedgerError:
            self.view = None
            self.shell.close()

    def _latest(self) -> View:
        campaign = self.shell.campaign
        with campaign.store.connected():
            unmoved = self.view and self.view.number == campaign.store.last()
            return self.view if self.view and unmoved else View.of(campaign)

    def _status(self, width: int) -> StyleAndTextTuples:
        if time.monotonic() - self._looked > REDRAW_SECONDS / 2:
            self._look()
        if not self._drawn or self._drawn[0] != (self.view, width):
            self._drawn = (self.view, width), status_line(self.view, width)
        return self._drawn[1]


def _files(word: str, event: CompleteEvent) -> list[Candidate]:
    paths = PathCompleter().get_completions(Document(word), event)
    return [Candidate(word + it.text + "/" * it.display_text.endswith("/")) for it in paths]
