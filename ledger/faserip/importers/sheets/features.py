"""The lists on a sheet: powers, talents, contacts, quirks, tags, gear, attacks and stunts."""

import re
from typing import Any

from ledger.faserip.characters.items import ATTACK_PARTS
from ledger.faserip.forms import ability_for
from ledger.faserip.importers.sheets.draft import DraftStunt
from ledger.faserip.importers.sheets.sheet import Sheet
from ledger.faserip.importers.sheets.values import Record, as_record, is_blank, is_true, written
from ledger.faserip.importers.spelling import (
    is_name,
    is_nothing,
    mentions,
    named_rank_in,
    power_in,
    rank_in,
    split_list,
    tidy_name,
    without_materials,
)
from ledger.faserip.ranks import is_rank
from ledger.faserip.state import Rating
from ledger.faserip.traits import LETTERS
from ledger.importers.files.cells import number_in, plain
from ledger.names import key, same

_DESCRIBED = re.compile(r"\s*:\s+|:$|\s[-\u2013\u2014]+\s|\u2014")
_DETAILS = re.compile(r" ?\(((?:tier|helps|cost) [^()]*)\)\.?$", re.IGNORECASE)
# As in "Martial Arts A, B and E".
_STYLES = re.compile(
    r"(Martial Arts?):? \(?([A-E](?:(?:, and |, ?| and | ?& ?|/)[A-E]\b(?! (?!and )\w|[.'-]\w))+)\)?"
)
# As in "Resistance to Fire, Heat and Cold: Am".
_NAME_WITH_COMMAS = re.compile(r"[^:(,]{1,40} (?:to|vs\.?|of|from|against) [^:(\d]{1,60}:[^:]*")
_QUALIFIED = re.compile(r"[^:]+: [A-Z][\w'./-]*(?:,? (?:[A-Z][\w'./-]*|of|the|de|van|von)){0,4}")
# They only hold a list's items.
_WRAPPERS = ("list", "items", "entries", "selected", "values")
_DETAIL_KEYS = {"powers": ("cost",), "talents": ("tier", "helps")}
_PROSE_KEYS = ("description", "desc", "notes", "note", "details", "text", "effect", "summary")


