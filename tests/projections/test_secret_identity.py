"""A real name and a civilian Popularity are for the Judge and that hero's player alone (C3)."""

import pytest

from ledger.system import system_names
from tests.projections.test_secrets import STATS, check
from tests.table import Table

MASKED = """
    character edit Ada --real-name {word}-first
    character edit Ada --secret-identity
    character edit Ada --real-name {word} --about tall --civilian-popularity {face} --note x
    check Ada real_name={word} civilian_popularity={face} health=80
    adjust Ada civilian-popularity -{low} {word}
    roll Ada civ -d {fair}
    roll Ada civilian-popularity -k ask --need red -d {fair}
    pass Ada
    request Ada "character edit Ada --real-name {word}-asked --gear Rope"
    approve ASKED
    character edit Ada --real-name {word}-slip
    undo
    character add Copy --like Ada
    character edit Ada --public-identity --secret
    character edit Ada --real-name {word}-last
"""


@pytest.mark.parametrize("reader", ["", "Bo"])
def test_the_others_learn_nothing_of_it_from_any_report_or_export(reader):
    check("faserip", [("script", lambda before: MASKED.replace("ASKED", str(before + 9)))], hero=reader)


@pytest.mark.parametrize("system", system_names())
def test_players_learn_nothing_of_a_secret_person_or_of_secret_whereabouts_or_stats(system):
    stats = {"faserip": STATS, "gurps": "--st 12", "storypath": "--trait Might=3"}[system]
    script = f"""
        character add Rosa --no-stats --about aunt --whereabouts home
        ?character add xyzzy-mill --no-stats --secret
        character edit Rosa --whereabouts {{word}} --about {{word}} --secret
        character edit Ada --whereabouts {{word}} --secret
        ?character edit Boss --whereabouts xyzzy --secret
        ?character edit Rosa {stats} --secret
        character edit Bo --whereabouts {{word}}
        undo
        note "She bakes" --about Rosa
    """
    check(system, [("script", lambda before: script)])


def test_stats_that_were_given_in_secret_are_known_once_they_are_used(heroes):
    heroes.plays(f"""
        character add Rosa --no-stats
        character edit Rosa {STATS} --secret
        status --players => people.#=1
        attack Rosa Ada -d 1
        status --players => people.#=0
        briefing --players => foes.0.name=Rosa
    """)


@pytest.fixture
def masked(heroes):
    heroes("character edit Ada --popularity 12 --note famous")
    heroes("character edit Ada --real-name Quill --secret-identity")
    return heroes


def test_the_judge_and_the_heros_own_player_see_both(masked):
    masked.plays("""
        show Ada => real_name=Quill civilian_popularity=12
        show Ada --as-player Ada => real_name=Quill civilian_popularity=12
        show Ada --as-player Bo => real_name= civilian_popularity=null popularity=12
        adjust Ada civilian-popularity -20 "late again"
        show Ada --as-player Ada => civilian_popularity=-8 popularity=12
        why Ada civilian_popularity --as-player Ada => steps.#=2
        roll Ada civilian-popularity -d 50 => rolls.0.column=Good
        log --last 1 --as-player Ada => entries.0.rolls.#=1
        log --last 1 --as-player Bo => entries.0.rolls.#=0
        verify => ok=true
    """)
    assert "Quill" in masked.text("log --search Quill --as-player Ada")


def test_a_civilian_popularity_begins_no_lower_than_zero(heroes):
    heroes.plays(f"""
        character add Cy {STATS} --popularity -10 --secret-identity
        show Cy => civilian_popularity=0
        character add Di {STATS} --secret-identity --civilian-popularity -3
        show Di => civilian_popularity=-3
    """)


def test_a_civilian_popularity_is_refused_where_it_would_show_or_does_not_exist(masked):
    masked.plays("""
        roll Bo civilian-popularity -d 50 => refused "no secret identity"
        character edit Bo --secret-identity
        roll party civilian-popularity -d 50,50 => refused "one hero at a time"
        adjust party civilian-popularity 1 fame => refused "one hero at a time"
        advance Ada civilian-popularity --to 20 => refused "no trait"
        character edit Ada --civilian-popularity 3 => refused "Say why"
        rules set karma.barred=popularity
        roll Ada civilian-popularity -k 10 -d 50 => refused "Karma cannot be spent"
    """)


def test_an_identity_can_become_public(masked):
    masked.plays("""
        character edit Ada --public-identity
        show Ada --players => real_name=Quill civilian_popularity=null
        show Ada --players --as-of 5 => real_name=
        undo
        show Ada --players => real_name=
    """)


def test_an_entry_with_a_real_name_is_salted_so_that_its_hash_confirms_no_guess(masked):
    assert '"salt"' in masked.text("export --format jsonl").splitlines()[-1]


def test_a_merge_brings_a_secret_identity(masked, tmp_path):
    other = Table(tmp_path / "other.karma")
    masked(f"backup {other.path}")
    other.script(
        "character edit Bo --secret-identity --real-name Plugh\nadjust Ada civilian-popularity 2 fame"
    )
    masked.script("character edit Bo --about tall\nadjust Ada civilian-popularity 3 fame")
    masked(f"merge {other.path}")
    masked.plays("show Ada => civilian_popularity=17\nshow Bo => real_name=Plugh civilian_popularity=0")
    assert "Plugh" not in masked.text("log --players --json")
