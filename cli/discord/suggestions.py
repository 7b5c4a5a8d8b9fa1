"""What Discord suggests while an option is being typed."""

from collections.abc import Iterable
from itertools import islice

from cli.discord.messages import LONGEST_CHOICE
from cli.discord.rows import MOST_CHOICES
from cli.verbs.catalog import Catalog
from cli.verbs.completion import Candidate, Completer, FileWanted, beginning, typed
from cli.verbs.lines import quoted
from ledger.common.founding import Init
from ledger.grammar import Param
from projections.exports.chat import length
from projections.view import View


def suggestions(view: View, param: Param, text: str, subject: str | None) -> list[str]:
    """Whole values for the option. `subject` is the character whose traits it may name."""
    completer = Completer(Catalog(view.system), view)
    found: Iterable[str]
    if param.refers == "line":
        found = _lines(completer, text)
    elif param.refers == "hero":
        heroes = (Candidate(view.name(who)) for who in view.player_characters())
        found = (hero.text for hero in beginning(text, heroes))
    elif param.refers == "path":
        paths = (path.text.removesuffix("=") for path in completer.values(param, text, subject))
        found = (path for path in paths if text.casefold() in path.casefold())
    else:
        found = (candidate.text for candidate in beginning(text, completer.values(param, text, subject)))
    fitting = (value for value in dict.fromkeys(found) if value.strip() and length(value) <= LONGEST_CHOICE)
    return list(islice(fitting, MOST_CHOICES))


def _lines(completer: Completer, line: str) -> list[str]:
    """The line as it stands comes first, because Enter picks the first suggestion."""
    so_far = typed(line)
    try:
        candidates = completer.candidates(so_far.words, so_far.word)
    except FileWanted:
        candidates = []
    # Its campaign has begun, so the bot never takes `init`.
    candidates = [it for it in candidates if so_far.words or it.text != Init.verb]
    return [line.strip(), *(line[: so_far.start] + quoted(candidate.text) for candidate in candidates)]
