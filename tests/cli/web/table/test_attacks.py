"""The taps of an attack with a stunt, on several targets, and of one that is resisted."""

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
