"""FASERIP's share in the common reports."""

from collections.abc import Iterable
from typing import ClassVar, TypedDict

from ledger.advice import suggest
from ledger.entry import Entry
from ledger.faserip.characters.sheet_json import PoolJson, pool_json
from ledger.faserip.identity import identity_tag
from ledger.faserip.state import POOL, Faserip
from ledger.later import later
from ledger.model.archive import loaded
from projections.document import Block, Cell, Line, Table, figure
from projections.faserip import character_sheet
from projections.lens import Lens
from projections.view import View


class TableJson(TypedDict):
    adventure: str | None
    pools: list[PoolJson]


class FaseripLens(Lens[Faserip]):
    # Luck comes and goes with each adventure, whatever anyone did.
    unearned_causes = ("luck",)
    dismiss_all = suggest("dismiss", every=True).labelled("Dismiss all")
    self_evident_causes = ("opening", "victory", "luck")
    worded_keys: ClassVar = {
        **dict.fromkeys(("powers", "stunts", "gear"), "trait"),
        **{f"{kind}s": kind for kind in ("talent", "contact", "quirk", "tag", "effect", "attack")},
        "protections": "protection",
        **dict.fromkeys(("real_name", "about"), "text"),
    }
    unredacted_keys = (
        "npc player retired absent status ethos health max_health negative_health mental_health penalty abilities "
        "resources popularity powers karma talents contacts quirks stunts effects due real_name about gear attacks "
        "tags armor force_field protections balance luck earned temporary locked dissolved "
        "civilian_popularity"
    )

    pending = later("projections.faserip.pending:PENDING")
    hints = later("projections.faserip.hints:hints")
    lapsing = later("projections.faserip.lapsing:lapsing")
    newly_lapsing = later("projections.faserip.lapsing:newly_lapsing")
    opponents = later("projections.faserip.status_line:opponents")
    order = later("projections.faserip.fights.order:order")
    has_acted = later("projections.faserip.fights.order:has_acted")
    figures = later("projections.faserip.status_line:figures")
    highlights = later("projections.faserip.highlights:highlights")
    milestones = later("projections.faserip.annual:milestones")
    portrait = later("projections.faserip.annual:portrait")
    adventures = later("projections.faserip.annual:adventures")
    fights = later("projections.faserip.story:fights")
    hurt = later("projections.faserip.story:hurt")
    is_up = later("projections.faserip.story:is_up")
    last_side = later("projections.faserip.story:last_side")
    contacts = later("projections.faserip.story:contacts")
    near_mastery = later("projections.faserip.story:near_mastery")
    workings = later("projections.faserip.workings:rules_behind")
    detectors = later("projections.faserip.findings:DETECTORS")

    def masked_keys(self, view: View[Faserip], who: str) -> tuple[str, ...]:
        from projections.faserip.masks import masked_keys

        return masked_keys(who, view.known)

    def real_names(self, view: View[Faserip]) -> dict[str, str]:
        """A retired hero's sheet is fetched from the archive only if they have had a secret identity."""
        history, at_hand = view.history, loaded(view.history.state.roster)
        heroes = (
            who
            for who in history.state.careers
            if who in at_hand or history.last_tagged(identity_tag(who), view.number)
        )
        sheets = {who: view.state.heroes.get(who) for who in heroes}
        return {who: hero.real_name for who, hero in sheets.items() if hero and hero.real_name}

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

    def explanations(self, view: View[Faserip], entry: Entry) -> Iterable[str]:
        if not any(event.explains for event in entry.events):
            return ()
        from projections.faserip.formulas import explanations

        return explanations(entry)


LENS = FaseripLens()
