import re

import pytest

from tests.table import Table


def test_a_reply_itemises_the_modifiers_and_gives_the_odds_and_the_cost(lumen):
    line = "enhance Lumen Laser --percent 45 --fp 1 --mod -1"
    for text in (lumen.text(f"{line} --dry-run"), lumen.text(f"{line} --dice 4,4,3")):
        assert "Will 14, -5 for +45%, +1 extra FP, +2 Talent, -1 situation: needs 11 or less" in text
        assert "62.5%" in text
        assert "3 FP" in text


def test_a_dry_run_quotes_every_member_of_a_link(choir):
    assert [it["target"] for it in choir("link Trio Ana,Ben,Cho --dry-run")["quotes"]] == [13, 11, 12]


def test_combine_shows_its_working(ring):
    assert "20 + 11/2 + 10/4 = 28" in ring.text("combine Ring Ana Telekinesis")


def test_the_stunt_history_counts_what_stands(lumen):
    lumen.plays("""
        improvise Lumen Laser --as Flash --points 10 --dice 5,5,5
        improvise Lumen Laser --as flash --points 10 --fp 1 --dice 3,3,3
        enhance Lumen Flight --percent 10 --dice 1,1,1
        maintain Lumen Flight --dice 6,6,6,1 --secret
        effort Lumen Laser --percent 5
        undo
        stunts Lumen => attempts=4 successes=2 fp=9 stunts.#=2 stunts.0.critical_failures=1
        stunts => stunts.1.aim=Flash stunts.1.attempts=2 stunts.1.successes=1 stunts.1.fp=7
        stunts --players => attempts=3
        stunts --as-of 6 => attempts=1
    """)
    assert "2 of 4 attempts worked, for 9 FP" in lumen.text("stunts")


def test_the_common_reports_follow_fp_and_stunts(lumen):
    lumen.plays("""
        session start
        enhance Lumen Laser --percent 10 --with Homing --allowed --dice 6,6,6,2
        wait 10 minutes
        statement Lumen --of FP => closing=19 lines.1.amount=-2 lines.2.amount=1
        why Lumen fp => value=19 entries.#=3
        why Lumen abilities.Laser.available => entries.1=7
        audit => balanced=true findings.#=1 findings.0.entries.0=7
    """)
    assert "Critical failure" in lumen.text("stats Lumen")
    assert "enhanced +10% (Homing): critical failure, 2 FP" in lumen.text("recap")
    assert "Light owes a crippling check" in lumen.text("status")
    assert "owes a crippling check" in lumen.text("effort Lumen Laser --percent 5 --dice 3,3,3")


def test_players_learn_nothing_of_an_npc_through_a_link(ring):
    ring.plays("""
        character edit Cho --npc --note turned
        character edit Dev --npc --note turned
        link Plot Cho,Dev
        show Plot --players => refused "There is no" Plot
        show Ring --players => members.2=Cho
        combine Ring Ana Telekinesis --players => refused "players cannot see"
    """)


SEEN_BY_PLAYERS = (
    *(
        "log",
        "entry 6",
        "entry 7",
        "show Lumen",
        "show Lumen --as-of 6",
        "status",
        "replay",
        "stunts",
        "stats",
    ),
    *("audit", "diff 5 6", "why Lumen abilities", "statement Lumen --of FP", "log --search impossible"),
    *("log --search secret", "log --kind proved_futile"),
)


@pytest.mark.parametrize("stunt_dice", ["3,3,3", "5,5,5"])
def test_players_cannot_tell_an_impossible_stunt_from_an_ordinary_one(tmp_path, stunt_dice):
    def seen(folder, options):
        folder.mkdir()
        table = Table(folder / "test.karma")
        table.script(f"""
            init Test --system gurps
            character add Lumen --iq 12 --trait Overconfidence
            power add Lumen Light --source super --talent 2
            ability add Lumen Laser --power Light --points 40
            session start --date 2026-01-01
            improvise Lumen Laser --as Mend --points 10 {options}{stunt_dice}
            use Lumen {"Mend" if stunt_dice == "3,3,3" else "Laser"}
        """)
        lines = [f"{line} --players{form}" for line in SEEN_BY_PLAYERS for form in ("", " --json")]
        lines += ["recap", *(f"export --players --format {it}" for it in ("csv", "markdown", "hledger"))]
        return {line: re.sub(r"[0-9a-f]{32,}|\d\d:\d\d(:\d\d)?", "", table.text(line)) for line in lines}

    assert seen(tmp_path / "a", "--impossible --rashness 3 --dice 6,6,5,") == seen(tmp_path / "b", "--dice ")
