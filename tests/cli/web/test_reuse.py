"""Parts of a page that are kept from entry to entry are those that would be drawn afresh."""

from collections import Counter

import pytest

from cli.application import Actor, Application
from cli.application.controls.buttons import Buttons
from cli.web.pages.addresses import Addresses
from cli.web.pages.renderer import PageRenderer
from cli.web.pages.table import table_page
from ledger import Campaign
from ledger.system import system_names
from projections import reuse
from projections.view import View
from tests.cli.conversation.test_any_tap import SCENES
from tests.cli.conversation.wanderer import Evening

CONVERSATIONS = 30
# What changes a page without changing a sheet.
TWISTS = """
    character rename Spy Zebra --secret
    note "only Ada hears" --whisper Ada
    award Bo 5 "in plain sight"
    hide {last}
    reveal {before}
    character rename Bo Bodil
    undo
    redo
    rules set dice=ask
    character retire Bodil
"""


def front_pages(campaign):
    history = campaign.history()
    heroes = View(history).player_characters()
    players = (Actor.player(hero, dice) for hero in heroes for dice in (False, True))
    pages = {}
    for actor in (Actor.the_judge(), *players, Actor.onlooker()):
        view = View(history, not actor.judge, hero=actor.hero)
        buttons = None if actor.role == "onlooker" else Buttons(Application(campaign, actor), view)
        pages[actor] = table_page(PageRenderer(view, Addresses(buttons=buttons)))
    return pages


def fresh_pages(campaign):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reuse.Reuse, "__init__", lambda self, view: setattr(self, "view", view))
        patch.setattr(reuse.Reuse, "step", lambda self, make, *arguments: make(self.view, *arguments))
        patch.setattr(reuse.Reuse, "made", lambda self, key, make: make(self.view))
        return front_pages(campaign)


def evening_of(table, system):
    """Yields the campaign after each step. The players' own taps go through another, which shares nothing with it."""
    table.script(f"init Test --system {system} --seed 7\n{SCENES[system]}")
    table("character add Spy --npc" + ' --stats "Gd Gd Gd Gd Gd Gd Gd"' * (system == "faserip"))
    with Campaign.open(table.path) as played, Campaign.open(table.path) as shown:
        tonight = Evening(played, system)
        for _ in range(CONVERSATIONS):
            tonight.play()
            yield shown
        for line in TWISTS.strip().splitlines():
            last = shown.history().number
            table(line.format(last=last, before=last - 1))
            yield shown


@pytest.mark.parametrize("system", system_names())
def test_every_reader_gets_the_page_that_would_be_drawn_afresh(table, system):
    for campaign in evening_of(table, system):
        assert front_pages(campaign) == fresh_pages(campaign)


@pytest.mark.parametrize("answer", ["_row", "_whole", "_detail"])
def test_the_comparison_notices_a_change_that_is_overlooked(table, monkeypatch, answer):
    monkeypatch.setattr(reuse, answer, lambda *_: b"")
    assert any(front_pages(campaign) != fresh_pages(campaign) for campaign in evening_of(table, "faserip"))


def test_only_what_read_the_change_is_made_again(evening):
    made = Counter()

    def earnings(name):
        def read(view):
            made[name] += 1
            return view.state.balance(view.find(name), "earned")

        return reuse.Reuse(View.of(campaign, players=True)).made(name, read)

    with Campaign.open(evening.path) as campaign:
        ada, bo = earnings("Ada"), earnings("Bo")
        campaign.execute(campaign.command("award", who="Bo", amount=3, reason="luck"))
        assert (earnings("Ada"), earnings("Bo")) == (ada, bo + 3)
    assert made == {"Ada": 1, "Bo": 2}


@pytest.mark.parametrize(
    "read",
    [
        lambda view: view.number,
        lambda view: len(list(view.entries())),
        lambda view: len(list(view.with_state(view.state).entries())),
        lambda view: view.for_players().number,
        lambda view: reuse.Reuse(view).made("inner", lambda view: view.number),
    ],
)
def test_what_goes_by_the_log_is_not_kept(evening, read):
    with Campaign.open(evening.path) as campaign:
        before = reuse.Reuse(View.of(campaign)).made("length", read)
        campaign.execute(campaign.command("note", text="Later"))
        assert reuse.Reuse(View.of(campaign)).made("length", read) == before + 1


def test_no_reader_gets_what_was_made_for_another(evening):
    with Campaign.open(evening.path) as campaign:
        judge = View.of(campaign)
        views = [judge, judge.for_players(), judge.as_player("Ada"), judge.as_player("Bo")]
        readers = [reuse.Reuse(view).made("reader", lambda view: (view.players, view.hero)) for view in views]
    assert readers == [(view.players, view.hero) for view in views]
