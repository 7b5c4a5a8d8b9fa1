"""A line to type on, with a menu and a footer below it.

prompt_toolkit's ready-made prompt walks some forty windows for each key, which takes longer than a command does.
"""

import sys
from collections.abc import Callable

from prompt_toolkit.application import Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import CompleteEvent, Completer
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition, is_done, is_searching
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.history import History
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent, merge_key_bindings
from prompt_toolkit.key_binding.bindings.basic import load_basic_bindings
from prompt_toolkit.key_binding.bindings.emacs import load_emacs_bindings, load_emacs_search_bindings
from prompt_toolkit.key_binding.key_processor import KeyProcessor
from prompt_toolkit.layout import ConditionalContainer, HSplit, Layout, Window
from prompt_toolkit.layout.controls import BufferControl, FormattedTextControl
from prompt_toolkit.layout.menus import CompletionsMenu
from prompt_toolkit.layout.processors import BeforeInput
from prompt_toolkit.output import ColorDepth, create_output
from prompt_toolkit.output.vt100 import Vt100_Output
from prompt_toolkit.styles import Style
from prompt_toolkit.widgets import SearchToolbar

REDRAW_SECONDS = 1.0
MENU_ROWS = 8
STYLE = Style.from_dict({"status": "reverse", "bad": "ansired bold", "warn": "ansiyellow", "strong": "bold"})


class Field:
    """`footer` is given the terminal's width, and is taken down when the line is entered."""

    def __init__(
        self,
        color: bool,
        footer: Callable[[int], StyleAndTextTuples],
        completer: Completer | None = None,
        history: History | None = None,
    ) -> None:
        self.prompt = ""
        self.on_entered: Callable[[Buffer], None] = lambda buffer: None
        self.buffer = Buffer(
            completer=completer, history=history, multiline=False, accept_handler=self._accept
        )
        output = create_output(sys.stdout)
        if isinstance(output, Vt100_Output):
            # Nothing here needs the cursor's row, and a terminal that does not say it would stall every line.
            output.enable_cpr = False
        self.application: Application[str] = Application(
            self._layout(lambda: footer(output.get_size().columns)),
            STYLE,
            include_default_pygments_style=False,
            color_depth=None if color else ColorDepth.MONOCHROME,
            refresh_interval=REDRAW_SECONDS,
            output=output,
        )
        # The default weighs vi's bindings too, and looks through the layout twice, for every key.
        editing = (load_basic_bindings(), load_emacs_bindings(), load_emacs_search_bindings())
        self.application.key_processor = KeyProcessor(merge_key_bindings([*editing, self._keys()]))

    def read(self, prompt: str, text: str = "") -> str:
        """Ctrl-C and Ctrl-D raise what they do in `input`."""
        self.prompt = prompt
        self.buffer.reset(Document(text))
        return self.application.run()

    def _accept(self, buffer: Buffer) -> bool:
        self.on_entered(buffer)
        self.application.exit(result=buffer.text)
        return True

    def _layout(self, footer: Callable[[], StyleAndTextTuples]) -> Layout:
        search = SearchToolbar(ignore_case=True, backward_search_prompt="Search earlier lines: ")
        line = BufferControl(
            self.buffer,
            [BeforeInput(lambda: self.prompt, "class:strong")],
            include_default_input_processors=False,
            search_buffer_control=search.control,
            preview_search=True,
        )
        below = Window(FormattedTextControl(footer), dont_extend_height=True)
        parts = (
            Window(line, wrap_lines=True, dont_extend_height=True),
            search,
            CompletionsMenu(MENU_ROWS),
            ConditionalContainer(below, ~is_done),
        )
        return Layout(HSplit(parts), line)

    def _keys(self) -> KeyBindings:
        keys = KeyBindings()

        @keys.add("c-c", filter=~is_searching)
        @keys.add("<sigint>")
        def interrupt(event: KeyPressEvent) -> None:
            event.app.exit(exception=KeyboardInterrupt)

        @keys.add("c-d", filter=Condition(lambda: not self.buffer.text))
        def leave(event: KeyPressEvent) -> None:
            event.app.exit(exception=EOFError)

        @keys.add("c-i", filter=Condition(lambda: not self.buffer.complete_state))
        def complete(event: KeyPressEvent) -> None:
            # Left to the library, a sole choice in another letter case would be shown and not taken.
            asked = CompleteEvent(completion_requested=True)
            choices = list(self.buffer.completer.get_completions(self.buffer.document, asked))
            if len(choices) == 1:
                self.buffer.apply_completion(choices[0])
            elif choices:
                self.buffer.start_completion(insert_common_part=True)

        @keys.add("c-z")
        def suspend(event: KeyPressEvent) -> None:
            event.app.suspend_to_background()

        return keys
