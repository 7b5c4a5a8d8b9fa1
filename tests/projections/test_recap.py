import re

import pytest

from cli.verbs.lines import quoted


@pytest.fixture
def played(heroes):
    heroes.script("""
        award Ada 300 "earlier days"
        stunt add Ada Loop --power Flight --successes 8
        character add Boss --stats "Ty Ty Ty Ty Ty Ty Ty" --npc
        session start "The Docks" --date 2026-03-14
        note "A freighter unloads"
        stunt try Ada Loop -d 5
        stunt try Ada Loop -k 20 -d 20
        roll Bo A -d 97
        roll Boss F -d 100
        roll Ada I -d 1 --secret
        note "The mayor is a robot" --secret
        damage Bo 99 -d 10
        turn
        aid Bo -d 1
        award Bo 999 mistaken
        undo
        adventure start Flood
        award party 30 "the docks"
        penalize Ada 4 "broken crane"
    """)
    return heroes


def texts(moments):
    return [moment["text"] for moment in moments]


def test_the_story_has_notes_and_awards_but_nothing_secret_or_struck(played):
    assert texts(played("recap")["story"]) == [
        "A freighter unloads",
        "A new adventure: Flood",
        "Ada and Bo gain 30 Karma each: the docks",
        "Ada loses 4 Karma: broken crane",
    ]


def test_totals_count_this_evening_alone_and_not_refilled_luck(played):
    rows = [
        (it["name"], it["gained"], it["spent"], it["lost"], it["net"]) for it in played("recap")["totals"]
    ]
    assert rows == [("Ada", 30, 216, 4, -190), ("Bo", 30, 0, 0, 30)]


def test_a_gift_to_a_pool_is_shared_and_banking_is_no_movement(played):
    played.script("session end\nsession start\npool create Watch Ada,Bo\npool give Watch Ada 7\nbank Ada 5")
    assert [(it["name"], it["shared"], it["net"]) for it in played("recap")["totals"]] == [
        ("Ada", -7, -7),
        ("Watch", 7, 7),
    ]


def test_stunt_progress_and_close_calls_are_told(played):
    highlights = played("recap")["highlights"]
    assert texts(highlights["Stunts"]) == ['Ada, "Loop": 1 success in 2 tries, now 9 of 10']
    assert texts(highlights["Close calls"]) == ["Bo is DYING", "Bo is saved, with Endurance down to Poor"]


def test_a_kill_check_passed_only_with_karma_is_a_close_call(played):
    played("damage Ada 1 --kill -k 30 -d 20")
    assert "Ada passes a Kill check only by paying 21 Karma" in played.text("recap")


def test_the_best_and_worst_rolls_are_the_heroes_public_ones(played):
    best, worst = texts(played("recap")["highlights"]["The dice"])
    assert re.match(r"Best roll: Bo.*rolled 97", best)
    assert re.match(r"Worst roll: Ada.*rolled 5\b", worst)


@pytest.mark.parametrize(
    "miss", ["roll Ada A --need red -d 90", "roll Ada A --need red -k ask -d 80\npass Ada"]
)
def test_a_miss_is_never_the_best_roll(heroes, miss):
    heroes.script(f"session start\n{miss}")
    (only,) = texts(heroes("recap")["highlights"]["The dice"])
    assert re.match(r"Worst roll: Ada.*failure", only)
    heroes("roll Bo A -d 70")
    best, worst = texts(heroes("recap")["highlights"]["The dice"])
    assert re.match(r"Best roll: Bo.*rolled 70.*success", best) and worst == only


def test_ending_a_session_prints_its_recap_and_a_seal_that_verifies(played):
    ended = played("session end --id once")
    assert ended["seal"] == played("status")["seal"]
    assert played.text("recap") in played.text("session end --id once")
    played.script("note afterwards\nsession start")
    assert played("recap --session 1") == ended["recap"]
    assert played(f"verify --seal {ended['seal']}")["ok"]


def test_a_session_that_was_never_played_has_no_recap(heroes):
    heroes.refused("recap", because="session start")
    heroes("session start")
    assert "nothing to tell" in heroes.text("recap")
    heroes.refused("recap --session 7", because="no session 7")


def test_markdown_has_a_table_and_keeps_users_text_as_text(played):
    played("note $'<b>*a*</b> | [b](c)\\n# d'")
    page = played.text("recap --format markdown")
    assert page.startswith("# Test, session 1: The Docks\n")
    assert "| Ada | 30 | 216 | 4 | -190 |" in page
    assert not re.search(r"(?<!\\)(<b>|\*a|\[b)|^# d", page, re.MULTILINE)


def test_discord_has_no_tables_or_mentions_and_comes_in_pieces(played):
    notes = ["@everyone <@123> <@&45> @here", "\U0001f3b2" * 3000, "*@" * 3000, "word " * 1500, "the last"]
    played.script("\n".join(f"note {quoted(note)}" for note in notes))
    answer = played("recap --format discord")
    whole = "".join(answer["pieces"])
    assert all(0 < len(piece.encode("utf-16-le")) <= 4000 for piece in answer["pieces"])
    assert not re.search(r"@[\w&]|\|", whole)
    assert (whole.count("\U0001f3b2"), whole.count("word")) == (3000, 1500)
    assert "the last" in whole
    assert answer["seal"] in answer["pieces"][-1]


@pytest.mark.parametrize("reader", ["", "--players"])
def test_a_hero_who_is_down_with_a_check_still_due_when_a_fight_ends_is_named(heroes, reader):
    heroes.plays("""
        character add Boss --stats "Ty Ty Ty Ty Ty Ty Ty" --npc
        award Bo 50 nerve
        session start
        initiative Boss -d 5,5
        damage Bo 500 --defer
        fight end
        show Bo => due=kill
        resist Bo -d 99,4
    """)
    assert "Down: Bo." in " ".join(heroes.text(f"recap {reader}").split())
