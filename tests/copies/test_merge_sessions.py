"""Evenings that two copies began apart."""

import pytest

from tests.copies.campaigns import PLAIN, check_sound, state
from tests.copies.pairs import asked, both_ways, copy_of, here, take, there

__all__ = ["here", "there"]


def evening(title, day, lines="", options="", ended=True):
    return f"session start {title} --date 2026-03-{day:02} {options}\n{lines}\n{'session end' * ended}"


def series(table):
    recaps = (table(f"recap --session {number}") for number in range(1, state(table).next_session))
    return [(recap["title"], recap["date"][-2:], recap["open"]) for recap in recaps]


def attended(table, *names):
    return [table.show(name, "lifetime.sessions") for name in names]


def awards(table, name):
    return {
        line["reason"]: line["session"] for line in table(f"statement {name}")["lines"] if line["session"]
    }


@pytest.mark.parametrize("reverse", [False, True])
def test_two_evenings_that_share_a_number_stay_two_in_order_of_date(here, there, reverse, tmp_path):
    first = "award party 10 docks\nnote tide"
    here.script(evening("Docks", 7, first, "--absent Bo") + "\naward Ada 1 late --for-session 1")
    there.script(evening("Tower", 14, "award party 20 tower") + "\naward Ada 2 later --for-session 1")
    both_ways(*((there, here) if reverse else (here, there)))
    for name, table in (("ours", here), ("theirs", there)):
        assert series(table) == [("Docks", "07", False), ("Tower", "14", False)]
        assert attended(table, "Ada", "Bo") == [2, 1]
        assert awards(table, "Ada") == {"docks": 1, "late": 1, "tower": 2, "later": 2}
        assert "tide" in table.text("recap --session 1") and "tide" not in table.text("recap --session 2")
        for reader in ("", "--players"):
            log = table.text(f"log --session 2 {reader}")
            assert "Session 2 starts" in log and "tower" in log and "docks" not in log
        assert (table("recap")["title"], table("briefing")["last_session"]["session"]) == ("Tower", 2)
        check_sound(table, tmp_path / name)
    there.script(f"session edit 2 --title Spire\n{evening('Next', 21)}")
    both_ways(here, there)
    assert [title for title, _, _ in series(here)] == ["Docks", "Spire", "Next"]


def test_several_evenings_interleave_and_one_undo_takes_that_back(here, there):
    here.script("\n".join(evening(f"Ours{day}", day, f"award Ada {day} on-{day}") for day in (2, 4, 6)))
    there.script("\n".join(evening(f"Theirs{day}", day, f"award Ada {day} on-{day}") for day in (1, 3, 5)))
    before = state(here)
    take(here, there)
    here("undo")
    assert state(here) == before
    both_ways(here, there)
    for table in (here, there):
        assert awards(table, "Ada") == {f"on-{day}": day for day in range(1, 7)}


@pytest.mark.parametrize("reverse", [False, True])
def test_only_the_later_of_two_open_evenings_stays_open(here, there, reverse, tmp_path):
    here.script(evening("Docks", 7, ended=False))
    there.script(evening("Tower", 14, f"character add Thug --minion {PLAIN}", "--absent Bo", ended=False))
    both_ways(*((there, here) if reverse else (here, there)))
    for table in (here, there):
        assert series(table) == [("Docks", "07", False), ("Tower", "14", True)]
        assert (table.show("Bo", "absent"), table.show("Thug", "retired")) == (True, False)
        assert attended(table, "Ada", "Bo") == [2, 1]
    check_sound(there, tmp_path / "sound")


def test_a_hero_attends_only_the_evenings_of_the_copy_that_had_them(here, there):
    here.script(f"character add Cy {PLAIN}\n{evening('Docks', 7)}")
    there.script(evening("Tower", 14, f"character add Dee {PLAIN}"))
    both_ways(here, there)
    assert attended(here, "Ada", "Cy", "Dee") == [2, 1, 1]


@pytest.mark.parametrize(("answer", "title", "sessions"), [("here", "Docks", 0), ("there", "Quay", 1)])
def test_one_evening_in_both_copies_asks_for_its_title_and_attendance(here, there, answer, title, sessions):
    here.script(evening("Docks", 7, options="--absent Bo"))
    there.script(evening("Quay", 7, f"character add Cy {PLAIN}"))
    assert asked(here, there) == [("Docks", "Quay"), ("was absent", "was there")]
    both_ways(here, there, f"--answer {answer}")
    for table in (here, there):
        assert series(table) == [(title, "07", False)]
        assert attended(table, "Ada", "Bo", "Cy") == [1, sessions, 1]


def test_one_date_is_one_evening_whatever_its_numbers(here, there):
    here.script(f"{evening('Docks', 7)}\n{evening('Tower', 14)}")
    there.script(evening("Tower", 14, "award Ada 5 tower"))
    both_ways(here, there)
    for table in (here, there):
        assert (len(series(table)), awards(table, "Ada")) == (2, {"tower": 2})


def test_a_hero_who_came_late_there_has_attended_here(here, tmp_path):
    here("session start --absent Bo")
    there = copy_of(here, tmp_path / "there.karma")
    here("session end")
    there("character return Bo")
    both_ways(here, there)
    assert attended(here, "Bo") == [1]


def test_attendance_can_be_mended_afterwards(here):
    here.script(evening("Docks", 7, options="--absent Bo"))
    here("session edit 1 --present Bo --absent Ada")
    here("award party 5 late --for-session 1")
    assert (attended(here, "Ada", "Bo"), awards(here, "Ada"), awards(here, "Bo")) == ([0, 1], {}, {"late": 1})
    here.refused("session edit 1 --present Bo", because="already counts as present in session 1")
