"""A FASERIP fight as its people meet it: the prompt's questions, the players' commands, and the status line."""

import json
from contextlib import closing

import pytest

from cli.application import Actor, Application, Forbidden, Presence, Refused, Request, Stored
from cli.faserip.controls.fights import lineup
from cli.terminal.prompt.status_line import standings
from cli.verbs.lines import split
from ledger import Campaign
from projections.view import View
from tests.cli.test_questions import Person, asked
from tests.ledger.faserip.fights.conftest import CAST
from tests.table import Table

ADA, BO = "@2", "@3"


@pytest.fixture
def pier(table):
    table.script(f"init Pier --seed 1 --set karma.starting=once{CAST}")
    return table


def at_the_prompt(table, line, *answers):
    with closing(Person(table, answers)) as person:
        person.casual = True
        person.run(split(line))
        assert not person.answers
        return person.screen.getvalue()


def send(table, actor, verb, options=None, **fields):
    with Campaign.open(table.path) as campaign:
        outcome = Application(campaign, actor).submit(
            Request(campaign.command(verb, **fields), **options or {})
        )
        if isinstance(outcome, Refused):
            return outcome, outcome.error.summary
        return outcome, json.dumps(outcome.reply.data) + str(list(outcome.reply.blocks))


def choices(table, actor):
    with Campaign.open(table.path) as campaign:
        application = Application(campaign, actor)
        offered = application.choices(application.view())
        return [(it.label, it.price) for _, advice in offered for it in advice.suggestions]


def status_line(table):
    with Campaign.open(table.path) as campaign:
        return " | ".join(" ".join(it.text for it in group) for group in standings(View.of(campaign)))


def test_plain_damage_defers_at_the_prompt_and_on_the_page_but_not_from_the_shell(pier):
    assert "rolled" in asked(pier, "damage Ada 1 --slam")
    assert "declare Karma" in at_the_prompt(pier, "damage Ada 1 --slam", "n")
    send(pier, Actor.the_judge(), "damage", who="Ada", amount=1, slam=True)
    assert pier.show("Ada", "due") is None
    send(pier, Actor.the_judge(), "damage", {"presence": Presence.TABLE}, who="Ada", amount=1, slam=True)
    assert pier.show("Ada", "due") == "slam"


def test_damage_that_a_player_asked_for_leaves_the_check_to_them(pier):
    with Campaign.open(pier.path) as campaign:
        player = Application(campaign, Actor.player(ADA))
        damage = Request(campaign.command("damage", who="Ada", amount="Ex", stun=True))
        player.submit(player.put_to_judge(damage, ADA))
    pier.plays("approve 7\nshow Ada => health=60 due=stun")


def test_the_prompt_asks_once_about_karma_on_a_due_check(pier):
    pier("rules set dice=ask")
    screen = at_the_prompt(pier, "attack Gaff Ada -d 61", "maybe", "y", "50", "yellow")
    assert "Answer y or n" in screen
    assert pier.show("Ada", "karma.earned") == 179
    at_the_prompt(pier, "attack Gaff Ada -d 61", "n", "99")
    at_the_prompt(pier, "attack Gaff Ada --damage 1 -d 61", KeyboardInterrupt())
    assert (pier.show("Ada", "due"), pier.show("Ada", "karma.earned")) == ("stun", 179)


def test_the_prompt_goes_on_with_a_groups_attack_after_the_check(pier):
    pier("rules set dice=ask")
    screen = at_the_prompt(pier, "attack Thug Ada -d 85", "n", "99", "y", "85", "n", "99", "n")
    assert "Thug 2 and Thug 3 have yet to attack. Go on?" in screen
    assert pier.show("Ada", "health") == 68
    assert choices(pier, Actor.the_judge()) == [("Go on with the attack", None)]
    assert choices(pier, Actor.player(ADA)) == []


def test_the_prompt_asks_whether_to_soften_a_kill(pier):
    assert "soften to bullseye (25), or pass?" in at_the_prompt(pier, "attack Ada Gaff -d 96", "soften")
    assert pier.show("Gaff", "health") == 110


def test_a_player_attacks_defends_resists_and_softens_for_their_own_hero(pier):
    ada = Actor.player(ADA, real_dice=True)
    assert isinstance(send(pier, ada, "attack", {"dice": (96,)}, who="Ada", target="Gaff")[0], Stored)
    assert choices(pier, ada) == [("Soften to bullseye", 25), ("Pass", None)]
    assert isinstance(send(pier, ada, "soften", name="Ada")[0], Stored)
    assert "has landed" in send(pier, ada, "soften", name="Ada")[1]
    assert isinstance(send(pier, ada, "defend", name="Ada", how="block")[0], Stored)
    pier("attack Gaff Ada --damage 60 -d 61")
    assert choices(pier, ada) == [("Resist with Karma", 10), ("Resist", None)]
    assert isinstance(send(pier, Actor.player(BO), "resist", name="Ada")[0].error, Forbidden)
    assert isinstance(send(pier, ada, "resist", name="Ada")[0], Stored)


