"""Actors exported from Foundry: msh-faserip, and its predecessor foundry-marvel-faserip."""

from typing import Any, NamedTuple

from ledger.faserip.health.damage import Condition
from ledger.faserip.importers.actor_karma import bring_karma, read_history
from ledger.faserip.importers.actor_stunts import bring_stunts
from ledger.faserip.importers.sheets import ABILITIES, Sheet, add_sheet, chosen
from ledger.faserip.importers.spelling import rank_in
from ledger.importers import Format, Intake, Row, Source
from ledger.importers.files.cells import number_in, plain, whole_number
from ledger.importers.files.documents import dig, members
from ledger.importers.files.foundry import actors_in, sheet_of
from ledger.importers.logs.lines import Line
from ledger.names import key


class Paths(NamedTuple):
    abilities: str
    figures: str
    fund: str
    history: str
    stunts: str


CURRENT = Paths("abilities", "attributes", "karma.advancement", "karma.history", "stunts")
OLDER = Paths(
    "primaryAbilities",
    "secondaryAbilities",
    "karmaTracking.advancementFund",
    "karmaTracking.history",
    "stunts.list",
)


def _paths(actor: Any) -> Paths | None:
    return next((it for it in (CURRENT, OLDER) if dig(sheet_of(actor), f"{it.abilities}.fighting")), None)


def _actors(source: Source) -> list[Any]:
    return [actor for actor in actors_in(source) if _paths(actor)]


def read(source: Source, intake: Intake) -> None:
    for actor in chosen(_actors(source), lambda it: plain(it.get("name")), source, intake):
        with intake.row(plain(actor.get("name")) or "actor") as row:
            _Actor(actor, row, source).move_in()


class _Actor:
    def __init__(self, actor: Any, row: Row, source: Source) -> None:
        self.actor, self.data, self.paths = actor, sheet_of(actor), _paths(actor) or CURRENT
        self.row, self.intake, self.options = row, row.intake, source.options

    def move_in(self) -> None:
        sheet, rows = self._sheet(), members(dig(self.data, self.paths.history))
        if not (lost_ranks := self._restore_endurance(sheet)):
            sheet.read_figure("health", plain(self._figure("health.max") or ""))
        lines = read_history(self.row, rows, self.options.date_format)
        fund = whole_number(dig(self.data, self.paths.fund) or 0, "the advancement fund")
        karma = self._karma(lines, fund)
        opening = {"earned": 0, "health": self._health(sheet), "lost_ranks": lost_ranks or None}
        who, added = add_sheet(self.row, sheet, self.options, "Foundry actor", **opening)
        if added and self.paths is CURRENT and karma and not any(line.amount for line in lines):
            self.row.warn(f"its Karma is taken as {karma:,}, but with no history Foundry offers 0 to spend")
        bring_karma(self.row, who, added, lines, karma, fund)
        bring_stunts(self.row, who, members(dig(self.data, self.paths.stunts)), self._items("power"))
        if added and (condition := self._condition()):
            self.row.execute(Condition.of({"who": (who,), "condition": condition}))

    def _figure(self, path: str) -> Any:
        return dig(self.data, f"{self.paths.figures}.{path}")

    def _items(self, kind: str) -> list[Any]:
        return [item for item in members(self.actor.get("items")) if key(plain(dig(item, "type"))) == kind]

    def _names(self, kind: str) -> list[str]:
        items = [*self._items(kind), *members(dig(self.data, f"{kind}s.list"))]
        return [plain(dig(item, "name") or item) for item in items]

    def _sheet(self) -> Sheet:
        sheet = Sheet(self.intake.state, plain(self.actor.get("name")))
        role = key(plain(dig(self.data, "characterType")))
        sheet.npc = key(plain(self.actor.get("type"))) in ("villain", "npc") or role not in ("", "player")
        sheet.player = plain(dig(self.data, "player") or dig(self.data, "biography.playerName"))
        sheet.read_abilities(
            {it: _ranked(dig(self.data, f"{self.paths.abilities}.{it}")) for it in ABILITIES}
        )
        sheet.read_figure("resources", _ranked(self._figure("resources")))
        popularity = self._figure("popularity")
        for step in ("hero", "value"):
            popularity = popularity.get(step, popularity) if isinstance(popularity, dict) else popularity
        sheet.read_figure("popularity", plain(popularity))
        for item in self._items("power"):
            sheet.read_power(plain(dig(item, "name")), _ranked(sheet_of(item)))
        sheet.talents, sheet.contacts = self._names("talent"), self._names("contact")
        return sheet

    def _health(self, sheet: Sheet) -> int | None:
        """The current Health of someone who is hurt. Foundry leaves both figures stale on an unused sheet."""
        value, most = self._figure("health.value"), number_in(self._figure("health.max"))
        if value is None or most == 0:
            return None
        health = max(0, whole_number(value, "Health"))
        return health if health < min(sheet.max_health, most or sheet.max_health) else None

    def _karma(self, lines: list[Line], fund: int) -> int:
        if self.paths is CURRENT and any(line.amount for line in lines):
            return max(0, sum(line.amount for line in lines) - fund)
        return max(0, whole_number(self._stated_karma(), "Karma"))

    def _stated_karma(self) -> Any:
        """The older system resets the figure among its secondary abilities whenever it loads an actor."""
        pool = dig(self.data, "karmaTracking.karmaPool")
        return self._figure("karma.value") if pool is None else pool

    def _flag(self, name: str) -> Any:
        """msh-faserip keeps these on the actor or on one of its effects."""
        holders = (self.actor, *self._effects())
        return next(filter(None, (dig(it, f"flags.msh-faserip.{name}") for it in holders)), None)

    def _effects(self) -> list[Any]:
        return [it for it in members(self.actor.get("effects")) if not dig(it, "disabled")]

    def _condition(self) -> str:
        statuses = [plain(status) for it in self._effects() for status in members(dig(it, "statuses"))]
        if "dead" in statuses:
            return "dead"
        return "dying" if "dying" in statuses or self._flag("isDying") else ""

    def _restore_endurance(self, sheet: Sheet) -> int:
        """Foundry lowers the Endurance of the dying on the sheet itself. Returns the ranks lost."""
        ladder = sheet.campaign.ladder
        original = rank_in(ladder, plain(self._flag("originalEndurance")))
        now = ladder.of(sheet.traits["Endurance"])
        if not original or ladder.of(original.number).place <= now.place:
            return 0
        sheet.traits["Endurance"] = original.number
        lost = ladder.of(original.number).place - max(1, now.place)
        sheet.doubts.append(f"Endurance is {original.number}, and has fallen to {now.name} for now")
        return lost


def _ranked(trait: Any) -> str:
    """A trait as a stat block has it. Foundry leaves the number at 0 until someone fills it in."""
    if not isinstance(trait, dict):
        return plain(trait)
    number = next((trait[name] for name in ("value", "number", "rankNumber") if trait.get(name)), "")
    rank = plain(trait.get("rank"))
    return f"{rank} ({plain(number)})" if rank and number else rank or plain(number)


ACTORS = Format("Foundry FASERIP actors", lambda source: bool(_actors(source)), read)
