"""The reports of every game system, and the fields that they share.

Help and completion load every report, so each imports its projection when it is read.
"""

from typing import TYPE_CHECKING, Annotated, ClassVar

from pydantic import Field

from cli.verbs.verb import Viewing
from ledger.grammar import Number, Positive, arg, opt

if TYPE_CHECKING:
    from projections.annual.choosing import Choice

AnyNameArg = Annotated[str, arg("NAME", refers="any")]
OptionalAnyNameArg = Annotated[str | None, arg("NAME", refers="any")]
OptionalNameArg = Annotated[str | None, arg("NAME", refers="character")]
SessionOpt = Annotated[Number | None, opt("Only this session.", "N")]
LastOpt = Annotated[Positive | None, opt("Only the last N.", "N")]
FromOpt = Annotated[str | None, opt("Begin at this point.", "POINT", flag="--from", refers="point")]
ToOpt = Annotated[str | None, opt("End at this point.", "POINT", flag="--to", refers="point")]


class LookingBack(Viewing):
    """The options that choose a part of the campaign."""

    exclusive: ClassVar[tuple[tuple[str, ...], ...]] = tuple(
        (point, "year", "adventure") for point in ("start", "end")
    )

    start: FromOpt = None
    end: ToOpt = None
    year: Annotated[int | None, Field(ge=1, le=9999), opt("Only this year of play.", "YEAR")] = None
    adventure: Annotated[str | None, opt("Only this adventure.", "NAME", refers="adventure")] = None

    @property
    def is_span(self) -> bool:
        return any(given is not None for given in (self.start, self.end, self.year, self.adventure))

    def choice(self) -> "Choice":
        from projections.annual.choosing import Choice

        return Choice(self.start, self.end, self.year, self.adventure)
