"""Reports answer from the read models as a plain replay would, whatever state the read models are in."""

import io
import re
import shutil
from contextlib import closing, contextmanager
from importlib import import_module

import pytest

from cli.terminal.printer import Printer
from cli.terminal.shell import Shell
from cli.tools import TOOLS
from cli.verbs.lines import split
from ledger import Campaign
from ledger.errors import LedgerError
from ledger.log import head
from ledger.log.read_models import model, reading
from ledger.store.mapper import EntryMapper
from ledger.system import system_names
from ledger.telling import plain_sentences
from projections import View
from projections.history.why import _places, why
from projections.lens import sheet_json
from projections.log import selection
from projections.stats import stats
from projections.wording.search import Search
from tests.projections import plain_replay, test_secrets
from tests.store.places import connection_to, sql, verdict
from tests.table import Table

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
    character add Cy --stats "Ex Rm Gd Ex Ty Gd Ex"
    award Cy 50 rescue
    spend Cy 50 ferry
    correct 21 --amount 20
    award Cy 10 patrol
    undo
    award Cy 40 patrol
    roll Cy agility --karma 10
    hide 27
    character rename Cy Zed --secret
    award Zed,Ada 2 "a gift"
    pool create Cabal Ada,Zed --secret
    pool give Cabal Ada 3
    reveal 31
    revert 16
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


STORIES = [
    "faserip play",
    *(f"{system} {story}" for system in system_names() for story in ("demo", "secrets")),
]


@contextmanager
def short_runs():
    with pytest.MonkeyPatch.context() as patch:
        for module, name, size in ((head, "INTERVAL", 8), (model, "RUN", 5), (reading, "WINDOW", 16)):
            patch.setattr(module, name, size)
        patch.setattr(head, "BYTES_PER_ENTRY", 10**9)
        yield


@pytest.fixture(scope="module", params=STORIES)
def story(request, tmp_path_factory):
    """The path of a campaign whose read models were filled by its writes."""
    table = Table(tmp_path_factory.mktemp("story") / "story.karma")
    system, name = request.param.split()
    with short_runs():
        if name == "secrets":
            choices = range(len(test_secrets.SECRETS[system]))
            steps = [
                ("hidden" if system == "faserip" and choice % 2 else "flagged", choice) for choice in choices
            ]
            steps += [("npc", choice) for choice in range(len(test_secrets.NPC_LINES[system]))]
            test_secrets.play(
                table.path, system, [*steps, ("plot", 0), ("undone", 0)], test_secrets.WORLDS[0]
            )
        elif name == "demo":
            told = import_module(f"cli.{system}.game").GAME.demo().story
            table.text("run -", f"init Demo --system {system}\n{told}")
        else:
            table.script(PLAY)
    assert sql(table.path, "SELECT MAX(upto) FROM cache_read_models")[0][0] >= 24
    return table.path


@pytest.fixture(params=["the Judge", "players", "players, earlier"])
def view(request, story):
    with short_runs(), Campaign.open(story) as campaign, campaign.store.connected():
        as_of = campaign.store.last() - 6 if "earlier" in request.param else None
        yield View.of(campaign, as_of, players="players" in request.param)


def test_a_search_finds_what_reading_every_entry_finds(view):
    entries = list(view.entries(struck=True))
    both = (*entries, *view.history.entries(struck=True))
    told = " ".join(line for entry in both for line in (*plain_sentences(entry), entry.note, entry.by))
    said = {entry.number: " ".join(plain_sentences(entry)) for entry in entries}
    found = set()
    for words in sorted({*TYPED, *re.findall(r"\w*[^\W\d]\S*", told)}):
        search = Search(view, words)
        expected = [entry.number for entry in entries if search.finds(entry)]
        candidates = [entry.number for entry in search.candidates(None, newest_first=False, struck=True)]
        assert [number for number in candidates if number in expected] == expected, words
        found.update(expected)
    assert found >= {number for number, text in said.items() if text}


@pytest.mark.parametrize("players", ["", "--players"])
def test_a_search_finds_words_in_any_form_and_under_any_name(table, players):
    with short_runs():
        table.script(PLAY)
    with Campaign.open(table.path) as campaign:
        view = View.of(campaign, players=bool(players))
        for words in {*TYPED, "whisker", "QUINN"}:
            expected = [entry.number for entry in view.entries() if Search(view, words).finds(entry)]
            assert [entry.number for entry in selection(view, search=words, last=2)] == expected[-2:], words
            assert expected or words in ("taxi", "whisker", "QUINN", "bo patrol"), words
    for word, for_players in (("ambush", False), ("zed", False), ("loses secret", True)):
        assert bool(table(f"log --search '{word}' {players}")["entries"]) == (for_players == bool(players))


def test_why_answers_as_if_it_had_made_the_whole_sheet_after_every_entry(view):
    for who in filter(view.sees, view.state.roster):
        name, replayed = view.name(who), plain_replay.sheets(view, who)
        for keys in _places(sheet_json(view, who)):
            if len(keys) > 1 and view.players and keys[0] in ("lifetime", "goal", "abilities"):
                continue  # Each may be a replay, and its whole group is compared.
            answer = why(view, name, ".".join(keys)).data
            for part, stands in (("steps", True), ("struck", False)):
                given = [(step["entry"], step["before"], step["after"]) for step in answer[part]]
                assert given == plain_replay.changes(replayed, keys, stands), (name, keys)
            if len(steps := answer["steps"]) > 3:
                some = why(view, name, ".".join(keys), last=2, upto=steps[-2]["entry"]).data
                assert (some["steps"], some["earlier"]) == (steps[-3:-1], len(steps) - 3)


