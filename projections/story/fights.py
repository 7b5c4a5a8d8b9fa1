"""A fight in a sentence or two, for whichever game has found it in the log."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ledger.entry import Entry
from projections.lens import Moment
from projections.story.moments import FIGHTS
from projections.story.sightings import actors_in
from projections.turns import fighters_in_words
from projections.view import View


@dataclass(slots=True)
class FightNotes:
    """What a game gathers as it reads a fight's entries. `fallen` gives each one's fate: down or dead."""

    entry: Entry
    # Whether each fighter is on the heroes' side.
    sides: dict[str, bool] = field(default_factory=dict)
    fallen: dict[str, str] = field(default_factory=dict)
    # Those who acted or were acted on. Whoever only had a side may have been elsewhere.
    actors: set[str] = field(default_factory=set)
    length: str = ""
    ended: bool = False

    def include(self, view: View, fighters: Iterable[str]) -> None:
        """Whoever has no side yet is with the heroes unless they are an NPC."""
        for who in filter(view.knows, fighters):
            self.sides.setdefault(who, not view.state.roster[who].npc)

    def witness(self, entry: Entry) -> None:
        self.actors.update(actors_in(entry))

    def told(self, view: View) -> Iterator[Moment]:
        """Nothing, if nobody fought. If only the foes' wounds were recorded, the heroes' side dealt them."""
        known = [who for who in self.sides if view.knows(who)]
        if not (acted := self.actors.intersection(known)):
            return
        unrecorded = not any(self.sides[who] for who in acted)
        known = [who for who in known if who in acted or (unrecorded and self.sides[who])]
        heroes, foes = (
            fighters_in_words(view, [who for who in known if self.sides[who] == side])
            for side in (True, False)
        )
        text = f"{heroes} fought {foes}" if heroes and foes else f"{heroes or foes} fought"
        sentences = [f"{text} for {self.length}" if self.length else text]
        for fate in ("down", "dead"):
            if names := fighters_in_words(view, [who for who in known if self.fallen.get(who) == fate]):
                sentences.append(f"{fate.capitalize()}: {names}")
        if not self.ended:
            sentences.append("It was not over")
        elif len(sentences) == 1:
            sentences.append("Nobody fell")
        against = tuple(who for who in known if not self.sides[who])
        yield Moment(FIGHTS, self.entry.number, f"{'. '.join(sentences)}.", tuple(known), against)
