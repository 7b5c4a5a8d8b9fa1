"""The one reader of fields. Each label and value is used, known to be harmless, or listed as not read."""

import re
from typing import Any, NamedTuple, get_args

from ledger.faserip.characters.options import Ethos
from ledger.faserip.importers.sheets import balances
from ledger.faserip.importers.sheets.features import FeatureReader
from ledger.faserip.importers.sheets.labels import ABILITIES, LISTS, list_told_of, role_of
from ledger.faserip.importers.sheets.sheet import Sheet
from ledger.faserip.importers.sheets.values import Record, as_record, is_blank, is_true, name_in, written
from ledger.faserip.importers.spelling import is_name, is_nothing, named_rank_in, rank_in
from ledger.faserip.state import MENTAL, PHYSICAL
from ledger.importers import Finding
from ledger.importers.files.cells import number_in, plain
from ledger.importers.files.documents import dig, members
from ledger.importers.files.tables import heading

ETHOSES = get_args(Ethos)
# The keys of a record under Health or Karma.
_PARTS = {
    "health": {
        "current_health": ("current", "now"),
        "health": ("value",),
        "max_health": ("max", "maximum", "total", "full", "base"),
    },
    "karma": {
        "earned": ("earned", "current"),
        "karma": ("value", "total"),
        "starting_karma": ("starting", "base", "initial", "max"),
        "banked": ("advancement", "banked"),
        "luck": ("luck",),
    },
}
# What `show` works out from the rest of the sheet, or from the campaign's history.
_DERIVED = ("penalty", "lifetime")
_AWAKE = re.compile(r"(?:conscious|recovering)(?:, -?\d+ CS)?")
# Whether the identity is known, as opposed to what it is.
_SECRECY = re.compile(r"\b(?:secret|public|publicly|known|unknown|dual|yes|no|true)\b", re.IGNORECASE)


class _Stated(NamedTuple):
    label: str
    text: str
    where: str


