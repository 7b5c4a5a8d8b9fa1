"""The taps of an attack with a stunt, on several targets, and of one that is resisted."""

from itertools import pairwise

from tests.cli.web.table.touching import in_view, last


def test_an_attack_with_a_stunt_takes_three_taps_and_one_for_each_further_target(finger, table):
    table.script("""
        character add Bot --minion --count 3 --stats "Gd Ty Ty Gd Pr Pr Pr"
        initiative Siren,Bot
    """)
    judge = finger()
    stunts = judge.page.get_by_role("group", name="Attack with a stunt")
    judge.card("Ada")
    judge.touch(stunts.get_by_role("button", name="Loop"))
    judge.tap("Siren")
    assert (judge.taps, last(table)["rolls"][0]["purpose"]) == (3, "stunt")

    judge.card("Ada")
    judge.touch(stunts.get_by_role("button", name="Loop"))
    judge.pick("Also Bot 1")
    judge.pick("Also Bot 2")
    judge.tap("Siren")
    assert (judge.taps - 3, len(last(table)["command"]["target"])) == (5, 3)
    assert table.show("Ada", "stunts.Loop.attempts") == 2


def test_each_of_several_due_checks_takes_one_tap_with_a_real_die(finger, table):
    table.script("""
        character edit Siren --power Song=In --attack Song,resisted_by=Psyche --note new
        attack Siren party Song
        rules set dice=ask
    """)
    judge = finger()
    assert in_view(judge.page.get_by_role("button", name="Resist").first)
    for _ in range(2):
        waiting = judge.page.locator("#dock form", has=judge.page.get_by_role("button", name="Resist")).first
        waiting.locator('[data-digit="5"]').click()
        judge.touch(waiting.get_by_role("button", name="Resist", exact=True))
    assert judge.taps == 2
    assert [list(table.show(name, "effects")) for name in ("Ada", "Bo")] == [["Song"], ["Song"]]


def test_an_open_kill_says_that_it_is_one(finger, table, expect):
    table("character edit Ada --attack Bolt=energy --note x")
    judge = finger()
    judge.card("Ada")
    judge.unfold()
    judge.digits("100")
    judge.tap("Bolt energy")
    judge.tap("Siren")
    expect(judge.page.locator("#result figcaption")).to_contain_text("Red, kill so far")
    expect(judge.page.locator("#waiting")).to_contain_text("Ada has rolled a kill, and must soften or pass")


def test_the_labels_of_a_low_columns_bands_stand_apart(finger, table):
    table("roll Ada Reason --cs -1 --dice 100")
    labels = finger().page.locator("#latest .bands text")
    assert labels.all_text_contents() == ["W 1", "G 56", "Y 86", "R 100"]
    boxes = [label.bounding_box() for label in labels.all()]
    assert all(left["x"] + left["width"] < right["x"] for left, right in pairwise(boxes))
