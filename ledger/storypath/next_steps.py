"""The commands that refusals and reminders suggest most often, each with the words for its button."""

from ledger.advice import TO_FILL, Suggestion, advise, suggest
from ledger.names import capitalized
from ledger.storypath.state import StorypathState

NEXT_ROUND = suggest("round").labelled("Next round")
ROUND_FIRST = advise("Begin the next round first", NEXT_ROUND)
NEW_SCENE = suggest("scene").labelled("New scene")
START_ACTION = suggest("action start", action=TO_FILL, milestones=TO_FILL).labelled("Start a complex action")


def show(state: StorypathState, who: str) -> Suggestion:
    return suggest("show", name=state.named(who)).labelled("Show the sheet")


def heal(state: StorypathState, who: str) -> Suggestion:
    return suggest("heal", name=state.named(who), count=1).labelled("Heal one injury")


def done(state: StorypathState, who: str) -> Suggestion:
    return suggest("done", name=state.named(who)).labelled("Done")


def ready(state: StorypathState, who: str, weapon: str) -> Suggestion:
    return suggest("ready", name=state.named(who), weapon=weapon).labelled(f"Ready {weapon}")


def list_stunts(state: StorypathState, who: str) -> Suggestion:
    return suggest("stunt list", name=state.named(who)).labelled("Show the stunts")


def buy_off(state: StorypathState, who: str, key: str, level: int) -> Suggestion:
    command = suggest("buyoff", name=state.named(who), complication=key)
    return command.labelled(f"Buy off {capitalized(key)}", level)


def extend(state: StorypathState, action: str, who: str = "") -> Suggestion:
    """One more interval: for the side of `who`, or else for every side."""
    side = {"name": state.named(who)} if who else {}
    command = suggest("action extend", action=state.named(action), **side)
    return command.labelled("Buy an interval", state.number("momentum.interval"))
