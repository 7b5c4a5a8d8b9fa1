"""A whisper reaches its heroes' players. That it reaches nobody else is tested on twins, in `test_secrets.py`."""

import shutil

import pytest

from cli.application import Actor, Application, Forbidden, Presence, Request, Stored
from cli.verbs.verb import Viewing
from ledger import Campaign, Refusal
from ledger.system import system_names
from projections import View
from tests.compatibility.released import HERE
from tests.copies.campaigns import PLAIN
from tests.table import Table


def readers(table, number, heroes=("Ada", "Bo")):
    """Those who can read an entry."""
    options = {"onlooker": "--players"} | {hero: f"--as-player {hero}" for hero in heroes}
    shown = {reader: table(f"entry {number} {option}") for reader, option in options.items()}
    return [reader for reader, entry in shown.items() if entry["command"]["verb"] != "secret"]


@pytest.mark.parametrize("system", system_names())
def test_a_whisper_is_read_found_and_marked_for_its_heroes_alone(table, system):
    sheet = PLAIN if system == "faserip" else ""
    table(f"init Test --system {system}")
    table.script("\n".join(f"character add {name} {sheet}" for name in ("Ada", "Bo", "Cy")))
    assert "#5 Note: a robot [whisper to Ada and Cy]" in table.text('note "a robot" --whisper Ada,Cy')
    assert readers(table, 5, ("Ada", "Bo", "Cy")) == ["Ada", "Cy"]
    assert "a robot [whisper to you]" in table.text("log --search robot --as-player Ada")
    assert table("log --search robot --as-player Bo")["entries"] == []
    told = [table(f"entry 5 {reader}")["whisper"] for reader in ("", "--as-player Ada", "--as-player Bo")]
    assert told == [["Ada", "Cy"], ["Ada"], []]


def test_reveal_widens_an_audience_and_hide_narrows_it(heroes):
    heroes("note robot --secret")
    for line, expected in (
        ("reveal 4 --whisper Ada", ["Ada"]),
        ("reveal 4 --whisper Bo", ["Ada", "Bo"]),
        ("revert 5", ["Bo"]),
        ("hide 4", []),
        ("undo", ["Bo"]),
        ("reveal 4", ["onlooker", "Ada", "Bo"]),
    ):
        heroes(line)
        assert readers(heroes, 4) == expected, line
    assert readers(heroes, 6) == ["Bo"]


def test_an_audience_that_makes_no_sense_is_refused(heroes):
    heroes.script(f"character add Boss {PLAIN} --npc\nnote a --whisper Ada --id one\nrequest Ada 'note b'")
    heroes.refused("note c --whisper Boss", because="has no player")
    heroes.refused("note c --whisper Zed", because="Zed")
    heroes.refused("note c --whisper ''", 2, because="--whisper")
    heroes.refused("note c --whisper Ada --secret", 2, because="cannot be used together")
    heroes.refused("note a --whisper Bo --id one", because="a different command")
    heroes.refused("reveal 5 --whisper Ada", because="already whispered to Ada")
    heroes.refused("reveal 2 --whisper Ada", because="already public")
    heroes.refused("reveal 6", because="between you and the player who asked")
    heroes.refused("approve 6 --everyone --whisper Bo", because="not told to everyone")
    heroes.refused("log --as-player Boss", because="has no player")
    heroes.refused("export --format journal --as-player Ada", 2, because="always whole")
    assert heroes("note a --whisper Ada --id one")["entry"] == 5


def test_what_follows_from_a_whisper_has_its_audience(heroes):
    heroes.script("""
        award Ada 50 bribe --whisper Ada
        correct 4 --amount 60
        roll Ada A -k ask -d 20 --whisper Ada
        pass Ada
        thread open Blackmail --whisper Ada
        thread note Blackmail "a letter"
    """)
    assert [readers(heroes, number) for number in range(4, 10)] == [["Ada"]] * 6
    assert [len(heroes(f"threads --as-player {hero}")["threads"]) for hero in ("Ada", "Bo")] == [1, 0]


