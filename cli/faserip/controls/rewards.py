"""Karma as buttons: deeds, victories, what a fight has left to award, and a session's last awards."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from cli.common import foes
from cli.common.experience import for_the_evening
from cli.verbs.controls import Button, Group, Menu, Option
from ledger.advice import TO_FILL, Advice, Named, Suggestion, retry, suggest
from ledger.common.clock import WEEK
from ledger.common.several import each_of
from ledger.entry import Entry
from ledger.faserip.fights.ending import FightEnded
from ledger.faserip.karma.deeds import deed_kinds
from ledger.faserip.karma.victories import worth_of
from ledger.faserip.state import Faserip
from projections.faserip.fights.advice import drafted_awards
from projections.view import View

COUNTS = (2, 3, 4, 5)
ROLES = {"arrest": "Arrested", "commit": "Committed", "allow": "Allowed", "escape": "Let escape"}
# A fight's awards are offered for so many entries after its end.
DRAFTS_LAST = 40


def deeds(view: View[Faserip], given: Mapping[str, Any]) -> Menu:
    state = view.state
    crimes = [*state.family("crimes"), "rescue"]
    kinds = deed_kinds(state)
    roles = [retry(role=role).labelled(ROLES[role]) for role in state.words("karma.roles") if role in ROLES]
    return Menu(
        "A deed for the party" if given.get("who") == "party" else "Which deed?",
        [
            Group("Crimes: stopped, unless picked above", [_deed(state, it) for it in kinds if it in crimes]),
            Group("Other deeds", [_deed(state, it) for it in kinds if it not in crimes]),
        ],
        [
            Option("Their part in a crime", roles),
            Option("How many", [retry(count=it).labelled(f"\N{MULTIPLICATION SIGN}{it}") for it in COUNTS]),
            Option("Many", [retry(count=TO_FILL).labelled("Another number")], rare=True),
            Option("Fell short", [retry(failed=True).labelled("Fell short")], rare=True),
            Option("Split", [retry(split=True).labelled("Split among them")], rare=True),
        ],
    )


def victories(view: View[Faserip], given: Mapping[str, Any]) -> Menu | None:
    state = view.state
    if view.players:
        return None
    buttons = []
    for them in foes.families(view, (who for who in view.in_play() if state.roster[who].npc)).values():
        worth = sum(worth_of(state, who).karma for who in them)
        buttons.append(
            Button(retry(foe=tuple(map(state.named, them))).labelled(foes.label(view, them), worth))
        )
    ranks = [Button(retry(foe=it.name).labelled(it.name)) for it in state.ladder.ranks[5:11]]
    other = Button(retry().labelled("Other…"), form=True)
    return Menu(
        "Victory over whom?", [Group("", buttons), Group("A foe whose best rank is", [*ranks, other])]
    )


def drafts(view: View[Faserip]) -> Iterator[Advice]:
    """The victories and defeats of this session's last fight that have not been recorded since."""
    state = view.state
    if view.players or state.fight:
        return
    after = max(0, view.number - DRAFTS_LAST)
    for ended in islice(view.entries(after, tag=f"kind:{FightEnded.kind}", newest_first=True), 1):
        if state.open_session not in (None, ended.session):
            return
        settled: dict[str, set[str]] = {"victory": set(), "defeat": set()}
        for entry in view.entries(ended.number):
            if entry.verb in settled:
                settled[entry.verb].update(
                    each_of(entry.command["foe" if entry.verb == "victory" else "who"])
                )
        for advice in drafted_awards(view, ended):
            first = advice.suggestions[0]
            if settled[first.verb].isdisjoint(_concerned(ended, first)):
                yield advice._replace(suggestions=tuple(map(_briefly, advice.suggestions)))


def session_awards(state: Faserip, who: str) -> list[Button]:
    named, buttons = (state.named(who),), []
    for kind in state.family("deeds"):
        paid = state.heroes[who].weekly.get(kind) == state.clock // WEEK
        if (gain := state.rules.get(f"deeds.{kind}.gain")) and not paid:
            buttons.append(Button(suggest("deed", who=named, kind=kind).labelled(_title(kind), gain)))
    return [*buttons, for_the_evening(state.named(who), "Other Karma")]


def _briefly(award: Suggestion) -> Suggestion:
    """The words above the button already say whose it is."""
    defeat = "Lose Karma, in public" if award.fields.get("public") else "Lose Karma"
    return award._replace(label="Award it" if award.verb == "victory" else defeat)


def _concerned(ended: Entry, award: Suggestion) -> list[str]:
    named = award.fields["foe" if award.verb == "victory" else "who"]
    if isinstance(named, str):
        fallen = (it for event in ended.events if isinstance(event, FightEnded) for it in event.beaten)
        return [who for it in fallen if it.group == named for who in it.who]
    assert isinstance(named, tuple)
    return [it.id for it in named if isinstance(it, Named)]


def _title(kind: str) -> str:
    return kind.replace("-", " ").capitalize()


def _deed(state: Faserip, kind: str) -> Button:
    rules, crime = state.rules, "imperilment" if kind == "rescue" else kind
    needs = {"donation": {"vs": TO_FILL}}.get(kind, {})
    crime_worth = rules.get(f"crimes.{crime}.stop", rules.get(f"crimes.{crime}.worth"))
    if worth := rules.get(f"deeds.{kind}.gain", crime_worth):
        detail = f"worth {worth}"
    else:
        detail = f"loses {loss}" if (loss := rules.get(f"deeds.{kind}.loss")) else ""
    return Button(retry(kind=kind, **needs).labelled(_title(kind)), detail, form=kind == "good-deed")
