"""GURPS, as the common reports see it."""

from collections.abc import Iterable, Iterator
from typing import Any

from ledger.entry import Entry
from ledger.gurps.characters.powers import CripplingCheckOwed
from ledger.gurps.links.membership import MemberBridged, MemberLinked
from ledger.gurps.state import LINK
from ledger.gurps.stunts.attempts import StuntTried
from ledger.names import listed
from projections.document import Block, Cell, Line
from projections.gurps import characters, links
from projections.lens import Lens
from projections.view import View


class GurpsLens(Lens):
    def sheet(self, view: View, who: str) -> dict[str, Any]:
        return links.sheet(view, who) if who in view.state.links else characters.sheet(view, who)

    def page(self, view: View, who: str) -> Iterable[Block]:
        return links.page(view, who) if who in view.state.links else characters.page(view, who)

    def glance(self, view: View, who: str) -> dict[str, Cell]:
        return characters.glance(view, who)

    def table(self, view: View) -> dict[str, Any]:
        return {"links": [links.sheet(view, link) for link in view.listed(LINK)]}

    def table_page(self, view: View) -> Iterator[Block]:
        for who in view.in_play():
            if troubles := list(characters.troubles(view, who)):
                yield Line(f"{view.name(who)}: {'; '.join(troubles)}", "warn")
        for link in self.table(view)["links"]:
            if link["members"]:
                yield Line(f'"{link["name"]}" links {listed(link["members"])}')

    def reminders(self, view: View, entry: Entry) -> Iterator[str]:
        for link in dict.fromkeys(
            it.link for it in entry.events if isinstance(it, MemberLinked | MemberBridged)
        ):
            members = listed(map(view.name, view.state.links[link].members))
            yield f'"{view.name(link)}" links {members or "no one"}'
        just_owed = {(it.who, it.power) for it in entry.events if isinstance(it, CripplingCheckOwed)}
        for who in (it.who for it in entry.events if isinstance(it, StuntTried)):
            for name, power in view.state.sheets[who].powers.items():
                if power.check_owed and (who, name) not in just_owed:
                    yield f"{view.name(who)} still owes a crippling check on {name}"


LENS = GurpsLens()