def test_a_secret_character_who_is_named_in_a_whisper_is_known_to_that_player_alone(heroes):
    heroes(f"character add Shade {PLAIN} --npc --secret")
    reply = heroes("note seen --about Shade --whisper Ada")
    assert reply["revealed_to"] == {"Ada": ["Shade"]} and "revealed" not in reply
    assert "This would reveal Shade to Bo's player." in heroes.text("reveal 4 --whisper Ada,Bo --dry-run")
    assert "Shade" in heroes.text("dossier Shade --as-player Ada")
    for reader in ("--players", "--as-player Bo"):
        heroes.refused(f"dossier Shade {reader}", because="no character")


def test_a_players_move_against_someone_whom_only_they_know_is_a_whisper(heroes):
    heroes(f"character add Shade {PLAIN} --npc --whisper Ada")
    with Campaign.open(heroes.path) as campaign:
        attack = campaign.command("attack", who="Ada", target="Shade")
        assert isinstance(Application(campaign, Actor.player("@2")).submit(Request(attack)), Stored)
    assert readers(heroes, 5) == ["Ada"]


@pytest.mark.parametrize(("answer", "expected"), [(0, ["Ada"]), (1, [])])
def test_a_whisper_at_the_table_asks_before_it_reveals_someone(heroes, answer, expected):
    heroes(f"character add Shade {PLAIN} --npc --secret")
    with Campaign.open(heroes.path) as campaign:
        judge = Application(campaign, Actor.the_judge())
        note = campaign.command("note", text="seen", about="Shade")
        request = Request(note, remarks={"whisper": "Ada"}, presence=Presence.TABLE, tapped=True)
        question = judge.submit(request).question
        assert question.text == "Shade will be news to Ada. Reveal them?"
        assert isinstance(judge.submit(request.changed(question.answers[answer])), Stored)
    assert readers(heroes, 5) == expected


def test_a_player_neither_whispers_nor_looks_as_another(heroes):
    heroes("note robot --whisper Ada")
    with Campaign.open(heroes.path) as campaign:
        bo = Application(campaign, Actor.player("@3"))
        roll = campaign.command("roll", who="Bo", trait="A")
        assert isinstance(bo.submit(Request(roll, remarks={"whisper": "Ada"})).error, Forbidden)
        with pytest.raises(Refusal, match="Only the Judge"):
            bo.view_for(Viewing(as_player="Ada"))


def test_an_approved_note_stays_a_whisper_unless_everyone_is_told(heroes):
    heroes.script("""
        request Ada "note 'I secretly pocket the gem'"
        request Ada "note 'I wave'"
        request Ada "award Ada 5 waving"
        request Ada "award Ada 50 waving"
        approve 4
        approve 5 --everyone
        approve 6
        decline 7
    """)
    everyone = ["onlooker", "Ada", "Bo"]
    expected = [*[["Ada"]] * 5, everyone, everyone, ["Ada"]]
    assert [readers(heroes, number) for number in range(4, 12)] == expected


def test_a_check_against_a_secret_blow_is_a_whisper_to_its_hero(heroes):
    heroes.script(
        "award Ada 99 start\ndamage Ada 1 --stun --defer --secret\nresist Ada -k ask -d 40\npay Ada"
    )
    assert [readers(heroes, number) for number in (5, 6, 7)] == [[], ["Ada"], ["Ada"]]


def test_a_players_recap_has_their_whispers_apart(heroes):
    heroes.script("session start\nnote dawn\nnote robot --whisper Ada")
    own = heroes("recap --as-player Ada")
    assert own["whispers"] == [{"entry": 6, "text": "Note: robot"}]
    assert own | {"whispers": []} == heroes("recap") == heroes("recap --as-player Bo")


