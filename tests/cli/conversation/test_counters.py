"""Counters, gifts and Karma that is about to lapse, by touch."""

from dataclasses import replace

import pytest

from cli.application.controls.menus import EVERY_VERB
from cli.application.controls.presses import Press
from cli.application.controls.steps import FormStep, RefusalStep
from cli.application.controls.table import SESSION_END
from cli.verbs.catalog import Catalog
from ledger.system import system_names
from tests.cli.conversation.talker import keys_of
from tests.cli.test_questions import asked
from tests.table import Table

LAPSING = """
    rules set karma.lapses=session
    session start
    pool create Watch Ada,Bo
    award Ada,Bo 100 rescue
"""


def in_fate(talker, label, amount):
    form = talker.tap(talker.tap(talker.open("Ada"), "Fate"), label, number=str(amount))
    assert isinstance(form, FormStep)
    return talker.send(form.press.filled({"reason": "a close call"}))


@pytest.mark.parametrize("system", system_names())
def test_the_judge_awards_and_takes_a_counter_and_a_player_spends_or_asks(table, talker, system):
    stats = '--stats "Ty Ty Ty Ty Ty Ty Ty"' if system == "faserip" else ""
    judge = talker(f"init Ours --system {system}\ncharacter add Ada {stats}\nrules set counters.fate.most=0")
    player = talker(hero="Ada")
    in_fate(judge, "Award the party", 9)
    in_fate(judge, "Take away", 1)
    in_fate(player, "Spend", 2)
    request = in_fate(player, "Award", 4).entry.number
    assert table.show("Ada", "counters.fate") == 6
    waiting = table.text("requests")
    assert "It gives 4 fate" in waiting
    assert "Karma" not in waiting
    table(f"approve {request}")
    assert table.show("Ada", "counters.fate") == 10
    assert "Take away" not in [key.label for key in keys_of(player.tap(player.open("Ada"), "Fate"))]


def test_a_form_asks_for_a_counter_only_where_there_is_one(heroes, talker):
    def fields():
        return [field.param.name for field in judge.tap(judge.open("Ada"), "Award").fields]

    judge = talker()
    assert "counter" not in fields()
    heroes("rules set counters.fate.most=0")
    assert "counter" in fields()


def test_a_player_gives_karma_where_the_table_allows_it(heroes, talker):
    player = talker("award Ada 50 rescue", hero="Ada")
    assert "Give Karma" not in [key.label for key in keys_of(player.open("Ada"))]
    heroes("rules set karma.gifts=true")
    whom = player.tap(player.open("Ada"), "Give Karma")
    assert [key.label for key in keys_of(whom)] == ["Bo"]
    player.tap(player.tap(whom, "Bo"), "Give", number="20")
    assert heroes.show("Bo", "karma.earned") == 20


def test_end_session_offers_to_keep_karma_and_its_awards_last_until_the_next_ends(heroes, talker):
    judge = talker(LAPSING)
    grid = judge.open("", SESSION_END)
    ada, bo = grid.lapsing
    assert [key.label for key in bo.keys] == ["Bank 100", "Give 100 to Watch"]
    awards = [keys[-1].press.filled({"amount": "15"}) for keys in grid.awards.values()]
    judge.send(grid.press, along=[ada.keys[0].press, *awards])
    heroes.plays("""
        show Ada => karma.earned=15 karma.advancement=100
        show Bo => karma.earned=15 karma.advancement=0
        session start
        session end
        show Bo => karma.earned=0
    """)


def test_the_menu_of_every_verb_does_not_end_a_session_without_the_offer(heroes, talker):
    judge = talker(LAPSING)
    (end,) = (
        key for key in keys_of(judge.open("", EVERY_VERB)) if SESSION_END in (key.press.verb, key.press.menu)
    )
    assert len(judge.send(replace(end.press, form=False)).lapsing) == 2


def test_an_end_that_is_typed_first_offers_to_keep_karma_and_keeps_its_options(heroes, talker):
    judge = talker(LAPSING)
    assert judge.send(Press(SESSION_END, {"dry_run": True})).entry is None
    grid = judge.send(Press(SESSION_END, {"note": "a long night"}))
    assert (len(grid.lapsing), heroes.show("Ada", "karma.earned")) == (2, 100)
    assert judge.send(grid.press).entry.note == "a long night"
    heroes("session start")
    assert judge.send(Press(SESSION_END)).entry.verb == SESSION_END


