"""Buttons that come under the finger, and requests that wait in little room."""

import pytest

from tests.cli.web.table.touching import BOUNCE_SECONDS, READING_SECONDS, in_view, last, middle_of


@pytest.fixture
def requests(served, table):
    for amount in (1, 2, 3, 4):
        table(f'request Ada "award Ada {amount} pluck"')


def still_waiting(table):
    return len(table("requests")["requests"])


def button(finger, name, within="#dock"):
    return finger.page.locator(within).get_by_role("button", name=name).first


def stopped_clock(finger):
    """However slow the machine, only the time that a test lets pass has passed. Returns what lets it."""
    finger.page.evaluate("""() => {
        window.clock = performance.now() + 5000;
        performance.now = () => clock;
        Object.defineProperty(Event.prototype, "timeStamp", { get: () => clock });
    }""")
    return lambda seconds: finger.page.evaluate("seconds => { clock += 1000 * seconds }", seconds)


def tap_at(finger, spot):
    """Whether the page took the tap."""
    finger.page.mouse.click(*spot)
    finger.page.locator("[aria-busy=true]").first.wait_for(state="detached")
    return not finger.page.locator(".too-soon").count()


@pytest.mark.parametrize(("name", "gap"), [("Approve", 0.4), ("Approve", 0.6), ("Decline", 0.9)])
def test_a_double_tap_answers_one_request(requests, finger, table, name, gap):
    judge = finger()
    wait, spot = stopped_clock(judge), middle_of(button(judge, name))
    assert tap_at(judge, spot)
    wait(gap)
    assert not tap_at(judge, spot) and still_waiting(table) == 3
    wait(READING_SECONDS)
    assert tap_at(judge, spot) and still_waiting(table) == 2


def test_a_tap_aimed_before_ones_own_answer_came_does_not_land_on_another_request(requests, finger, table):
    judge = finger()
    judge.touch(judge.page.locator("#folded-requests summary"))
    wait = stopped_clock(judge)
    first, second = (middle_of(judge.page.get_by_role("button", name="Approve").nth(n)) for n in (0, 1))
    assert tap_at(judge, first)
    wait(0.5)
    assert not tap_at(judge, second) and still_waiting(table) == 3


@pytest.mark.parametrize("line", ["decline 13", "roll Bo Agility -k ask --need red -d 20"])
def test_a_button_that_another_device_brings_waits_to_be_read(requests, finger, table, expect, line):
    judge = finger()
    wait = stopped_clock(judge)
    table(line)
    expect(judge.page.locator("body")).to_have_attribute("data-head", "17")
    spot = middle_of(judge.page.locator("#waiting").get_by_role("button").first)
    wait(0.5)
    assert not tap_at(judge, spot) and last(table)["entry"] == 17
    wait(READING_SECONDS)
    assert tap_at(judge, spot) and last(table)["entry"] == 18


def test_a_button_that_stays_put_is_not_held_up_by_another_device(requests, finger, table, expect):
    judge = finger()
    stopped_clock(judge)
    table('request Bo "award Bo 1 wit"')
    expect(judge.page.locator("#waiting")).to_contain_text("5 requests")
    assert tap_at(judge, middle_of(button(judge, "Approve"))) and still_waiting(table) == 4


def test_menus_and_the_same_button_again_need_no_wait(finger, table):
    judge = finger()
    wait = stopped_clock(judge)
    assert tap_at(judge, middle_of(button(judge, "Ada", "main")))
    assert tap_at(judge, middle_of(button(judge, "Agility"))) and last(table)["command"]["verb"] == "roll"
    for name in ("Next turn", "Undo"):
        wait(READING_SECONDS)
        before = last(table)["entry"]
        for _ in range(3):
            assert tap_at(judge, middle_of(button(judge, name)))
            wait(BOUNCE_SECONDS)
        assert last(table)["entry"] == before + 3


def test_several_requests_take_little_room_and_less_off_the_table(requests, finger, served, table, expect):
    judge = finger()
    waiting = judge.page.locator("#waiting")
    approve = waiting.get_by_role("button", name="Approve")
    assert approve.count() == 1 and in_view(approve) and waiting.bounding_box()["height"] < 160
    judge.page.goto(served.link("Judge") + "import")
    assert approve.count() == 0 and waiting.bounding_box()["height"] < 50
    judge.touch(waiting.get_by_text("4 requests are waiting"))
    judge.touch(approve.nth(1))
    expect(approve).to_have_count(3)
    assert last(table)["command"]["entry"] == 14
    assert finger("Ada").page.get_by_text("Waiting for the Judge").locator("visible=true").count() == 1
