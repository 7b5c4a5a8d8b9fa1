import os

import pytest

from ledger.integrity.redecision import ReusedDice
from ledger.model.dice import Die, Wanted
from tests.copies.campaigns import PLAIN, entries, played, sheets, state, tamper
from tests.table import Table


def test_fork_is_the_same_play_under_a_new_id(awkward, copy):
    answer = awkward(f"fork {copy.path}")
    old, new = entries(awkward), entries(copy)
    assert state(copy) == state(awkward)
    assert [(it.time, it.dice, it.events) for it in new[1:]] == [
        (it.time, it.dice, it.events) for it in old[1:]
    ]
    assert new[0].campaign != old[0].campaign
    assert new[0].events[0].parent == answer["parent"] == old[-1].seal
    assert copy("verify")["seal"] == answer["seal"] != old[-1].seal


@pytest.mark.parametrize("point", ["1", "16", "17", "session:1"])
def test_fork_from_a_point_is_what_reports_showed_then(awkward, copy, point):
    awkward(f"fork {copy.path} --as-of {point}")
    assert sheets(copy) == sheets(awkward, f"--as-of {point}")


def test_fork_goes_its_own_way(heroes, copy):
    heroes(f"fork {copy.path}")
    copy("award Ada 5 elsewhere")
    assert (heroes.show("Ada", "karma.earned"), copy.show("Ada", "karma.earned")) == (0, 5)


def test_same_rules_decide_generated_play_the_same(generated, copy):
    answer = generated(f"fork {copy.path} --set dice=ask")
    assert (answer["changed"], answer["skipped"], answer["differences"]) == (0, [], [])
    assert [it.dice for it in entries(copy)] == [it.dice for it in entries(generated)]


def test_report_says_who_would_have_gained(heroes, copy):
    heroes.script("roll Ada agility --karma 10 --dice 31\nadventure start Next")
    answer = heroes(f"fork {copy.path} --set karma.starting=once")
    ada = answer["differences"][0]
    assert (ada["name"], ada["gains"]) == ("Ada", {"Karma": -10})
    assert {"path": "karma.earned", "played": 0, "forked": 26} in ada["changes"]


def test_report_says_who_would_have_died_or_lived(heroes, copy, tmp_path):
    heroes.script("""
        damage Bo 24 --dice 99,9
        damage Bo 30 --dice 99
        award party 10 "the rescue"
    """)
    text = heroes.text(f"fork {copy.path} --set health.when_down=negative-health")
    assert "Bo would have died." in text
    assert copy.show("Ada", "karma.earned") == 10
    back = copy(f"fork {tmp_path}/back.karma --as-of 5 --set health.when_down=kill-check")
    assert ("Bo", "lived") in [(it["name"], it["fate"]) for it in back["differences"]]
    assert Table(tmp_path / "back.karma").show("Bo", "status") != "dead"


@pytest.fixture
def spendthrift(tmp_path):
    """Starting Karma can be spent under `once`, and not under `luck`."""
    script = f"""
        init Test --set karma.starting=once
        character add Ada {PLAIN}
        character add Mastermind --npc {PLAIN}
        spend Ada 10 taxi
        spend Mastermind 11 "the hidden lair" --note "hush now"
        check Ada karma.earned=8
        award Ada 5 later
        undo
        undo
        redo
        character add Bo {PLAIN}
        award Bo 1 last
    """
    return played(tmp_path / "a.karma", script)


def test_refused_commands_are_kept_as_skipped_entries(spendthrift, copy):
    answer = spendthrift(f"fork {copy.path} --set karma.starting=luck")
    assert [(it["entry"], it["verb"]) for it in answer["skipped"]] == [
        (4, "spend"),
        (5, "spend"),
        (6, "check"),
    ]
    assert answer["skipped"][2]["reason"] == "Ada does not agree with the paper sheet"
    assert [event["kind"] for event in copy("entry 4")["events"]] == ["command_skipped"]
    assert [it.command for it in entries(copy)[1:]] == [it.command for it in entries(spendthrift)[1:]]
    assert (copy.show("Ada", "karma.earned"), copy.show("Bo", "karma.earned")) == (0, 1)
    assert copy("audit")["findings"] == []


def test_players_learn_nothing_from_a_skipped_command(spendthrift, copy, tmp_path):
    spendthrift(f"fork {copy.path} --set karma.starting=luck")
    replayed = played(tmp_path / "again.karma", copy.text("export --format journal"))
    shown = copy.text("log --players --json") + replayed.text("log --players --json")
    assert "lair" not in shown
    assert "hush" not in shown


def test_skipped_command_is_tried_again_by_the_next_fork(spendthrift, copy, tmp_path):
    spendthrift(f"fork {copy.path} --set karma.starting=luck")
    assert copy(f"fork {tmp_path}/back.karma --set karma.starting=once")["skipped"] == []
    assert sheets(Table(tmp_path / "back.karma")) == sheets(spendthrift)


def test_setting_holds_against_a_later_house_rule(heroes, copy):
    heroes("rules set clock.turn=10 dice=ask")
    heroes(f"fork {copy.path} --set clock.turn=3")
    assert (state(copy).rules["clock.turn"], state(copy).rules["dice"]) == (3, "ask")


def test_preset_replaces_the_opening_rules(heroes, copy):
    heroes(f"fork {copy.path} --rules classic")
    assert copy.show("Ada", "karma.earned") == 36


def test_dice_are_reused_by_purpose_and_missing_ones_seeded():
    dice = [Die(100, 41, "check", "entered"), Die(10, 3, "turns", "rolled"), Die(100, 7, "check", "entered")]
    wanted = [Wanted(10, "turns"), Wanted(100, "other"), Wanted(100, "check"), Wanted(100, "check")]
    first, again = (
        [supply.draw(index, it, 5, None) for index, it in enumerate(wanted)]
        for supply in (ReusedDice(dice, 1), ReusedDice(dice, 1))
    )
    assert [first[0], first[1][1], *first[2:]] == [(3, "rolled"), "seeded", (41, "entered"), (7, "entered")]
    assert first == again


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--as-of 99", "no entry 99"),
        ("--as-of never", "no mark called"),
        ("--rules nope", "no preset"),
        ("--set nope=1", "no setting"),
    ],
)
def test_refused_fork_leaves_no_file(heroes, copy, options, cause):
    heroes.refused(f"fork {copy.path} {options}", because=cause)
    assert [path.name for path in copy.path.parent.iterdir()] == ["test.karma"]


def test_fork_never_overwrites(heroes):
    heroes.refused(f"fork {heroes.path}", because="already exists")


@pytest.mark.parametrize("point", ["4", "safe"])
def test_fork_rescues_what_comes_before_the_damage(heroes, copy, point):
    heroes.script("mark safe\naward Ada 5 spoiled\nnote after")
    tamper(heroes, 5)
    for options in ("", "--as-of 5"):
        result = heroes.call(f"fork {copy.path} {options}")
        assert (result.status, "--as-of 4" in result.err) == (1, True)
    heroes(f"fork {copy.path} --as-of {point}")
    assert copy("verify")["entries"] == 4


def test_fork_rescues_the_beginning_of_a_file_that_was_cut_short(heroes, copy):
    heroes.script("award Ada 1 again\n" * 200)
    os.truncate(heroes.path, heroes.path.stat().st_size // 2)
    result = heroes.call(f"fork {copy.path}")
    assert (result.status, "--as-of" in result.err) == (1, True)
    heroes(f"fork {copy.path} --as-of 23")
    assert copy.show("Ada", "karma.earned") == 20
