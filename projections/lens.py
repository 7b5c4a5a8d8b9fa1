"""What a game system gives the projections, and how that is found."""

from collections.abc import Iterable
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import TYPE_CHECKING, Any

from ledger.entry import Entry
from projections.document import Block, Cell

if TYPE_CHECKING:
    from projections.view import View


class Lens:
    """`projections/<system>/lens.py` defines `LENS`.

    `who` is the id of a named thing that the view may see. Under `view.players` a lens leaves out what is
    secret, and names other things only through `view.name`.
    """

    # Keys of a sheet that hold working, not standing, which `diff` leaves out.
    fleeting: tuple[str, ...] = ()

    def sheet(self, view: "View", who: str) -> dict[str, Any]:
        """The JSON of `show`: game state only, without real times or entry numbers."""
        raise NotImplementedError

    def page(self, view: "View", who: str) -> Iterable[Block]:
        """The sheet as people read it."""
        raise NotImplementedError

    def glance(self, view: "View", who: str) -> dict[str, Cell]:
        """A character's few columns in `status`, the prompt's status line and the front page."""
        raise NotImplementedError

    def table(self, view: "View") -> dict[str, Any]:
        """Keys that the system adds to the JSON of `status`."""
        return {}

    def table_page(self, view: "View") -> Iterable[Block]:
        """What `status` shows below the characters."""
        return ()

    def reminders(self, view: "View", entry: Entry) -> Iterable[str]:
        """What the table should keep in mind, said after the reply to an entry."""
        return ()


@cache
def lens_of(system: str) -> Lens:
    lens: Lens = import_module(f"projections.{system}.lens").LENS
    return lens


def part_of(system: str, part: str) -> ModuleType | None:
    """A system's optional share in a common report, such as `projections/<system>/findings.py`."""
    name = f"projections.{system}.{part}"
    return import_module(name) if find_spec(name) else None
