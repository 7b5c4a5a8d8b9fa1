"""The prompt, through a pseudo-terminal."""

import shutil
import stat

from cli.terminal.prompt.recall import Recall
from cli.terminal.prompt.status_line import status_line
from ledger.campaign import Campaign
from projections.view import View
from tests.table import Table
from tests.terminal import READING, Terminal

CTRL_C, CTRL_D, UP = "\x03", "\x04", "\x1b[A"


def commands(table, count):
    return [entry["command"]["verb"] for entry in table(f"log --last {count}")["entries"]]


def test_a_fight_at_the_prompt(heroes, tmp_path):
    with Terminal(heroes.path, "play") as terminal:
        terminal.until("K0+36")
        assert "Ada takes 30 damage" in terminal.enter("damage Ada 30")
        terminal.until("H50")

        assert "Ada: Flight" in terminal.enter("rol\ta\tfl\t-d 50")

        assert 'Did you mean "Ada"' in terminal.enter("heal Adx")
        assert "Ada regains 30" in terminal.enter("\x7fa"), "a refused line stays for editing"
        terminal.enter("heal Nobody")
        assert "1 turn" in terminal.enter("turn"), "a verb typed after a refused line replaces it"
        terminal.until("H80")
        assert "1 turn" in terminal.enter(UP)
        assert "Ctrl-R" in terminal.enter("help")

        heroes("damage Bo 99 -d 1")
        terminal.until("DYING")
        assert "no longer dying" in terminal.enter("aid Bo -d 1")

        terminal.enter("note unwanted", CTRL_C)
        terminal.press(CTRL_D)
        assert terminal.exit_status() == 0
    assert commands(heroes, 7) == ["damage", "roll", "heal", "turn", "turn", "damage", "aid"]
    assert Table(shutil.copy(heroes.path, tmp_path / "copy.karma"))("status") == heroes("status")


def test_ctrl_c_in_a_question_loses_nothing_and_grants_no_second_roll(heroes):
    heroes("rules set dice=ask")
    with Terminal(heroes.path, "play") as terminal:
        terminal.until(READING)
        terminal.enter("roll Ada A")
        terminal.until("Declare")
        terminal.enter("y")
        assert "--to yellow` (6)" in terminal.enter("50")
        assert "stays open" in terminal.enter("", CTRL_C)
        assert "has an open roll" in terminal.enter("roll Ada A")
        terminal.enter("", CTRL_C)
        assert "rolled 50, +16 Karma = 66" in terminal.enter("pay Ada")

        terminal.enter("dice 2d6")
        terminal.enter("4")
        assert "nothing was stored" in terminal.enter("", CTRL_C)
        terminal.enter("")
        assert "[4, 5] = 9" in terminal.enter("5"), "the line came back with its first die"
        terminal.press("quit\r")
        assert terminal.exit_status() == 0
    assert commands(heroes, 4) == ["rules set", "roll", "pay", "dice"]


def test_a_command_from_the_shell_asks_straight_away(heroes):
    with Terminal(heroes.path, "roll", "Ada", "A", "-k", "ask", "-d", "50") as terminal:
        terminal.until("pay for yellow (6), or pass? ")
        terminal.press("y\r")
        assert terminal.exit_status() == 0
    assert heroes.show("Ada", "karma.luck") == 20


def test_piped_lines_are_stored_one_by_one_whatever_is_refused(heroes):
    lines = "karmaledger note one\nheal Nobody\nplay\ninit Other\nrun -\n'\n\n# a comment\nturn\nquit\nturn\n"
    result = heroes.call("play", lines)
    assert (result.status, commands(heroes, 3)) == (0, ["character add", "note", "turn"])
    assert all(
        words in result.err for words in ("Nobody", "prompt already", "from the shell", "never closed")
    )


def test_closing_prose_needs_no_quotes_at_the_prompt(heroes):
    lines = "award Ada 20 saved Bo's and Cy's cat --by Sam\nnote -2 CS since #4 # a comment\nrevert #4\n"
    assert not heroes.call("play", lines).err
    assert heroes.text("log --last 3 --all").splitlines()[1:4] == [
        "#4 Ada gains 20 Karma: saved Bo's and Cy's cat [struck by #6]",
        "    recorded by Sam",
        "#5 Note: -2 CS since #4",
    ]