def test_players_learn_nothing_of_a_foes_sheet_from_a_fight(tmp_path):
    def seen(name, edit):
        table = Table(tmp_path / name)
        table.script(
            f"init Pier --seed 1{CAST}character edit Gaff {edit} --note secret\ninitiative Gaff -d 9,1"
        )
        bo = Actor.player(BO, real_dice=True)
        shown = [
            send(table, bo, "attack", options, who="Bo", target="Gaff")[1]
            for options in ({"dry_run": True}, {"dry_run": True, "dice": (40,)}, {"dice": (40,)})
        ]
        table.script("attack Gaff Bo -d 1")
        shown += [table.text("fight --players"), table("fight --players")]
        table.script("condition Gaff unconscious\nfight end")
        return [*shown, [(it["text"], it["events"]) for it in table("log --players")["entries"][7:]]]

    weak = seen("weak.karma", '--armor 0 --stats "Ex Ex In In Gd Gd Ex"')
    assert weak == seen(
        "strong.karma", '--armor Un --stats "Mn Ex In Un Gd Un Ex" --attack Hook=edged,damage=Un'
    )
    assert "Gaff takes 30 damage" in weak[2]


def test_players_see_whether_a_foe_is_up_and_never_one_who_is_still_secret(pier):
    pier.script("""
        character add Shade --npc --stats "6 6 6 6 6 6 6" --secret
        initiative Shade,Thug --each -d 1,2,9,10
        damage Thug1 30
        damage Thug2 30 --secret
        initiative Gaff --secret
    """)
    fighters = pier("fight --players")["fighters"]
    assert [(it["name"], it["up"], it["health"]) for it in fighters] == [
        ("Thug 1", False, None),
        ("Thug 2", True, None),
        ("Thug 3", True, None),
        ("Bo", True, 110),
        ("Ada", True, 80),
    ]
    assert "Shade" not in pier.text("log --players --json")
    pier.script("attack Gaff Bo -d 1\nattack Shade Bo -d 1")
    assert {"Gaff", "Shade"} < set(pier("fight --players")["order"])


def test_the_status_line_shows_what_is_due_and_the_foes(pier):
    pier.script("initiative Gaff,Thug\nattack Bo Thug -d 40\nattack Gaff Ada -d 61")
    assert status_line(pier) == (
        "Ada: Stun check due | Ada H50 K200 | Bo H110 K0 | turn 1 | vs Gaff H140 | vs Thug out H28 H28"
    )


def test_a_player_resists_a_secret_blow_as_any_other(pier):
    ada = Actor.player(ADA, real_dice=True)
    pier("damage Ada 5 --stun --defer --secret")
    assert isinstance(send(pier, ada, "resist", {"dice": (60,)}, name="Ada", karma=30)[0], Stored)
    pier.plays("show Ada => due=null open_roll=false status=conscious")
    pier("damage Ada 5 --stun --defer --secret")
    asked = send(pier, ada, "resist", {"dice": (60,)}, name="Ada", karma="ask")[0]
    assert isinstance(asked, Stored) and asked.entry.whisper == (ADA,)


def test_players_remember_a_known_foe_whom_they_saw_fall_without_trading_a_blow(pier):
    pier('character add Shade --npc --secret --stats "Ty Ty Ty Ty Ty Ty Ty"')
    pier("initiative Gaff,Shade -d 5,5")
    fell = pier("condition Gaff unconscious")["entry"]
    pier("fight end")
    dossier = pier("dossier Gaff --players")
    assert dossier["last_seen"]["entry"] == fell
    assert "Ada and Bo fought Gaff for 1 turn" in dossier["fights"][0]["text"]
    assert "Shade" not in pier.text("log --players --json")


@pytest.mark.parametrize(("dice", "heading"), [("1,9", "Then: the heroes"), ("9,1", "First: the heroes")])
def test_players_are_told_their_true_place_against_a_secret_foe(pier, dice, heading):
    pier.script(f'character add Boss --npc --stats "6 6 6 6 6 6 6" --secret\ninitiative Boss -d {dice}')
    with Campaign.open(pier.path) as campaign:
        runs = lineup(Application(campaign, Actor.player(ADA)).view()).runs
    assert [title for title, _ in runs] == [heading]
