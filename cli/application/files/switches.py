"""What the Judge has switched on for this computer, which outlasts a restart. Only this knows where it is kept."""

from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from cli.application.files.access import save_privately
from cli.application.files.records import Records
from ledger.errors import Refusal

PLAYER_DICE = "player dice"
_STORED = TypeAdapter(dict[str, str])


class Switches:
    """Each has a name, and a position that is empty for off. It follows its file, which another process may write."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def get(self, name: str) -> str:
        return self._all().get(name, "")

    def set(self, name: str, position: str) -> None:
        try:
            save_privately(self._path, self._all() | {name: position})
        except OSError as error:
            raise Refusal(
                f"The switch cannot be kept in {self._path.parent} ({error.strerror}).",
                "Mend that and try again.",
            ) from None

    def _all(self) -> dict[str, str]:
        try:
            return _STORED.validate_json(self._path.read_bytes())
        except (OSError, ValidationError):
            return {}


class RecordedSwitches:
    """A hosted campaign's. Each is read when it is asked for, so all processes agree."""

    def __init__(self, records: Records) -> None:
        self._records = records

    def get(self, name: str) -> str:
        return (self._records.get("switch", name) or b"").decode()

    def set(self, name: str, position: str) -> None:
        self._records.put("switch", {name: position.encode()})
        self._records.announce()
