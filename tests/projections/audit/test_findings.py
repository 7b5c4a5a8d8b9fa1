import json

import pytest

from ledger.faserip.karma import victories
from projections.audit import findings


def found(table, options=""):
    return [(it["kind"], it["entries"]) for it in table(f"audit {options}")["findings"]]


POOL = "award Ada 900 heist; pool create Watch Ada,Bo; pool give Watch Ada 800; pool leave Watch Bo"
OPEN_ROLL = "roll Ada agility -k ask --need yellow -d 40"
PLANTED = {
    "a roll undone": ("roll Ada A -d 5; undo; roll Ada A -d 90", "reroll", [4, 5, 6]),
    "a roll undone twice": ("roll Ada A; undo; roll Ada A; undo; roll Ada A", "reroll", [4, 5, 6, 7, 8]),
    "a roll with play between": ("roll Ada A -d 5; undo; roll Bo F; note x; roll Ada A", "reroll", [4, 5, 8]),
    "a roll reverted": ("roll Ada A -d 5; note x; revert 4; roll Ada A -d 90", "reroll", [4, 6, 7]),
    "the worse of two reverted": ("roll Ada A -d 5; roll Ada A -d 90; revert 4", "reroll", [4, 5]),
    "Karma declared after the die": ("roll Ada A -d 30; undo; roll Ada A -d 30 -k 10", "reroll", [4, 5, 6]),
    "a Kill check": ("damage Bo 99 -d 1; undo; damage Bo 99 -d 99,1", "reroll", [4, 5, 6]),
    "a pass turned to a pay": (f"{OPEN_ROLL}; pass Ada; undo; pay Ada", "reroll", [5, 6, 7]),
    "a pay turned to a pass": (f"{OPEN_ROLL}; pay Ada; undo; pass Ada", "reroll", [5, 6, 7]),
    "a share banked": (f"{POOL}; bank Bo 100", "pool-laundering", [7, 8]),
    "a share spent on a raise": (f"{POOL}; advance Bo agility --to 7", "pool-laundering", [7, 8]),
    "a share passed through a second pool": (
        f"{POOL}; pool create Wash Ada,Bo; pool give Wash Bo 400; pool dissolve Wash; bank Bo 200",
        "pool-laundering",
        [10, 11],
    ),
    "an award": ('award party 20 "the dam"; note x; award Ada 20 "The Dam"', "double-award", [4, 6]),
    "an award thought forgotten": (
        "session start; award Ada 20 dam; session end; session start; award Ada 20 dam --for-session 1",
        "double-award",
        [5, 8],
    ),
    "a victory": ("victory party Rm; victory party Rm", "double-award", [4, 5]),
    "an edit": ("character edit Ada --earned 5 --note why", "sheet-edit", [4]),
    "a crime rewarded": ("deed Ada robbery --role commit --gain", "overruled-rule", [4]),
    "death waved away": ("condition Bo dead; condition Bo conscious", "overruled-rule", [5]),
    "a cheap power": (
        "rules set buy.power=3000; award Ada 9 x; buy Ada power Ice --rank Gd --price 9 --note y",
        "overruled-rule",
        [6],
    ),
    "a house rule": ("session start; rules set karma.defeat=1", "mid-session-rule", [5]),
    "a check": ("award Ada 20 dam; check Ada karma.earned=20; revert 4", "broken-check", [5]),
}
HONEST = {
    "an award mended": "award Ada 500 dam; undo; award Ada 50 dam",
    "undo and redo": "roll Ada A -d 5; undo; redo; roll Ada A -d 90",
    "the wrong hero": "roll Ada A -d 5; undo; roll Bo A -d 5; roll Ada A -d 90",
    "the wrong trait": "roll Ada A -d 5; undo; roll Ada F -d 90",
    "the same die again": "roll Ada A -d 90; undo; roll Ada A -d 90 --cs 1",
    "two rolls typed again": "roll Ada A -d 5; roll Ada A -d 9; undo; undo; roll Ada A -d 5; roll Ada A -d 9",
    "another evening": "session start; roll Ada A -d 5; undo; session end; session start; roll Ada A -d 90",
    "much later": "roll Ada A -d 5; undo; " + "turn; " * 25 + "roll Ada A -d 90",
    "a share spent in play": f"{POOL}; spend Bo 400 rescue; award Bo 50 own; bank Bo 50",
    "one's own gift back": f"{POOL}; bank Ada 500",
    "a pool from paper": "pool create Watch Ada,Bo --balance 101; pool dissolve Watch; bank Bo 51",
    "a weekly award": "session start; award Ada 5 came; session end; session start; award Ada 5 came",
    "two robberies": "deed Ada robbery; turn; deed Ada robbery",
    "a double award put right": "award Ada 20 dam; award Ada 20 dam; bank Ada 40; correct 5 --amount 0",
    "a rule between sessions": "session start; session end; rules set karma.defeat=1; defeat Ada",
    "a check before a correction": "award Ada 20 dam; check Ada karma.earned=20; correct 4 --amount 2",
    "an edit undone": "character edit Ada --earned 5 --note why; undo",
}


