"""Options that several reports share."""

from typing import Any

from cli.verbs.verb import parse_int
from ledger.grammar import opt

SESSION = opt("Only this session.", "N", name="session")
LAST = opt("Only the last N.", "N", name="last")
FROM = opt("Begin at this point.", "POINT", name="start", flag="--from", refers="point")
LOG_FILTERS = (
    opt("Only entries that involve this character.", "NAME", name="character", refers="any"),
    SESSION,
    opt("Only this verb or kind of event, such as roll or karma.", "KIND", name="kind", refers="kind"),
    opt("Only entries that hold all these words. #75 finds entry 75.", "TEXT", name="search"),
    LAST,
    opt("Include struck entries.", name="struck", flag="--all"),
)


def with_numbers(values: dict[str, Any]) -> dict[str, Any]:
    """The values, with those of --session and --last read as numbers."""
    least = {"session": 0, "last": 1}
    return values | {
        name: parse_int(values[name], f"--{name}", least[name]) for name in least if name in values
    }
