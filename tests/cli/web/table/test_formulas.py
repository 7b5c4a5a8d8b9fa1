"""A table's steps and tags, by touch (U2, U3)."""

from tests.cli.web.table.test_editing import editing, sent


def test_a_step_is_bought_in_three_taps_at_its_formula_s_price(finger, table):
    table('rules set advance.ability.step=5 "formulas.ability=200 * (new - current)"')
    judge = finger()
    judge.card("Ada")
    judge.tap("Advance")
    judge.tap("Reason (800) 6 to 10")
    assert (judge.taps, table.show("Ada", "karma.earned")) == (3, 1530 - 800)


def test_a_tag_is_put_on_and_another_taken_off(finger, table):
    table("character edit Ada --tag rookie --note x")
    table("rules set \"formulas.talent=usual / (1 + has('student'))\"")
    judge = finger()
    form = editing(judge)
    form.get_by_label("Remove rookie").check()
    judge.choose("Tag", "student")
    assert sent(judge, table) == {"tag": ["student"], "untag": ["rookie"]}
    table("character edit Bo --tag rookie --note x")
    judge = finger()
    editing(judge).locator("#field-tag select").first.select_option("rookie")
    sent(judge, table)
    assert table.show("Ada", "tags") == ["rookie"]