def test_stats_count_what_the_reader_is_shown(view):
    rolls, luck, dice, sources, uses, balances = plain_replay.counts(view)
    assert {(row["sides"], row["source"]): row["count"] for row in stats(view).data["dice"]} == dice
    for who in filter(view.sees, view.state.roster):
        data = stats(view, view.name(who)).data
        assert (data["sources"], data["uses"]) == (sources[who], uses[who])
        series = [balances[point][who] for point in data["points"]]
        assert list(data["balances"].values()) == [series] * any(series)
        assert len(data["results"]) == bool(rolls[who])
        for results in data["results"]:
            assert {result: times for result, times in results["seen"].items() if times} == rolls[who]
            assert results["luck"] == pytest.approx(100 * luck[who] / rolls[who].total(), abs=0.051)


def test_the_clock_and_the_strikes_are_those_of_a_plain_replay(view):
    numbers, history = range(1, view.number + 1), view.history
    assert list(map(history.clock_after, numbers)) == plain_replay.clocks(view)
    strikers = [striker for _, striker in plain_replay.entries_of(view)]
    assert list(map(history.struck_by, numbers)) == strikers


def reports(path):
    """Every report that players can have, as they and the Judge get it."""
    printer, answers = Printer(io.StringIO()), {}
    with closing(Shell(str(path), printer, printer, TOOLS)) as shell, shell.campaign.store.connected():
        last, system = shell.campaign.store.last(), shell.campaign.system.name
        lines = [
            line
            for line in test_secrets.readings(system, last)
            if line.endswith("--json") and not line.startswith("entry")
        ]
        lines += [f"why Ada {path} --last 3 --players --json" for path in ("owed", "lifetime", "retired")]
        for line in (*lines, *(line.replace("--players", "") for line in lines if "journal" not in line)):
            printer.stream = io.StringIO()
            try:
                shell.run(split(line))
            except LedgerError as error:
                assert any(refused in line for refused in test_secrets.REFUSED), f"{line}: {error}"
            answers[line] = printer.stream.getvalue()
    return answers


@pytest.fixture(scope="module")
def whole(story):
    with short_runs():
        return reports(story)


HARMS = {
    "dropped": ["DROP TABLE cache_read_models", "DROP TABLE tracking"],
    "of the wrong shape": ["ALTER TABLE cache_read_models RENAME COLUMN data TO other"],
    "garbled": ["UPDATE cache_read_models SET data = substr(data, 1, 12) || 'junk' WHERE key != ''"],
    "in part emptied": ["DELETE FROM cache_read_models WHERE model IN ('sheets', 'words', 'revisions')"],
    "behind": ["DELETE FROM cache_read_models WHERE upto > 16", "UPDATE tracking SET notification_id = 16"],
    "of another release": [
        "UPDATE tracking SET application_name = '9.0.0/9'",
        "DELETE FROM cache_read_models WHERE key != ''",
    ],
}


@pytest.mark.parametrize("story", [name for name in STORIES if "secrets" in name], indirect=True)
@pytest.mark.parametrize("harm", [*HARMS, "of another log", "dropped for good"])
def test_every_report_is_the_same_with_the_read_models(harm, story, whole, tmp_path, monkeypatch):
    path = shutil.copy(story, tmp_path)
    for statement in HARMS.get(harm.removesuffix(" for good"), ()):
        sql(path, statement)
    with short_runs():
        if harm == "of another log":
            other = Table(tmp_path / "other.karma")
            other.script(PLAY)
            with connection_to(path) as database:
                database.executescript(
                    f"ATTACH '{other.path}' AS other; DELETE FROM cache_read_models; DELETE FROM tracking;"
                    "INSERT INTO cache_read_models SELECT * FROM other.cache_read_models;"
                    "INSERT INTO tracking SELECT * FROM other.tracking"
                )
        with monkeypatch.context() as patch:
            if harm == "dropped for good":
                patch.setattr("os.access", lambda path, mode: False)
            assert reports(path) == whole
        assert verdict(Table(path), "--rebuild")["ok"]
        assert verdict(Table(path))["ok"]


def test_what_writes_filled_is_what_verify_makes(story):
    assert verdict(Table(story))["ok"]


@pytest.mark.parametrize("players", ["", "--players"])
@pytest.mark.parametrize(
    "line", ["why Ada agility", "why Ada karma.earned", "log --search zeppelin", "stats"]
)
def test_entries_that_cannot_matter_are_not_read(table, monkeypatch, line, players):
    with short_runs():
        table.text("run -", PLAY + "roll Nightjar agility\n" * 203)
        read, decoded = [], EntryMapper.entry_in
        monkeypatch.setattr(
            EntryMapper, "entry_in", lambda mapper, *row: read.append(row[0]) or decoded(mapper, *row)
        )
        table.text(f"{line} {players}")
    assert read
    assert not set(read) & set(range(40, 200))
