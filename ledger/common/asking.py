"""Verbs of which a player may ask for only a part. Any other that can be asked for just has `requested_as`."""

from typing import ClassVar

from ledger.command import Command, Past
from ledger.model.state import State


class PartlyRequested(Command):
    """A request for it holds its arguments and `requested_options`, and names its hero in `requested_for`."""

    requested_options: ClassVar[tuple[str, ...]]
    requested_for: ClassVar[str] = "name"
    # What a player's button calls it.
    requested_caption: ClassVar[str]

    def requested_things(self, state: State) -> list[str]:
        """What is asked for, where `requested_as` and the options as typed would not say it plainly."""
        return []

    def try_as_request(self, history: Past, note: str) -> None:
        """Refuses a request when it is made. A player reads the refusal, so it must not depend on a secret."""
        history.rehearse(self, note)