@pytest.mark.parametrize(("play", "kind", "entries"), PLANTED.values(), ids=PLANTED)
def test_a_planted_finding_is_listed_with_its_entries(heroes, play, kind, entries):
    heroes.script(play.replace("; ", "\n"))
    assert found(heroes) == [(kind, entries)]


@pytest.mark.parametrize("play", HONEST.values(), ids=HONEST)
def test_honest_play_gives_no_findings(heroes, play):
    heroes.script(play.replace("; ", "\n"))
    assert found(heroes) == []


def test_an_outcome_that_a_mended_rule_decides_differently_is_found_and_stands(heroes, monkeypatch):
    heroes.script("victory Ada Rm\nbank Ada 30")
    worth_of = victories.worth_of
    monkeypatch.setattr(victories, "worth_of", lambda *given: worth_of(*given)._replace(karma=1))
    assert found(heroes) == [("decided-differently", [4])]
    assert "Today: Ada gains 1 Karma" in heroes.text("audit")
    assert heroes.show("Ada", "karma.advancement") == 30


def test_commands_that_a_fork_skipped_are_not_decided_again(heroes, tmp_path):
    heroes.script("award Ada 30 x\nsoften Ada\nsoften Ada")
    heroes(f"fork {tmp_path / 'dear.karma'} --set karma.soften=60")
    heroes.path = tmp_path / "dear.karma"
    assert "Skipped" in heroes.text("log")
    assert found(heroes) == []


def test_a_name_narrows_the_findings_and_a_point_cuts_them(heroes):
    heroes.script("roll Ada A -d 5\nundo\nroll Ada A -d 90\naward Bo 5 x\naward Bo 5 x")
    assert found(heroes, "Bo") == [("double-award", [7, 8])]
    assert found(heroes, "--as-of 7") == [("reroll", [4, 5, 6])]


def test_findings_past_the_limit_are_counted(heroes, monkeypatch):
    monkeypatch.setattr(findings, "MOST_OF_A_KIND", 2)
    heroes.script("award Bo 5 x\n" * 6)
    report = heroes("audit")
    assert (len(report["findings"]), report["omitted"]) == (2, {"double-award": 3})


def test_players_learn_no_secret_from_the_reports_that_explain(heroes):
    heroes.script("""
        character add Siren --npc --stats "Am Am Am Am Am Am Am" --earned 4321
        roll Siren A -d 5
        undo
        roll Siren A -d 90
        roll Ada A -d 6 --secret
        undo
        roll Ada A -d 91 --secret
        award Ada 20 "the bribe" --secret
        award Ada 20 "the bribe" --note blackmail
        hide 12
        character edit Ada --earned 5 --note blackmail --secret
        check Siren karma.earned=4321
    """)
    assert len(found(heroes)) == 4
    assert found(heroes, "--players") == []
    assert heroes("audit --players")["balanced"]
    assert heroes("stats --players")["dice"] == []
    for line in ("audit", "audit --as-of 12", "stats", "why Ada karma", "diff 1", "diff 3 12"):
        seen = heroes.text(f"{line} --players") + json.dumps(heroes(f"{line} --players"))
        assert not [word for word in ("Siren", "4321", "4,321", "bribe", "blackmail") if word in seen], line
    for line in ("audit Siren", "stats Siren", "why Siren health"):
        heroes.refused(f"{line} --players", because="Siren")
