"""A victory or a defeat waits until it is recorded or dismissed, once.

Ada is @2, Bo @3, Gaff @4 and the thugs @5. Gaff is worth 75, a thug 30, and session 1 began in entry 6.
"""

import pytest

from cli.application import Actor, Application
from cli.application.requests import values_of
from ledger import Campaign, Refusal
from ledger.story.drafts import MOST_AT_HAND
from projections.lens import Urgency
from projections.pending import MOST_DRAFTS_SHOWN, latest_drafts, waiting
from tests.store.states import serialized
from tests.table import Table

# Its last entry, 9, drafts the victory.
FIGHT = "initiative Gaff -d 5,5\ncondition Gaff unconscious\nfight end\n"
GAFF = "Victory over Gaff"


def drafts(table, options=""):
    return [row["text"] for row in table(f"pending {options}")["pending"] if row["urgency"] == "draft"]


def button(table, label="Award it", place=0):
    """What a draft's button sends. The newest draft comes first."""
    with Campaign.open(table.path) as campaign:
        found = list(waiting(Application(campaign, Actor.the_judge()).view(), Urgency.DRAFT))
    return next(way for way in found[place].advice.suggestions if way.label == label)


def press(table, way):
    """Straight to the rules, past any check that a front end makes."""
    values = values_of(way)
    secret = values.pop("secret", False)
    with Campaign.open(table.path) as campaign:
        return campaign.execute(campaign.command(way.verb, **values), secret=secret).entry


def gained(table):
    return table.show("Ada", "karma.earned") - 200, table.show("Bo", "karma.earned")


def is_quiet(table):
    return table("verify")["ok"] and "decided-differently" not in table.text("audit --json")


def copy_of(table, path):
    table(f"backup {path}")
    return Table(path)


@pytest.mark.parametrize("first", ["", "victory party Gaff", "victory Ada Gaff", "dismiss 9", "undo"])
def test_a_button_left_on_a_second_device_pays_nothing(pier, first):
    pier.script(FIGHT)
    award = button(pier)
    pier(first) if first else press(pier, award)
    before = gained(pier)
    with pytest.raises(Refusal, match="no longer waiting"):
        press(pier, award)
    assert gained(pier) == before


def test_a_button_pays_its_own_victory_and_not_a_later_one_over_the_same_foe(pier):
    pier.script(f"{FIGHT}heal Gaff\n{FIGHT}")
    first = button(pier, place=1)
    press(pier, first)
    with pytest.raises(Refusal, match="no longer waiting"):
        press(pier, first)
    assert [row["entries"] for row in pier("pending")["pending"]] == [[13]]


def test_a_defeat_is_taken_once(pier):
    pier.script("initiative Gaff -d 5,5\ncondition Ada unconscious\nfight end")
    private, public = button(pier, "Lose Karma"), button(pier, "Lose Karma, in public")
    press(pier, public)
    with pytest.raises(Refusal, match="no longer waiting"):
        press(pier, private)
    assert (gained(pier), drafts(pier)) == ((-50, 0), [])


def test_a_victory_outlasts_other_fights_entries_and_sessions(pier):
    pier.script(f"{FIGHT}initiative Thug -d 5,5")
    assert drafts(pier) == [GAFF]
    pier.script("session end\nsession start\n" + "note filler\n" * 130)
    assert drafts(pier) == pier("briefing")["pending"] == [f"{GAFF}, in session 1"]
    press(pier, button(pier))
    assert (gained(pier), drafts(pier)) == ((75, 75), [])


@pytest.mark.parametrize("later", ["", "session start"])
@pytest.mark.parametrize("typed", [True, False])
def test_a_late_award_is_in_the_recap_of_its_fight(pier, later, typed):
    pier.script(f"initiative Gaff -d 5,5\ncondition Gaff unconscious\nsession end\n{later}")
    pier("victory party Gaff") if typed else press(pier, button(pier))
    assert [row["gained"] for row in pier("recap --session 1")["totals"]] == [75, 75]
    assert not later or pier("recap --session 2")["totals"] == []


def test_a_late_victory_for_the_party_is_for_those_who_were_there(pier):
    pier.script(f"session end\nsession start --absent Bo\n{FIGHT}session end\nvictory party Gaff")
    assert (gained(pier), drafts(pier)) == ((75, 0), [])


@pytest.mark.parametrize("before", ["", "initiative Thug -d 5,5", "initiative Gaff -d 5,5"])
def test_a_foe_felled_by_plain_damage_is_one_victory(pier, before):
    pier.script(f"{before}\ndamage Gaff 500 -d 99,5\nattack party Gaff -d 1,1\nfight end")
    assert drafts(pier) == [GAFF]


