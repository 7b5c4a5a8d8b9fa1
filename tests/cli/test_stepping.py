import os
import re

import pexpect
import pytest

from tests.table import PROGRAM


@pytest.fixture
def played(heroes):
    heroes.script('award Ada 11 one\naward Ada 99 slip\nundo\nmark here\naward Ada 22 "the bribe" --secret')
    return heroes


def visited(table, keys, options=""):
    text = table.text(f"replay --step {options}", keys)
    return [int(number) for number in re.findall(r"^Entry (\d+) of", text, re.MULTILINE)]


def test_steps_go_both_ways_and_pass_over_what_is_struck(played):
    assert visited(played, "\nn\nn\nn\nb\nb\nq\nn\n") == [1, 2, 3, 4, 7, 4, 3]


def test_steps_stop_at_the_ends_of_the_span(played):
    assert visited(played, "b\nl\nn\nf\n", "--from 3 --to here") == [3, 3, 7, 7, 3]


def test_one_can_go_to_any_point(played):
    assert visited(played, "g here\ng 5\ng nowhere\n") == [1, 7, 4, 4]


def test_the_sheets_follow_the_steps(played):
    text = played.text("replay --step --from 3", "n\nl\nb\n")
    assert re.findall(r"Ada +80/80 +36 +(\d+)", text) == ["0", "11", "33", "11"]
    assert "Flight" in played.text("replay --step --from 4", "s\n")


def test_players_step_without_secrets(played):
    assert "bribe" in played.text("replay --step", "l\n")
    assert "bribe" not in played.text("replay --step --players", "l\ns\n")


def test_stepping_is_refused_where_it_cannot_wait(played):
    assert "cannot be in a script" in played.call("run -", "replay --step").err
    played.refused("replay --step --json", status=2, because="--json")
    played.refused("replay --step --from 5 --to 6", because="stands")


def test_at_a_terminal_a_key_acts_at_once(played):
    words = [*PROGRAM[1:], "-f", str(played.path), "replay", "--step"]
    child = pexpect.spawn(PROGRAM[0], words, env=os.environ | {"TERM": "xterm"}, timeout=60, encoding="utf-8")
    for entry, key in ((1, "\x1b[C"), (2, " "), (3, "\x1b[D"), (2, "q")):
        child.expect(f"Entry {entry} of 8")
        child.expect("q quit")
        child.waitnoecho()
        child.send(key)
    child.expect(pexpect.EOF)
    child.close()
    assert child.exitstatus == 0
