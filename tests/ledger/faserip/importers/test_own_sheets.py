"""What `show` prints reads back as the same sheet."""

import pytest

from tests.table import Table

ADA = (
    'character add "Ada (the Bold)" --stats "Ex Rm 12 Ex Ty Gd 1000" --player Sam --ethos chaotic --popularity -12 '
    '--resources 22 --power Flight=32 --power "Body Armor=Gd" --power "Resist: Cold=ShX" --power Luck=Ty '
    '--talent "Guns,tier=2,helps=shooting" --talent "Bilingual (Welsh, Dutch)" --talent Weapons '
    '--contact S.H.I.E.L.D. --contact "Dr. Who Knows" --quirk Allergy --gear Rope --gear Shield=Rm '
    '--attack Shield=blunt --attack "Bite=edged,damage=Gd,trait=Agility" --attack Punch=blunt --force-field Ex '
    '--real-name "Ada Marsh" --about "Born at sea. Powers: none, she says. Fighting: Poor" '
    "--earned 1450 --banked 30 --health 40 --lost-ranks 1"
)
HEROES = {
    "whole": [
        ADA,
        "stunt add Ada Dive --power Flight --successes 3",
        "stunt add Ada Loop --power Flight --successes 10",
    ],
    "unusual": [
        'character add Ada --stats "Ty Ty Ty Ty Ty Ty Ty" --power Hide=Rm --protection Hide=energy,cold,fire '
        '--attack "Blast=energy,damage=Ex,kind=fire,area" --attack "Club=blunt,material=Rm" '
        '--attack "Gaze,resisted_by=Psyche,mental"'
    ],
    "bare": ['character add Ada --stats "Ty Ty Ty Ty Ty Ty Ty"'],
    "down": ['character add Ada --stats "Ty Ty Ty Ty Ty Ty Ty" --npc --health 0 --armor Gd'],
    "retired": ['character add Ada --stats "Ty Ty Ty Ty Ty Ty Ty"', "character retire Ada"],
}


@pytest.mark.parametrize("rules", ["case", "classic"])
@pytest.mark.parametrize("form", ["text", "json"])
@pytest.mark.parametrize("hero", HEROES)
def test_our_own_sheet_reads_back(table, saved, tmp_path, hero, form, rules):
    other = Table(tmp_path / "other.karma")
    for it in (table, other):
        it(f"init Test --rules {rules}")
    for line in HEROES[hero]:
        table(line)
    path = saved(table.text("show Ada") if form == "text" else table("show Ada"))
    (file,) = other(f"import {path}")["files"]
    assert (file["warnings"], file["unread"], file["sheets"][0]["unread"]) == ([], [], [])
    assert other("show Ada") == table("show Ada")
    if hero != "retired":
        assert table(f"import {path}")["files"][0]["sheets"][0]["outcome"] == "same"


def test_notes_read_back_from_the_json(table, saved, tmp_path):
    other = Table(tmp_path / "other.karma")
    for it in (table, other):
        it("init Test")
    table(
        f'{HEROES["bare"][0]} --power "Glow=Gd,note=by day, at sea" --talent Law,note=tort --gear Rope,note=long'
    )
    path = saved(table("show Ada"))
    other(f"import {path}")
    assert other("show Ada") == table("show Ada")
    assert table(f"import {path}")["files"][0]["sheets"][0]["outcome"] == "same"
