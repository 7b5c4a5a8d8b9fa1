"""Try it on our history: the campaign played again under a change that is not saved."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from markupsafe import Markup

from cli.verbs.words import path_in_words, value_in_words
from cli.web.judge.house_rules.proposal import Proposal, assignments
from cli.web.pages.addresses import Addresses
from cli.web.pages.chart import Chart, chart
from cli.web.pages.renderer import PageRenderer
from ledger.campaign import Campaign
from ledger.common.career import unit_of
from ledger.common.founding import SetRules
from ledger.entry import Entry
from ledger.integrity.redecision import LeftOut, WhatIf
from ledger.log.history import History
from ledger.log.read_models.books import POSTINGS, holding
from ledger.model.formulas import tags_in
from ledger.model.settings import NONE, spelled
from ledger.names import listed
from projections.history.forks import FATES, ForkedSheet, comparison
from projections.house_rules.sentences import Changes, HouseRule
from projections.lens import lens_of
from projections.statements import BalancesAt
from projections.stats.chart import sample_points
from projections.view import View
from projections.wording.narration import told

MOST_SHOWN = 20
PLAYED, TRIED = "as played", "under these rules"


class Outcome(NamedTuple):
    """One character's. Each of the `changes` is a place on the sheet, its value as played, and as tried."""

    who: str
    sheet: ForkedSheet
    changes: list[tuple[str, str, str]]
    unit: str
    chart: Chart | None
    # How many of the commands that name them are refused. Karma that could not be spent is no gain.
    refusals: int


class Refused(NamedTuple):
    entry: int
    played: str
    reason: str
    # What it goes without, if the rest of it is done all the same.
    without: LeftOut | None


def on_trial(proposal: Proposal) -> list[HouseRule]:
    """Each rule that has a share in a changed setting. It is tried whole, though a part of it is saved already."""
    return [rule for rule in proposal.after.listed() if not proposal.changes.keys().isdisjoint(rule.keys)]


def pinned(proposal: Proposal) -> Changes:
    """The settings that hold from the first entry on: those on trial, and the counters that they name."""
    rules, settings = proposal.after.rules, proposal.after.settings
    keys = [key for rule in on_trial(proposal) for key in rule.keys if key in rules]
    for key in [*keys, *proposal.changes]:
        if (setting := settings.find(key)) and setting.names and rules.get(key):
            keys += (other for other in rules if other.startswith(f"{setting.names}.{rules[key]}."))
    return proposal.changes | {key: spelled(rules[key]) for key in keys}


def what_if(history: History, settings: Changes) -> WhatIf:
    return WhatIf(history, None, assignments(settings))


def verdict(campaign: Campaign, number: int, settings: Changes, **form: object) -> Markup:
    """Of the campaign up to an entry. `form` is for the template's next steps."""
    played = View(campaign.history(number))
    replay = what_if(played.history, settings)
    with replay.played() as draft:
        refused = [
            entry for entry in played.history.log.numbered(replay.refusals) if _was_played(played, entry)
        ]
        named = Counter(who for entry in refused for who in entry.names)
        tried = View.of(draft)
        found = comparison(played, tried, replay.left_out).data
        ids = {listing.name: who for who, listing in played.state.roster.items()}
        sheets = [(ids[it["name"]], it) for it in found["differences"] if it["name"] in ids]
        outcomes = [
            _outcome(played, tried, who, it, named[who])
            for who, it in sheets
            if not played.state.roster[who].npc
        ]
    outcomes = [it for it in outcomes if it.sheet["fate"] or it.sheet["gains"] or it.changes]
    others = [it for who, it in sheets if played.state.roster[who].npc and it["fate"]]
    parts = {it.entry: it for it in replay.left_out}
    return PageRenderer(played, Addresses()).render(
        "judge/rules/verdict",
        outcomes=sorted(outcomes, key=lambda it: (not it.sheet["fate"], played.state.roster[it.who].retired)),
        same=listed(
            played.name(who) for who in played.player_characters() if all(it.who != who for it in outcomes)
        ),
        others=others,
        differing=listed(it["name"] for it in (*(outcome.sheet for outcome in outcomes), *others)),
        fates=FATES,
        refused=[
            Refused(it.number, next(told(played, it)).text, replay.refusals[it.number], parts.get(it.number))
            for it in refused[:MOST_SHOWN]
        ],
        refusals=len(refused),
        left_out=[it for it in replay.left_out if it.entry not in replay.refusals][:MOST_SHOWN],
        most=MOST_SHOWN,
        asks_tags=any(tags_in(value) for value in settings.values()),
        sells_uses=any(key.startswith("uses.") and value != NONE for key, value in settings.items()),
        **form,
    )


def _was_played(played: View, entry: Entry) -> bool:
    return played.history.stands(entry.number) and entry.verb != SetRules.verb and not entry.amends


def _outcome(played: View, tried: View, who: str, sheet: ForkedSheet, refusals: int) -> Outcome:
    own = unit_of(played.system)
    unit = own if own in sheet["gains"] else next(iter(sheet["gains"]), own)
    lines = [
        BalancesAt(
            entry=point,
            balances={PLAYED: _held(played, who, unit, point), TRIED: _held(tried, who, unit, point)},
        )
        for point in sample_points(played.number)
    ]
    differs = any(line["balances"][PLAYED] != line["balances"][TRIED] for line in lines)
    return Outcome(
        who,
        sheet,
        [*_changes(played, sheet)],
        unit,
        chart(lines, played.number) if differs else None,
        refusals,
    )


def _held(view: View, who: str, unit: str, point: int) -> int:
    posting = view.history.read(POSTINGS).at(holding(who, unit), point)[1]
    return posting.held if posting else 0


def _changes(played: View, sheet: ForkedSheet) -> Iterator[tuple[str, str, str]]:
    """Without the counters, which the gains tell, and what only holds a roll in progress."""
    for change in sheet["changes"]:
        keys = change["path"].split(".")
        if keys[0] not in ("counters", *lens_of(played).transient_keys):
            was, now = (
                "none" if it is None else value_in_words(it) for it in (change["played"], change["forked"])
            )
            yield path_in_words(keys), was, now
