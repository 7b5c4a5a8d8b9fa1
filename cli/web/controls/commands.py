"""A POST to `do`, for programs: a verb's fields or a line. Nobody is asked anything, as in a script."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from itertools import count, islice

from cli.application import Application, Forbidden, Presence, Previewed, Refused, Stored
from cli.verbs.catalog import Call, Catalog
from cli.verbs.lines import split
from cli.verbs.parsing import HelpWanted
from cli.verbs.text import json_pieces
from cli.verbs.verb import ReportVerb, ToolVerb, Values, WriteVerb
from cli.verbs.wording import LineWording
from cli.web.controls.forms import value_of
from ledger.command import Command
from ledger.errors import LedgerError, Malformed, Refusal
from projections.document import Block, Line, Report, Verbatim

LONGEST_ANSWER = 2000


def submit(application: Application, catalog: Catalog, holder: str, typed: Mapping[str, str]) -> list[Block]:
    """The answer to a form or a line. A refusal is raised."""
    try:
        line = typed.get("line", "")
        call = _form(catalog, typed) if "form" in typed else read_line(application, catalog, line)
    except HelpWanted as wanted:
        return [Verbatim(str(wanted))]
    wording = LineWording(catalog, call.verb, call.values)
    if (nonce := typed.get("nonce")) and isinstance(call.verb, WriteVerb):
        call.values.setdefault("key", key_for(holder, nonce, call.verb.name, call.values))
    try:
        report = _answer(application, call)
    except LedgerError as error:
        wording.reword(error)
        raise
    if report.failure:
        raise Refusal(report.failure, *report.advice)
    if call.json:
        return [Verbatim("".join(json_pieces(report.data)).strip())]
    return _cut_short(map(wording.block, report.blocks))


def _form(catalog: Catalog, typed: Mapping[str, str]) -> Call:
    verb = catalog.get(typed["form"].replace("-", " "))
    if not isinstance(verb, WriteVerb):
        raise Malformed("There is no such form.", "Load the page again.")
    values: Values = {"dry_run": True} if "preview" in typed else {}
    places = count()
    for param in verb.params:
        name = f"arg{next(places)}" if param.positional else param.option.lstrip("-")
        # A parameter without help is for imports and journals, not for people.
        if (param.positional or param.help) and name != "json" and (text := typed.get(name, "").strip()):
            values[param.name] = value_of(param, [text])
    return Call(verb, catalog.with_commands(verb, values, casual=True))


def read_line(application: Application, catalog: Catalog, line: str) -> Call:
    """Raises `HelpWanted` for `help`."""
    if not application.actor.judge:
        raise Forbidden("The command box is the Judge's.", "Use the buttons on your page.")
    words = split(line, casual=True)
    if words[:1] == ["karmaledger"]:
        del words[0]
    if not words:
        raise Malformed("Type a command. `help` lists the verbs.")
    return catalog.parse(words, casual=True)


def key_for(holder: str, nonce: str, verb: str, values: Mapping[str, object]) -> str:
    """The same form, sent twice with the same nonce and the same words, is one command."""
    sent = json.dumps([holder, nonce, verb, values], sort_keys=True, default=Command.stored)
    return f"web-{hashlib.sha256(sent.encode()).hexdigest()[:20]}"


def _answer(application: Application, call: Call) -> Report:
    verb, values, _ = call
    if isinstance(verb, ToolVerb):
        raise Forbidden(f"`{verb.use(values)}` cannot be run from a page. Run it in a terminal.")
    if isinstance(verb, ReportVerb):
        return application.read(verb, values)
    assert isinstance(verb, WriteVerb)
    outcome = application.write(verb.command, values, Presence.READER)
    if isinstance(outcome, Refused):
        raise outcome.error
    assert isinstance(outcome, Stored | Previewed), "a reader is asked nothing"
    if isinstance(outcome, Stored) and outcome.repeated:
        said = Line(f"Already recorded as entry {outcome.entry.number}, so nothing new was stored.", "dim")
        return Report(outcome.reply.data, [said, *outcome.reply.blocks])
    return outcome.reply


def _cut_short(blocks: Iterable[Block]) -> list[Block]:
    shown = list(islice(blocks, LONGEST_ANSWER))
    if len(shown) == LONGEST_ANSWER:
        shown.append(Line("That is as much as fits here. Narrow it, as with --last 20.", "warn"))
    return shown