def test_an_ally_who_falls_is_no_victory(pier):
    pier.script("initiative Thug --ally Gaff -d 5,5\ndamage Gaff 500 -d 99,5\nfight end")
    assert drafts(pier) == []


def test_thugs_who_fall_one_by_one_are_offered_together(pier):
    pier.script("damage Thug1 50\ndamage Thug2 50")
    two = button(pier)
    pier("damage Thug3 50")
    assert (drafts(pier), button(pier).price) == (["Victory over Thug (3)"], 90)
    press(pier, two)
    assert (gained(pier), drafts(pier)) == ((60, 60), ["Victory over Thug 3"])


@pytest.mark.parametrize(
    ("lines", "left"),
    [
        ("down;heal Gaff;down", 1),
        ("down;condition Gaff dead", 1),
        ("down;wait 1 week;heal Gaff", 1),
        ("begin;down;heal Gaff;down;fight end", 1),
        ("begin;down;heal Gaff;fight end", 0),
        ("begin;down;victory party Gaff;heal Gaff;down;fight end", 0),
        ("begin;down;fight end;victory party Gaff;begin;fight end", 0),
        ("begin;down;fight end;begin;heal Gaff;down;fight end", 2),
        ("initiative Thug;down;victory party Gaff;heal Gaff;begin;down;fight end", 0),
        ("down;session end;session start;heal Gaff;down", 2),
    ],
)
def test_a_foe_is_beaten_once_in_a_fight_however_often_they_fall(pier, lines, left):
    spelled = {"down": "condition Gaff unconscious", "begin": "initiative Gaff"}
    pier.script("\n".join(spelled.get(line, line) for line in lines.split(";")))
    assert len(drafts(pier)) == left


def test_a_draft_worth_nothing_is_dismissed_once_and_undo_brings_it_back(pier):
    pier.script(f"rules set victory.least=1000\n{FIGHT}")
    assert button(pier).price == 0
    dismiss = button(pier, "Dismiss")
    press(pier, dismiss)
    with pytest.raises(Refusal, match="no longer waiting"):
        press(pier, dismiss)
    assert drafts(pier) == []
    pier("undo")
    assert drafts(pier) == [GAFF]
    pier("redo")
    assert drafts(pier) == []


def test_dismissing_names_one_draft_of_an_entry_or_all_that_wait(pier):
    pier.script("initiative Gaff,Thug -d 5,5\nroll Ada A\ncondition Gaff,Thug,Bo unconscious\nfight end")
    pier.plays("""
        dismiss 8 => refused "No such draft"
        dismiss 99 => refused "No such draft"
        dismiss 10 --about Thug2,Gaff
    """)
    assert drafts(pier) == ["Victory over Thug (2)", "Bo's defeat"]
    pier.plays("""
        dismiss --all
        dismiss --all => refused "No such draft"
    """)
    pier.refused("dismiss", 2, because="--all")


@pytest.mark.parametrize(
    ("typed", "left"),
    [
        ("victory party Gaff,Thug\ndefeat party", []),
        ("victory party Thug1,Gaff\ndefeat Ada", ["Victory over Thug (2)", "Bo's defeat"]),
        ("victory Ada Gaff,Thug\ndefeat Bo --public", [f"{GAFF}, for Bo", "Victory over Thug (3), for Bo"]),
        ("victory Ada Gaff,Thug --split\ndefeat Bo", []),
        ("victory party In\nvictory party Thug\ndefeat Bo", [GAFF]),
    ],
)
def test_a_typed_award_settles_what_it_names_and_leaves_the_rest(pier, typed, left):
    pier.script(
        f"initiative Gaff,Thug -d 5,5\nroll Ada A\ncondition Gaff,Thug,Bo unconscious\nfight end\n{typed}"
    )
    assert drafts(pier) == left
    assert is_quiet(pier)


@pytest.mark.parametrize(
    ("before", "findings"),
    [("", ["double-award"]), ("session end", ["double-award"]), (f"heal Gaff\n{FIGHT}", [])],
)
def test_the_audit_finds_a_victory_typed_twice_unless_two_were_drafted(pier, before, findings):
    pier.script(f"{FIGHT}{before}\nvictory party Gaff\nvictory party Gaff")
    assert [finding["kind"] for finding in pier("audit")["findings"]] == findings


