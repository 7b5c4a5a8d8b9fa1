"""A campaign as a script: the full rules, a line for every entry with its dice, then checks of every sheet."""

import re
from collections.abc import Iterator
from typing import Any

from cli.terminal.journal_ending import JOURNAL, LAST_ENTRY, WHOLE
from cli.verbs.catalog import Catalog
from cli.verbs.lines import joined, quoted
from ledger.command import Command, params
from ledger.common.characters import CharacterRenamed
from ledger.common.remarks import Remarks, remarks_of
from ledger.entry import Entry
from ledger.grammar import COMMAND, LONGEST_TEXT, Param
from ledger.integrity.redecision import opening
from ledger.log.history import History
from ledger.model.resolver import ANY
from ledger.model.sheets import claims_of
from ledger.names import key
from projections.lens import sheet_json
from projections.view import View
from projections.wording.narration import headline

CLAIMS_PER_LINE = 8
_LIKE_AN_OPTION = re.compile(r"-\D")


def journal(history: History) -> Iterator[str]:
    """Struck entries are there with what struck them, so every entry keeps its number."""
    speller = Speller(history)
    yield f"{JOURNAL} {history.seal}\n"
    yield LAST_ENTRY.format(history.number) + "\n"
    yield "# It holds every secret. To play it again: karmaledger -f NEW.karma run THIS-FILE\n\n"
    for entry in history.log.read(0, history.number, ""):
        gap = "\n" * (entry.verb == "session start")
        yield f"{gap}{speller.line(entry)}  # {entry.number}\n"
    yield "\n# A replay that ends with other sheets fails here, and stores nothing.\n"
    view = View(history)
    for who, listing in history.state.roster.items():
        if not (listing.minion and listing.retired):
            name = listing.name if view.resolver.exactly(listing.name) == who else who
            claims = [claim for claim in claims_of(sheet_json(view, who)) if len(claim) <= LONGEST_TEXT]
            for start in range(0, len(claims), CLAIMS_PER_LINE):
                words = [name, *claims[start : start + CLAIMS_PER_LINE]]
                yield speller.arranged("check", words, ["--dry-run"]) + "\n"
    yield f"\n{WHOLE}\n"


class Speller:
    """Writes entries as they could have been typed. It follows who bears each name, so it takes them in order."""

    def __init__(self, history: History) -> None:
        self.history = history
        self.system = history.system
        self.verbs = set(Catalog(self.system).names())
        self._sorts = {ANY, "who", *self.system.sorts}
        self._names: dict[str, str] = {}
        self._bearers: dict[str, str] = {}

    def line(self, entry: Entry) -> str:
        renames = [event for event in entry.events if isinstance(event, CharacterRenamed)]
        known = {**entry.names, **{event.who: event.old for event in renames}}
        names = {who: name for who, name in known.items() if self._bearers.get(key(name)) == who}
        for who in [
            *(who for who in entry.names if who not in self._names),
            *(event.who for event in renames),
        ]:
            self._names[who] = entry.names_then[who]
            self._bearers[key(entry.names_then[who])] = who
        if entry.skipped:
            # A note holds its number. Players see notes, so the refusal, which may quote any sheet, is a comment.
            text = f"Skipped in a {'merge' if entry.merged_from else 'fork'}: {entry.verb}"
            stand_in = self.arranged(
                "note",
                [text],
                self._remarks(entry._replace(note="", secret=entry.audience.secret, whisper=())),
            )
            return f"{stand_in}  # {quoted(headline(entry))}"
        command = opening(self.history) if entry.number == 1 else entry.parsed_command(self.system)
        arguments, options = self._words(command, names)
        options += ["-d", ",".join(str(die.face) for die in entry.dice)] * bool(entry.dice) + self._remarks(
            entry
        )
        if entry.number == 1:
            return self._founding(arguments, options)
        return self.arranged(command.verb, arguments, options)

    def arranged(self, verb: str, arguments: list[str], options: list[str]) -> str:
        return f"{verb} {joined(self._ordered(verb, arguments, options))}".rstrip()

    def _ordered(self, verb: str, arguments: list[str], options: list[str]) -> list[str]:
        """Arguments go after `--` if one would be read as an option, or as the second word of a verb."""
        longer_verb = f"{verb} {''.join(arguments[:1]).lower()}"
        if any(map(_LIKE_AN_OPTION.match, arguments)) or longer_verb in self.verbs:
            return [*options, "--", *arguments]
        return [*arguments, *options]

    def _founding(self, arguments: list[str], options: list[str]) -> str:
        """A setting to a line."""
        words = self._ordered("init", arguments, options)
        return "init" + "".join((" \\\n    " if word == "--set" else " ") + quoted(word) for word in words)

    def _words(self, command: Command, names: dict[str, str]) -> tuple[list[str], list[str]]:
        arguments: list[str] = []
        options: list[str] = []
        passed_over: list[str] = []
        fields = type(command).model_fields
        for param in params(type(command)):
            value = getattr(command, param.name)
            unset = value == fields[param.name].default
            if unset and not param.positional:
                continue
            words = [self._word(param, item, names) for item in (value if param.many else [value])]
            if param.switch:
                options.append(param.option)
            elif not param.positional:
                options += [part for word in words for part in (param.option, word)]
            elif unset:
                passed_over += words
            else:
                arguments, passed_over = arguments + passed_over + words, []
        return arguments, options

    def _word(self, param: Param, value: Any, names: dict[str, str]) -> str:
        """An id stays an id where its name would mean someone else."""
        if param.refers == COMMAND:
            command = self.system.command_from(value)
            return self.arranged(command.verb, *self._words(command, names))
        if isinstance(value, tuple):
            return ",".join(self._word(param, item, names) for item in value)
        if "=" in param.refers:
            sides = zip(param.refers.split("="), value.rsplit("=", 1), strict=False)
            plain = {who: name for who, name in names.items() if "=" not in name}
            return "=".join(plain.get(side, side) if sort in self._sorts else side for sort, side in sides)
        return names.get(value, value) if param.refers in self._sorts else str(value)

    def _remarks(self, entry: Entry) -> list[str]:
        remarks = remarks_of(entry)
        if entry.session is not None and not entry.merged_from:
            del remarks["day"]  # Within a session, an entry's day is the session's.
        names = {
            who: self._names[who] for who in entry.whisper if self._bearers[key(self._names[who])] == who
        }
        words = []
        for param in params(Remarks):
            if param.name in remarks:
                words += (
                    [param.option]
                    if param.switch
                    else [param.option, self._word(param, remarks[param.name], names)]
                )
        return words
