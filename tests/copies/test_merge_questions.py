"""What both copies changed, and what both may have recorded twice."""

import shutil

import pytest

from cli.terminal.console import Console
from ledger import Campaign
from ledger.copies.merge import MergeQuestions, merge
from tests.copies.campaigns import PLAIN, check_sound, entries, played, state
from tests.copies.pairs import asked, both_ways, copy_of, earned, here, take, there
from tests.table import ROOT, Table, at

__all__ = ["here", "there"]

LOG = "Date,Character,Karma,Reason\n2026-01-01,Cy,30,dam\n2026-01-02,Cy,5,cat\n2026-01-02,Cy,5,cat\n"
FOUNDINGS = {
    "faserip": f"""
        character add Ada {PLAIN} --power Flight=Rm --earned 900 --talent Guns --attack Claws=edged
        stunt add Ada Loop --power Flight""",
    "gurps": """
        character add Ada --skill Stealth=12
        power add Ada Light --source super
        ability add Ada Laser --power Light --points 40 --enhancement Range=1
        award Ada 90 start""",
    "storypath": "character add Ada --trait Might=2 --weapon Spear=lethal\naward Ada 90 start",
}


def pair(folder, system):
    first = played(folder / "here.karma", f"init Test --system {system} --seed 1\n{FOUNDINGS[system]}")
    return first, copy_of(first, folder / "there.karma")


# A command with a place for its value, each copy's value, and where a sheet has it.
STATEMENTS = [
    ("faserip", "character edit Ada --power Flight={}", "40", "50", "powers.Flight.number"),
    ("faserip", "character edit Ada --power Flight=Rm,cost={}", "2", "3", "powers.Flight.cost"),
    ("faserip", 'character edit Ada --stats "{} 6 6 6 6 6 6"', "10", "20", "abilities.fighting.number"),
    ("faserip", "character edit Ada --about {}", "tall", "short", "about"),
    ("faserip", "character edit Ada --earned {}", "500", "950", "karma.earned"),
    ("faserip", "character edit Ada --health {}", "5", "9", "health"),
    ("faserip", "character edit Ada --gear Rope={}", "4", "8", "gear.Rope.number"),
    ("faserip", "character edit Ada --talent Guns,helps={}", "shooting", "edged", "talents.Guns.helps"),
    ("faserip", "character edit Ada --attack Claws=edged,damage={}", "10", "20", "attacks.Claws.damage"),
    ("faserip", "character edit Ada --attack Claws,area,kind={}", "fire", "cold", "attacks.Claws.kind"),
    ("faserip", "character edit Ada --talent 'Guns,note={}'", "old, worn", "new", "talents.Guns.note"),
    ("faserip", "character edit Ada --player {}", "Sam", "Jo", "player"),
    ("faserip", "goal Ada {} --price 5", "car", "boat", "goal.what"),
    ("gurps", "character edit Ada --will {}", "12", "14", "attributes.Will"),
    ("gurps", "character edit Ada --skill Stealth={}", "13", "14", "skills.Stealth"),
    ("gurps", "power edit Ada Light --talent {}", "1", "2", "powers.Light.talent"),
    ("gurps", "power add Ada Dark --source {}", "psionic", "divine", "powers.Dark.source"),
    ("gurps", "ability edit Ada Laser --points {}", "50", "60", "abilities.Laser.points"),
    (
        "gurps",
        "ability edit Ada Laser --enhancement Range={}",
        "2",
        "3",
        "abilities.Laser.enhancements.Range",
    ),
    ("storypath", "character edit Ada --trait Might={}", "3", "4", "attributes.Might"),
    ("storypath", "character edit Ada --tier {}", "hero", "god", "tier"),
    ("storypath", "character edit Ada --weapon Spear={}", "bashing", "stun", "weapons.Spear.tags.0"),
    ("storypath", "character rename Ada {}", "Volt", "Spark", "name"),
]


