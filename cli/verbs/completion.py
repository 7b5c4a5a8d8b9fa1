"""What may come next on a line. It is all read from the verbs' parameters."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from cli.verbs.catalog import Catalog
from cli.verbs.lines import split
from cli.verbs.parsing import HelpWanted
from cli.verbs.verb import Verb
from ledger.errors import LedgerError, Malformed
from ledger.grammar import Param
from ledger.model.counters import counters
from ledger.model.resolver import ANY
from ledger.model.sheets import leaves
from ledger.model.state import CHARACTER
from ledger.names import key
from ledger.system import system_names
from projections.lens import lens_of, sheet_json
from projections.view import View

LONGEST_LINE = 2000


class Candidate(NamedTuple):
    text: str
    about: str = ""

    @property
    def whole(self) -> bool:
        """False where the word goes on, as after `dice=`."""
        return not self.text.endswith(("=", ":", "/"))


class Typed(NamedTuple):
    """A line up to the cursor. `word` is the unfinished one, which begins at `start`, without its quoting."""

    words: list[str]
    word: str
    start: int


class FileWanted(Exception):
    """Each shell lists files in its own way."""


def typed(line: str) -> Typed:
    if len(line) > LONGEST_LINE:
        raise Malformed("The line is too long to complete.")
    start, quote, escaped = 0, "", False
    for index, letter in enumerate(line):
        if escaped or (letter == "\\" and quote != "'"):
            escaped = not escaped
        elif letter in "\"'" and quote in ("", letter):
            quote = "" if quote else letter
        elif letter.isspace() and not quote:
            start = index + 1
    return Typed(split(line[:start]), "".join(split(line[start : len(line) - escaped] + quote)), start)


def beginning(word: str, candidates: Iterable[Candidate]) -> list[Candidate]:
    # `key` drops a last space, which tells "Thug 1" from "Thug".
    wanted = key(word + ".")[:-1]
    return [candidate for candidate in dict.fromkeys(candidates) if key(candidate.text).startswith(wanted)]


class Completer:
    """Without a `view` there is no campaign, and so no names."""

    def __init__(self, catalog: Catalog, view: View | None) -> None:
        self.catalog = catalog
        self.system = catalog.system
        self.view = view

    def candidates(self, words: Sequence[str], word: str) -> list[Candidate]:
        try:
            verb, rest = self.catalog.find(words) if words else (None, ())
        except (LedgerError, HelpWanted):
            verb, rest = None, ()
        if verb is None or verb.name == "help":
            return beginning(word, self._verbs(rest if verb else words))
        following = self._verbs(words) if len(words) == 1 else ()
        return beginning(word, [*following, *self._arguments(verb, rest, word)])

    def _verbs(self, before: Sequence[str]) -> Iterator[Candidate]:
        """The words that follow `before` in some verb."""
        begun = [word.lower() for word in before]
        names = [words for name in self.catalog.names() if (words := name.split())[: len(begun)] == begun]
        following = sorted({words[len(begun)] for words in names if len(words) > len(begun)})
        summaries = {verb.name: verb.summary for verb in self.catalog.verbs()} if following else {}
        for word in following:
            yield Candidate(word, summaries.get(" ".join([*begun, word]), ""))

    def _arguments(self, verb: Verb, words: Sequence[str], word: str) -> Iterable[Candidate]:
        options = {
            flag: it for it in verb.params if not it.positional for flag in (it.option, it.short) if flag
        }
        waiting = [param for param in verb.params if param.positional]
        pending: Param | None = None
        subject: str | None = None
        used = set()
        for given in words:
            if not pending and (option := options.get(given.partition("=")[0])):
                used.add(option)
                pending = None if option.switch or "=" in given else option
            elif pending:
                pending = None
            elif waiting:
                param = waiting[0] if waiting[0].many else waiting.pop(0)
                subject = subject or self._subject(param, given)
        flag, equals, value = word.partition("=")
        if not pending and equals and flag in options:
            return (
                it._replace(text=f"{flag}={it.text}") for it in self.values(options[flag], value, subject)
            )
        if pending or (waiting and not word.startswith("-")):
            return self.values(pending or waiting[0], word, subject)
        fresh = (param for param in options.values() if param.help and (param.many or param not in used))
        return [*(Candidate(it.option, it.help) for it in fresh), Candidate("--help", "Explain this verb.")]

    def _subject(self, param: Param, given: str) -> str | None:
        """The character whose traits and stunts the rest of the line may name."""
        with suppress(LedgerError):
            if self.view and param.refers == "who":
                return self.view.resolver.who((given.partition(",")[0],))[0]
            if self.view and param.refers in (ANY, *self.system.sorts):
                return self.view.find(given, param.refers)
        return None

    def values(self, param: Param, word: str, subject: str | None) -> Iterable[Candidate]:
        """What one parameter may hold. `subject` is the character whose traits it may name."""
        if param.refers == "file" or (not param.refers and param.metavar.startswith(("FILE", "PATH"))):
            raise FileWanted
        if param.choices or param.refers == "system":
            return map(Candidate, param.choices or system_names())
        if param.refers == "setting":
            return map(Candidate, self._settings(word))
        if not (self.view and param.refers):
            return ()
        if param.refers == "who":
            return map(Candidate, _several(self.view, word, param.people))
        left, equals, right = param.refers.partition("=")
        if equals and "=" in word:
            lead = word.rpartition("=")[0]
            return (Candidate(f"{lead}={name}") for name in _named(self.view, right, subject))
        return (Candidate(name + equals) for name in _named(self.view, left, subject, param.people))

    def _settings(self, word: str) -> Iterable[str]:
        name, equals, _ = word.partition("=")
        if not equals:
            known = self.view.state.rules if self.view else self.system.settings.known
            return (f"{setting}=" for setting in known if "*" not in setting)
        setting = self.system.settings.find(name)
        choices = () if not setting else ("true", "false") if setting.kind is bool else setting.choices
        return (f"{name}={choice}" for choice in choices)


def _several(view: View, word: str, people: bool) -> Iterator[str]:
    """The next of several names joined by commas."""
    lead = word[: word.rfind(",") + 1]
    taken = {key(name) for name in lead.split(",")}
    for name in (*_named(view, CHARACTER, None, people), *view.resolver.groups(), "party"):
        if key(name) not in taken:
            yield lead + name


def _named(view: View, refers: str, subject: str | None, people: bool = False) -> Iterable[str]:
    system, roster = view.system, view.state.roster
    if refers in (ANY, *system.sorts):
        names = view.resolver.with_people(people).names(refers).items()
        offered = ((name, who) for name, who in names if people or view.state.has_sheet(who))
        return [name for name, who in offered if not (roster[who].minion and roster[who].retired)]
    match refers:
        case "thread":
            return (thread.title for thread in view.state.threads.values())
        case "adventure":
            return (adventure.name for adventure in lens_of(view).adventures(view.for_players()))
        case "counter":
            return counters(view.state)
        case "unit":
            return dict.fromkeys(system.units(view.state).values())
        case "request":
            return map(str, view.state.requests)
        case "point":
            return [*view.state.marks, "session:"]
        case "kind":
            return sorted({*system.events, *(verb.split()[0] for verb in system.commands)})
        case "path":
            return [f"{path}=" for path, _ in leaves(sheet_json(view, subject))] if subject else ()
    return system.suggest(view.state, refers, subject) if refers else ()
