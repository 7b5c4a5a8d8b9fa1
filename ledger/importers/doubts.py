"""What an import cannot tell by itself, and so asks."""

from collections.abc import Mapping
from typing import NamedTuple

from ledger.importers.origins import digest

ID_DIGITS = 8


class Doubt(NamedTuple):
    """A question. `choices` has the label of each answer, and `id` lasts for as long as the question does."""

    id: str
    where: str
    text: str
    choices: Mapping[str, str]
    # Whether the import can go on without an answer, and then leaves things as they are.
    optional: bool = False
    answer: str = ""

    def __str__(self) -> str:
        return f"{self.where}: {self.text}" if self.where else self.text


def short_id(*content: object) -> str:
    """An id that a person can type."""
    return digest(*content)[:ID_DIGITS]