@pytest.mark.parametrize("answer", ["here", "there"])
@pytest.mark.parametrize(("system", "line", "ours", "theirs", "path"), STATEMENTS)
def test_what_both_changed_on_a_sheet_is_asked_once(system, line, ours, theirs, path, answer, tmp_path):
    here, there = pair(tmp_path, system)
    here(f"{line.format(ours)} --note why")
    there(f"{line.format(theirs)} --note why")
    assert len(asked(here, there)) == 1
    both_ways(here, there, f"--answer {answer}")
    assert str(here.show("@2", path)) == {"here": ours, "there": theirs}[answer]


@pytest.mark.parametrize(
    ("line", "ours", "theirs", "report", "path"),
    [
        ("rules set stunts.cost={}", "5", "7", "rules", None),
        ("campaign rename {}", "Docks", "Tides", "status", None),
        ("reword 4 {}", "alpha", "omega", "entry 4", None),
        ("correct 4 --amount {}", "61", "73", "show Ada", "karma.earned"),
    ],
)
def test_what_both_changed_elsewhere_is_asked_with_both_values(here, there, line, ours, theirs, report, path):
    here(line.format(ours))
    there(line.format(theirs))
    [(our_words, their_words)] = asked(here, there)
    assert our_words.endswith(ours) and their_words.endswith(theirs)
    seal = here("status")["seal"]
    for answer, value in (("here", ours), ("there", theirs)):
        copies = [
            copy_of(table, table.path.with_name(f"{answer}-{table.path.name}")) for table in (here, there)
        ]
        both_ways(*copies, f"--answer {answer}")
        for table in copies:
            now = state(table)
            stated = {"rules": now.rules["stunts.cost"], "status": now.name}
            assert value in str(
                stated.get(report) or (at(table(report), path) if path else table(report)["text"])
            )
    assert here("status")["seal"] == seal


def test_where_nobody_can_be_asked_nothing_is_stored_and_the_refusal_says_how_to_answer(
    here, there, tmp_path
):
    here("character edit Ada --power Flight=In --note ours")
    there("character edit Ada --power Flight=Am --note theirs")
    message = here.refused(f"merge {there.path} --skip-bad", because="Ada's power Flight")
    assert "here: Incredible (40)" in message and "there: Amazing (50)" in message
    with Campaign.open(here.path) as campaign, pytest.raises(MergeQuestions, match="answers=") as refusal:
        merge(campaign, there.path)
    [question] = refusal.value.merge.questions
    assert f"--answer {question.id}=here" in message
    here.refused(f"merge {there.path} --answer {question.id}=once", 2, because="here or there")
    here.refused(f"merge {there.path} --answer mine", 2, because="--answer takes here, there, once or both")
    before = state(here)
    restated = take(here, there, f"--answer {question.id}=there")["restated"]
    assert restated == [{"what": "Ada's power Flight", "before": "Incredible (40)", "after": "Amazing (50)"}]
    assert "Take the other copy's" in here.text("log") and "merge" not in here.text("log --players")
    here("undo")
    assert state(here) == before
    assert len(asked(here, there)) == 1
    check_sound(here, tmp_path / "sound")


def test_a_person_at_a_terminal_is_asked(here, there, monkeypatch):
    here.script("character rename Bo Bob\naward Ada 5 dam")
    there.script("character rename Bo Rob\naward Ada 5 dam")
    replies = iter(["maybe", "t", "once"])
    monkeypatch.setattr(Console, "read", lambda console, prompt: next(replies))
    monkeypatch.setattr(Console, "interactive", property(lambda console: True, lambda console, value: None))
    assert "here: Bob\n" in here.text(f"merge {there.path}")
    assert earned(here, "Ada", "Rob") == [105, 0]


def test_a_preview_lists_every_entry_and_what_it_changes(here, there):
    here("note ours")
    there.script("\n".join(f"award Bo 1 deed-{number}" for number in range(25)))
    there.script("character edit Ada --about masked\nrules set stunts.cost=5\nhide 4")
    preview = here.text(f"merge {there.path} --dry-run")
    for words in ("deed-24", "description: none -> masked", "-> stunts.cost=5", "public -> secret"):
        assert words in preview


