"""Parts of a page that are kept from entry to entry are those that would be drawn afresh."""

import pickle
import random
from collections import Counter
from contextlib import contextmanager

import pytest

from cli.application import Actor, Application
from cli.application.controls.buttons import Buttons
from cli.web.pages.addresses import Addresses
from cli.web.pages.renderer import PageRenderer
from cli.web.pages.table import table_page
from cli.web.server.links import holders
from ledger import Campaign
from ledger.system import system_names
from projections import reuse
from projections.view import View
from tests.cli.conversation.test_any_tap import SCENES
from tests.cli.conversation.wanderer import Evening
from tests.cli.web.serving import serving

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


@contextmanager
def nothing_kept():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reuse.Reuse, "__init__", lambda self, view: setattr(self, "view", view))
        patch.setattr(reuse.Reuse, "step", lambda self, make, *arguments: make(self.view, *arguments))
        patch.setattr(reuse.Reuse, "made", lambda self, key, make: make(self.view))
        yield


def fresh_pages(campaign):
    with nothing_kept():
        return front_pages(campaign)


def evening_of(table, system, conversations=CONVERSATIONS, seed=""):
    """Yields the campaign after each step. The players' own taps go through another, which shares nothing with it."""
    table.script(f"init Test --system {system} --seed 7\n{SCENES[system]}")
    table("character add Spy --npc" + ' --stats "Gd Gd Gd Gd Gd Gd Gd"' * (system == "faserip"))
    with Campaign.open(table.path) as played, Campaign.open(table.path) as shown:
        tonight = Evening(played, system + seed)
        for turn in range(2 * CONVERSATIONS):
            # A question that is still open may hold up the twists.
            if turn >= conversations and not table.call("character retire Bo --dry-run").status:
                break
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


def test_a_server_that_has_run_all_evening_gives_each_link_what_a_new_one_would(table, tmp_path):
    """Each looks only now and then, so what was kept for them may be several entries old."""
    chance, links, compared = random.Random(1), tmp_path / "links", Counter()
    with serving(table.path, links) as old, serving(table.path, links) as new:
        new.web.origin, address = old.web.origin, new.web.origin
        for campaign in evening_of(table, "faserip", conversations=10, seed="served"):
            for holder in chance.sample(sorted(holders(View.of(campaign))), 2):
                page = old.web.link(holder) + chance.choice(["", "", "", "?x=1", "sheet?name=Ada", "log"])
                kept = old.client.get(page)
                new.web.pool.close()
                with nothing_kept():
                    fresh = new.client.get(page.replace(old.web.origin, address))
                assert (kept.status_code, kept.text) == (200, fresh.text)
                compared[holder] += 1
    assert len(compared) >= 4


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


def test_a_wound_leaves_alone_what_read_only_the_rest_of_the_sheet(evening):
    made = Counter()

    def sheet(view):
        return view.state.heroes[view.find("Ada")]

    def is_hurt(view):
        return sheet(view).body.points < sheet(view).maximum()

    readers = {
        "status": lambda view: sheet(view).status,
        "points": lambda view: sheet(view).body.points,
        "whole": lambda view: pickle.loads(pickle.dumps(sheet(view))),
        "step": lambda view: reuse.Reuse(view).step(is_hurt),
    }
    with Campaign.open(evening.path) as campaign:
        for _ in range(2):
            campaign.execute(campaign.command("damage", who="Ada", amount=1))
            view = View.of(campaign, players=True)
            for name, read in readers.items():
                kept = reuse.Reuse(view).made(name, lambda it, read=read: made.update([read]) or read(it))
                assert kept == read(view)
    assert {name: made[read] for name, read in readers.items()} == {
        "status": 1,
        "points": 2,
        "whole": 2,
        "step": 1,
    }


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
