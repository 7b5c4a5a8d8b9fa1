"""The supporting cast, who have no stats, and what is said of anyone in the story (C1, C2)."""

from collections.abc import Iterable
from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator, Field

from ledger.command import Command
from ledger.event import Event, Hidden, Personal
from ledger.grammar import LONGEST_TEXT, Wording, opt, tidy_label
from ledger.model.decision import Decision
from ledger.model.state import CHARACTER, State
from ledger.names import Names

LONGEST_WHEREABOUTS = 200
# The fields of `character add` and `character edit` that are for anyone.
NEEDING_NO_STATS = ("name", "about", "whereabouts")

# Either may be empty, which takes it away.
About = Annotated[str, Field(max_length=LONGEST_TEXT), AfterValidator(str.strip)]
Whereabouts = Annotated[
    str, Field(max_length=LONGEST_WHEREABOUTS), AfterValidator(lambda text: text.strip() and tidy_label(text))
]


def stats_tag(who: str) -> str:
    return f"stats:{who}"


class StatsGiven(Personal):
    """Comes before the first sheet of someone who was added without one."""

    kind = "stats_given"
    told = "{who} now has stats"

    def apply(self, state: State) -> None:
        listing = state.roster[self.who]
        listing.sort, listing.late_stats, listing.stopped_at = CHARACTER, True, state.clock

    def tags(self) -> Iterable[str]:
        return (*super().tags(), stats_tag(self.who))


class Said(Personal):
    """Words for one `field` of a listing. They are as public as their entry, even of an NPC."""

    field: ClassVar[str]

    text: str = ""

    def apply(self, state: State) -> None:
        setattr(state.roster[self.who], self.field, self.text)

    def tags(self) -> Iterable[str]:
        return (*super().tags(), self.tag_of(self.who))

    @classmethod
    def tag_of(cls, who: str) -> str:
        return f"{cls.field}:{who}"

    def without_sheets(self, hidden: Hidden) -> Event:
        return self


class WhereaboutsSet(Said):
    kind = "whereabouts_set"
    field = "whereabouts"

    def tell(self, names: Names) -> str:
        return f"{names[self.who]}'s whereabouts" + (f": {self.text}" if self.text else " are cleared")


class Introduced(Said):
    kind = "introduced"
    field = "about"

    def tell(self, names: Names) -> str:
        name = names[self.who]
        return f"About {name}: {self.text}" if self.text else f"{name}'s description is removed"


class CastOptions(Command):
    """What `character add` and `character edit` take for anyone, with stats or without."""

    # True in a game whose sheets hold the description themselves.
    sheet_describes: ClassVar[bool] = False

    about: Annotated[
        About | None,
        opt("A description.", "TEXT"),
        Wording("Description", "Players can read it, unless it is of one of the Judge's who has stats."),
    ] = None
    whereabouts: Annotated[
        Whereabouts | None,
        opt('Where they are, such as "jailed". A foe who has any is not at large.', "TEXT"),
        Wording(hint="Such as: jailed. A foe who has any is not at large."),
    ] = None

    def describe(self, decision: Decision[Any], who: str) -> None:
        listing = decision.state.roster[who]
        has_sheet = listing.sort == CHARACTER
        if self.about not in (None, listing.about or "") and not (has_sheet and self.sheet_describes):
            # It is part of an NPC's sheet, which players do not see.
            decision.emit(Introduced(who=who, text=self.about or "", secret=has_sheet and listing.npc))
        if self.whereabouts not in (None, listing.whereabouts or ""):
            decision.emit(WhereaboutsSet(who=who, text=self.whereabouts or ""))

    def given_besides(self, *fields: str) -> dict[str, Any]:
        """The options that were given, other than these and those that need no stats."""
        free = (*NEEDING_NO_STATS, *fields)
        return {name: getattr(self, name) for name in self.model_dump(exclude_defaults=True, exclude={*free})}