def test_the_link_of_a_retired_hero_only_looks_on(heroes):
    heroes.script("note robot --whisper Ada\ncharacter retire Ada")
    assert readers(heroes, 4) == []


@pytest.mark.parametrize("way", ["journal", "jsonl", "fork"])
def test_a_copy_keeps_every_audience(heroes, tmp_path, way):
    heroes.script("""
        note one --whisper Ada
        character rename Ada Ava
        note two --secret
        reveal 6 --whisper Ava,Bo
        request Bo "note three"
        approve 8
        request Bo "note four"
        approve 10 --everyone
    """)
    copy, exported = Table(tmp_path / "copy.karma"), tmp_path / f"export.{way}"
    if way == "fork":
        heroes(f"fork {copy.path} --set karma.deposit=5")
    else:
        heroes(f"export --format {way} -o {exported}")
        copy.text(f"{'run' if way == 'journal' else 'import'} {exported}")
    for number in range(4, 12):
        assert readers(copy, number, ("Ava", "Bo")) == readers(heroes, number, ("Ava", "Bo")), number


def test_a_merge_follows_a_whisper_to_its_heros_new_id(heroes, tmp_path):
    heroes(f"backup {tmp_path / 'there.karma'}")
    there = Table(tmp_path / "there.karma")
    there.script(f"character add Cy {PLAIN}\nnote one --whisper Cy\nnote two --secret\nreveal 6 --whisper Cy")
    heroes(f"character add Dee {PLAIN}")
    heroes(f"merge {there.path}")
    assert [readers(heroes, number, ("Cy", "Dee")) for number in (6, 7)] == [["Cy"], ["Cy"]]


def test_a_note_that_an_earlier_release_approved_stays_public_in_its_journal(heroes):
    heroes.script('request Ada "note gem" --under 1.1.0\napprove 4 --under 1.1.0')
    assert readers(heroes, 5) == ["onlooker", "Ada", "Bo"]


@pytest.mark.parametrize("system", system_names())
def test_requests_and_declines_of_an_earlier_release_are_whispers(tmp_path, system):
    with Campaign.open(shutil.copy(HERE / "release-1.1.0" / f"{system}.karma", tmp_path)) as campaign:
        judge = View.of(campaign)
        asking = [entry for entry in judge.entries() if entry.verb in ("request", "decline")]
        assert asking
        for entry in asking:
            hero = entry.command["name"]
            assert judge.audience(entry).heroes == (hero,)
            assert View.of(campaign, as_player=hero).entry(entry.number).events == entry.events
            assert View.of(campaign, players=True).entry(entry.number).events == ()


def test_a_search_ignores_accents(heroes):
    heroes.script(
        f"character add Zoë {PLAIN}\nnote 'Søren at the cafe'\ncharacter rename Zoë Nova\naward Nova 1 x"
    )
    for words, expected in (("zoe", [4, 6, 7]), ("ZOË", [4, 6, 7]), ("soren", [5]), ("café", [5])):
        for reader in ("", "--players"):
            found = heroes(f"log --search {words} {reader}")["entries"]
            assert [entry["entry"] for entry in found] == expected, words


def test_a_recap_calls_what_went_in_secret_neither_lost_nor_spent(heroes):
    heroes.script("award Ada 99 start\nsession start\nroll Ada A -k 10 -d 99 --secret\npenalize Ada 3 rude")
    (total,) = heroes("recap")["totals"]
    assert (total["spent"], total["lost"], total["unexplained"], total["net"]) == (0, 3, 10, -13)


def test_a_player_who_asks_for_a_known_foes_sheet_is_not_told_that_he_does_not_exist(heroes):
    heroes(f"character add Shade {PLAIN} --npc --whisper Ada")
    for verb in ("show", "statement"):
        heroes.refused(f"{verb} Shade --as-player Ada", because="Only the Judge sees Shade's sheet")
        heroes.refused(f"{verb} Shade --as-player Bo", because="no character")
