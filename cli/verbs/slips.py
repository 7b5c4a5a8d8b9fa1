"""A slip: a request as plain text, which a player sends through any chat.

    [slip:7f3a2c9b1e41] Ada asks: spend Ada 50 "new boots" [end]

The code names the campaign and the entry at which the pocket sheet was made. All that is asked for stands in
the words, under no checksum, so a player can fill them in and the Judge gets just what the chat shows.
"""

from collections.abc import Iterator

from cli.verbs.verb import write_verb
from ledger.advice import TO_FILL, Named, Suggestion
from ledger.grammar import Param
from ledger.log.history import History
from ledger.spans import FieldName, joined, say
from projections.view import View

CAMPAIGN_DIGITS = 6
HASH_DIGITS = 4


def slip(view: View, hero: str, asked: Suggestion) -> str:
    """The slip for a verb that can be requested. Each field `TO_FILL` is a `FieldName` span, in capitals."""
    words: list[str] = [asked.verb]
    params = write_verb(view.history.system.commands[asked.verb]).params
    for param in sorted(params, key=lambda param: not param.positional):
        value = asked.fields.get(param.name)
        if value is not None and value is not False and not param.binds:
            words += _spelled(view, param, value)
    code = sheet_code(view.history, view.number)
    return say(f"[slip:{code}] {view.name(hero)} asks: ", joined(" ", words), " [end]")


def sheet_code(history: History, number: int) -> str:
    """The start of the campaign's id and of the entry's hash, and its number. No chat breaks such a word."""
    entry = history.entry(number)
    return f"{entry.campaign[:CAMPAIGN_DIGITS]}{entry.hash[:HASH_DIGITS]}{number}"


def blank(param: Param) -> str:
    return param.name.upper()


def _spelled(view: View, param: Param, value: object) -> Iterator[str]:
    if param.switch:
        yield param.option
        return
    for one in value if param.many and type(value) is tuple else (value,):
        if not param.positional:
            yield param.option
        yield _word(view, param, one)


def _word(view: View, param: Param, value: object) -> str:
    """Nothing is escaped, because chats drop backslashes."""
    if value is TO_FILL:
        return say('"', FieldName(blank(param)), '"')
    text = ",".join(_name(view, param, item) for item in (value if type(value) is tuple else (value,)))
    return text if text.isalnum() else f'"{" ".join(text.split())}"'


def _name(view: View, param: Param, item: object) -> str:
    if isinstance(item, Named):
        return item.name
    return (
        view.name(item) if param.refers and isinstance(item, str) and item in view.state.roster else str(item)
    )
