"""GURPS, as the common reports see it."""

from collections.abc import Iterable, Iterator
from typing import ClassVar

from ledger.advice import Advice
from ledger.entry import Entry
from ledger.gurps.sheets import LinkSheet
from ledger.gurps.state import LINK, GurpsState
from ledger.later import later
from ledger.names import listed
from projections.document import Block, Line
from projections.gurps import characters, links
from projections.lens import Lens
from projections.view import View


class GurpsLens(Lens[GurpsState]):
    worded_keys: ClassVar = {"skills": "skill", "traits": "trait", "powers": "power", "abilities": "ability"}
    judges_keys = ("impossible",)
    unredacted_keys = (
        "npc player retired absent attributes fp max_fp hp max_hp tired unconscious points total_points owed "
        "skills traits powers source"
    )

    glance = staticmethod(characters.glance)
    workings = later("projections.gurps.workings:rules_behind")
    highlights = later("projections.gurps.highlights:highlights")
    milestones = later("projections.gurps.annual:milestones")
    portrait = later("projections.gurps.annual:portrait")
    pending = later("projections.gurps.pending:PENDING")
    detectors = later("projections.gurps.findings:DETECTORS")

    def page(self, view: View[GurpsState], who: str) -> Iterable[Block]:
        return links.page(view, who) if who in view.state.links else characters.page(view, who)

    def table(self, view: View[GurpsState]) -> dict[str, list[LinkSheet]]:
        return {"links": [links.sheet(view, link) for link in view.listed(LINK)]}

    def table_page(self, view: View[GurpsState]) -> Iterator[Block]:
        for who in view.in_play():
            if warnings := list(characters.warnings(view, who)):
                yield Line(f"{view.name(who)}: {'; '.join(warnings)}", "warn")
        for link in self.table(view)["links"]:
            if link["members"]:
                yield Line(f'"{link["name"]}" links {listed(link["members"])}')

    def hints(self, view: View[GurpsState], entry: Entry) -> Iterator[Advice]:
        from ledger.gurps.links.membership import MemberBridged, MemberLinked

        joined = (event.link for event in entry.events if isinstance(event, MemberLinked | MemberBridged))
        for link in dict.fromkeys(joined):
            members = listed(map(view.name, view.state.links[link].members))
            yield Advice(f'"{view.name(link)}" links {members or "no one"}')
        yield from super().hints(view, entry)

    def order(self, view: View[GurpsState]) -> list[list[str]]:
        """The ledger keeps no fight in GURPS, so every turn is the whole party's."""
        awake = [who for who in view.resolver.party() if not view.state.unconscious(who)]
        return [awake] if awake else []

    def is_up(self, view: View[GurpsState], who: str) -> bool:
        return view.state.sheets[who].hp > 0 and not view.state.unconscious(who)

    def hurt(self, view: View[GurpsState], who: str) -> str:
        missing = {"HP": view.state.sheets[who].injury, "FP": view.state.missing_fp(who)}
        down = [f"{amount:,} {unit} down" for unit, amount in missing.items() if amount > 0]
        return ", ".join([*down, *characters.warnings(view, who)])


LENS = GurpsLens()
