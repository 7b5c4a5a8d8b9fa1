"""Actors exported from Foundry: msh-faserip, and its predecessor foundry-marvel-faserip."""

from typing import Any, NamedTuple

from ledger.faserip.health.damage import Condition
from ledger.faserip.importers.foundry.items import items_of, prose, ranked, read_items
from ledger.faserip.importers.foundry.karma import bring_karma, read_history
from ledger.faserip.importers.foundry.stunts import bring_stunts
from ledger.faserip.importers.sheets import ABILITIES, Sheet, chosen
from ledger.faserip.importers.spelling import rank_in
from ledger.importers import Finding, Format, Intake, Row, Source, bring_sheet
from ledger.importers.files.cells import number_in, plain, whole_number
from ledger.importers.files.documents import dig, members
from ledger.importers.files.foundry import actors_in, sheet_of, unread_keys
from ledger.importers.files.keys import described
from ledger.importers.logs.lines import LogLine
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

_FIGURES = ("health", "karma", "resources", "popularity.hero", "popularity.value", "popularity.*.max")
_HISTORY = ("timestamp", "realDate", "gameDate", "date", "amount", "type", "description", "reason")
_STUNT = ("name", "parentPower", "parentPowerId", "associatedPower", "timesUsed", "attempts", "status", "rank",
          "value")  # fmt: skip
_FLAGS = "flags.msh-faserip"
_PROSE = ("description", "history")
_USED = ("player", "identity", "characterType", "biography.playerName", "biography.realName", "talents.list",
         "contacts.list", "karmaTracking.karmaPool")  # fmt: skip
# What Foundry works out from the rest, or keeps for its own forms.
_DERIVED = ("karma.lifetime", "karma.dailyKarmaMax", "karmaTracking.lifetimeTotal", "movement", "stunts.schema",
            "stunts.templates")  # fmt: skip


def _paths(actor: Any) -> Paths | None:
    return next((it for it in (CURRENT, OLDER) if dig(sheet_of(actor), f"{it.abilities}.fighting")), None)


def _actors(source: Source) -> list[Any]:
    return [actor for actor in actors_in(source) if _paths(actor)]


def read(source: Source, intake: Intake) -> None:
    for actor in chosen(_actors(source), lambda actor: plain(actor.get("name")), intake):
        with intake.row(plain(actor.get("name")) or "actor") as row:
            _Actor(actor, row).move_in()


