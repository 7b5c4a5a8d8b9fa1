"""Campaigns are split, played on and merged at random. `FUZZ_SEED=7 FUZZ_TIMES=20` looks elsewhere, and for longer."""

import json
import shutil
from collections import Counter
from contextlib import suppress
from itertools import islice, permutations

import pytest

from cli.application.demo import play_demo, play_line
from cli.verbs.catalog import Catalog
from cli.verbs.games import game_of
from cli.verbs.lines import quoted
from ledger import Campaign, LedgerError
from ledger.copies.lineage import Branch, identity
from ledger.copies.merge import MergeQuestions, merge
from ledger.names import key
from ledger.system import system_names
from tests.copies.campaigns import PLAIN, check_sound, entries, played, state
from tests.copies.pairs import by_name
from tests.fuzz.chance import cases
from tests.ledger.gurps.test_gcs import sheet as gcs_sheet
from tests.ledger.storypath.test_importers import scion
from tests.table import Table


def play(chance, table, lines):
    """Part of one of the demo's evenings, with slips, secrets and requests among it."""
    with Campaign.open(table.path) as campaign:
        catalog, past = Catalog(campaign.system), campaign.history()
        hero = quoted(past.state.name_of(chance.choice(past.resolver.party())))
        evening = list(islice(game_of(campaign.system.name).demo().evening(chance, past.state), 200))
        picked = sorted(chance.sample(range(len(evening)), min(lines, len(evening))))
        for line in [evening[0], *(evening[it] for it in picked)]:
            recent = max(2, campaign.store.last() - chance.randrange(6))
            asides = [
                *(["undo"], ["undo", "redo"], ["undo", "undo"], [f"revert {recent}"], [f"hide {recent}"]),
                *([f"correct {recent} --amount 3"], [f"reword {recent} again"], ["session end"]),
                [f"award {hero} 2 deed --secret --by Jo --id key-{chance.randrange(4)}"],
                [f"request {hero} {quoted(f'award {hero} 1 asked')}", f"approve {campaign.store.last() + 1}"],
            ]
            for it in [*(chance.choice(asides) if chance.random() < 0.4 else ()), line]:
                with suppress(LedgerError):
                    play_line(campaign, catalog, it)


def merged(into, other):
    with Campaign.open(into.path) as campaign:
        return merge(campaign, other.path, skip_bad=True, usual=("there", "once"))


def held(table):
    with Campaign.open(table.path) as campaign:
        branch = Branch(campaign.history(), 0)
        return [it for it in branch.entries() if branch.counts(it)]


@pytest.fixture(params=system_names())
def begun(request, tmp_path):
    play_demo(tmp_path / "begun.karma", request.param, entries=40)
    return tmp_path / "begun.karma"


def copies_of(begun, names):
    return [Table(shutil.copy(begun, begun.with_name(f"{name}.karma"))) for name in names]


def test_three_copies_that_play_and_merge_end_with_every_entry_once(begun, tmp_path):
    for case, chance in enumerate(cases(1)):
        copies = copies_of(begun, [f"{case}{letter}" for letter in "abc"])
        for _ in range(3):
            for table in copies:
                play(chance, table, chance.randint(2, 7))
            into, other = chance.sample(copies, 2)
            before, kept = state(into), entries(into)
            if merged(into, other).outcome == "merged" and chance.random() < 0.4:
                into("undo")
                assert state(into) == before
            assert entries(into)[: len(kept)] == kept
        for into, other in [*permutations(copies, 2)] * 2:
            merged(into, other)
        assert {merged(*pair).outcome for pair in permutations(copies, 2)} <= {"nothing_new", "caught_up"}
        assert len({frozenset(map(identity, held(table))) for table in copies}) == 1
        for table in copies:
            done = Counter((identity(it), it.verb) for it in held(table))
            assert max(done.values()) == 1
        check_sound(chance.choice(copies), tmp_path / str(case))


def test_play_on_one_side_merges_into_the_same_sheets(begun):
    """The note moves every later entry's number, and so every new id."""
    for case, chance in enumerate(cases(2)):
        here, there = copies_of(begun, [f"{case}a", f"{case}b"])
        here("note apart")
        play(chance, there, 30)
        assert here(f"merge {there.path}")["added"] > 5
        assert here("status")["characters"] == there("status")["characters"]


