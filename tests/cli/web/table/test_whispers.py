"""Whispering by touch, and what each link is given."""

import re
from html import unescape

import pytest

from tests.cli.web.table.touching import last


def test_a_whispered_note_pops_up_for_its_player_alone(table, finger, expect):
    judge, ada, bo = finger(), finger("Ada"), finger("Bo")
    for player in (ada, bo):
        expect(player.page.locator("#pulse")).to_have_text("Live")
    judge.table("Story note")
    judge.write("What happened", "A zebra follows you")
    judge.touch(judge.page.locator("#step").get_by_role("group", name="Whisper to").get_by_label("Ada"))
    judge.tap("Story note")
    expect(ada.page.locator("#news .whisper")).to_contain_text("A zebra follows you [whisper to you]")
    expect(bo.page.locator("body")).to_have_attribute("data-head", str(last(table)["entry"]))
    assert bo.page.locator("#news").inner_text() == ""
    assert "zebra" not in bo.page.content()


def test_a_whisper_is_offered_beside_secret(table, finger):
    judge = finger()
    judge.card("Ada")
    judge.unfold()
    judge.pick("Whisper to Bo")
    judge.tap("Intuition")
    assert last(table)["whisper"] == ["Bo"]


def test_a_secret_is_revealed_to_one_player_from_its_page(table, served, finger):
    number = table("note zebra --secret")["entry"]
    judge = finger()
    judge.page.goto(f"{served.link('Judge')}entry?number={number}")
    judge.tap("Whisper to Ada", "main")
    assert table(f"entry {number}")["whisper"] == ["Ada"]


@pytest.mark.parametrize(("button", "whisper"), [("Approve", ["Ada"]), ("Approve and tell everyone", [])])
def test_a_note_is_approved_for_its_player_or_for_everyone(table, finger, button, whisper):
    table("request Ada \"note 'I secretly pocket the gem'\"")
    finger().tap(button, "body")
    assert (last(table)["command"]["verb"], last(table)["whisper"]) == ("approve", whisper)


def test_only_what_is_for_a_player_is_announced_to_them(table, served):
    before = table("status")["entries"]
    table.script(f"""
        penalize Bo 5 zebra --secret
        undo
        award Siren 5 scheming
        request Ada "note gem"
        note robot --secret
        reveal {before + 5} --whisper Bo
        note dawn
    """)

    def announced(label):
        with served.events(label, f"?after={before}") as events:
            return [" ".join(next(events)["words"]) for _ in range(7)]

    bo = announced("Bo")
    assert [bool(words) for words in bo] == [False, False, False, False, True, True, True]
    assert "robot [whisper to you]" in bo[5]
    assert [bool(words) for words in announced("Ada")] == [False, False, False, True, False, False, True]
    assert [bool(words) for words in announced("Players")] == [False] * 6 + [True]
    assert all(announced("Judge"))


def test_a_page_that_was_kept_for_one_reader_is_not_served_to_another(table, served):
    number = table("note zebra --whisper Ada")["entry"]
    for address in ("", "log", "log?search=zeb", f"entry?number={number}", "session?number=2", "replay"):
        for label in ("Ada", "Bo", "Judge", "Players", "Ada"):
            shown = label in ("Ada", "Judge")
            assert ("zebra" in served.get(label, address).text) == shown, (label, address)


def test_the_judge_looks_as_one_player_through_that_players_link(table, served):
    table("note zebra --whisper Ada")
    assert 'href="log?as_player=@2"' in served.get("Judge", "log").text
    looked = served.get("Judge", "log?as_player=@2", follow_redirects=True)
    assert str(looked.url) == f"{served.link('Ada')}log" and "zebra" in looked.text
    assert served.get("Judge", "log?as_player=Siren").status_code == 404
    tried = served.get("Bo", "log?as_player=@2")
    assert tried.status_code == 200 and "zebra" not in tried.text


@pytest.mark.parametrize("page", ["replay", "sheet", "statement", "dossier", "stats", "audit", "chart"])
def test_the_address_to_share_opens_for_players_and_names_no_secret(table, served, page):
    table.script("""
        character add Zebra --npc --stats "Gd Gd Gd Gd Gd Gd Gd" --secret
        character rename Bo Zebra-Man --secret
        mark zebra-day --secret
    """)
    for name in ("Siren", "Zebra", "Zebra-Man"):
        judges = served.get("Judge", f"{page}?name={name}&at=zebra-day").text
        shared = unescape(re.search(r'href="([^"]*)">This page as the players see it', judges)[1])
        assert "zebra" not in shared.lower()
        assert served.client.get(shared).status_code == 200, shared


@pytest.mark.parametrize("mend", ["undo", "hide {}", "reword {} horse"])
def test_words_that_are_taken_back_leave_the_pop_up_at_once(table, finger, expect, mend):
    page = finger("Ada").page
    expect(page.locator("#pulse")).to_have_text("Live")
    page.evaluate("window.setTimeout = () => 0")  # So that nothing fades by itself.
    number = table("note zebra")["entry"]
    expect(page.locator("#news")).to_contain_text("zebra")
    table(mend.format(number))
    expect(page.locator("#news")).not_to_contain_text("zebra")


def test_what_a_hero_paid_in_a_whisper_is_explained_in_their_recap_alone(table, served, finger):
    table.script("award Bo 50 luck\nspend Bo 7 charm --whisper Bo")
    for reader, told in (("Bo", "spent 7"), ("Ada", "an unexplained drop of 7")):
        (his,) = (row for row in table(f"recap --as-player {reader}")["totals"] if row["name"] == "Bo")
        assert his["spent" if reader == "Bo" else "unexplained"] == 7
        page = finger(reader).page
        page.goto(f"{served.link(reader)}session?number=2")
        assert told in page.locator(".tally", has_text="Bo").inner_text()