def test_a_victory_typed_in_tonights_fight_leaves_last_weeks_waiting(pier):
    pier.script(f"{FIGHT}session end\nsession start\nheal Gaff\ninitiative Gaff")
    pier.script("condition Gaff unconscious\nvictory party Gaff\nfight end")
    assert drafts(pier) == [f"{GAFF}, in session 1"]
    assert [row["gained"] for row in pier("recap --session 2")["totals"]] == [75, 75]


def test_the_line_that_is_offered_reaches_renamed_foes_and_retired_ones_whose_names_were_taken(pier):
    pier.script("""
        condition Gaff,Thug unconscious
        character rename Gaff Hook
        session end
        session start
        character add Thug --like Thug --minion --count 3
    """)
    lines = " ".join(pier.text("pending").split()).split("`")[1::2]
    awards = [line for line in lines if line.startswith("victory")]
    assert awards[0] == "victory party Hook --for-session 1"
    pier.script("\n".join(awards))
    assert (gained(pier), drafts(pier)) == ((165, 165), [])


def test_striking_an_award_reopens_its_draft_unless_another_entry_has_paid_it(pier):
    pier.script(f"{FIGHT}victory party Gaff\nnote later\nrevert 10")
    assert drafts(pier) == [GAFF]
    pier.script("victory party Gaff\nvictory party Gaff\nrevert 13")
    assert (gained(pier), drafts(pier)) == ((75, 75), [])


def test_a_struck_award_cannot_be_restored_once_the_draft_was_paid_again(pier):
    pier.script(f"{FIGHT}victory party Gaff\nrevert 10\nvictory party Gaff")
    pier.refused("revert 11", because="no longer waiting")


def test_a_merge_renumbers_a_draft_and_pays_once_what_both_copies_awarded(pier, tmp_path):
    pier.script(FIGHT)
    there = copy_of(pier, tmp_path / "there.karma")
    pier.script("note ours\nvictory party Gaff")
    press(there, button(there))
    there.script("damage Thug1 50\ndamage Thug2 50\ndamage Thug3 50\nvictory party Thug1\ndismiss 12")
    assert pier(f"merge {there.path}")["conflicts"] == []
    assert (gained(pier), drafts(pier)) == ((105, 105), ["Victory over Thug 3"])
    assert is_quiet(pier)


def test_dismissing_all_in_one_copy_spares_the_drafts_of_the_other(pier, tmp_path):
    there = copy_of(pier, tmp_path / "there.karma")
    pier.script(FIGHT)
    there.script("damage Thug1 50\ndismiss --all")
    pier(f"merge {there.path}")
    assert drafts(pier) == [GAFF]


def test_a_fight_merged_into_a_session_that_has_ended_is_drafted_for_that_session(pier, tmp_path):
    there = copy_of(pier, tmp_path / "there.karma")
    pier.script("session end\nsession start")
    there.script(FIGHT)
    pier(f"merge {there.path}")
    assert drafts(pier) == [f"{GAFF}, in session 1"]
    assert is_quiet(pier)


def test_an_award_after_an_end_that_both_copies_made_is_merged(pier, tmp_path):
    there = copy_of(pier, tmp_path / "there.karma")
    pier("session end")
    there.script("initiative Gaff -d 5,5\ncondition Gaff unconscious\nsession end\nvictory party Gaff")
    assert pier(f"merge {there.path}")["conflicts"] == []
    assert (gained(pier), drafts(pier)) == ((75, 75), [])


@pytest.mark.parametrize("way", ["journal", "jsonl", "fork", "what-if"])
def test_a_copy_has_the_same_drafts(pier, tmp_path, way):
    pier.script(f"{FIGHT}damage Thug 50\ndismiss 10 --about Thug1\nsession end\nvictory Ada Gaff")
    copy = restored(pier, tmp_path, way)
    assert drafts(copy) == drafts(pier) == ["Victory over Thug (2)", f"{GAFF}, for Bo"]
    assert (gained(copy), copy("recap")["totals"]) == (gained(pier), pier("recap")["totals"])


def restored(table, tmp_path, way):
    copy, export = Table(tmp_path / f"{way}.karma"), tmp_path / f"export.{way}"
    if way in ("fork", "what-if"):
        table(f"fork {copy.path} {'--set karma.defeat=1' * (way == 'what-if')}")
    else:
        export.write_text(table.text(f"export --format {way}"), "utf-8")
        copy.text(f"{'run' if way == 'journal' else 'import'} '{export}'")
    return copy


