"""The route behind the buttons, without a browser."""

import html
import json
import re

import pytest

from cli.verbs.games import game_of
from ledger.model.archive import ArchivedTable
from ledger.system import load_system, system_names
from tests.cli.web.conftest import keeps_secrets
from tests.cli.web.serving import serving

# Flags, backticks, placeholders and the names of fields in the code.
TERMINAL_WORDS = re.compile(r"(?<!\w)--[a-z]|`|\b(?:WHO|NAME|TEXT|RANK|N)\b|\b[a-z]+_[a-z]+\b")


def act(served, label, press=None, **inputs):
    data = inputs | ({"press": json.dumps(press)} if press else {})
    return served.client.post(served.link(label) + "act", data=data, headers={"X-Answer-Only": "1"})


def presses(answer):
    return [json.loads(html.unescape(it)) for it in re.findall(r'name="press" value="([^"]*)"', answer.text)]


def words(answer):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", answer.text)).split())


# The verbs that can only be refused in a campaign that has just one new hero.
NOT_YET = {
    "faserip": (
        *("advance", "adventure end", "attack", "escape", "fight end", "gift"),
        *("hold", "pass", "pay", "rally", "release", "resist", "revive"),
    ),
    "gurps": ("recover",),
    "storypath": ("done", "heal", "stunt"),
}


@pytest.mark.parametrize("system", system_names())
def test_every_writing_verb_has_a_form_in_plain_words(table, tmp_path, system):
    table(f"init Test --system {system}")
    table("character add Ada" + (" --stats Gd,Gd,Gd,Gd,Gd,Gd,Gd" if system == "faserip" else ""))
    with serving(table.path, tmp_path / "links.json") as served:
        offered = {
            it["verb"]: it for it in presses(act(served, "Judge", {"menu": "every verb"})) if "form" in it
        }
        verbs = set(load_system(system).commands) - {"init", "rules set", "acknowledge"}
        assert verbs - offered.keys() == {"approve", "decline", "session end", *NOT_YET[system]}
        for verb in verbs:
            press = offered.get(verb, {"verb": verb, "form": True})
            form = act(served, "Judge", press)
            assert form.status_code == 200 and not TERMINAL_WORDS.findall(words(form)), verb
            if 'class="verb"' not in form.text:  # An edit first asks what is edited, and then opens on it.
                assert verb in game_of(system).controls().present
                assert {way["form"] for way in presses(form) if way.get("verb") == verb} == {True}
                continue
            assert all(re.search(rf'name="f\.{name}[".]', form.text) for name in press.get("blanks", ())), (
                verb
            )
    assert table("status")["entries"] == 2


def test_a_refusal_names_fields_by_their_labels_and_its_ways_out_are_buttons(served, table):
    table("award Bo 1 x")
    table("spend Bo 850 rent")
    answer = act(
        served, "Judge", {"verb": "spend", "values": {"name": "@4", "amount": 100, "reason": "a van"}}
    )
    assert answer.status_code == 422 and not TERMINAL_WORDS.findall(words(answer))
    assert "Crew" in answer.text, words(answer)
    [from_pool] = [it for it in presses(answer) if "pool" in it.get("values", {})]
    assert act(served, "Judge", from_pool).status_code == 200
    assert table.show("Crew", "balance") == 100
    blank = act(served, "Judge", {"verb": "bank", "values": {"name": "@4"}}, **{"f.amount": "0"})
    assert "Amount must be at least 1" in blank.text


def test_a_bound_button_sent_again_is_the_same_entry(served, table):
    table("roll Ada Agility --need red --karma ask --dice 82")
    pay = next(it for it in presses(served.get("Judge")) if it.get("verb") == "pay")
    answers = [act(served, "Judge", pay, nonce="n") for _ in range(2)]
    assert [it.status_code for it in answers] == [200, 200] and table("status")["entries"] == 14


def test_a_grid_sent_again_is_stored_once(served, table):
    award = json.dumps({"verb": "deed", "values": {"who": ["@4"], "kind": "hilarity"}})
    for _ in range(2):
        answer = act(served, "Judge", {"verb": "session end"}, nonce="n", **{"award.1": award})
        assert answer.status_code == 200, words(answer)
    assert (table("status")["entries"], table.show("Bo", "karma.earned")) == (14, 910)


AWARD = {"verb": "award", "values": {"who": ["@2"], "amount": 5, "reason": "pluck"}}
ROLL = {"verb": "roll", "values": {"who": ["@2"], "trait": "Agility"}}


