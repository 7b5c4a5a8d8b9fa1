"""Actors exported from Foundry: msh-faserip, and its predecessor foundry-marvel-faserip."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ledger.errors import Refusal
from ledger.faserip.importers.actor_karma import bring_karma, read_history
from ledger.faserip.importers.sheets import ABILITIES, Sheet, add_sheet, chosen
from ledger.faserip.rolls.stunts import AddStunt
from ledger.importers import Format, Intake, Row, Source
from ledger.importers.files.cells import number_in, plain, quoted, whole_number
from ledger.importers.files.documents import dig, members
from ledger.importers.files.foundry import actors_in, sheet_of
from ledger.importers.logs.lines import Line
from ledger.names import key, same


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
        lines = read_history(self.row, rows, self.options.date_format)
        fund = whole_number(dig(self.data, self.paths.fund) or 0, "the advancement fund")
        karma = self._karma(lines, fund)
        identity = "Foundry actor"
        who, added = add_sheet(self.row, sheet, self.options, identity, earned=0, health=self._health(sheet))
        bring_karma(self.row, who, added, lines, karma, fund)
        for stunt, power in self._stunts():
            with self.intake.row(f"{self.row.where}, stunt {plain(dig(stunt, 'name'))}") as row:
                self._bring_stunt(row, who, stunt, power)

    def _figure(self, path: str) -> Any:
        return dig(self.data, f"{self.paths.figures}.{path}")

    def _items(self, kind: str) -> list[Any]:
        return [item for item in members(self.actor.get("items")) if key(plain(dig(item, "type"))) == kind]

    def _names(self, kind: str) -> list[str]:
        items = [*self._items(kind), *members(dig(self.data, f"{kind}s.list"))]
        return [plain(dig(item, "name") or item) for item in items]

    def _sheet(self) -> Sheet:
        sheet = Sheet(self.intake.state, plain(self.actor.get("name")))
        sheet.npc = key(plain(self.actor.get("type"))) in ("villain", "npc")
        sheet.player = plain(dig(self.data, "player") or dig(self.data, "biography.playerName"))
        sheet.read_abilities(
            {it: _ranked(dig(self.data, f"{self.paths.abilities}.{it}")) for it in ABILITIES}
        )
        sheet.read_figure("health", plain(self._figure("health.max") or ""))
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
        return max(0, whole_number(self._figure("karma.value"), "Karma"))

    def _stunts(self) -> Iterator[tuple[Any, str]]:
        for stunt in members(dig(self.data, self.paths.stunts)):
            if isinstance(stunt, dict):
                yield stunt, plain(stunt.get("parentPower") or stunt.get("associatedPower"))
        for item in self._items("power"):
            for stunt in members(dig(sheet_of(item), "stunts")):
                if isinstance(stunt, dict):
                    yield stunt, plain(dig(item, "name"))

    def _bring_stunt(self, row: Row, who: str, stunt: Any, power: str) -> None:
        name, hero = plain(stunt.get("name")), self.intake.state.heroes[who]
        tally = next((stunt[it] for it in ("timesUsed", "attempts") if it in stunt), 0)
        successes = min(
            whole_number(tally, "its count of successes"), self.intake.state.number("stunts.mastery")
        )
        if here := same(name, hero.stunts):
            if successes > hero.stunts[here].successes:
                row.warn(
                    f"Foundry has {successes} successes, but the {hero.stunts[here].successes} here stand"
                )
        elif row.is_new("stunt", who, key(name)):
            if not same(power, hero.powers):
                raise Refusal(f"its power {quoted(power)} is not on the sheet")
            row.execute(AddStunt.of({"name": who, "stunt": name, "power": power, "successes": successes}))


def _ranked(trait: Any) -> str:
    """A trait as a stat block has it. Foundry leaves the number at 0 until someone fills it in."""
    if not isinstance(trait, dict):
        return plain(trait)
    number = next((trait[name] for name in ("value", "number", "rankNumber") if trait.get(name)), "")
    rank = plain(trait.get("rank"))
    return f"{rank} ({plain(number)})" if rank and number else rank or plain(number)


ACTORS = Format("Foundry FASERIP actors", lambda source: bool(_actors(source)), read)
