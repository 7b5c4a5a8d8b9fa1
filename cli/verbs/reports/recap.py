from cli.verbs.filters import SESSION
from cli.verbs.verb import parse_int, report
from ledger.grammar import opt
from projections import Report, View
from projections.document import Verbatim
from projections.exports.chat import discord, markdown
from projections.story.recap import recap

FORM = opt("Text, unless given.", name="form", flag="--format", choices=("text", "markdown", "discord"))
CUT = "\n\n----- next message -----\n\n"


@report("recap", "Reports", "recap --session 3 --format discord", SESSION, FORM)
def retell(view: View, session: str | None = None, form: str = "text") -> Report:
    """Tell the evening in brief, without secrets.

    The discord format has no tables and mentions nobody, and comes in pieces of at most 2,000 characters.
    """
    evening = recap(view, parse_int(session, "--session", 0))
    if form == "text":
        return evening
    pieces = discord(evening.blocks) if form == "discord" else [markdown(evening.blocks)]
    return Report({**evening.data, "pieces": pieces}, [Verbatim(CUT.join(pieces))])


VERB = retell
