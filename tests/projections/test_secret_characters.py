"""Who players know of, under what name, and what they are told when a secret is in their way."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass

import pytest
from msgspec import Struct
from msgspec.structs import astuple

from cli.application import Actor, Application, Previewed, Refused, Request, Stored
from ledger import Campaign
from ledger.system import system_names
from projections import View
from projections.redaction.state import writable
from tests.projections.test_secrets import STATS

ADA = "@2"


def told(table):
    """Every word of the players' log and status."""
    return "".join(
        table.text(f"{it} --players{form}") for it in ("log --all", "status") for form in ("", " --json")
    )


def send(table, verb, dry_run=False, dice=(), **fields):
    with Campaign.open(table.path) as campaign:
        request = Request(campaign.command(verb, **fields), dice, dry_run=dry_run)
        outcome = Application(campaign, Actor.player(ADA, real_dice=True)).submit(request)
        if isinstance(outcome, Refused):
            return Refused, str(outcome.error)
        return type(outcome), " ".join(line.text for line in outcome.reply.blocks)


@pytest.fixture
def spied(heroes):
    heroes.script(f"session start\ncharacter add Spy {STATS} --npc --secret")
    return heroes


@pytest.fixture
def band(table):
    table("init Saga --system storypath")
    table.script("""
        character add Ada
        character add Boss --npc --weapon Axe=lethal --weapon Dirk=lethal --soft-armor 2
    """)
    return table


def test_a_secret_character_dies_unseen(spied):
    spied("damage Spy 500 --kill -d 1 --secret")
    assert "DEAD" in spied.text("wait 20 turns")
    assert "Spy" not in told(spied) + spied.text("recap")
    assert (
        spied("log --last 1 --players")["entries"][0]["command"]
        == spied("log --last 1")["entries"][0]["command"]
    )


def test_naming_a_secret_character_reveals_them_until_it_is_undone(spied):
    assert "would reveal Spy" in spied.text("damage Spy 1 --dry-run")
    assert "This reveals Spy to players." in spied.text("damage Spy 1")
    assert "Spy takes 1" in told(spied)
    assert "revealed" not in spied("damage Spy 1")
    spied.script("undo\nundo")
    assert "Spy" not in told(spied) + spied.text("log --players --as-of 6")


@pytest.mark.parametrize("entry", [5, 6])
def test_revealing_an_entry_reveals_whom_it_adds_or_names(spied, entry):
    spied("damage Spy 1 --secret")
    assert spied(f"reveal {entry}")["revealed"] == ["Spy"]
    assert "Spy" in told(spied)
    spied(f"hide {entry}")
    assert "Spy" not in told(spied)


def test_a_groups_name_a_note_and_the_end_of_a_session_reveal_nobody(spied):
    spied(f"character add Ninja {STATS} --minion --count 3 --secret")
    assert "revealed" not in spied("damage Ninja 1")
    spied.script('victory Ada Ninja\nnote "Is there a Spy?"')
    assert send(spied, "roll", who="Ada", trait="A")[0] is Stored
    assert spied("damage Ninja2 1")["revealed"] == ["Ninja 2"]
    spied("session end")
    assert "Ninja" not in (told(spied) + spied.text("recap")).replace("Ninja 2", "")
    assert spied("damage Spy 1")["revealed"] == ["Spy"]


@pytest.mark.parametrize("system", system_names())
@pytest.mark.parametrize("role", ["", "--npc"])
def test_a_secret_name_stays_secret_until_it_is_revealed(table, system, role):
    table(f"init Test --system {system}")
    table.script(f"""
        character add Mask {STATS if system == "faserip" else ""} {role}
        character rename Mask Quill --secret
        character retire Quill
        character return Quill
    """)
    assert "Quill" not in told(table) and "Mask returns" in told(table)
    table("reveal 3")
    assert "Quill returns" in told(table)


@pytest.mark.parametrize("working", ["true", "false"])
def test_a_victory_over_a_foe_gives_their_public_name(spied, working):
    spied.script(f"rules set rolls.working={working}\ncharacter rename Spy Quill --secret")
    assert spied("victory Ada Quill --dry-run")["revealed"] == ["Spy"]
    assert spied("victory Ada Quill")["revealed"] == ["Spy"]
    assert "victory over Spy" in told(spied) and "Quill" not in told(spied)


def test_a_public_rename_does_not_tell_the_secret_name_before_it(heroes):
    heroes.script("character rename Ada Quill --secret\ncharacter rename Quill Volt")
    assert "Ada is now called Volt" in told(heroes) and "Quill" not in told(heroes)