@pytest.mark.parametrize(
    ("press", "inputs", "cause"),
    [
        ({"menu": "character", "who": "@4"}, {}, "for the Judge"),
        ({"menu": "session end"}, {}, "for the Judge"),
        ({"verb": "undo"}, {}, "for the Judge"),
        ({"verb": "victory", "blanks": ["foe"]}, {}, "for the Judge"),
        ({"verb": "roll", "values": {"who": ["@4"], "trait": "Agility"}}, {}, "You act for Ada alone"),
        (ROLL, {"dice": "99"}, "not allowed dice"),
        (ROLL, {"f.secret": "on"}, "Secret is for the Judge"),
        (ROLL, {"award.1": json.dumps(AWARD)}, "for the Judge"),
        (None, {"line": "undo"}, "command box"),
    ],
    ids=str,
)
def test_a_player_is_refused_what_is_the_judges(served, table, press, inputs, cause):
    answer = act(served, "Ada", press, **inputs)
    assert answer.status_code == 403 and cause in words(answer), words(answer)
    assert table("status")["entries"] == 12


def test_a_players_press_of_a_judges_verb_only_asks(served, table):
    assert act(served, "Ada", AWARD).status_code == 200
    assert (table.show("Ada", "karma.earned"), len(table("requests")["requests"])) == (1530, 1)


def test_no_menu_or_form_shows_a_player_a_secret(served, table):
    table.script("""
        character add Zebra --npc --stats "Gd Gd Gd Gd Gd Gd Gd" --power Zebra-Form=Am --secret
        character edit Siren --power Zebra-Song=Am --note hidden
        pool create "Zebra Club" Ada,Zebra --balance 50 --secret
        thread open "the zebra plot" --secret
        initiative Siren,Zebra
    """)
    waiting, opened = presses(served.get("Ada")), []
    waiting += [{"verb": "advance", "values": {"name": "@9"}, "blanks": ["trait"]}]
    waiting += [{"verb": "stunt add", "values": {"name": "@9"}, "form": True}]
    while waiting:
        press = waiting.pop()
        if press not in opened and {"menu", "blanks", "form"} & press.keys():
            opened.append(press)
            answer = act(served, "Ada", press)
            assert keeps_secrets(answer.text), press
            waiting += presses(answer) if "menu" in press else []
    assert len(opened) > 15


@pytest.mark.parametrize(
    "press",
    [
        "",
        "{",
        "[]",
        '{"verb": "init"}',
        '{"verb": "log"}',
        '{"verb": 3}',
        '{"menu": "x"}',
        '{"menu": "x", "who": "@99"}',
        '{"verb": "note", "values": {"text": "x", "batch": 2}}',
        '{"verb": "roll", "values": {"dice": 3}}',
        '{"verb": "request", "values": {"name": "Ada", "asked": 3}}',
        '{"verb": "undo", "seen": -4}',
    ],
)
def test_a_garbled_press_is_refused_and_stores_nothing(served, table, press):
    answer = served.client.post(served.link("Judge") + "act", data={"press": press})
    assert answer.status_code == 422 and "Not recorded" in answer.text
    assert table("status")["entries"] == 12


def test_the_table_reads_no_retired_character(served, table, monkeypatch):
    table.script(
        "character add Mob --like Siren --npc --minion --count 300\ncharacter retire Mob\ninitiative Siren"
    )
    table.script("note filler\n" * 250)
    read, load = [], ArchivedTable.load
    monkeypatch.setattr(ArchivedTable, "load", lambda self, page: (read.append(page), load(self, page)))
    for label in ("Judge", "Players", "Ada"):
        assert "The fight" in served.get(label).text
    assert act(served, "Judge", {"menu": "character", "who": "@2"}).status_code == 200
    assert not read
    served.get("Judge", "sheet?name=Mob+7")
    assert read


def test_a_player_can_ask_for_a_deed_with_a_role(served, table):
    deed = {"verb": "deed", "values": {"who": ["@2"]}, "blanks": ["kind"]}
    arrested = html.unescape(re.search(r'value="([^"]*arrest[^"]*)"', act(served, "Ada", deed).text)[1])
    act(served, "Ada", {"verb": "deed", "values": {"who": ["@2"], "kind": "robbery"}}, **{"with.1": arrested})
    table("approve 13")
    assert table.show("Ada", "karma.earned") == 1530 + 15
