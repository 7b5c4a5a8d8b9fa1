"""Whatever the controls of GURPS and Storypath offer can be pressed, and does what it shows."""

import re

import pytest

from cli.application import Actor, Application
from cli.application.controls.buttons import Buttons
from cli.application.controls.conversation import Conversation
from cli.application.controls.presses import Inputs, Press
from cli.application.controls.steps import RefusalStep
from cli.gurps.demo import STORY as GURPS
from cli.storypath.demo import STORY as STORYPATH
from cli.verbs.controls import CHARACTER_MENU, Button, Opens
from cli.verbs.forms import fields_of
from cli.verbs.verb import write_verb
from ledger import Campaign
from projections import View
from projections.wording.narration import headline
from tests.ledger.storypath.band import BAND, Band

STORIES = {
    "gurps": GURPS + "character retire Foreman\nenhance Lantern Laser --percent 10 -d 6,6,6,4",
    "storypath": STORYPATH + "action start Ward --milestones 3 --intervals 2 --side Amara --side Watchman",
}


def application_for(campaign, reader):
    judge = Application(campaign, Actor.the_judge())
    return Application(campaign, Actor.player(judge.view().find(reader))) if reader else judge


def reachable(buttons, offered):
    """Each complete press that the buttons lead to, through menus and the game's own ways to fill a blank."""
    view, controls = buttons.view, buttons.controls
    waiting, seen = [(it, Press()) for it in offered], set()
    while waiting:
        button, at_hand = waiting.pop()
        key = buttons.key(button, at_hand)
        if key is None or key.press.encoded() in seen:
            continue
        seen.add(key.press.encoded())
        press = key.press
        if press.menu:
            name, who, press = press.menu, press.who, Press()
            menu = controls.menu(view, name, who) if who else controls.table_menu(view, name)
            assert menu, key
        elif press.blanks and not press.form:
            menu = controls.to_fill(view, press.verb, press.blanks[0], press.values)
        else:
            menu = None
            if not press.form:
                yield key, press
        waiting += [(it, press) for group in (menu.groups if menu else ()) for it in group.buttons]


def everything(application):
    buttons = Buttons(application, application.view())
    view, hero = buttons.view, application.actor.hero
    offered = [Button(Opens(CHARACTER_MENU, who)) for who in ([hero] if hero else view.in_play())]
    offered += [] if hero else buttons.controls.of_table(view)
    return list(reachable(buttons, offered))


def tried(application, press):
    return Conversation(application).step(press, Inputs(fields={"dry_run": True}))


@pytest.mark.parametrize(
    ("system", "reader"), [("gurps", ""), ("gurps", "Winch"), ("storypath", ""), ("storypath", "Teo")]
)
def test_no_button_leads_to_a_refusal(table, system, reader):
    table.script(f"init Test --system {system} --seed 3\n{STORIES[system]}")
    with Campaign.open(table.path) as campaign:
        application = application_for(campaign, reader)
        found = everything(application)
        assert len(found) > 20
        outcomes = ((key.label, tried(application, press)) for key, press in found)
        assert not [(label, it.error.summary) for label, it in outcomes if isinstance(it, RefusalStep)]


def test_a_gurps_stunt_needs_and_costs_what_its_button_says(table):
    table.script(f"init Test --system gurps\n{GURPS}\neffort Updraft Flight --percent 10 -d 5,5,6")
    with Campaign.open(table.path) as campaign:
        found = everything(application_for(campaign, "Updraft"))
    sized = [(key, press) for key, press in found if key.detail.startswith("needs")]
    assert len(sized) > 10
    for key, press in sized:
        values = press.values
        answer = table(f"{press.verb} Updraft {values['ability']} --percent {values['percent']} -d 5,5,1")
        assert key.detail == f"needs {answer['rolls'][0]['target']}"
        paid = table.show("Updraft", "fp")
        table("undo")
        assert table.show("Updraft", "fp") - paid == key.price


@pytest.mark.parametrize("situation", ["attack", "grapple", "defense"])
def test_every_storypath_stunt_costs_what_its_button_says(tmp_path, situation):
    band = Band(tmp_path / "band.karma")
    band.script(f"{BAND}\ncharacter edit Draugr --soft-armor 1 --note mail")
    if situation == "attack":
        band.hit("Ilsa", "Draugr", 4, "--weapon Spear --path")
    else:
        band.hit("Draugr", "Ilsa", 3)
        band.script("stunt Draugr knockdown 2\nstunt Draugr establish-grapple 1")
        if situation == "grapple":
            band.hit("Ilsa", "Draugr", 4)
        else:
            band.defend("Ilsa", 4)
    with Campaign.open(band.path) as campaign:
        application = application_for(campaign, "")
        ilsa = application.view().find("Ilsa")
        stunts = [
            it for it in everything(application) if it[1].verb == "stunt" and it[1].values["name"] == ilsa
        ]
        priced = [(key, press) for key, press in stunts if key.price is not None]
        assert len(priced) >= 5
        for key, press in priced:
            campaign.execute(campaign.command(press.verb, **press.values))
            assert band.show("Ilsa", "unspent") == 4 - key.price, key
            campaign.execute(campaign.command("undo"))


@pytest.mark.parametrize(
    ("line", "start"), [("roll Ilsa Occult+Might", "Ilsa: Occult+Might"), ("scene", "Scene 1 begins")]
)
def test_undo_names_what_was_done_and_not_the_roll_that_it_closed(tmp_path, line, start):
    band = Band(tmp_path / "band.karma")
    band.script(BAND)
    band.roll("Ilsa", 2)
    assert "roll closes" in band.text(line)
    with Campaign.open(band.path) as campaign:
        view = View.of(campaign)
        assert headline(view.entry(view.number)).startswith(start)


@pytest.mark.parametrize("system", STORIES)
def test_no_field_is_labelled_or_explained_in_a_terminals_words(table, system):
    table(f"init Test --system {system}")
    with Campaign.open(table.path) as campaign:
        application = application_for(campaign, "")
        controls = application.game.controls()
        verbs = [write_verb(it) for it in application.system.commands.values()]
    fields = {f"{verb.name}.{it.param.name}": it for verb in verbs for it in fields_of(verb, controls)}
    jargon = re.compile(r"--|`|\b(St|Dx|Iq|Ht|[HFhf]p|Mod)\b|\b(?!NPCs?\b|[A-Z]{2}\b|A\b)[A-Z]+\b")
    assert not [verb.name for verb in verbs if jargon.search(verb.summary)]
    assert not [name for name, it in fields.items() if jargon.search(f"{it.label} {it.hint}")]
