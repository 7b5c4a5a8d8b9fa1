"""Real dice, and pay or pass, with a person who answers from a list."""

import io
from contextlib import closing
from pathlib import Path

import pytest

from cli.terminal.printer import Printer
from cli.terminal.questions import Unanswered
from cli.terminal.shell import Shell
from cli.verbs.lines import split
from ledger.errors import Refusal


class Person(Shell):
    """An answer is text, an exception to raise, or something to do first that returns the text."""

    interactive = True

    def __init__(self, table, answers):
        self.screen = io.StringIO()
        super().__init__(str(table.path), Printer(self.screen), Printer(self.screen))
        self.path, self.answers = table.path, list(answers)

    def read(self, prompt):
        opened = {descriptor.resolve() for descriptor in Path("/proc/self/fd").glob("*")}
        assert self.path not in opened, "a connection is open while a person thinks"
        self.screen.write(prompt + "\n")
        answer = self.answers.pop(0)
        if isinstance(answer, BaseException):
            raise answer
        return answer() if callable(answer) else answer


def asked(table, line, *answers):
    with closing(Person(table, answers)) as person:
        person.run(split(line))
        assert not person.answers
        return person.screen.getvalue()


def last(table):
    return table("log --last 1")["entries"][0]


@pytest.fixture
def real(heroes):
    """Ada has 36 luck. Her Agility is green from 36, yellow from 66 and red from 95."""
    heroes("rules set dice=ask")
    return heroes


def test_a_die_is_asked_for_after_the_chance_to_declare_karma(real):
    screen = asked(real, "roll Ada A", "", "50")
    assert screen.index("36 or more") < screen.index("Declare Karma for Ada") < screen.index("d100 for Ada")
    assert [(die["face"], die["source"]) for die in last(real)["dice"]] == [(50, "entered")]
    assert real.show("Ada", "karma.luck") == 36


def test_declared_karma_leads_to_the_price_of_each_better_color(real):
    real("award Ada 100 patrol")
    assert "pay for yellow (6) or red (35), or pass?" in asked(real, "roll Ada A", "y", "50", "red")
    assert last(real)["rolls"][0]["total"] == 95


def test_a_die_typed_too_soon_is_not_taken_as_karma(real):
    asked(real, "roll Ada A", "50", "n", "50")
    assert real.show("Ada", "karma.luck") == 36


def test_karma_is_not_offered_once_declared_or_to_those_without_any(real):
    real.script('penalize Bo 99 greed\ncharacter add Thug --stats "Ty Ty Ty Ty Ty Ty Ty" --minion')
    for line in ("roll Ada A -k 10", "roll Bo A", "roll Thug A", "roll Good"):
        assert "Declare" not in asked(real, line, "50")


def test_karma_cannot_be_declared_after_a_die_is_seen(real):
    assert asked(real, "roll party A", "n", "10", "20").count("Declare") == 1
    assert "Declare" not in asked(real, "roll party A -d 10", "20")


def test_an_impossible_face_is_asked_for_again(real):
    assert "cannot show 101" in asked(real, "roll Good", "101", "", "lots", "00")
    assert last(real)["rolls"][0]["die"] == 100


def test_dice_thrown_together_are_given_together(real):
    asked(real, "dice 3d6", "1 2", "6")
    assert last(real)["total"] == 9


def test_leaving_a_die_unanswered_stores_nothing_and_keeps_the_answers(real):
    with pytest.raises(Unanswered, match="repeat it with -k ask -d 100"):
        asked(real, "damage Ada 99", "y", "00", KeyboardInterrupt())
    assert real("status")["entries"] == 4


def test_a_write_made_while_a_die_is_rolling_is_taken_into_account(real):
    def meanwhile():
        real("condition Ada unconscious")
        return "50"

    with pytest.raises(Refusal, match="unconscious"):
        asked(real, "roll Ada A", "n", meanwhile)


def test_without_a_terminal_a_missing_die_is_refused(real):
    real.refused("roll Ada A", because="--dice")


def test_a_dry_run_asks_nothing(real):
    assert "nothing was stored" in asked(real, "roll Ada A -k ask --dry-run")


@pytest.mark.parametrize("leaving", [KeyboardInterrupt(), EOFError()])
def test_leaving_pay_or_pass_keeps_the_roll_and_grants_no_other(heroes, leaving):
    assert "stays open" in asked(heroes, "roll Ada A -k ask -d 50", leaving)
    heroes.plays("roll Ada A => refused open\npay Ada => rolls.0.die=50 rolls.0.total=66")


@pytest.mark.parametrize(
    ("options", "answers", "total"),
    [
        ("--need green", ["y"], 36),
        ("--need green", ["yellow"], 66),
        ("", ["y", "g"], 36),
        ("", ["p", "", "no"], 25),
        ("", ["41"], 66),
        ("", ["PASS ada"], 25),
    ],
)
def test_an_answer_that_could_mean_two_prices_is_asked_again(heroes, options, answers, total):
    heroes("award Ada 100 patrol")
    asked(heroes, f"roll Ada A -k ask -d 15 {options}", *answers)
    assert last(heroes)["rolls"][0]["total"] == total


def test_paying_asks_for_the_dice_of_its_consequences(real):
    asked(real, "damage Ada 99 --by Sam", "y", "25", "pay", "4")
    assert (last(real)["by"], real.show("Ada", "status")) == ("Sam", "unconscious")


def test_each_open_roll_of_several_is_asked_about(heroes):
    asked(heroes, "roll party A -k ask -d 50,40", "pass", "pay")
    assert [heroes.show(name, "open_roll") for name in ("Ada", "Bo")] == [False, False]


def test_a_roll_settled_elsewhere_meanwhile_is_not_paid_twice(heroes):
    def meanwhile():
        heroes("pay Ada")
        return "pay"

    assert "no open roll" in asked(heroes, "roll Ada A -k ask -d 50", meanwhile)
    assert heroes.show("Ada", "karma.luck") == 20


def test_json_stays_one_object(heroes):
    assert asked(heroes, "roll Ada A -k ask -d 50 --json").count("\n") == 1


USES = (
    "rules set uses.focus.effect=shift uses.focus.price=20 uses.aim.effect=shift uses.aim.price=5"
    " uses.second-chance.effect=reroll uses.second-chance.price=10"
)


def test_uses_are_offered_before_a_real_die_and_after_one_that_fails(real):
    real(USES)
    screen = asked(real, "roll Ada A", "focus", "", "5", "second chance", "70")
    assert "focus (+1 CS) [20]" in screen
    assert "second chance (a new die) [10]" in screen
    assert (last(real)["rolls"][0]["color"], real.show("Ada", "karma.luck")) == ("yellow", 6)


def test_a_die_or_a_yes_that_is_typed_too_soon_buys_no_use(real):
    real(USES)
    asked(real, "roll Ada A", "20", "y", "n", "50")
    asked(real, "damage Ada 1 --stun --defer", "20", "y", "", "99")
    assert real.show("Ada", "karma.luck") == 36


def test_the_uses_that_were_chosen_are_kept_for_a_line_that_was_left(real):
    real(USES)
    with pytest.raises(Unanswered) as left:
        asked(real, "roll Ada A --use aim", "focus", KeyboardInterrupt())
    assert left.value.words == ["--use", "focus"]


def test_karma_that_is_paid_after_the_die_is_not_asked_for_before_it(real):
    real("rules set karma.declare=after")
    asked(real, "roll Ada A", "20", "green")
    assert real.show("Ada", "karma.luck") == 20
