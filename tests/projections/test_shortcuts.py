"""`why` and a search skip entries that cannot matter, and must answer as if they had read them all."""

import re
from importlib import import_module

import pytest

from ledger import Campaign
from ledger.log import head
from ledger.log.entries import Log
from ledger.log.history import History
from ledger.model.sheets import leaves
from ledger.system import system_names
from projections import View, sheet
from projections.history import tracing, why
from projections.lens import sheet_json
from projections.session_log import selected
from projections.wording.narration import sentences
from projections.wording.search import Search
from tests.table import karmaledger

PLAY = """
    init Harbor
    character add Ada --stats "Ex Rm Gd Ex Ty Gd Ex"
    character add Bo --stats "Ex Rm Gd Ex Ty Gd Ex"
    character add Mastermind --npc --secret --stats "Ex Rm Gd Ex Ty Gd Ex"
    award Ada,Bo 1200 "Saved the DAM" --note "by a whisker" --by Quinn
    award Ada 5 "\ufb01re at the \uff2dill, \u212aeel and Stra\u00dfe"
    award Bo 7 "a \\"quoted\\" back\\\\slash, see #5"
    award Ada 9 ambush --secret
    award Ada,Mastermind 3 "truce with Mastermind"
    pool create Watch Ada,Bo
    pool give Watch Ada 10
    bank Ada 20
    spend Bo 4 taxi
    reword 13 "a zeppelin"
    character rename Bo Nightjar
    award Nightjar 2 patrol
    penalize Ada 1 lateness
    award Ada 6 mistake
    undo
"""
TYPED = (
    "fire",
    "mill",
    "keel",
    "strasse",
    "zeppelin",
    "taxi",
    "bo patrol",
    "nightjar dam",
    "1,200",
    "#5",
    "#12",
)


@pytest.fixture(autouse=True)
def small_index_steps(monkeypatch):
    monkeypatch.setattr(head, "INTERVAL", 8)
    monkeypatch.setattr(head, "BYTES_PER_ENTRY", 10**9)


@pytest.mark.parametrize("players", [False, True])
def test_a_search_finds_what_reading_every_entry_finds(table, players):
    table.script(PLAY)
    with Campaign.open(table.path) as campaign, campaign.store.connected():
        view = View.of(campaign, players=players)
        entries = list(view.entries(struck=True))
        told = " ".join(line.text for entry in entries[4:] for line in sentences(entry))
        for words in {*TYPED, "whisker", "QUINN", *re.findall(r"\w+", told)}:
            expected = [it.number for it in entries if Search(view, words).finds(it)]
            assert [it.number for it in selected(view, search=words, struck=True)] == expected, words
            standing = [it for it in expected if view.history.stands(it)]
            assert [it.number for it in selected(view, search=words, last=2)] == standing[-2:], words
            assert expected or words in ("taxi", "whisker", "QUINN"), words


def _whole_sheet(trace):
    def after(entry):
        then = trace.view.then(History(trace.view.history.log, entry.number, trace.state))
        return sheet_json(then, trace.who) if then.sees(trace.who) else None

    return after


@pytest.mark.parametrize("players", [False, True])
@pytest.mark.parametrize("system", system_names())
def test_why_answers_as_if_it_had_made_the_whole_sheet_after_every_entry(table, monkeypatch, system, players):
    assert karmaledger("-f", table.path, "run", "-", stdin=_demo_story(system)).status == 0
    with Campaign.open(table.path) as campaign, campaign.store.connected():
        view = View.of(campaign, players=players)
        names = [view.name(who) for who in view.state.roster if view.sees(who)][:2]
        paths = [
            (name, path)
            for name in names
            for path in {".".join(it.split(".")[:2]) for it, _ in leaves(sheet(view, name).data)}
        ]
        answers = [why.why(view, *it).data for it in paths]
        monkeypatch.setattr(tracing._Replay, "_tags", lambda _: [None])
        monkeypatch.setattr(tracing._Replay, "_reader", _whole_sheet)
        monkeypatch.setattr(tracing, "_trace", tracing._Replay)
        assert answers == [why.why(view, *it).data for it in paths]


@pytest.mark.parametrize("path", ["karma", "karma.earned", "karma.owed"])
def test_why_follows_debts_and_struck_entries_as_a_replay_does(table, monkeypatch, path):
    table.script(PLAY + 'character add Cy --stats "Ex Rm Gd Ex Ty Gd Ex"')
    award = table("award Cy 50 rescue")["entry"]
    table.script(
        f"spend Cy 50 taxi\ncorrect {award} --amount 20\naward Cy 10 patrol\nundo\naward Cy 40 patrol"
    )
    answer = table(f"why Cy {path}")
    assert len(answer["steps"]) >= 3
    monkeypatch.setattr(tracing._Replay, "_tags", lambda _: [None])
    monkeypatch.setattr(tracing, "_trace", tracing._Replay)
    assert answer == table(f"why Cy {path}")


@pytest.mark.parametrize("line", ["why Ada agility", "why Ada karma.earned", "log --search zeppelin"])
def test_transfers_that_cannot_matter_are_not_read(table, monkeypatch, line):
    table.script(PLAY + "award Nightjar 1 patrol\n" * 200)
    read, decoded = [], Log._decode
    monkeypatch.setattr(Log, "_decode", lambda log, *row: read.append(row[0]) or decoded(log, *row))
    table.text(line)
    assert read
    assert not set(read) & set(range(30, 200))


def _demo_story(system):
    story = import_module(f"cli.{system}.game").GAME.demo().story
    return f"init Demo --system {system}\n{story}"
