"""Players' `why` on words and totals follows their own sheet, without a replay. What went in secret is unexplained."""

import pytest

from ledger.system import system_names
from tests.projections.test_secrets import FEATURES, OPENINGS, STATS, WORLDS, lines_in
from tests.table import Table

KEYS = {
    "faserip": "powers stunts gear talents contacts quirks effects attacks real_name about lifetime",
    "gurps": "skills traits powers abilities lifetime",
    "storypath": "weapons lifetime",
}
AFTERWARDS = {
    "faserip": """
        character edit Ada --note x --power Sonar=Gd --quirk shy
        character edit Ada --note x --power slip=Gd --about slip
        undo
        roll Ada xyzzy-ray -d 50
        stunt try Ada xyzzy-dive -d 99
        character edit Ada --note x --real-name "Jo Known"
    """,
    "gurps": """
        improvise Ada Lift --as Shove --points 5 --impossible -d 2,2,2
        wait 1 day
        use Ada xyzzy-ray
        ability edit Ada Lift --note x --points 12
    """,
    "storypath": """
        character edit Ada --note x --weapon Club=bashing
        attack Ada Bo "Close Combat+Might" --weapon xyzzy-knife -d 8
    """,
}
SPENDING = "award Ada 30 patrol\nspend Ada 4 rent --secret\nspend Ada 3 tea\nspend Ada 2 slip --secret\nundo"


@pytest.mark.parametrize("system", system_names())
def test_each_step_is_what_the_players_sheet_then_showed(table, monkeypatch, system):
    monkeypatch.delattr("projections.history.tracing._seen_by")
    script = f"init Test --system {system}\n{OPENINGS[system]}\nsession start\n{FEATURES[system]}"
    table.script("\n".join(lines_in({**WORLDS[0], "stats": STATS}, script)))
    for line in filter(str.strip, f"{AFTERWARDS[system]}\n{SPENDING}".splitlines()):
        table(line)
    points = [entry["entry"] for entry in table("log --all")["entries"] if entry["entry"] > 1]
    struck = table("log --search slip --all")["entries"]
    points = sorted(set(points) - {entry["entry"] for entry in struck})
    sheets = {point: table(f"show Ada --players --as-of {point}") for point in points}
    for key in KEYS[system].split():
        expected, last = [], None
        for point, sheet in sheets.items():
            if sheet[key] != last:
                expected.append((point, last := sheet[key]))
        why = table(f"why Ada {key} --players")
        assert [(step["entry"], step["after"]) for step in why["steps"]] == expected, key
        assert "slip" not in str(why)
        latest = table(f"why Ada {key} --players --last 1")
        assert (latest["steps"], latest["earlier"]) == (why["steps"][-1:], len(expected) - 1)


def test_what_went_in_secret_is_neither_spent_nor_lost_to_players(tmp_path):
    reports = ("show Ada", "standings", "stats", "audit", "why Ada lifetime", "why Ada lifetime.spent")
    told = []
    for verb in ("spend", "penalize"):
        table = Table(tmp_path / f"{verb}.karma")
        table("init Test")
        table.script(
            f"character add Ada {STATS}\nsession start\naward Ada 50 patrol\n{verb} Ada 10 x --secret"
        )
        told.append([table.text(f"{report} --players") for report in reports])
        (hero,) = table("standings --players")["heroes"]
        assert (hero["earned"], hero["spent"], hero["unexplained"]) == (50, 0, 10)
        books = table("audit --players")["totals"]["Karma"]
        assert (books["losses"], books["spending"], books["unexplained"]) == (0, 0, 10)
        assert table("show Ada")["lifetime"]["unexplained"] == 0
        assert all("unexplained" in text.lower() for text in told[-1][:4])
    assert told[0] == told[1]


def test_a_debt_that_a_secret_award_repays_is_not_unexplained(table):
    table("init Test")
    table.script(f"character add Ada {STATS}\naward Ada 50 patrol\nspend Ada 50 rent\ncorrect 3 --amount 30")
    table("award Ada 25 x --secret")
    assert table("show Ada --players")["lifetime"] == table("show Ada")["lifetime"]
