"""Advice to change a line reads as a person would say it."""

from cli.tools import TOOLS
from cli.verbs.catalog import Catalog
from cli.verbs.wording import LineWording
from ledger.advice import retry, suggest
from ledger.system import load_system


def worded(system, verb, suggestion):
    catalog = Catalog(load_system(system), TOOLS)
    return LineWording(catalog, catalog.get(verb)).suggestion(suggestion)


def test_an_option_that_was_given_is_changed_and_not_added(heroes):
    heroes.refused("roll Ada agility --karma 5", because="use --karma 10")
    heroes.refused("character edit Ada --power Flight=In", because="add --note")


def test_a_price_is_not_repeated_after_the_same_number():
    assert worded("storypath", "stunt", retry(number=3).labelled("Long range", 3)) == "give N as 3"
    assert worded("storypath", "stunt", retry(number=3).labelled("Takedown", 6)) == "give N as 3 (6)"


def test_one_unit_of_time_is_singular():
    assert worded("gurps", "use", suggest("wait", count=1, unit="seconds")) == "`wait 1 second`"
    assert worded("gurps", "use", suggest("wait", count=2, unit="seconds")) == "`wait 2 seconds`"
