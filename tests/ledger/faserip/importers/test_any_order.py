"""Importing, playing, editing the log and importing again, in any order, against a model that knows the truth."""

import random
from dataclasses import dataclass
from datetime import date, timedelta

import pytest

from ledger import Campaign
from ledger.importers import Options, Source, import_files
from ledger.importers.report import InDoubt

DEEDS = ("Patrol", "Saved the ferry", "Stopped a heist", "Charity work", "Rescued miners", "Foiled arson")
COSTS = ("Bribed a guard", "Lost to the Dredger", "Moved to advancement fund")
FIRST_DAY = date(2024, 1, 6)
STAKE = 5000


@dataclass(eq=False)
class Deed:
    """Something that truly happened. `booked` is what the ledger should count for it."""

    week: int
    what: str
    amount: int
    words: str = ""
    booked: int | None = None
    entry: int | None = None
    played: bool = False
    struck: bool = False
    # The days by which the log's date is wrong.
    slip: int = 0


class Group:
    """A Judge who answers truly, and a player who keeps a log carelessly."""

    def __init__(self, table, seed):
        self.table, self.random = table, random.Random(seed)
        rules, self.starting = self.random.choice([("", 0), ("--rules classic", 36)])
        self.deeds = [Deed(0, "Won the lottery", STAKE, "Won the lottery")]
        self.log = self.deeds[:]
        self.columns = self.random.choice([["Date"], ["Session"], ["Date", "Session"]])
        self.week = 60
        self.opens = bool(self.starting) and self.random.random() < 0.5
        for _ in range(self.random.randrange(6)):
            self.remember_a_deed()
        # The roster has what the log comes to.
        self.on_roster = self.random.random() < 0.5 and not any(it.what == COSTS[2] for it in self.log)
        earned = f"--earned {self.starting + sum(it.amount for it in self.log)}" * self.on_roster
        table.script(f'init Test {rules}\ncharacter add Ada --stats "Ex Rm Gd Ex Ty Gd Ex" {earned}')
        if self.on_roster:
            self.bring_in()

    def happen(self, week, kinds):
        """Nobody could tell two alike on one evening apart, so there are none."""
        free = [what for what in kinds if all((it.week, it.what) != (week, what) for it in self.deeds)]
        if not free:
            return None
        what = self.random.choice(free)
        self.deeds.append(
            Deed(week, what, self.random.choice((10, 20, 30)) * (-1 if what in COSTS else 1), what)
        )
        return self.deeds[-1]

    def remember_a_deed(self):
        if deed := self.happen(self.week - self.random.randrange(15), DEEDS + COSTS):
            self.log.append(deed)

    def play(self):
        self.week += 1
        self.table(f"session start --date {FIRST_DAY + timedelta(weeks=self.week)} --number {self.week}")
        for _ in range(2):
            deed = self.happen(self.week, DEEDS)
            deed.entry = self.table(f'award Ada {deed.amount} "{deed.what}"')["entry"]
            deed.booked, deed.played = deed.amount, True
        self.table("session end")

    def pick(self, among):
        return self.random.choice(among) if among else Deed(0, "nothing", 0, "nothing")

    def write_down_an_award(self):
        if (deed := self.pick([it for it in self.deeds if it.played and it not in self.log])).played:
            deed.words = self.random.choice(
                [deed.what, deed.what.upper(), f"That business, no. {deed.entry}"]
            )
            self.log.append(deed)

    def mend_an_amount(self):
        deed = self.pick([it for it in self.log[1:] if not it.struck])
        deed.amount += 5 if deed.amount > 0 else -5

    def mend_a_typo(self):
        deed = self.pick(self.log[1:])
        deed.words = deed.what if deed.words != deed.what else deed.what[1] + deed.what[0] + deed.what[2:]

    def mend_a_date(self):
        deed = self.pick(self.log[1:])
        deed.slip = 2 - deed.slip

    def add_a_column(self):
        self.columns = ["Date", "Session"]

    def remove_a_row(self):
        if (deed := self.pick([it for it in self.log[1:] if not (it.played or it.struck)])) in self.log:
            self.log.remove(deed)

    def strike(self):
        deed = self.pick([it for it in self.deeds[1:] if it.entry and it.booked and it.what != COSTS[2]])
        if deed.entry:
            self.table(f"revert {deed.entry} --dependents")
            deed.struck, deed.booked = True, None

    def text(self):
        rows = [[*self.columns, "Reason", "Amount"]]
        opening = [Deed(0, "", self.starting, "Starting Karma")] * self.opens
        self.rows = sorted(opening + self.log, key=lambda deed: deed.week)
        for deed in self.rows:
            when = {"Date": FIRST_DAY + timedelta(7 * deed.week + deed.slip), "Session": deed.week}
            rows.append([*map(when.get, self.columns), f'"{deed.words}"', deed.amount])
        return "\n".join(",".join(map(str, row)) for row in rows).encode()

    def deed_in(self, line):
        return self.rows[int(line.where.split()[1]) - 2]

    def answer(self, doubt, lines):
        if "drop" in doubt.choices:
            return "drop"
        if "apart" in doubt.choices:  # A date is wrong, and the session is the one that was played.
            return "same"
        deed = self.deed_in(lines[doubt.id])
        if deed.booked is None and not deed.struck:
            return "new"
        if deed.played and deed.entry != lines[doubt.id].entry:
            return str(deed.entry)
        return "correct" if "correct" in doubt.choices and deed.booked != deed.amount else "here"

    def imported(self, answers, dry_run=False):
        source = Source("log", self.text(), Options(character="Ada", answers=answers, attended=True))
        with Campaign.open(self.table.path) as campaign:
            return import_files(campaign, [source], dry_run=dry_run)

    def answered(self):
        answers = {}
        while True:
            try:
                return self.imported(answers)
            except InDoubt as refusal:
                lines = {line.id: line for line in refusal.report.files[0].lines}
                answers |= {doubt.id: self.answer(doubt, lines) for doubt in refusal.doubts}

    def import_and_undo(self):
        if self.answered().entries:
            self.table("undo")

    def bring_in(self):
        self.answered()
        for deed in self.deeds:
            if deed in self.log and not deed.struck:
                deed.booked = deed.amount
            elif not deed.played:
                deed.booked = deed.entry = None
        self.check()
        again = self.imported({}, dry_run=True)
        assert not again.entries, "nothing is asked or stored twice"
        for line in again.files[0].lines:
            if not (deed := self.deed_in(line)).played:
                deed.entry = line.entry

    def check(self):
        karma = self.table.show("Ada", "karma")
        booked = [deed for deed in self.deeds if deed.booked is not None]
        assert karma["earned"] == self.starting + sum(deed.booked for deed in booked)
        assert karma["advancement"] == -sum(deed.booked for deed in booked if deed.what == COSTS[2])


STEPS = (
    *[Group.remember_a_deed, Group.write_down_an_award, Group.bring_in] * 3,
    *[Group.play, Group.mend_an_amount] * 2,
    *(Group.mend_a_typo, Group.mend_a_date, Group.add_a_column, Group.remove_a_row),
    *(Group.strike, Group.import_and_undo),
)


@pytest.mark.parametrize("seed", range(20))
def test_the_balance_is_always_the_true_one(table, seed):
    group = Group(table, seed)
    for _ in range(30):
        group.random.choice(STEPS)(group)
        group.check()
    group.bring_in()