def test_spare_words_are_joined_only_to_prose_that_they_follow(heroes):
    lines = "award Ada 20 the dam --note well done\nbank Ada 1 2\nturn again\n"
    assert heroes.call("play", lines).err.count("one word too many") == 3
    heroes.refused("note two words", status=2, because="one word too many")


def test_the_prompt_needs_a_campaign(table):
    result = table.call("play", "status\n")
    assert result.status == 1
    assert "no campaign" in result.err


def shown(table, width):
    with Campaign.open(table.path) as campaign:
        return "".join(text for _, text in status_line(View.of(campaign), width)).split("\n")


def test_the_status_line_puts_the_dying_first_and_has_only_the_heroes_numbers(heroes):
    heroes.script("""
        character add Boss --stats "Ty Ty Ty Ty Ty Ty Ty" --npc
        damage Boss 99 -d 1
        damage Bo 99 -d 99,1
        award Ada 5 patrol
    """)
    assert shown(heroes, 80) == ["Boss DYING: 3 turns left | Ada H80 K5+36 | Bo H0 K0+18 out"]


def test_the_status_line_never_takes_more_than_four_rows(heroes):
    heroes('character add Cadet --stats "Ty Ty Ty Ty Ty Ty Ty" --count 40')
    rows = shown(heroes, 40)
    assert [len(row) <= 40 for row in rows] == [True] * 4
    assert "more" in rows[-1]


def test_earlier_lines_are_recalled_from_a_private_file(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    for line in ("note café", "turn\nturn"):
        Recall("../id").store_string(line)
    recall = Recall("../id")
    assert recall.load_history_strings() == ["turn\nturn", "note café"]
    assert (recall.path.parent, stat.S_IMODE(recall.path.stat().st_mode)) == (tmp_path / "karmaledger", 0o600)


def test_no_secret_line_stays_in_the_history_file(heroes):
    heroes('character edit Ada --note x --real-name "Jo Quill" --secret-identity')
    with Terminal(heroes.path, "play") as terminal:
        terminal.until(READING)
        terminal.enter("note dawn")
        terminal.enter("note robot --secret")
        assert "robot" in terminal.enter(UP), "it is recalled for as long as the prompt runs"
        terminal.enter("note voice --whisper Nobody")
        terminal.enter("", CTRL_C)
        terminal.enter("note Jo Quill is late")
        terminal.until("Ada's real name")
        assert "[secret]" in terminal.enter("n")
        terminal.press(CTRL_D)
        assert terminal.exit_status() == 0
    (file,) = heroes.path.parent.rglob("*.history")
    assert file.read_text() == '"note dawn"\n'


def test_secret_lines_that_an_earlier_release_kept_are_taken_out(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    (recall := Recall("id")).store_string("turn")
    recall.path.write_text('"note robot --secret"\n"turn"\n')
    assert (recall.load_history_strings(), recall.path.read_text()) == (["turn"], '"turn"\n')


def test_a_history_that_cannot_be_kept_costs_only_the_recall(tmp_path, monkeypatch):
    (tmp_path / "karmaledger").write_text("in the way")
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    Recall("id").store_string("turn")
    assert Recall("id").load_history_strings() == []


def test_the_prompt_follows_a_file_of_the_same_length_that_a_sync_delivers(heroes):
    other = Table(heroes.path.with_name("other.copy"))
    shutil.copy(heroes.path, other.path)
    other("damage Bo 99 -d 1")
    with Terminal(heroes.path, "play") as terminal:
        terminal.until("K0+36")
        terminal.enter("award Ada 7 here")
        terminal.until("K7+36")
        other.path.replace(heroes.path)
        terminal.until("DYING")
        terminal.enter("award Ada 2 after")
    heroes.plays("verify => ok=true entries=5\nshow Ada => karma.earned=2")
