"""E8: notes on powers, talents and gear, and the words that never name an item."""

import pytest

from ledger.common.lists import kept_whole, split
from ledger.faserip.characters.items import SHAPES

ADA = 'character add Ada --stats "Ex Rm Gd Ex Ty Gd Ex"'


@pytest.fixture
def ada(table):
    table.script(f"""
        init Notes
        {ADA} --power "Blast=Rm,note=Only by day, Never twice, Flight=Gd,cost=2" --player Ann
        character edit Ada --gear "Rope,note=50 feet, nylon, Torch, shield=Rm,note=dented"
        character edit Ada --talent "Guns,note=pistols,tier=2, Law" --note new
    """)
    return table


def notes(table, name="Ada"):
    sheet = table(f"show {name}")
    return {name: row["note"] for sort in ("powers", "gear", "talents") for name, row in sheet[sort].items()}


def test_a_note_runs_on_up_to_the_next_item(ada):
    assert notes(ada) == {
        "Blast": "Only by day, Never twice",
        "Flight": None,
        "Rope": "50 feet, nylon",
        "Torch": None,
        "shield": "dented",
        "Guns": "pistols",
        "Law": None,
    }


def test_a_note_outlasts_an_edit_is_copied_and_goes_with_its_item(ada):
    ada.plays("""
        character edit Ada --power Blast=In --gear "Rope,note=none" --note raised
        character add Twin --like Ada --talent "Guns,note=rifles"
        show Twin => powers.Blast.note="Only by day, Never twice" gear.Rope.note=null talents.Guns.note=rifles
        character edit Ada --drop shield
        character edit Ada --gear shield
        show Ada => gear.shield.note=null
    """)


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ('--gear "Smoke bombs=Gd,count=6"', "does not apply to gear"),
        ('--gear "Smoke bombs=Gd, Count=6"', "does not apply to gear"),
        ("--gear count=6", "cannot name gear"),
        ('--gear "Hammer=Rm,material=In"', "a part of an attack"),
        ('--power "Blast=Rm,area"', "a part of an attack"),
        ('--power "Blast=Rm,tier=2"', "takes cost and note"),
        ('--talent "Guns,cost=2"', "does not apply to a talent"),
        ('--attack "Claws=edged,note=sharp"', "does not apply to an attack"),
        ('--contact "Jo,note=nights"', "takes only a name"),
        ('--attack "Claws=edged,area=often"', "value for area"),
        ('--attack "Claws=edged,kind="', "a value"),
        ('--attack "Gaze,mental"', "needs no form"),
        ('--attack "Gaze,resisted_by=Luck"', "ability"),
        (f'--gear "Rope,note={"long " * 61}"', "300 characters"),
        (f"--gear {'x' * 101}", "100 characters"),
    ],
)
def test_a_detail_that_does_not_apply_is_refused(table, option, cause):
    table.plays(f'init Notes\n{ADA} {option} => refused "{cause}"')


def test_an_older_campaign_still_reads_those_words_as_items_and_keeps_them(table):
    table.plays(f"""
        init Old --set sheets.details=false
        {ADA} --gear "Smoke bombs=Gd,count=6"
        character edit Ada --attack "Blaze=energy,area" --note new => refused sheets.details
        rules set sheets.details=true
        character edit Ada --gear count=5
        show Ada => gear.count.number=5
    """)


@pytest.mark.parametrize("note", ["Big, Red=Rm", "x,cost=3", '6" long, Sharp', "(half, Open"])
def test_a_note_from_a_form_may_hold_anything(table, note):
    [item] = split(kept_whole(f"Rope, old=Gd,note={note}", SHAPES["gear"]), SHAPES["gear"])
    assert item.startswith("Rope, old=Gd,note=")
    table.script(
        f"init Notes\n{ADA} --gear '{kept_whole(f'Rope,note={note}'.replace(chr(34), ''), SHAPES['gear'])}'"
    )
    assert notes(table) == {"Rope": note.replace('"', "")}


def test_players_keep_the_note_that_they_knew_when_it_is_changed_in_secret(ada):
    ada.plays("""
        character edit Ada --gear "Rope,note=cursed, Torch,note=stolen" --secret
        show Ada => gear.Rope.note=cursed
        show Ada --players => gear.Rope.note="50 feet, nylon" gear.Torch.note=null
    """)


def test_the_sheet_shows_each_note(ada):
    sheet = ada.text("show Ada")
    assert "Guns: pistols; Rope: 50 feet, nylon" in sheet
    assert "Only by day, Never twice" in sheet
