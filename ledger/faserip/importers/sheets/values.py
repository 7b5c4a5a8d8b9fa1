"""A value as a file has it: text, a list, or a record with keys such as `name` and `rank`."""

from typing import Any

from ledger.faserip.importers.spelling import is_nothing
from ledger.faserip.ranks import is_rank
from ledger.importers.files.cells import plain
from ledger.importers.files.tables import heading

NAME_KEYS = ("name", "title", "label")
# Best first. What is current beats what a character began with.
_RANK_KEYS = ("currentrank", "rank", "rankname", "powerrank", "level", "rating", "code", "abbr", "intensity")
_NUMBER_KEYS = ("currentnumber", "currentranknumber", "currentvalue", "current", "number", "ranknumber", "rankvalue",
                "value", "score")  # fmt: skip
_INITIAL_KEYS = ("initialrank", "initialnumber", "initialranknumber", "initialvalue", "initial", "baserank",
                 "basevalue", "base")  # fmt: skip
# How a rank was rolled up, and what the table makes of it.
_HARMLESS_KEYS = ("roll", "initialroll", "green", "yellow", "red", "id")


def is_blank(value: Any) -> bool:
    if isinstance(value, dict | list):
        return all(map(is_blank, value.values() if isinstance(value, dict) else value))
    return value is None or value is False or plain(value).lower() in ("", "false", "{}", "[]", "['']")


def is_true(value: Any) -> bool:
    return plain(value).lower() in ("true", "yes", "y", "1", "x")


def written(value: Any) -> str:
    """Any value on one line, with nothing left out but blanks."""
    if isinstance(value, dict):
        return "; ".join(f"{plain(key)}: {written(it)}" for key, it in value.items() if not is_blank(it))
    if isinstance(value, list | tuple | set):
        return ", ".join(written(it) for it in value if not is_blank(it))
    return plain(value)


def as_record(value: Any) -> dict[Any, Any]:
    """A record, also of a row such as `["F", 10, "Gd"]`. It is empty for anything else."""
    if isinstance(value, list) and 1 < len(value) < 4 and isinstance(value[0], str):
        ranks = {"value" if cell.isdecimal() else "rank": cell for cell in map(plain, value[1:])}
        return (
            {"name": value[0], **ranks}
            if all(map(is_rank, ranks.values())) and len(ranks) == len(value) - 1
            else {}
        )
    return value if isinstance(value, dict) else {}


def name_in(value: Any) -> str:
    """The name that a record gives itself, if it is one."""
    return Record(as_record(value)).take(*NAME_KEYS, "ability", "attribute", "stat")


class Record:
    """A record's keys are taken out as they are used, so that the rest can be accounted for."""

    def __init__(self, values: dict[Any, Any]) -> None:
        self._values = dict(values)
        self._keys = {heading(plain(key).replace("#", "number")): key for key in reversed(values)}

    def take(self, *keys: str) -> str:
        """The text under the first of the keys that has any."""
        for name in keys:
            value = self._values.get(self._keys.get(name))
            if not isinstance(value, dict | list) and not is_blank(value):
                return plain(self._values.pop(self._keys[name]))
        return ""

    def take_name(self, *keys: str) -> str:
        """Under one of the keys or any that ends in "name". It may be in an inner record, beside the rank."""
        own = (*NAME_KEYS, *keys, *(key for key in self._keys if key.endswith("name") and "rank" not in key))
        if name := self.take(*own):
            return name
        for key, label in self._keys.items():
            is_inner = key in (*keys, "entry") or (
                self.is_one_item and key not in (*_RANK_KEYS, *_NUMBER_KEYS)
            )
            if is_inner and (name := (inner := Record(as_record(self._values[label]))).take_name()):
                self._values[label] = inner.rest()
                return name
        return ""

    @property
    def is_one_item(self) -> bool:
        """Whether its keys describe one thing, and are not the names of several."""
        return any(key in self._keys for key in ("rank", "value", "number", "currentrank", "category"))

    def discard(self, *keys: str) -> None:
        for name in keys:
            self._values.pop(self._keys.get(name), None)

    def take_rank(self) -> str:
        """The rank as a stat block would have it, such as `Remarkable (32)`."""
        for name in ("rank", "current"):
            if isinstance(nested := self._values.get(self._keys.get(name)), dict):
                inner = Record(nested)
                text = inner.take(*NAME_KEYS)
                self._values[self._keys[name]] = (inner_rank := inner.take_rank()) and inner.rest()
                self.discard(*_INITIAL_KEYS)
                return _joined(text, inner_rank) or written(nested)
        text = _joined(self.take(*_RANK_KEYS), self.take(*_NUMBER_KEYS))
        if not text:
            text = _joined(self.take("initialrank", "baserank"), self.take(*_INITIAL_KEYS))
        self.discard(*_INITIAL_KEYS, *_HARMLESS_KEYS)
        return text

    def rest(self) -> dict[Any, Any]:
        return {key: it for key, it in self._values.items() if not (is_blank(it) or is_nothing(written(it)))}


def _joined(rank: str, number: str) -> str:
    if not (rank and number) or rank == number or rank.endswith(f"({number})"):
        return rank or number
    # A form may leave the number at 0 until someone fills it in.
    return rank if number == "0" else f"{rank} ({number})"