def test_the_note_on_undoing_or_hiding_a_secret_is_secret(heroes):
    heroes.script("note a --secret\nundo --note xyzzy\nredo --note xyzzy\nnote b\nhide 7 --note xyzzy")
    heroes.script("note c\nundo --note typo")
    assert "xyzzy" not in told(heroes) and "typo" in told(heroes)


def test_a_secret_in_the_way_gets_a_refusal_without_a_cause(heroes):
    heroes("roll Ada A --need yellow -k ask -d 50 --secret")
    assert send(heroes, "roll", dry_run=True, who="Ada", trait="A")[0] is Previewed
    assert send(heroes, "roll", who="Ada", trait="A") == (
        Refused,
        "That cannot be done right now.\nNothing was spent. Ask the Judge.",
    )


@pytest.mark.parametrize("ending", ["done Ada", "roll Ada Athletics+Might -d 2", "scene", "buyoff Ada xyzzy"])
def test_a_secret_storypath_roll_stays_secret_however_it_ends(band, ending):
    band("roll Ada Athletics+Might --enhancement 76 --complication xyzzy=1 -d 8 --secret")
    assert band("show Ada --players")["unspent"] == 0
    band(ending)
    events = [event["kind"] for entry in band("log --players")["entries"] for event in entry["events"]]
    assert "roll_closed" not in events
    assert "xyzzy" not in told(band).lower()


def test_the_order_names_the_foes_whom_players_know(band):
    band.script("character add Spy --npc --secret\ninitiative Ada,Boss Athletics -d 2,8")
    band("initiative Spy Athletics -d 9 --secret")
    assert band("status --players")["initiative"] == ["Boss", "Ada"]


def test_a_player_attacks_a_foe_and_learns_nothing_of_the_sheet(band):
    assert (
        send(band, "attack", dice=(8,), name="Ada", target="Boss", pool="Close Combat+Might", enhancement=8)[
            0
        ]
        is Stored
    )
    heard = [
        send(band, "stunt", dry_run=True, name="Ada", stunt="disarm"),
        send(band, "stunt", name="Ada", stunt="disarm"),
        send(band, "stunt", name="Ada", stunt="sunder"),
        send(band, "stunt", name="Ada", stunt="inflict-damage"),
        send(band, "done", name="Ada"),
    ]
    assert [kind for kind, _ in heard] == [Previewed, Stored, Stored, Stored, Stored]
    assert not any(word in text for _, text in heard for word in ("Axe", "Dirk", "armor"))
    assert band.show("Boss", "injuries") == 1
    assert "Axe" in band.text("log") and "Dirk" not in band.text("log --last 4")
    assert "Axe" not in band.text("log --players")
    assert band("verify")["ok"]


def test_the_order_in_which_names_are_offered_does_not_tell_of_a_secret_rename(heroes):
    before = heroes.call("show Nobody --players").err
    heroes("character rename Ada Xyzzy --secret")
    assert "Ada or Bo" in before and heroes.call("show Nobody --players").err == before


def test_a_retired_character_answers_to_the_public_name_alone(heroes):
    heroes.script(
        "character rename Bo Xyzzy --secret\ncharacter rename Xyzzy Plugh --secret\ncharacter retire Plugh"
    )
    with Campaign.open(heroes.path) as campaign:
        resolver = View.of(campaign, players=True).resolver
        assert [resolver.exactly(name) for name in ("bo", "Xyzzy", "Plugh", "\0")] == ["@3", None, None, None]


@pytest.mark.parametrize("system", system_names())
@pytest.mark.parametrize("players", [True, False])
def test_a_writable_state_shares_nothing_that_can_be_changed(table, system, players):
    table(f"demo --system {system}")
    with Campaign.open(table.path) as campaign:
        view = View.of(campaign, players=players)
        copy = writable(view.state, view.system)
        own = [getattr(copy, field.name) for field in fields(copy) if field.name != "rules"]
        true, shown = list(changeable_parts(view.history.state)), list(changeable_parts(own))
        assert len(shown) > 20 and not {*map(id, true)} & {*map(id, shown)}


def changeable_parts(value):
    if isinstance(value, Mapping | list):
        inner = list(value.values()) if isinstance(value, Mapping) else value
    elif is_dataclass(value):
        inner = [getattr(value, field.name) for field in fields(value)]
    elif isinstance(value, Struct):
        inner = astuple(value)
    else:
        return
    yield value
    for part in inner:
        yield from changeable_parts(part)


def test_a_search_does_not_tell_of_a_secret_rename(heroes):
    def found():
        return [entry["entry"] for entry in heroes("log --search Ada --players")["entries"]]

    # The fight's entry concerns her without saying her name.
    heroes.script(f"character add Gaff --npc {STATS}\ninitiative Gaff")
    before = found()
    heroes("character rename Ada Xyzzy --secret")
    assert found() == before