class FieldReader:
    """Give it every field of one character with `take`, in any order, and then `finish`."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.features = FeatureReader(sheet)
        self._stated: dict[str, _Stated] = {}
        # Endurance for now, when ranks of it are lost.
        self._lowered: int | None = None
        self._tracks: list[_Stated] = []

    def take(self, label: str, value: Any, where: str, role: str = "") -> None:
        """`role` is for a caller who knows better than the label."""
        role = role or (isinstance(value, dict | list) and list_told_of(label)) or role_of(label)
        if role in LISTS:
            self.features.take(role, value, where)
        elif is_blank(value) or role == "harmless" or (self.sheet.is_our_own and heading(label) in _DERIVED):
            return
        elif heading(label) == "status" and written(value).lower() == "retired":
            self.sheet.retired = True
        elif role == "about" and isinstance(value, str):
            self.sheet.description += [plain(line) for line in value.strip().split("\n")]
        elif role in ("prose", "about"):
            self.sheet.describe(f"{label}: {written(value)}")
        elif role == "group" and isinstance(value, dict | list):
            self._group(value, where)
        elif heading(label) in ("negativehealth", "mentalhealth", "status"):
            self._tracks.append(_Stated(label, written(value), where))
        elif self.sheet.is_our_own and (label == "protections" or ", against " in label):
            self._protections(label, value)
        elif role in ("", "group"):
            self.sheet.leave_field(label, written(value), where)
        elif record := as_record([label, *value] if isinstance(value, list) else value):
            self._record(role, label, Record(record if record is value else record | {"name": ""}), where)
        else:
            self._state(role, label, written(value), where)

    def suppose(self, role: str, guess: Finding) -> None:
        """Take a guess, unless the sheet states the field."""
        if role not in self._stated:
            self._stated[role] = _Stated(role, guess.text, guess.where)
            self.sheet.guesses.append(f"the {role.replace('_', ' ')}, from {guess.where}")

    def finish(self) -> Sheet:
        sheet, stated = self.sheet, self._stated
        self._read_names()
        sheet.read_abilities({it: stated[it].text for it in stated}, {it: stated[it].where for it in stated})
        for role in ("resources", "popularity"):
            if role in stated:
                sheet.read_figure(role, stated[role].text, stated[role].where)
        if "max_health" in stated and "health" in stated and "current_health" not in stated:
            stated["current_health"] = stated.pop("health")
        filled = {role: field for role, field in stated.items() if not is_nothing(field.text)}
        # A figure that says what it is comes before a bare "Health" or "Karma".
        for role in sorted(filter(filled.get, balances.ROLES), key=lambda role: role in _PARTS):
            label, text, where = filled[role]
            if sheet.faults:
                # Without the sums, a full figure cannot be told from a current one.
                sheet.unread.append(Finding(where, f"{label}: {text}"))
            # H and K stand beside F, A, S, E, R, I and P for the sums, so one that differs is only stale.
            elif len(label) == 1 and "/" not in text:
                sheet.read_figure(role, text)
            else:
                balances.read_balance(sheet, role, text, where)
        self._read_wounds()
        self.features.finish()
        for role in filter(filled.get, ("armor", "force_field")):
            label, text, where = filled[role]
            if (rating := self.features.rating(text)) is not None:
                sheet.protection[role] = rating
            elif role == "armor" and named_rank_in(sheet.campaign.ladder, text):
                # Only a power or gear can say what it stops.
                self.features.take("gear", f"{label}: {text}", where)
                sheet.partial.add("gear")
            else:
                self._leave(filled[role])
        for role in ("npc", "minion", "retired"):
            if role in stated:
                setattr(sheet, role, is_true(stated[role].text))
        if ethos := stated.get("ethos"):
            if ethos.text.lower() in ETHOSES:
                sheet.ethos = ethos.text.lower()
            else:
                self._leave(ethos)
        sheet.settle()
        return sheet

    def _state(self, role: str, label: str, text: str, where: str) -> None:
        first = self._stated.setdefault(role, stated := _Stated(label, text, where))
        if first.text != text:
            self._leave(stated)
            self.sheet.doubts.append(f"{label} is given twice, and the first is kept")

    def _leave(self, stated: _Stated) -> None:
        self.sheet.leave_field(stated.label, stated.text, stated.where)

    def _protections(self, label: str, value: Any) -> None:
        name, against, kinds = label.rpartition(", against ")
        if against:
            self.sheet.protects[name] = re.split(", | and ", kinds)
        for trait, stated in as_record(value).items():
            self.sheet.protects[plain(trait)] = list(map(plain, members(dig(stated, "against"))))

    def _group(self, value: Any, where: str) -> None:
        if isinstance(value, list):
            for item in value:
                name = name_in(item)
                if name and role_of(name):
                    self.take(
                        name, {key: it for key, it in as_record(item).items() if plain(it) != name}, where
                    )
                elif isinstance(item, dict) and not name:
                    self._group(item, where)
                elif not is_blank(item):
                    self.sheet.leave(written(item), where)
        else:
            for label, item in value.items():
                self.take(plain(label), item, f"{where}.{plain(label)}")

    def _record(self, role: str, label: str, record: Record, where: str) -> None:
        if role in _PARTS:
            for part, keys in _PARTS[role].items():
                if text := record.take(*keys):
                    self._state(part, label, text, where)
        elif role in ("name", "identity"):
            self._group(record.rest(), where)
            return
        else:
            full, text = record.take("full"), record.take_rank() or record.take("hero", "name")
            note = record.take("note")
            # Our own sheet notes "of 30" beside a lowered rank.
            if role in ABILITIES and (noted := re.match(r"of (\d+)", note)):
                full, note = noted[1], note[noted.end() :].strip(", ")
            now = rank_in(self.sheet.campaign.ladder, text)
            if full and now and number_in(full) != now.number:
                if role == "endurance":
                    self._lowered = now.number
                else:
                    self.sheet.leave(f"{label} is lowered to {text}", where)
                text = full
            if role == "popularity" and (signed := re.search(r"\((-\d+)\)$", text)):
                text = signed[1]
            if text:
                self._state(role, label, text, where)
            if note and not re.fullmatch(r"rolls as [\w ]+", note):
                self.sheet.leave_field(label, note, where)
        if rest := {key: it for key, it in record.rest().items() if plain(it) != "0"}:
            self.sheet.leave_field(label, written(rest), where)

    def _read_names(self) -> None:
        """Beside a hero's name, a plain name is the real one."""
        sheet = self.sheet
        texts = {
            role: it.text for role, it in self._stated.items() if role == "name" or not is_nothing(it.text)
        }
        name, codename = texts.get("name", ""), texts.get("codename", "")
        sheet.name = codename or name or sheet.name
        sheet.player = texts.get("player", sheet.player)
        sheet.real_name = texts.get("real_name", "")
        for role in ("name", "identity"):
            if (text := texts.get(role, "")) in ("", sheet.name, sheet.real_name):
                continue
            if not sheet.real_name and is_name(text) and not _SECRECY.search(text):
                sheet.real_name = text
                if role == "identity":
                    sheet.guesses.append(f"the real name, from {self._stated[role].label}")
            else:
                sheet.describe(f"{self._stated[role].label}: {text}")

    def _read_wounds(self) -> None:
        sheet, ladder = self.sheet, self.sheet.campaign.ladder
        if self._lowered is not None and not sheet.faults:
            place = ladder.of(self._lowered).place
            lost = ladder.of(sheet.traits["Endurance"]).place - place
            if lost > 0 and place > 0:
                sheet.opening["lost_ranks"] = lost
            else:
                sheet.leave(f"Endurance is lowered to {self._lowered}")
        for track in self._tracks:
            if not self._is_implied(heading(track.label), track.text):
                self._leave(track)

    def _is_implied(self, track: str, text: str) -> bool:
        """Whether a status, or Health of another kind, is what a new character has anyway."""
        if track == "status":
            awake = self.sheet.opening.get("health") != 0
            return bool(_AWAKE.fullmatch(text)) if awake else text == "unconscious"
        parts = MENTAL if track == "mentalhealth" else PHYSICAL
        return number_in(text.partition("/")[0]) == self.sheet.total(parts)
