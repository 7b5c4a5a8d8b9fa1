"""What each button stands for. A command does not fit in a button's id, so the id is its digest."""

import hashlib
from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import BaseModel

from cli.application.controls.presses import Inputs, Press
from cli.application.files.channels import BUTTON
from cli.application.files.records import Records

MOST_OFFERS = 3000


class Blank(BaseModel, frozen=True):
    """A field that is typed into a form."""

    name: str
    label: str
    hint: str = ""
    required: bool = True
    # Whether the field takes a list, which is typed with commas.
    many: bool = False


class Offer(BaseModel, frozen=True):
    # An encoded `Press`.
    press: str
    # The options that stand picked on its menu, as encoded presses, and the real dice that were entered there.
    picks: tuple[str, ...] = ()
    dice: str = ""
    # Whether it only draws its menu again, with those.
    redraws: bool = False
    # The seal of an entry that must still be in the log. In a copy without it, ids may mean other things.
    anchor: str
    # The hero whose player may press it, besides the Judge.
    owner: str = ""
    # Whether pressing it again repeats the first answer, as with Pay, and does not act again, as with a trait.
    once: bool = False
    # If it has blanks, pressing it opens a form with this title.
    title: str = ""
    blanks: tuple[Blank, ...] = ()
    # The encoded press of the sheet or the table at which its conversation began, and to which it returns.
    home: str = ""
    # Whether it is answered in a new message, since its own holds more that is still wanted.
    apart: bool = False
    # Which page of a long menu it draws.
    page: int = 0

    def inputs(self, nonce: str = "", typed: Mapping[str, str] = {}) -> Inputs:
        """What goes with the press. `typed` are the texts of its form."""
        given = {blank: text for blank in self.blanks if (text := typed.get(blank.name, "").strip())}
        fields: dict[str, Any] = {
            blank.name: (text,) if blank.many else text for blank, text in given.items()
        }
        dice = fields.pop("dice", self.dice)
        return Inputs(nonce, list(map(Press.decoded, self.picks)), "", dice, fields, redraws=self.redraws)

    @property
    def id(self) -> str:
        return self._digest()

    @property
    def deed(self) -> str:
        """Names what it does, wherever it is drawn."""
        return self._digest("home", "apart", "page")

    def _digest(self, *without: str) -> str:
        return hashlib.sha256(self.model_dump_json(exclude={*without}).encode()).hexdigest()[:32]


class Offers:
    """The latest offers. Each is a record, so that buttons outlive a restart."""

    def __init__(self, records: Records) -> None:
        self._records = records

    def get(self, custom_id: str) -> Offer | None:
        stored = self._records.get(BUTTON, custom_id)
        return Offer.model_validate_json(stored) if stored else None

    def keep(self, offers: Iterable[Offer]) -> None:
        """Call it before the buttons are sent."""
        if fresh := {offer.id: offer.model_dump_json(exclude_defaults=True).encode() for offer in offers}:
            self._records.put(BUTTON, fresh, MOST_OFFERS)
