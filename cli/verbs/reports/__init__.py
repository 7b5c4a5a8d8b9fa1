"""The reports of every game system, and the fields that they share.

Help and completion load every report, so each imports its projection when it is read.
"""

from typing import Annotated

from ledger.grammar import Number, Positive, arg, opt

AnyNameArg = Annotated[str, arg("NAME", refers="any")]
OptionalAnyNameArg = Annotated[str | None, arg("NAME", refers="any")]
OptionalNameArg = Annotated[str | None, arg("NAME", refers="character")]
SessionOpt = Annotated[Number | None, opt("Only this session.", "N")]
LastOpt = Annotated[Positive | None, opt("Only the last N.", "N")]
FromOpt = Annotated[str | None, opt("Begin at this point.", "POINT", flag="--from", refers="point")]
ToOpt = Annotated[str | None, opt("End at this point.", "POINT", flag="--to", refers="point")]