class FeatureReader:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.ladder = sheet, sheet.campaign.ladder
        # These name powers and gear, which may come later in the file.
        self._dependent: list[tuple[str, str, Record, str, str]] = []
        self._helps: list[tuple[str, str, str]] = []

    def take(self, section: str, value: Any, where: str) -> None:
        """A list, a map by name, one record, or text."""
        self.sheet.stated.add(section)
        record = Record(fields := as_record(value))
        if isinstance(value, list) and not fields:
            for item in value:
                self.take(section, item, where)
        elif not isinstance(value, dict | list):
            for line in value.splitlines() if isinstance(value, str) else [value]:
                self._text(section, plain(line), where)
        elif name := record.take_name(section.removesuffix("s"), "item"):
            self._record(section, name, record, where, written(fields))
        elif record.is_one_item:
            self.sheet.leave(written(fields), where, section)
        elif lists := [name for name, items in fields.items() if _holds_items(name, items)]:
            self.take(section, [fields[name] for name in lists], where)
            if rest := written({name: it for name, it in fields.items() if name not in lists}):
                self.sheet.leave_field(section.capitalize(), rest, where, section)
        else:
            for name, item in fields.items():
                self._entry(section, plain(name), item, where)

    def finish(self) -> None:
        sheet = self.sheet
        for section, name, record, where, text in self._dependent:
            taken = self._stunt(name, record) if section == "stunts" else self._attack(name, record)
            if taken:
                self._account_for(name, record, where)
            else:
                sheet.leave_field(section.capitalize(), text, where, section)
        for name, helps, where in self._helps:
            if helped := same(helps, [*sheet.campaign.family("attacks"), *self._ranked()]):
                self._detail("talents", name, helps=helped)
            else:
                sheet.leave(f"{name} helps {helps}", where)

    def rating(self, text: str) -> Rating | None:
        """A rank, or the trait or gear that gives it, as in `Body Armor`, `Body Armor (30)` or `30 (Body Armor)`."""
        for name in (text, *re.split(r" ?[(),] ?", text)):
            if found := same(name, self._ranked()):
                return found
        reading = rank_in(self.ladder, text)
        return reading.number if reading and not reading.rest else None

    def _ranked(self) -> list[str]:
        gear = [name for name, number in self.sheet.gear.items() if number is not None]
        return [*self.sheet.traits, *self.sheet.powers, *gear]

    def _entry(self, section: str, name: str, value: Any, where: str) -> None:
        """One key of a map by name."""
        text = f"{name}: {written(value)}".removesuffix(": ")
        if isinstance(value, dict):
            self._record(section, name, Record(value), where, text)
        elif value is False or isinstance(value, list) or plain(value).lower() == "false":
            self.sheet.leave(text, where, section)
        elif section == "powers":
            self.sheet.read_power(name, plain(value), where)
        elif is_blank(value) or (is_true(value) and section != "gear"):
            self._text(section, name, where)
        else:
            self._text(section, text, where)

    def _record(self, section: str, name: str, record: Record, where: str, text: str) -> None:
        sheet = self.sheet
        if section in ("stunts", "attacks"):
            self._dependent.append((section, name, record, where, text))
            return
        if section == "powers":
            name = sheet.read_power(name, record.take_rank() or record.take(*_PROSE_KEYS), where, text)
            if not name:
                return
        elif section == "gear":
            reading = sheet.rank(name, rank := record.take_rank())
            sheet.read_gear(name, reading.number if reading else None, where)
            if rank and (not reading or reading.rest):
                sheet.leave_field(name, rank, where)
        else:
            name = sheet.read_name(section, name, where)
        for label in _DETAIL_KEYS.get(section, ()) if name else ():
            if value := record.take(label):
                self._stated_detail(section, name, label, value, where)
        # Only from our JSON: the printed sheet's column of notes also holds the state of play.
        if sheet.is_our_own and "note" in record.rest():
            self._detail(section, name, note=record.take("note"))
        self._account_for(name, record, where)

    def _account_for(self, name: str, record: Record, where: str) -> None:
        record.discard("id")
        while prose := record.take(*_PROSE_KEYS):
            self.sheet.describe(f"{name}: {prose}")
        if rest := record.rest():
            self.sheet.leave_field(name, written(rest), where)

    def _text(self, section: str, text: str, where: str) -> None:
        if is_nothing(text):
            return
        if section in ("stunts", "attacks"):
            self.sheet.leave_field(section.capitalize(), text, where, section)
            return
        read_item = self._ranked_item if section in ("powers", "gear") else self._named_item
        for item in self._items(section, _STYLES.sub(_each_style, text)):
            head, *details = _DETAILS.split(item)
            name = read_item(section, head, where)
            for detail in split_list(details[0]) if details and name else ():
                label, _, value = detail.partition(" ")
                self._stated_detail(section, name, label.lower(), value, where)

    def _items(self, section: str, text: str) -> list[str]:
        """After an item that is described, a comma begins another only if that is too, or follows a bare rank."""
        items: list[str] = []
        is_one = section == "powers" and _NAME_WITH_COMMAS.fullmatch(text)
        described = bare = False
        for part in split_list(text):
            name, said = power_in(self.ladder, part)
            is_item = (
                (said or bare)
                and is_name(name)
                and not (part[0].islower() or rank_in(self.ladder, part, True))
            )
            if described and not is_item:
                items[-1] += f", {part}"
            else:
                items.append(part)
                described = bool(_DESCRIBED.search(part)) or not is_name(name)
                bare = is_rank(said)
        return [text] if (len(items) == 1 and described) or is_one else items

    def _ranked_item(self, section: str, text: str, where: str) -> str:
        name, rank = power_in(self.ladder, text)
        name = tidy_name(name).removesuffix(".")
        if not is_name(name):
            self.sheet.leave(text, where, section)
            return ""
        if section == "powers":
            return self.sheet.read_power(name, rank, where, text)
        # A bare number beside gear is as likely to count it.
        reading = named_rank_in(self.ladder, rank)
        if rank and (not reading or reading.rest or without_materials(rank) != rank):
            self.sheet.describe(text)
        self.sheet.read_gear(name, reading.number if reading else None, where)
        return name

    def _named_item(self, section: str, text: str, where: str) -> str:
        name, *description = _DESCRIBED.split(text, maxsplit=1)
        # "Science: Physics" is one name, and "Law: knows the courts" a name and its description.
        qualified = _QUALIFIED.fullmatch(text) and not mentions(text)
        if qualified or name.count("(") > name.count(")"):
            name, description = text, []
        # The stop that ends a list is no part of a name, as that of "S.H.I.E.L.D." is.
        name = name if re.search(r"\.\w\.$|\b(?:Inc|Jr|Sr|Co|Ltd|Dept)\.$", name) else name.removesuffix(".")
        if not is_name(tidy_name(name)):
            self.sheet.leave(text, where, section)
            return ""
        if any(description):
            self.sheet.describe(text)
        return self.sheet.read_name(section, name, where)

    def _detail(self, section: str, name: str, **details: Rating) -> None:
        self.sheet.details.setdefault((section, key(name)), {}).update(details)

    def _stated_detail(self, section: str, name: str, label: str, text: str, where: str) -> None:
        most = self.sheet.campaign.number("buy.talent_tiers") if label == "tier" else 999
        applies = label in _DETAIL_KEYS.get(section, ())
        if applies and label == "helps":
            self._helps.append((name, text, where))
        elif applies and (number := number_in(text)) and 1 <= number <= most:
            self._detail(section, name, **{label: number})
        else:
            self.sheet.leave_field(name, f"{label} {text}", where)

    def _stunt(self, name: str, record: Record) -> bool:
        sheet = self.sheet
        power = same(record.take("power", "parentpower"), sheet.powers)
        tally = re.search(r"(\d{1,6})(?:/\d+)?$", record.take("successes") or "0")
        goal, status = sheet.campaign.number("stunts.mastery"), record.take("next")
        taken = key(name) in LETTERS or same(name, [*self._ranked(), *sheet.stunts])
        if not (power and tally and is_name(name)) or taken:
            return False
        if status == "forbidden" or is_true(record.take("forbidden")):
            return False
        mastered = status == "mastered" or is_true(record.take("mastered"))
        reading = rank_in(self.ladder, record.take_rank())
        own = reading and self.ladder.of(reading.number) != self.ladder.of(sheet.powers[power])
        successes = goal if mastered else min(goal, int(tally[1]))
        sheet.stunts[name] = DraftStunt(power, successes, reading.number if reading and own else None)
        record.discard("needs", "attempts")
        return True

    def _attack(self, name: str, record: Record) -> bool:
        sheet = self.sheet
        words = record.take("form", "type").split(", ")
        form = same(words[0], sheet.campaign.family("attacks"))
        parts = _attack_parts(words[bool(form) :], record) if sheet.is_our_own else {}
        form = form or ("none" if "resisted_by" in parts else "")
        damage, trait = re.sub("^(?:by form|none)", "", record.take("damage")), record.take("trait")
        # Our own sheet shows what is rolled even when the form decides it.
        if form in sheet.campaign.family("attacks") and (rolls := record.take("rolls")) != "no roll":
            trait = trait if rolls in ("", ability_for(sheet.campaign, form)) else rolls
        record.discard("rolls")
        # It also shows the damage that comes of a material.
        damage = "" if "material" in parts and len(words) > 1 else damage
        rating, rolled = self.rating(damage), same(trait, self._ranked())
        unknown = (damage and rating is None) or (trait and not rolled)
        if unknown or not (form and is_name(name)) or "=" in name:
            return False
        sheet.attacks[name] = form
        namesake = same(name, self._ranked())
        if rating is not None:
            follows = namesake and sheet.number_of(namesake) == rating
            self._detail("attacks", name, damage=namesake if namesake and follows else rating)
        if rolled:
            self._detail("attacks", name, trait=rolled)
        self._detail("attacks", name, **parts)
        return True


def _attack_parts(qualities: list[str], record: Record) -> dict[str, Rating]:
    """The unusual parts of an attack on our own sheet, from its words or its keys."""
    parts = {part: record.take(part.replace("_", "")) for part in ATTACK_PARTS[2:]}
    for quality in filter(None, qualities):
        found = re.fullmatch(r"(material|mental|area|resisted by)(?: (\w+))?", quality)
        parts |= {found[1].replace(" ", "_"): found[2] or "True"} if found else {"kind": quality}
    return {part: number_in(text) or text.replace("True", "yes") for part, text in parts.items() if text}


def _holds_items(label: object, value: Any) -> bool:
    return isinstance(value, list) and (key(plain(label)) in _WRAPPERS or any(map(as_record, value)))


def _each_style(found: re.Match[str]) -> str:
    return ", ".join(f"{found[1]} {style}" for style in re.findall("[A-E]", found[2]))
