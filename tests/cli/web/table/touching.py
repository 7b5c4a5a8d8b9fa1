"""A finger on the page, which counts its taps. Digits and scrolling are free."""

import math
import time

from ledger.faserip.state import ABILITIES

CAMPAIGN = """
    init "Night Watch" --seed 7
    character add Ada --player Sam --stats "Ex Rm Gd Ex Ty Gd Ex" --power Flight=Rm --power Bolt=Ex --earned 1500
    character edit Ada --attack Bolt=force --note "from paper"
    character add Bo --player Kim --stats "Rm Gd Am In Ty Ty Gd" --earned 900 --armor Ty
    session start "Last week"
    character add Thug --npc --minion --count 3 --stats "Gd Ty Ty Gd Pr Pr Pr"
    session end
    session start "The Docks"
    character add Siren --npc --stats "Gd Ex Gd Rm Gd Ex In"
    stunt add Ada Loop --power Flight --successes 3
    pool create Crew Ada,Bo --balance 200
    award Ada 30 "saved the ferry"
"""
# The page takes a second tap that comes sooner, in the same place, for a bounce.
BOUNCE_SECONDS = 0.45
# The page holds back a tap on a button that has been there for less.
READING_SECONDS = 1.25


class Finger:
    def __init__(self, page):
        self.page = page
        self.taps = 0
        self._last = (0, 0)

    def touch(self, target):
        middle = middle_of(target)
        if math.dist(middle, self._last) < 50:
            time.sleep(BOUNCE_SECONDS)
        self._last = middle
        target.click()
        # A person reads a button before tapping it, so a tap that came too soon for that is not counted.
        while self.page.locator(".too-soon").count():
            time.sleep(READING_SECONDS)
            target.click()
        self.taps += 1
        self.page.locator("[aria-busy=true]").first.wait_for(state="detached")

    def tap(self, name, within="#dock"):
        self.touch(self.page.locator(within).get_by_role("button", name=name).first)

    def card(self, name):
        self.touch(self.page.locator("main").get_by_role("button", name=name, exact=True).first)

    def table(self, name):
        self.tap(name, "main")

    def pick(self, label, within="#dock"):
        self.touch(self.page.locator(within).get_by_label(label).first)

    def unfold(self):
        self.touch(self.page.locator("#step summary:not(.item summary)"))

    def choose(self, label, value):
        self.page.locator("#step").get_by_role("combobox", name=label, exact=True).last.select_option(value)

    def write(self, label, text):
        self.page.locator("#step").get_by_role("textbox", name=label, exact=True).last.fill(text)

    def abilities(self, rank="Good"):
        for ability in ABILITIES:
            self.choose(ability, rank)

    def digits(self, digits, within="#dock"):
        for digit in digits:
            self.page.locator(within).locator(f'[data-digit="{digit}"]').click()

    def command(self, line):
        self.page.get_by_label("Any command").fill(line)
        self.page.keyboard.press("Enter")


def middle_of(target):
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def last(table):
    """The newest entry."""
    return table(f"entry {table('status')['entries']}")


def in_view(locator):
    """Whether all of it is on the screen, with nothing over it."""
    return locator.evaluate("""it => {
        const { left, right, top, bottom } = it.getBoundingClientRect();
        return [top + 5, bottom - 5].every((y) => it.contains(document.elementFromPoint((left + right) / 2, y)));
    }""")
