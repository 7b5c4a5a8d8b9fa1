"""Campaigns are split, played on and merged at random. `FUZZ_SEED=7 FUZZ_TIMES=20` looks elsewhere, and for longer."""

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
from ledger.copies.merge import merge
from ledger.system import system_names
from tests.copies.campaigns import check_sound, entries, state
from tests.fuzz.chance import cases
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
        return merge(campaign, other.path, skip_bad=True)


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