def test_a_what_if_in_which_nothing_was_drafted_still_pays_the_award(table, tmp_path):
    table.script("""
        init Pier --set karma.starting=once
        character add Ada --stats "Ex Rm Gd Ex Ty Gd Ex" --earned 0
        character add Gaff --npc --stats "Ex Ex Ex Ex Ex Ex Ex"
        damage Gaff 40 --mental
        damage Gaff 40 -d 99,5
        victory Ada Gaff
    """)
    assert table("entry 6")["command"]["drafts"] == [5]
    fork = Table(tmp_path / "fork.karma")
    table(f"fork {fork.path} --set health.mental=separate")
    assert fork.show("Gaff", "status") == "conscious"
    assert fork.show("Ada", "karma.earned") == table.show("Ada", "karma.earned") > 0


@pytest.mark.parametrize("way", ["", "journal", "jsonl", "what-if"])
def test_an_earlier_release_leaves_no_draft_but_its_campaign_gets_them_from_now_on(pier, tmp_path, way):
    old = Table(tmp_path / "old.karma")
    opening = pier.text("export --format journal").replace("--release 1.2.0", "--release 1.1.0")
    old.text("run -", f"{opening}{FIGHT}damage Thug1 50")
    assert drafts(old) == []
    old("damage Thug2 50")
    copy = restored(old, tmp_path, way) if way else old
    assert drafts(copy) == ["Victory over Thug 2"]
    award = button(copy)
    press(copy, award)
    with pytest.raises(Refusal, match="no longer waiting"):
        press(copy, award)
    assert is_quiet(copy)


def test_drafts_are_listed_apart_from_the_events_that_programs_read(pier):
    answer = pier("damage Thug1 50")
    assert [event["kind"] for event in answer["events"]] == ["damage_taken", "knocked_out"]
    assert [event["kind"] for event in answer["drafting"]] == ["drafted"]


def test_the_award_for_a_secret_fall_or_an_unknown_foe_is_secret(pier):
    pier.script("""
        character add Shade --npc --like Gaff --secret
        initiative Shade -d 5,5
        condition Shade unconscious --secret
        fight end
        damage Gaff 500 -d 99,5 --secret
    """)
    assert [press(pier, button(pier)).secret for _ in range(2)] == [True, True]
    assert "Shade" not in pier.text("log --players --json")
    assert drafts(pier, "--players") == []


@pytest.mark.parametrize(
    "play",
    ["{fall}", "initiative Gaff -d 5,5\n{fall}", "initiative Gaff -d 5,5\n{fall}\nfight end"],
    ids=["alone", "in a fight", "after a fight"],
)
@pytest.mark.parametrize("flag", ["", "--secret"])
def test_a_typed_victory_is_as_secret_as_the_fall(pier, play, flag):
    pier.script("condition Gaff unconscious\nheal Gaff\ndismiss --all")
    pier.script(play.format(fall=f"condition Gaff unconscious {flag}"))
    pier("victory party Gaff")
    assert ("victory over Gaff" in pier.text("log --players")) != bool(flag)
    pier.script("undo\nvictory party Gaff --everyone")
    assert "victory over Gaff" in pier.text("log --players")


class TestIgnoredForYears:
    EVENING = "condition Gaff unconscious\nheal Gaff\nsession end\nsession start\n"
    EVENINGS = MOST_AT_HAND + 10

    @pytest.fixture
    def years(self, pier):
        pier.script(self.EVENING * self.EVENINGS)
        return pier

    def test_the_state_stops_growing_and_the_table_shows_a_few(self, years):
        with Campaign.open(years.path) as campaign:
            size = len(serialized(campaign.history().state))
            years.script(self.EVENING * self.EVENINGS)
            view = Application(campaign, Actor.the_judge()).view()
            assert len(view.state.drafts) == MOST_AT_HAND
            assert len(serialized(view.state)) < size * 1.02
            *shown, more = latest_drafts(view)
        assert (len(shown), more.suggestions[0].verb) == (MOST_DRAFTS_SHOWN, "pending")

    def test_the_oldest_is_still_listed_and_paid_once(self, years):
        assert drafts(years, "--all")[-1] == f"{GAFF}, in session 1"
        years.plays("""
            pending => shelved=true
            victory party Gaff --draft 7
            victory party Gaff --draft 7 => refused "no longer waiting"
            victory party Gaff --for-session 2
            dismiss 15
            recap --session 1 => totals.0.gained=75
        """)
        assert drafts(years, "--all")[-1] == f"{GAFF}, in session 4"
        assert (len(drafts(years)), is_quiet(years)) == (MOST_AT_HAND, True)

    def test_one_dismissal_clears_them_all_and_one_undo_restores_them(self, years):
        years("dismiss --all")
        assert years("pending") == years("pending --all") == {"pending": [], "shelved": False}
        years("undo")
        assert len(drafts(years, "--all")) == self.EVENINGS
