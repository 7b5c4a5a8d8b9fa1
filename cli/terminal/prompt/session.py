"""The prompt's line: prompt_toolkit's session, with the campaign's completions and status line."""

import time
from collections.abc import Iterator
from functools import partial

from prompt_toolkit import Application, PromptSession
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.filters import has_completions, is_searching
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import Layout, UIControl
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.styles import Style

from cli.application.files.windows_setup import setup_is_waiting
from cli.terminal.prompt.recall import Recall
from cli.terminal.prompt.status_line import status_line
from cli.terminal.shell import Shell
from cli.verbs import completion
from cli.verbs.completion import Candidate, FileWanted, beginning, typed
from cli.verbs.lines import LEAVING, quoted
from cli.verbs.text import escape_controls
from ledger.errors import LedgerError
from ledger.log.entries import Log
from ledger.store.disk import WINDOWS
from projections.view import View

REDRAW_SECONDS = 1.0
STYLE = Style.from_dict({"prompt": "bold", "bad": "ansired bold", "warn": "ansiyellow", "strong": "bold"})


class _FixedLayout(Layout):
    """The library looks for its controls twice at each key, which is half of a key's cost. Ours never change."""

    _controls: list[UIControl] | None = None

    def find_all_controls(self) -> list[UIControl]:
        self._controls = self._controls or list(super().find_all_controls())
        return self._controls


class Prompt(Completer):
    """It looks at the campaign once a second while it waits, and holds nothing open in between."""

    def __init__(self, shell: Shell) -> None:
        self.shell = shell
        self._view: View | None = None
        self._seal = ""
        self._looked = 0.0
        self._kept = ""
        self._recall = Recall(shell.campaign.log.entry(1).campaign)
        # The last line, and the last entry before it.
        self._typed: tuple[str, int] | None = None
        session = partial(
            PromptSession[str], style=STYLE, color_depth=None if shell.out.color else ColorDepth.MONOCHROME
        )
        keys = KeyBindings()
        keys.add("tab", filter=~has_completions)(self._complete)
        keys.add("enter", filter=~is_searching)(self._enter)
        # Answers have a session of their own, so that they are neither completed nor recalled as lines.
        self.answers = session(enable_suspend=True)
        self._lines = session(
            "> ",
            history=self._recall,
            search_ignore_case=True,
            completer=self,
            complete_while_typing=False,
            validate_while_typing=False,
            key_bindings=keys,
            enable_suspend=True,
            bottom_toolbar=self._status,
            refresh_interval=REDRAW_SECONDS,
        )
        self._lines.default_buffer.auto_suggest = None  # Or each key starts a task that suggests nothing.
        self._lines.app.layout = _FixedLayout(self._lines.layout.container, self._lines.default_buffer)
        self._lines.default_buffer.on_text_insert += self._drop_kept
        self._lines.app.after_render += self._leave_for_setup

    def line(self, kept: str) -> str:
        """`kept` is a refused line, to be edited. Ctrl-C and Ctrl-D raise what they do in `input`."""
        self._look()
        self._kept = kept
        line = self._lines.prompt(default=kept)
        self._typed = (line, self._view.number) if self._view else None
        return line

    def _forget_if_secret(self, log: Log) -> None:
        """A line can be secret without saying so: by an answer, or because it follows from a secret."""
        if self._typed and self._view:
            line, before = self._typed
            if any(entry.holds_secrets for entry in log.read(before, self._view.number)):
                self._recall.forget(line)
        self._typed = None

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        line = document.current_line_before_cursor
        try:
            words, word, start = typed(line)
            try:
                found = completion.Completer(self.shell.catalog, self._look()).candidates(words, word)
            except FileWanted:
                if WINDOWS:
                    word = line[start:].strip("\"'").replace("\\", "/")
                found = _files(word, complete_event)
        except LedgerError:
            return
        found += [] if words else beginning(word, [Candidate("quit", "Leave the prompt.")])
        for candidate in found:
            text = quoted(candidate.text) + " " * candidate.whole
            yield Completion(text, start - len(line), escape_controls(candidate.text), candidate.about)

    def _complete(self, event: KeyPressEvent) -> None:
        """Left to the library, a sole choice in another letter case would be shown and not taken."""
        buffer = event.current_buffer
        choices = list(self.get_completions(buffer.document, CompleteEvent(completion_requested=True)))
        if len(choices) == 1:
            buffer.apply_completion(choices[0])
        elif choices:
            buffer.start_completion(insert_common_part=True)

    def _enter(self, event: KeyPressEvent) -> None:
        self._drop_kept(event.current_buffer, ending=" ")
        event.current_buffer.validate_and_handle()

    def _drop_kept(self, buffer: Buffer, ending: str = "") -> None:
        """A verb typed hard against a refused line begins a new one: the Judge is watching the table."""
        if self._kept[-1:].strip() and buffer.text.startswith(self._kept):
            added = buffer.text[len(self._kept) :]
            verb, space, _ = (added + ending).partition(" ")
            if space and verb in {*LEAVING, *(name.split()[0] for name in self.shell.catalog.names())}:
                self._kept, buffer.document = "", Document(added)

    def _leave_for_setup(self, app: Application[str]) -> None:
        """As by Ctrl-D, so never while a line is being typed."""
        if not (app.is_done or self._lines.default_buffer.text) and setup_is_waiting():
            app.exit(exception=EOFError)

    def _look(self) -> View | None:
        """The campaign as it is now, or None if it cannot be read."""
        self._looked = time.monotonic()
        try:
            campaign = self.shell.campaign
            with campaign.store.connected():
                seal = campaign.log.seal()
                if not self._view or seal != self._seal:
                    self._view, self._seal = View.of(campaign), seal
                self._forget_if_secret(campaign.log)
        except LedgerError:
            self._view = None
            self.shell.close()
        return self._view

    def _status(self) -> StyleAndTextTuples:
        # It is drawn at every key, and the campaign may be on a distant server.
        if time.monotonic() - self._looked > REDRAW_SECONDS / 2:
            self._look()
        return status_line(self._view, self._lines.output.get_size().columns)


def _files(word: str, event: CompleteEvent) -> list[Candidate]:
    paths = PathCompleter().get_completions(Document(word), event)
    return [Candidate(word + path.text + "/" * path.display_text.endswith("/")) for path in paths]