@pytest.mark.parametrize("reverse", [False, True])
def test_an_old_reveal_does_not_show_what_was_since_hidden(here, tmp_path, reverse):
    here('note "the mayor is a robot" --secret')
    there = copy_of(here, tmp_path / "there.karma")
    here.script("reveal 5 --by Jo\nhide 5")
    there("reveal 5")
    into, other = (there, here) if reverse else (here, there)
    assert asked(into, other) == [("public", "secret") if reverse else ("secret", "public")]
    both_ways(into, other, f"--answer {'there' if reverse else 'here'}")
    for table in (here, there):
        assert "robot" not in table.text("log --players")
    assert [entry.verb for entry in entries(here) if not entry.skipped].count("reveal") == 1


@pytest.mark.parametrize(("answer", "told"), [("here", ["Ada"]), ("there", ["Bo"]), ("both", ["Ada", "Bo"])])
def test_whispers_merge_like_secrecy(here, tmp_path, answer, told):
    here("note robot --secret")
    there = copy_of(here, tmp_path / "there.karma")
    here("reveal 5 --whisper Ada")
    there("reveal 5 --whisper Bo")
    assert asked(here, there) == [("whispered to Ada", "whispered to Bo")]
    both_ways(here, there, f"--answer {answer}")
    for table in (here, there):
        assert [
            name for name in ("Ada", "Bo") if "Note: robot" in table.text(f"log --as-player {name}")
        ] == told


@pytest.mark.parametrize(
    ("system", "bought", "edit", "values"),
    [
        (
            "faserip",
            "advance Ada strength --to 8",
            'character edit Ada --stats "10 6 6 6 6 6 6"',
            {"abilities.strength.number": 8, "abilities.fighting.number": 10},
        ),
        (
            "faserip",
            "advance Ada Flight --to 31",
            "character edit Ada --power Flight=Rm,cost=2",
            {"powers.Flight.number": 31, "powers.Flight.cost": 2},
        ),
        ("faserip", "award Ada 20 dam", "character edit Ada --earned 950", {"karma.earned": 970}),
        (
            "gurps",
            "advance Ada ST --to 11 --price 10",
            "character edit Ada --st 10 --dx 12 --skill Stealth=12",
            {"attributes.ST": 11, "attributes.DX": 12},
        ),
        (
            "storypath",
            "advance Ada Might --to 3 --price 10",
            "character edit Ada --trait Might=2 --trait Cunning=3",
            {"attributes.Might": 3, "attributes.Cunning": 3},
        ),
    ],
)
def test_an_edit_carries_only_what_it_changed(system, bought, edit, values, tmp_path):
    here, there = pair(tmp_path, system)
    if bought.startswith("advance") and system == "faserip":
        here("bank Ada 900")
    here(bought)
    there(f"{edit} --note miscopied")
    take(here, there)
    assert {path: here.show("Ada", path) for path in values} == values
    check_sound(here, tmp_path / "sound")


def test_a_whisper_can_be_chosen_over_a_reveal_to_everyone(here, tmp_path):
    here("note robot --secret")
    there = copy_of(here, tmp_path / "there.karma")
    here("reveal 5")
    there("reveal 5 --whisper Bo")
    both_ways(here, there, "--answer there")
    assert "robot" in here.text("log --as-player Bo") and "robot" not in here.text("log --as-player Ada")


def test_a_house_rule_that_was_only_repeated_there_stays_as_it_is_here(here, there):
    here("rules set stunts.cost=5")
    there(f"rules set stunts.cost={state(there).rules['stunts.cost']} dice=ask")
    both_ways(here, there)
    assert state(here).rules == state(there).rules
    assert (state(here).rules["stunts.cost"], state(here).rules["dice"]) == (5, "ask")