def test_an_award_from_the_grid_lasts_when_it_is_sent_by_itself_as_in_a_chat(heroes, talker):
    judge = talker(LAPSING)
    grid = judge.open("", SESSION_END)
    deed = grid.awards["@2"][0]
    judge.send(deed.press)
    assert deed.label not in [key.label for key in judge.open("", SESSION_END).awards["@2"]]
    judge.send(grid.press)
    assert heroes.show("Ada", "karma.earned") == deed.price


def test_the_prompt_first_offers_to_bank_or_pool(heroes):
    heroes.script(LAPSING)
    screen = asked(heroes, "session end", "keep", "bank", "2")
    assert "Ada's 100 earned Karma is about to lapse. [1] Bank 100 [2] Give 100 to Watch" in screen
    heroes.plays("show Ada => karma.advancement=100\nshow Watch => earned=100\nstatus => session.open=false")
    heroes.script("session start\naward Ada 5 rescue")
    assert "Ada's 5 Karma lapses" in asked(heroes, "session end", "let")


@pytest.mark.parametrize(
    "line", ["bank Ada 5 --imported", "award Ada 5 x --lasts", "deed Ada rescue --at-once"]
)
def test_no_player_can_ask_for_or_send_an_option_that_has_no_help(heroes, talker, line):
    player = talker("rules set advance.fund_fee=20\naward Ada 50 rescue", hero="Ada")
    assert "A request cannot hold" in heroes.call(f'request Ada "{line}"').err
    verb, values, _ = Catalog(player.application.system).parse(line.replace("Ada", "@2").split())
    assert isinstance(player.send(Press(verb.name, values)), RefusalStep)
    assert isinstance(
        player.send(Press("request", {"name": "@2", "asked": line, "tried": True})), RefusalStep
    )


def test_a_request_that_was_stored_with_such_an_option_is_decided_again(heroes, tmp_path):
    heroes.script('request Ada "award Ada 5 x --lasts" --tried\napprove 4')
    forked = Table(tmp_path / "forked.karma")
    heroes(f"fork {forked.path} --set karma.gifts=true")
    assert forked.show("Ada", "karma.earned") == 5


@pytest.mark.parametrize("way", ["fork", "merge", "merge and fork"])
def test_awards_ticked_before_karma_ever_lapsed_last_where_it_does(heroes, talker, tmp_path, way):
    other, forked = Table(tmp_path / "other.karma"), Table(tmp_path / "forked.karma")
    heroes(f"backup {other.path}")
    judge = talker("session start\naward Ada 100 rescue")
    grid = judge.open("", SESSION_END)
    end = judge.send(grid.press, along=[grid.awards["@2"][-1].press.filled({"amount": "15"})]).entry
    assert "lasts" not in judge.application.view().entry(end.number - 1).command
    if way == "merge":
        other("rules set karma.lapses=session")
    if "merge" in way:
        other(f"merge {heroes.path}")
    if "fork" in way:
        (other if "merge" in way else heroes)(f"fork {forked.path} --set karma.lapses=session")
    assert (forked if "fork" in way else other).show("Ada", "karma.earned") == 15


def test_banking_is_not_offered_where_it_buys_nothing_except_to_open_a_fund(heroes, talker):
    def banking():
        return [key for key in keys_of(judge.open("Ada")) if key.press.verb == "bank"]

    judge = talker(LAPSING)
    assert [key.label for key in banking()] == ["Bank"]
    heroes("rules set counters.experience.mirrors=true advance.pays=experience")
    assert [key.label for it in judge.open("", SESSION_END).lapsing for key in it.keys] == [
        "Give 100 to Watch"
    ] * 2
    assert banking() == []
    heroes("rules set advance.fund_fee=20")
    judge.send(banking()[0].press)
    assert (heroes.show("Ada", "karma.earned"), banking()) == (79, [])
    assert "Banked Karma buys nothing here" in heroes.text("bank Ada 50")