# For each game: what begins a sheet, what pays for something on one, and the edits and settings that two copies may
# both make. {n} is a small number. The purchases raise what the edits only restate.
GAMES = {
    "faserip": (
        f"{PLAIN} --power Flight=Rm --banked 9000",
        "advance {who} strength --to {raised}",
        [
            'character edit {who} --stats "{n} 6 {strength} 6 6 6 6"',
            "character edit {who} --power Flight={n} --about text-{n}",
            "character edit {who} --talent Guns,tier=1 --gear Rope={n}",
            "character edit {who} --drop Rope",
            "character edit {who} --gear Rope={n} --protection Rope=kind-{n} --protection Flight=fire,kind-{n}",
            "character edit {who} --popularity {n}",
            "adjust {who} popularity {n} press",
            "rules set stunts.cost={n}",
            "import {file}",
        ],
    ),
    "gurps": (
        "--skill Stealth=10",
        "advance {who} ST --to {raised} --price 1",
        [
            "character edit {who} --st {strength} --dx {n} --skill Stealth={n}",
            "character edit {who} --will {n} --trait Luck",
            "character edit {who} --drop Luck",
            "power add {who} Light --source super --talent {n}",
            "power edit {who} Light --talent {n}",
            "ability add {who} Laser --points {n}",
            "ability edit {who} Laser --points {n} --enhancement Range={n}",
            "ability remove {who} Laser",
            "rules set crippling={flag}",
            "import {file}",
        ],
    ),
    "storypath": (
        "--trait Might=1",
        "advance {who} Might --to {raised} --price 1",
        [
            "character edit {who} --trait Might={strength} --trait Cunning={n}",
            "character edit {who} --soft-armor {n} --weapon Spear=tag-{n}",
            "character edit {who} --discard Spear",
            "rules set traits.most=1{n}",
            "import {file}",
        ],
    ),
}
IMPORTS = {
    "faserip": "Date,Character,Karma,Reason\n2026-01-01,Ada,30,dam\n2026-01-02,Bo,5,cat\n",
    "gurps": json.dumps(gcs_sheet()),
    "storypath": json.dumps(scion("one", "Ilsa")),
}
STRENGTH = {"faserip": "abilities.strength.number", "gurps": "attributes.ST", "storypath": "attributes.Might"}
COMMON = [
    *("award {who} {n} deed-{n}", "award party {n} deed-{n}", "character rename {who} Name-{who_number}-{n}"),
    *("hide {shared}", "reveal {shared}", "reveal {shared} --whisper {who}", "reword {shared} words-{n}"),
    *("correct 4 --amount 50{n}", "campaign rename Name-{n}", "goal {who} car-{n} --price {n}"),
    *("character add Cy {first}", "award Cy {n} newcomer"),
]


def edit_and_play(chance, table, system, files, buyer):
    """A few evenings of edits and secrets. Only `buyer` pays for anything in this copy, and how often is returned."""
    first, purchase, own = GAMES[system]
    bought = 0
    for day in sorted(chance.sample(range(1, 6), chance.randint(0, 3))):
        absent = "--absent @2" * (chance.random() < 0.3)
        lines = [f"session start Title-{chance.randrange(2)} --date 2026-03-0{day} {absent}"]
        lines += [*chance.choices([*own, *own, *COMMON, purchase, purchase], k=10), "session end"]
        for line in lines:
            who = buyer if line == purchase else chance.choice(["@2", "@3"])
            strength = table.show(who, STRENGTH[system])
            values = {
                "who": who,
                "who_number": who[1],
                "strength": strength,
                "raised": strength + 1,
                "first": first,
            }
            values |= {
                "n": chance.randint(2, 4),
                "shared": chance.randint(4, 6),
                "flag": chance.choice(["true", "false"]),
            }
            result = table.call(f"{line.format(**values, **files)} --note why")
            bought += line == purchase and result.status == 0
    return bought


def answered_at_random(chance, into, other):
    answers = {}
    with Campaign.open(into.path) as campaign:
        while True:
            try:
                return merge(campaign, other.path, answers=answers)
            except MergeQuestions as refusal:
                answers |= {it.id: chance.choice(it.options).key for it in refusal.merge.open_questions}


def as_read(table):
    """All that both copies must agree on, without the numbers of entries."""
    now = state(table)
    recaps = [table(f"recap --session {number}") for number in range(1, now.next_session)]
    sheets = by_name(table)
    for sheet in sheets.values():
        sheet["goal"] = sheet["goal"] and sheet["goal"]["what"]
    return {
        "campaign": (now.name, now.rules),
        "sheets": sheets,
        "sessions": [(it["title"], it["date"]) for it in recaps],
        "secrets": [
            (entry["text"], entry["secret"], sorted(map(key, entry["whisper"] or ())))
            for entry in (table(f"entry {number}") for number in (5, 6))
        ],
    }


@pytest.mark.parametrize("system", system_names())
def test_edits_settings_imports_secrets_and_sessions_end_equal_and_keep_what_was_paid_for(system, tmp_path):
    first = GAMES[system][0]
    founding = f"""
        init Test --system {system} --seed 1
        character add Ada {first}
        character add Bo {first}
        award party 500 start
        note rumor
        note plot --secret"""
    begun = played(tmp_path / "begun.karma", founding)
    files = {"file": tmp_path / "import"}
    files["file"].write_text(IMPORTS[system])
    strength = begun.show("Ada", STRENGTH[system])
    for case, chance in enumerate(cases(4)):
        here, there = copies_of(begun.path, [f"{case}a", f"{case}b"])
        here("note apart")
        bought = [
            edit_and_play(chance, *copy)
            for copy in ((here, system, files, "@2"), (there, system, files, "@3"))
        ]
        answered_at_random(chance, here, there)
        assert answered_at_random(chance, there, here).questions == []
        for pair in ((here, there), (there, here)):
            again = answered_at_random(chance, *pair)
            assert (again.outcome, again.questions) == ("nothing_new", [])
        assert as_read(here) == as_read(there)
        assert [here.show(who, STRENGTH[system]) - strength for who in ("@2", "@3")] == bought
        dates = [date for _, date in as_read(here)["sessions"]]
        assert dates == sorted(set(dates))
        check_sound(chance.choice([here, there]), tmp_path / str(case))