@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize(("winner", "strength"), [("bought", 8), ("edited", 20), ("both", 22)])
def test_a_purchase_against_an_edit_of_the_same_trait_is_asked(winner, strength, reverse, tmp_path):
    buyer, editor = pair(tmp_path, "faserip")
    buyer.script("bank Ada 900\nadvance Ada strength --to 8")
    editor('character edit Ada --stats "6 6 20 6 6 6 6" --note miscopied')
    into, other = (editor, buyer) if reverse else (buyer, editor)
    assert "Karma" in asked(into, other)[0][reverse]
    answer = "both" if winner == "both" else "here" if (winner == "edited") == reverse else "there"
    both_ways(into, other, f"--answer {answer}")
    assert into.show("Ada", "abilities.strength.number") == strength
    check_sound(into, tmp_path / "sound")


@pytest.mark.parametrize("answer", ["here", "there"])
def test_what_one_copy_removed_and_the_other_changed_goes_or_stays_whole(answer, tmp_path):
    here, there = pair(tmp_path, "gurps")
    here("ability remove Ada Laser --note lost")
    there("ability edit Ada Laser --points 50 --fp-cost 2 --note bought")
    kept = there.show("Ada", "abilities")
    assert asked(here, there) == [("none", "50 points")]
    both_ways(here, there, f"--answer {answer}")
    assert here.show("Ada", "abilities") == (kept if answer == "there" else {})


def test_an_answer_reaches_a_third_copy_and_outlasts_further_play(here, there, tmp_path):
    here("character edit Ada --popularity 10 --note ours")
    there("adjust Ada popularity 2 praised")
    third = copy_of(there, tmp_path / "third.karma")
    third("note third")
    take(here, there, "--answer here")
    there("adjust Ada popularity 1 praised-again")
    assert take(third, here)["questions"] == take(there, here)["questions"] == []
    assert take(here, there)["questions"] == []
    assert [table.show("Ada", "popularity") for table in (here, there, third)] == [11, 11, 10]


def test_an_edit_and_play_that_come_to_the_same_value_count_once(here, there):
    here("adjust Ada popularity 4 praised")
    there("character edit Ada --popularity 4 --note praised")
    both_ways(here, there)
    assert here.show("Ada", "popularity") == 4


def test_opposite_answers_in_the_two_copies_are_asked_about(here, there, tmp_path):
    here("character rename Bo Bob")
    there("character rename Bo Rob")
    old = copy_of(here, tmp_path / "old.karma")
    take(here, there, "--answer here")
    take(there, old, "--answer here")
    assert asked(here, there) == [("Bob", "Rob")]
    both_ways(here, there, "--answer there")


def test_undoing_the_chosen_value_reaches_the_other_copy(here, there):
    here("character edit Ada --about tall")
    there("character edit Ada --about short")
    both_ways(here, there, "--answer there")
    there("revert 5")
    both_ways(here, there)


@pytest.mark.parametrize(("answer", "karma"), [("once", [110, 10]), ("both", [120, 20])])
@pytest.mark.parametrize(
    "ours",
    [
        'award party 10 "saved the dam" --by Jo',
        'session start\naward Bo,Ada 10 "Saved the dam!"',
        'award Ada 10 "saved the dam"\naward Bo 10 "saved the dam"',
    ],
)
def test_the_same_award_in_both_copies_is_asked_however_it_was_typed(here, there, ours, answer, karma):
    here.script(ours)
    there('award party 10 "saved the dam"')
    assert asked(here, there)
    both_ways(here, there, f"--answer {answer}")
    assert earned(here, "Ada", "Bo") == karma


def test_an_award_that_is_here_for_some_is_given_to_the_rest(here, there):
    here("award Ada 10 dam")
    there("award party 10 dam")
    both_ways(here, there, "--answer once")
    assert earned(here, "Ada", "Bo") == [110, 10]