class _Actor:
    def __init__(self, actor: Any, row: Row) -> None:
        self.actor, self.data, self.paths = actor, sheet_of(actor), _paths(actor) or CURRENT
        self.row, self.intake = row, row.intake

    def move_in(self) -> None:
        sheet, rows = self._sheet(), members(dig(self.data, self.paths.history))
        if not (lost_ranks := self._restore_endurance(sheet)):
            sheet.read_figure("health", plain(self._figure("health.max") or ""))
        lines = read_history(self.row, rows)
        fund = whole_number(dig(self.data, self.paths.fund) or 0, "the advancement fund")
        karma = self._karma(lines, fund)
        opening = {"earned": 0, "health": self._health(sheet), "lost_ranks": lost_ranks or None}
        sheet.opening |= {name: value for name, value in opening.items() if value is not None}
        sheet.settle()
        name = key(self.intake.options.name_for(sheet.name))
        who, added = bring_sheet(self.row, sheet, "character", name, "Foundry actor")
        if added and self.paths is CURRENT and karma and not any(line.amount for line in lines):
            self.row.warn(f"its Karma is taken as {karma:,}, but with no history Foundry offers 0 to spend")
        bring_karma(self.row, who, lines, karma, fund)
        bring_stunts(self.row, who, members(dig(self.data, self.paths.stunts)), items_of(self.actor, "power"))
        if added and (condition := self._condition()):
            self.row.execute(Condition.of({"who": (who,), "condition": condition}))
            self.intake.explain(f"{self.intake.state.name_of(who)} is {condition}.")

    def _figure(self, path: str) -> Any:
        return dig(self.data, f"{self.paths.figures}.{path}")

    def _sheet(self) -> Sheet:
        sheet = Sheet(self.intake.state, name=plain(self.actor.get("name")))
        role = key(plain(dig(self.data, "characterType")))
        sheet.npc = key(plain(self.actor.get("type"))) in ("villain", "npc") or role not in ("", "player")
        sheet.player = plain(dig(self.data, "player") or dig(self.data, "biography.playerName"))
        sheet.read_abilities({it: ranked(dig(self.data, f"{self.paths.abilities}.{it}")) for it in ABILITIES})
        sheet.read_figure("resources", ranked(self._figure("resources")))
        popularity = self._figure("popularity")
        for step in ("hero", "value"):
            popularity = popularity.get(step, popularity) if isinstance(popularity, dict) else popularity
        sheet.read_figure("popularity", plain(popularity))
        sheet.real_name = plain(dig(self.data, "identity") or dig(self.data, "biography.realName"))
        for path in _PROSE:
            if text := prose(dig(self.data, path)):
                sheet.describe(text)
        read_items(sheet, self.actor)
        sheet.unread += self._unread()
        return sheet

    def _unread(self) -> list[Finding]:
        paths = self.paths
        known = [paths.abilities, paths.fund, *_PROSE, *_USED, *_DERIVED]
        for path, keys in ((paths.figures, _FIGURES), (paths.history, _HISTORY), (paths.stunts, _STUNT)):
            known += [f"{path}.{name}" for name in keys]
        unread = unread_keys(self.actor, ("effects",), known)
        if effects := [it for it in self._effects() if not self._condition_of(it)]:
            unread.append(Finding("effects", described(effects)))
        return unread

    def _health(self, sheet: Sheet) -> int | None:
        """The current Health of someone who is hurt. Foundry leaves both figures stale on an unused sheet."""
        value, most = self._figure("health.value"), number_in(self._figure("health.max"))
        if value is None or most == 0:
            return None
        health = max(0, whole_number(value, "Health"))
        return health if health < min(sheet.max_health, most or sheet.max_health) else None

    def _karma(self, lines: list[LogLine], fund: int) -> int:
        if self.paths is CURRENT and any(line.amount for line in lines):
            return max(0, sum(line.amount for line in lines) - fund)
        # The older system resets the figure among its secondary abilities whenever it loads an actor.
        pool = dig(self.data, "karmaTracking.karmaPool")
        return max(0, whole_number(self._figure("karma.value") if pool is None else pool, "Karma"))

    def _effects(self) -> list[Any]:
        return [it for it in members(self.actor.get("effects")) if not dig(it, "disabled")]

    def _condition(self) -> str:
        conditions = {self._condition_of(it) for it in (self.actor, *self._effects())}
        return next((it for it in ("dead", "dying") if it in conditions), "")

    def _condition_of(self, holder: Any) -> str:
        statuses = members(dig(holder, "statuses"))
        if "dead" in statuses:
            return "dead"
        return "dying" if "dying" in statuses or dig(holder, f"{_FLAGS}.isDying") else ""

    def _restore_endurance(self, sheet: Sheet) -> int:
        """Foundry lowers the Endurance of the dying on the sheet itself. Returns the ranks lost."""
        if sheet.faults:
            return 0
        ladder = sheet.campaign.ladder
        # msh-faserip keeps it on the actor or on one of its effects.
        kept = (dig(holder, f"{_FLAGS}.originalEndurance") for holder in (self.actor, *self._effects()))
        original = rank_in(ladder, plain(next(filter(None, kept), None)))
        now = ladder.of(sheet.traits["Endurance"])
        if not original or ladder.of(original.number).place <= now.place:
            return 0
        sheet.traits["Endurance"] = original.number
        lost = ladder.of(original.number).place - max(1, now.place)
        sheet.doubts.append(f"Endurance is {original.number}, and has fallen to {now.name} for now")
        return lost


ACTORS = Format("Foundry FASERIP actors", lambda source: bool(_actors(source)), read)
