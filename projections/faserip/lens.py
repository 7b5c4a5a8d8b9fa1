"""FASERIP's share in the common reports."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypedDict

from ledger.advice import Advice, suggest
from ledger.entry import Entry
from ledger.faserip.characters.sheet_json import PoolJson, pool_json
from ledger.faserip.state import POOL, Faserip
from projections.document import Block, Cell, Line, Table, figure
from projections.faserip import character_sheet
from projections.lens import Detector, FightTold, Finder, Lens, Moment, Urgency
from projections.view import View


class TableJson(TypedDict):
    adventure: str | None
    pools: list[PoolJson]


class FaseripLens(Lens[Faserip]):
    # Luck comes and goes with each adventure, whatever anyone did.
    unearned_causes = ("luck",)
    dismiss_all = suggest("dismiss", every=True).labelled("Dismiss all")
    self_evident_causes = ("opening", "victory", "luck")
    unredacted_keys = (
        "npc player retired absent status ethos health max_health negative_health mental_health penalty abilities "
        "resources popularity powers karma talents contacts quirks stunts effects due real_name about gear attacks "
        "armor force_field balance luck earned temporary locked dissolved"
    )

    def page(self, view: View[Faserip], who: str) -> Iterable[Block]:
        if who in view.state.pools:
            return character_sheet.pool_page(view, who)
        return character_sheet.hero_page(view, who)

    def glance(self, view: View[Faserip], who: str) -> dict[str, Cell]:
        state = view.state
        hero = state.heroes[who]
        glance = {"Health": character_sheet.health_cell(hero.body.points, hero.maximum(), "health")}
        if state.word("karma.starting") == "luck" or state.balance(who, "luck"):
            glance["Luck"] = figure(state.balance(who, "luck"), "karma.luck")
        return glance | {
            "Karma": figure(state.balance(who, "earned"), "karma.earned"),
            "Banked": figure(state.balance(who, "advancement"), "karma.advancement"),
            "Status": character_sheet.status_cell(view, who),
        }

    def table(self, view: View[Faserip]) -> TableJson:
        adventure = view.state.adventure
        return {
            "adventure": adventure.name if adventure and not view.conceals(adventure.entry) else None,
            "pools": [pool_json(view.state, pool, view.name) for pool in view.listed(POOL)],
        }

    def table_page(self, view: View[Faserip]) -> Iterable[Block]:
        table = self.table(view)
        rows = [
            [pool["name"] + " (locked)" * pool["locked"], f"{pool['balance']:,}", ", ".join(pool["members"])]
            for pool in table["pools"]
            if not pool["dissolved"]
        ]
        if rows:
            yield Table(["Team pool", "Karma", "Members"], rows, (1,))
        if table["adventure"]:
            yield Line(f"Adventure: {table['adventure']}")

    def consequences(self, view: View[Faserip], entry: Entry) -> Iterable[str]:
        if entry.verb != "soften":
            return ()
        from projections.faserip.fights.softening import softened_result

        return softened_result(view, entry)

    def pending(self) -> Mapping[Finder, Urgency]:
        from projections.faserip.pending import PENDING

        return PENDING

    def hints(self, view: View[Faserip], entry: Entry) -> Iterable[Advice]:
        from projections.faserip.hints import hints

        return hints(view, entry)

    def opponents(self, view: View[Faserip]) -> Iterable[Sequence[Cell]]:
        from projections.faserip.status_line import opponents

        return opponents(view)

    def figures(self, view: View[Faserip], who: str) -> Sequence[Cell]:
        from projections.faserip.status_line import figures

        return figures(view, who)

    def highlights(self, view: View[Faserip], entries: Sequence[Entry]) -> Iterable[Moment]:
        from projections.faserip.highlights import highlights

        return highlights(view, entries)

    def fights(self, view: View[Faserip], entries: Sequence[Entry]) -> Iterable[FightTold]:
        from projections.faserip.story import fights

        return fights(view, entries)

    def workings(self, view: View[Faserip], who: str, keys: tuple[str, ...]) -> Iterable[str]:
        from projections.faserip.workings import rules_behind

        return rules_behind(view, who, keys)

    def hurt(self, view: View[Faserip], who: str) -> str:
        from projections.faserip.story import hurt

        return hurt(view, who)

    def near_mastery(self, view: View[Faserip], who: str) -> Iterable[str]:
        from projections.faserip.story import near_mastery

        return near_mastery(view, who)

    def detectors(self) -> Sequence[type[Detector[Any]]]:
        from projections.faserip.findings import DETECTORS

        return DETECTORS


LENS = FaseripLens()