def test_merging_back_counts_the_same_pair_once(here, there):
    here.script("award Bo 4 dam\naward party 4 dam")
    there("award party 4 dam")
    both_ways(here, there, "--answer once")
    assert earned(here, "Ada", "Bo") == [104, 8]


def test_an_award_is_the_double_of_only_one(here, there):
    here("award Bo 10 dam --by Jo")
    there("award Bo 10 dam")
    take(here, there, "--answer once")
    there("award Bo 10 dam")
    both_ways(here, there)
    assert earned(here, "Bo") == [20]


@pytest.mark.parametrize("struck", [5, 6])
def test_if_each_copy_reverts_a_double_one_award_is_left(here, there, struck):
    here("award Bo 10 dam --by Jo")
    there("award Bo 10 dam")
    both_ways(here, there, "--answer both")
    here(f"revert {struck}")
    there(f"revert {struck}")
    both_ways(here, there)
    assert earned(here, "Bo") == [10]


def test_reverting_what_was_counted_once_takes_it_from_both_copies(here, there):
    here("award Bo 10 dam --by Jo")
    there("award Bo 10 dam")
    both_ways(here, there, "--answer once")
    there("revert 5")
    both_ways(here, there)
    assert earned(here, "Bo") == [0]


@pytest.mark.parametrize("in_both", [False, True])
def test_an_imported_log_counts_once_whatever_id_its_hero_gets(here, there, in_both, tmp_path):
    (log := tmp_path / "karma.csv").write_text(LOG)
    here("note ours")
    for table in (there, here)[: 1 + in_both]:
        table(f"character add Cy {PLAIN}")
        table(f"import {log}")
    both_ways(here, there)
    for table in (here, there):
        table(f"import {log}")
        assert earned(table, "Cy") == [40]


@pytest.mark.parametrize("answer", ["here", "there"])
def test_a_hero_whom_both_added_with_different_sheets_can_be_one(here, there, answer, tmp_path):
    here.script(f"note ours\ncharacter add Cy {PLAIN} --earned 10 --talent Guns\naward Cy 1 ours")
    there.script("""
        character add Cy --stats "Gd Ty Ty Ty Ty Ty Ty" --earned 50 --power Blast=Rm
        award Cy 200 theirs
        roll Cy Blast -d 50""")
    assert asked(here, there, "--answer once")[0] == ("Typical (6)", "Good (10)")
    both_ways(here, there, f"--answer once --answer {answer}")
    sheet = here("show Cy")
    assert (list(sheet["powers"]), list(sheet["talents"])) == (["Blast"], ["Guns"])
    assert sheet["karma"]["earned"] == {"here": 211, "there": 251}[answer]
    check_sound(here, tmp_path / "sound")


@pytest.mark.parametrize("reverse", [False, True])
def test_or_they_can_be_two(here, there, reverse):
    here.script(f"character add Cy {PLAIN}\naward Cy 1 ours")
    there.script('character add Cy --stats "Gd Gd Gd Gd Gd Gd Gd"\naward Cy 20 theirs')
    both_ways(*((there, here) if reverse else (here, there)), "--answer both")
    assert sorted(earned(here, "Cy", "Cy 2")) == [1, 20]


def test_a_merge_that_a_release_stored_is_recognised(tmp_path):
    """Release 1.1.0 merged `there` into `here`. Both had renamed Bo and awarded Ada, and `there` imported Cy's log."""
    frozen = ROOT / "tests/compatibility/merged-1.1.0"
    here, there = (Table(shutil.copy(frozen / f"{name}.karma", tmp_path)) for name in ("here", "there"))
    assert here("verify")["ok"] and not [it for it in here("audit")["findings"] if "decided" in it["kind"]]
    assert (take(here, there)["outcome"], take(there, here)["questions"]) == ("nothing_new", [])
    (log := tmp_path / "karma.csv").write_text(LOG)
    for table in (here, there):
        table(f"import {log}")
        assert earned(table, "Ada", "Rob", "Cy") == [10, 0, 40]
