"""Help as it is on Discord: the slash commands, and for the Judge the lines that the bot takes."""

from collections.abc import Iterator, Sequence

from cli.discord.slash import CLAIM, GIVE, IN_EVERY_GAME, JUDGE, Slash
from cli.verbs.catalog import Catalog, UnknownVerb, sections
from cli.verbs.verb import JSON, ToolVerb, Verb
from ledger.common.founding import Init
from ledger.errors import Refusal
from ledger.names import listed
from projections.document import Block, Heading, Line, Table


def for_members(commands: Sequence[Slash], is_judge: bool) -> Iterator[Block]:
    yield Line("Begin with /sheet, and tap what you want to do. Only you see the bot's answers.")
    yield Line("The channel is told what happens, and you are mentioned when it is your move or your check.")
    own = [it for it in commands if it in IN_EVERY_GAME and it is not CLAIM]
    shown = [it for it in own if is_judge or it not in (GIVE, JUDGE)]
    yield Table(["Command", ""], [[f"/{command.name}", command.description] for command in shown])
    others = [command.name.partition(" ") for command in commands if command not in IN_EVERY_GAME]
    yield Heading("You can also type")
    yield Line(", ".join(f"/{name}" for name, _, asked in others if not asked))
    yield Heading("To ask the Judge")
    yield Line(
        f"Type /request and choose {listed([asked for _, _, asked in others if asked], 'or', whole=True)}."
    )


def for_the_judge(catalog: Catalog, words: Sequence[str]) -> Iterator[Block]:
    """Of the verb or the family of verbs that the words name, or else of all."""
    verbs = [verb for verb in map(_as_taken, catalog.verbs()) if verb]
    if not words:
        yield Line("Type /judge and a line, such as: award party 20 teamwork")
        yield Line(
            "Only you see the answer. Add --secret or --whisper Ada to keep an entry from the channel."
        )
        yield Line("To learn about one verb, type /judge help award. For buttons instead, type /sheet.")
        names = [[title, ", ".join(verb.name for verb in own)] for title, own in sections(verbs).items()]
        yield Table(["Section", ""], names)
        return
    try:
        named = catalog.find(words)[0]
    except UnknownVerb:
        if not (family := [verb for verb in verbs if verb.name.startswith(f"{words[0].lower()} ")]):
            raise
        yield Table(["Verb", ""], [[verb.name, verb.summary] for verb in family])
        return
    if not (verb := _as_taken(named)):
        raise for_a_terminal(named.name)
    yield from _explained(verb)


def for_a_terminal(use: str) -> Refusal:
    return Refusal(f"`{use}` works on the bot's computer.", "Run it in a terminal there.")


def _as_taken(verb: Verb) -> Verb | None:
    """A tool that extends a report is taken as that report."""
    if isinstance(verb, ToolVerb):
        return verb.report
    return None if verb.name == Init.verb else verb


def _explained(verb: Verb) -> Iterator[Block]:
    arguments = (it.spelling if it.required else f"[{it.spelling}]" for it in verb.params if it.positional)
    yield Heading(" ".join([verb.name, *arguments]))
    yield from map(Line, verb.doc.split("\n\n"))
    yield Line(f"For example: /judge {verb.example}")
    options = [param for param in verb.params if param.help and not param.positional and param != JSON]
    yield Table(["Option", ""], [[f"{param.option} {param.placeholder}", param.help] for param in options])
