"""What a change of the rules did, in the sentences of the House rules page."""

from ledger.common.founding import HouseRuleMade, beginning
from ledger.entry import Entry
from ledger.log.history import History
from ledger.model.settings import Rules, changed
from ledger.spans import say
from projections.house_rules.sentences import HouseRule, HouseRules
from projections.view import View

MADE = "House rule: "
# By the hash of the entry before, which vouches for all that the sentences rest on, and the changes.
_SAID: dict[tuple[str, str], list[str]] = {}
_MOST_KEPT = 1024


def differences(before: HouseRules, after: HouseRules) -> tuple[list[HouseRule], list[HouseRule]]:
    """The rules that are new, and those that go and are not merely given other figures or more traits."""
    old, now = before.listed(), after.listed()
    new = _only_in(now, old)
    return new, [rule for rule in _only_in(old, now) if not any(_succeeds(other, rule) for other in new)]


def _only_in(rules: list[HouseRule], others: list[HouseRule]) -> list[HouseRule]:
    said = {rule.sentence for rule in others}
    return [rule for rule in rules if rule.sentence not in said]


def _succeeds(new: HouseRule, old: HouseRule) -> bool:
    is_alike = new.part and old.part and new.part.pattern is old.part.pattern
    return new.name == old.name or bool(is_alike and set(new.keys) > set(old.keys))


def said_of(view: View, entry: Entry) -> list[str]:
    """It is empty if the rules read as before. It reads only the earlier changes of the rules, and folds nothing."""
    key = (entry.prev, repr(made := _made(entry)))
    if (said := _SAID.get(key)) is None:
        rules = _rules_before(view.history, entry.number)
        new, gone = differences(HouseRules(view, rules), HouseRules(view, changed(rules, made)))
        said = [
            *(say(MADE, rule.sentence) for rule in new),
            *(say("No longer: ", rule.sentence) for rule in gone),
        ]
        if len(_SAID) >= _MOST_KEPT:
            _SAID.clear()
        if entry.prev:
            _SAID[key] = said
    return said


def _made(entry: Entry) -> Rules:
    return {event.key: event.value for event in entry.events_of(HouseRuleMade)}


def _rules_before(history: History, number: int) -> Rules:
    """As they were then, whatever has been struck since."""
    rules = history.system.settings.completed(beginning(history).rules)
    for earlier in History(history.log, number - 1).entries(tag=f"kind:{HouseRuleMade.kind}"):
        rules = changed(rules, _made(earlier))
    return rules
