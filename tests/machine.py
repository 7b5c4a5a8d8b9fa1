"""The properties that hold for every game system, under any mix of its verbs.

A system's test subclasses `Machine`. Lines are made from each verb's declared parameters, so a new verb is covered
as soon as it exists. Many are refused, which is part of what is tested.
"""

import io
import json
import random
import shutil
import sqlite3
import tempfile
from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path
from typing import ClassVar

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from cli.terminal.printer import Printer
from cli.terminal.shell import Shell
from cli.tools import TOOLS
from cli.verbs.lines import joined, split
from ledger import Campaign, Malformed, Refusal
from ledger.command import params
from ledger.integrity.verify import verify
from ledger.log import head
from ledger.log.snapshots import unpack
from ledger.model.accounts import Transfer, account_name, owner
from tests.store.states import serialized

SEEDS = st.integers(0, 2**32)
NUMBERS = ("1", "1", "2", "3", "5", "10", "30", "100")
WORDS = ("Alpha", "Beta", "Gamma", "a reason")
# Lines of an opening, for any game.
COUNTERS = """
rules set counters.fate.refills=session counters.fate.refill=3 counters.fate.most=4
rules set counters.experience.mirrors=true counters.favors.refills=week counters.favors.refill=1
"""


class Machine(RuleBasedStateMachine):
    # Scripts that begin a campaign. One is chosen for each run.
    openings: ClassVar[tuple[str, ...]]
    # Values for parameters, by "verb.name" or by name, where `System.suggest` and the defaults will not do.
    words: ClassVar[dict[str, tuple[str, ...]]] = {}
    # Whole lines that random ones would seldom hit upon.
    lines: ClassVar[tuple[str, ...]] = ()
    # Runs of lines for verbs that need the line before, such as `pay`. LAST is the latest entry's number,
    # and PRIOR that of the one before it.
    passages: ClassVar[tuple[str, ...]] = ()
    # The verbs that have stored an entry, over all runs.
    stored: ClassVar[Counter] = Counter()
    # What `marks` found in those entries.
    reached: ClassVar[Counter] = Counter()

    @classmethod
    def check(cls, runs=12, steps=25):
        """Runs the machine, with snapshots close enough together that strikes cross them."""
        cls.stored, cls.reached = Counter(), Counter()
        interval, bytes_per_entry = head.INTERVAL, head.BYTES_PER_ENTRY
        head.INTERVAL, head.BYTES_PER_ENTRY = 7, 10**9
        try:
            quick = settings(max_examples=runs, stateful_step_count=steps, phases=[Phase.generate])
            run_state_machine_as_test(cls, settings=quick)
            # Chance alone may miss a verb, most of all one that needs the line before it.
            for passage in cls.passages:
                machine = cls()
                machine.begin(seed=1)
                for line in passage.split("; "):
                    machine.attempt(line)
                    machine.balances_are_the_sum_of_the_standing_transfers_and_none_is_overdrawn()
                machine.teardown()
        finally:
            head.INTERVAL, head.BYTES_PER_ENTRY = interval, bytes_per_entry
        return cls.stored

    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.shell = self.shell_for(self.folder / "machine.karma")
        self.shown = {}
        self.typed = []
        self.held = ExitStack()

    def teardown(self):
        try:
            if self.typed:
                verdict = verify(self.shell.campaign.store)
                assert verdict.ok, (verdict, self.typed)
                self.replays_without_caches()
        finally:
            self.held.close()
            self.shell.close()
            shutil.rmtree(self.folder)

    @staticmethod
    def shell_for(path):
        return Shell(str(path), Printer(io.StringIO()), Printer(io.StringIO()), TOOLS)

    @property
    def history(self):
        return self.shell.campaign.history()

    def answer(self, line, shell=None):
        """Both forms of the answer, so that each is known to render."""
        shell = shell or self.shell
        report = shell.answer(shell.catalog.parse(split(line)))
        return json.dumps(report.data, default=list), list(self.shell.out.lines(report.blocks))

    def marks(self, event):
        """Words for what happened, by which a test can tell that the runs came to it."""
        yield event.kind
        if isinstance(event, Transfer):
            yield f"{event.cause} in {event.unit}"

    def written_lines(self):
        return {*self.lines, *(line for passage in self.passages for line in passage.split("; "))}

    def attempt(self, line):
        before = self.history
        self.typed.append(line)
        try:
            self.answer(line.replace("LAST", str(before.number)).replace("PRIOR", str(before.number - 1)))
        except (Refusal, Malformed) as refusal:
            # Any rule may refuse a random line. One that a test wrote must not be refused for a typo.
            assert isinstance(refusal, Refusal) or line not in self.written_lines(), f"{line}: {refusal}"
            after = self.history
            assert (after.seal, after.state) == (before.seal, before.state), (
                f"a refusal changed something: {line}"
            )
            return False
        except Exception as error:
            raise AssertionError("\n".join(self.typed)) from error
        after = self.history
        entry = after.entry(after.number)
        self.stored[entry.verb] += 1
        self.reached.update(mark for event in entry.events for mark in self.marks(event))
        # A snapshot that cannot be read is skipped in silence, which would only show as slowness.
        assert unpack(type(after.state), serialized(after.state)) == after.state, self.typed
        return True

    def reports(self, suffix=""):
        names = self.history.at(int(suffix.split()[-1])) if suffix else self.history
        first = joined([next(iter(names.resolver.names("character")))])
        lines = ("status", "log --all --last 5", f"show {first}", f"statement {first} --last 5")
        return [self.answer(line + suffix) for line in lines]

    def random_line(self, chance):
        system = self.shell.campaign.system
        if self.lines and chance.random() < 0.35:
            return chance.choice(self.lines)
        verb = chance.choice([verb for verb in system.commands if verb not in ("init", "undo", "redo")])
        history, words, subject = self.history, verb.split(), None
        for param in params(system.commands[verb]):
            if not (
                param.required or chance.random() < (0.8 if param.positional else 0.15 * bool(param.help))
            ):
                continue
            value = chance.choice(self.choices(history, verb, param, subject))
            subject = subject or history.resolver.exactly(value, "character")
            words += (
                [value] if param.positional else [param.option] if param.switch else [param.option, value]
            )
        return joined([*words, *["--note", "because"] * (chance.random() < 0.7)])

    def choices(self, history, verb, param, subject):
        if given := self.words.get(f"{verb}.{param.name}") or self.words.get(param.name) or param.choices:
            return given
        names = list(history.resolver.names("character" if param.refers == "who" else param.refers or "none"))
        if names and param.refers in ("who", "character"):
            names += history.resolver.names("person")
        if param.refers == "who":
            names += ["party", ",".join(names[:2])]
        if param.name == "entry":
            return [str(number) for number in range(1, history.number + 1)][-12:]
        suggested = names or list(history.system.suggest(history.state, param.refers, subject))
        return suggested or (NUMBERS if param.metavar == "N" else WORDS)

    @initialize(seed=SEEDS)
    def begin(self, seed):
        for line in filter(split, random.Random(seed).choice(self.openings).splitlines()):
            self.answer(line)
            self.shell.close()
            self.typed.append(line)
        self.attempt("character add Rosa --no-stats --about aunt")
        self.held.enter_context(self.shell.campaign.store.connected())

    @rule(seed=SEEDS)
    def play(self, seed):
        chance = random.Random(seed)
        for _ in range(12):
            self.attempt(self.random_line(chance))
        for line in chance.choice(self.passages).split("; ") if self.passages else ():
            self.attempt(line)

    @rule(seed=SEEDS)
    def undo_restores_the_state_before_and_redo_the_state_after(self, seed):
        before, line = self.history.state, self.random_line(random.Random(seed))
        if line not in ("undo", "redo") and self.attempt(line):
            after = self.history.state
            assert self.attempt("undo")
            assert self.history.state == before, self.typed
            if seed % 2:
                assert self.attempt("redo")
                assert self.history.state == after, self.typed

    @rule(seed=SEEDS)
    def a_dry_run_changes_nothing(self, seed):
        before, line = self.history, self.random_line(random.Random(seed))
        try:
            self.answer(f"{line} --dry-run")
        except (Refusal, Malformed):
            line = f"{line} (refused)"
        assert (self.history.seal, self.history.state) == (before.seal, before.state), line

    @rule(seed=SEEDS)
    def as_of_equals_what_was_shown_then(self, seed):
        if not self.history.resolver.names("character"):
            return
        self.shown[self.history.number] = self.reports()
        number = random.Random(seed).choice(list(self.shown))
        # An entry that is secret today is marked so in the past too, and so is a foe whose addition is struck.
        now, then = self.history.state, self.history.at(number).state
        foes = (who for who, listing in then.roster.items() if listing.npc)
        if now.secrecy == then.secrecy and all(who in now.roster for who in foes):
            assert self.reports(f" --as-of {number}") == self.shown[number], self.typed

    @rule(
        unit=st.sampled_from(["turns", "minutes", "hours", "days"]),
        parts=st.lists(st.integers(1, 40), min_size=2, max_size=3),
    )
    def split_waits_equal_one_long_wait(self, unit, parts):
        anyway = " --anyway" * ("anyway" in self.shell.campaign.system.commands["wait"].model_fields)
        if not self.attempt(f"wait {sum(parts)} {unit}{anyway}"):
            return
        whole = self.history
        assert self.attempt("undo")
        # Seeded dice depend on the entry's number, so a wait that rolls cannot be compared in this way.
        if not whole.entry(whole.number).dice:
            assert all(self.attempt(f"wait {part} {unit}{anyway}") for part in parts)
            assert self.history.state == whole.state, self.typed

    @invariant()
    def balances_are_the_sum_of_the_standing_transfers_and_none_is_overdrawn(self):
        history = self.history
        assert history.state.books == tally(history), self.typed
        for account, balance in history.state.books.items():
            assert balance >= 0 or not owner(account) or account_name(account) in history.system.overdrafts, (
                self.typed
            )

    def replays_without_caches(self):
        live, bare = self.history, self.folder / "bare.karma"
        with closing(sqlite3.connect(self.folder / "machine.karma")) as db:
            db.execute("VACUUM INTO ?", (str(bare),))
        with closing(sqlite3.connect(bare)) as db:
            db.executescript("DROP TABLE cache_snapshots; DROP TABLE cache_read_models")
        with Campaign.open(bare) as campaign:
            assert campaign.history().state == live.state, self.typed


def tally(history):
    """An independent model of the books: plain addition, with no `apply`, snapshot or rollback."""
    sums = Counter()
    for entry in history.entries():
        for event in entry.events:
            if isinstance(event, Transfer):
                sums[event.target] += event.amount
                sums[event.source] -= event.amount
    return dict(sums)
