"""The line being typed, with the status line above it."""

import sys
import time
from collections.abc import Iterator

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completion, PathCompleter
from prompt_toolkit.completion import Completer as PromptCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.output import ColorDepth, create_output
from prompt_toolkit.output.vt100 import Vt100_Output
from prompt_toolkit.shortcuts import CompleteStyle
from prompt_toolkit.styles import Style

from cli.completion.candidates import Candidate, Completer, FileWanted, beginning, typed
from cli.lines import quoted
from cli.prompt.recall import Recall
from cli.prompt.status_line import status_line
from cli.shell import Shell
from cli.terminal import harmless
from ledger.errors import LedgerError
from projections.view import View

PROMPT = "> "
POLL_SECONDS = 1.0
STYLE = Style.from_dict(
    {
        "status": "reverse",
        "bad": "ansired bold",
        "warn": "ansiyellow",
        "strong": "bold",
        "prompt": "bold",
    }
)


class Editor(PromptCompleter):
    """It looks at the campaign once a second while it waits, and holds nothing open in between."""

    def __init__(self, shell: Shell) -> None:
        self.shell = shell
        self.view: View | None = None
        self._looked = 0.0
        self._drawn: tuple[tuple[View | None, int], StyleAndTextTuples] | None = None
        output = create_output(sys.stdout)
        if isinstance(output, Vt100_Output):
            # Nothing here needs the cursor's row, and a terminal that does not say it would stall every line.
            output.enable_cpr = False
        depth = None if shell.out.color else ColorDepth.MONOCHROME
        self._lines: PromptSession[str] = PromptSession(
            self._message,
            completer=self,
            complete_while_typing=False,
            complete_style=CompleteStyle.MULTI_COLUMN,
            history=Recall(shell.campaign.log.entry(1).campaign),
            refresh_interval=POLL_SECONDS,
            style=STYLE,
            include_default_pygments_style=False,
            color_depth=depth,
            output=output,
        )
        self._answers: PromptSession[str] = PromptSession(color_depth=depth, output=output)

    def line(self, kept: str) -> str:
        self._look()
        return self._lines.prompt(default=kept)

    def answer(self, question: str) -> str:
        return self._answers.prompt(question)

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        self._look()
        line = document.current_line_before_cursor
        try:
            words, word, start = typed(line)
            try:
                found = Completer(self.shell.system, self.view).candidates(words, word)
            except FileWanted:
                found = _files(word, complete_event)
        except LedgerError:
            return
        found += [] if words else beginning(word, [Candidate("quit", "Leave the prompt.")])
        for it in found:
            text = quoted(it.text) + " " * it.whole
            yield Completion(text, start - len(line), harmless(it.text), it.about)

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

    def _message(self) -> StyleAndTextTuples:
        prompt: StyleAndTextTuples = [("class:prompt", PROMPT)]
        if self._lines.app.is_done:
            return prompt  # Old status lines would only clutter the scrollback.
        if time.monotonic() - self._looked > POLL_SECONDS * 0.9:
            self._look()
        shown = (self.view, self._lines.app.output.get_size().columns)
        if not self._drawn or self._drawn[0] != shown:
            self._drawn = shown, status_line(*shown)
        return self._drawn[1] + prompt


def _files(word: str, event: CompleteEvent) -> list[Candidate]:
    paths = PathCompleter().get_completions(Document(word), event)
    return [Candidate(word + it.text + "/" * it.display_text.endswith("/")) for it in paths]
