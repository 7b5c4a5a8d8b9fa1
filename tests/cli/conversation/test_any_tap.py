"""Seeded evenings of pressing whatever each game offers. Each rule that they keep is also shown to break."""

from contextlib import ExitStack

import pytest

from cli.application.controls import conversation
from cli.application.controls.buttons import Buttons, Key
from cli.application.controls.presses import Press
from ledger import Campaign
from ledger.common.amending import amendments
from ledger.system import system_names
from tests.cli.conversation.wanderer import Broken, Evening

CONVERSATIONS, MOST_CONVERSATIONS = 70, 400
MUST_COME_UP = ("dice carried", "fields carried", "secret", "request", "way out")
SCENES = {
    "faserip": """
        character add Ada --player Sam --stats "Ex Rm Gd Ex Ty Gd Ex" --power Flight=Rm --power Bolt=Ex --earned 400
        character add Bo --player Kim --stats "Rm Gd Ex Ty Ty Ty Gd" --armor Ty --attack Blade=edged,damage=In
        stunt add Ada Loop --power Flight
        pool create Crew Ada,Bo --balance 200
        session start
        character add Thug --npc --minion --count 3 --stats "In Ex Ex Gd Pr Pr Pr"
        character add Ghost --npc --stats "Am Am Rm Rm Gd Ex In" --attack Chill=energy,damage=Rm --secret
        initiative Thug
    """,
    "storypath": """
        character add Ada --player Sam --trait Close=4 --trait Might=4 --weapon Spear=lethal,melee
        character add Bo --player Kim --trait Firearms=4 --trait Dexterity=4 --weapon Revolver=lethal,firearm
        session start
        award Ada 12 "read the stone"
        character add Siren --npc --trait Close=4 --trait Might=4 --soft-armor 1 --weapon Axe=lethal,melee
        character add Thug --npc --weapon Club=bashing,melee --weapon Knife=lethal,melee
        character add Ghost --npc --trait Close=3 --trait Might=3 --secret
    """,
    "gurps": """
        character add Ada --player Sam --iq 12 --will 14 --fp 15 --skill Beam=14
        character add Bo --player Kim --iq 13 --will 13 --fp 4
        power add Ada Light --source super --talent 2
        power add Bo Force --source super --talent 1
        ability add Ada Laser --power Light --points 40 --level 8 --damage burning
        ability add Ada Flight --power Light --points 36 --ongoing --physical
        ability add Bo Telekinesis --power Force --points 50 --level 10
        session start
        award Ada 30 "saved the ferry"
        character add Ghost --npc --will 14 --secret
        power add Ghost Cold --source super --secret
        ability add Ghost Chill --power Cold --points 30 --level 4 --damage burning --secret
    """,
}


@pytest.fixture
def evening(table):
    with ExitStack() as stack:

        def begin(system, dice="roll"):
            table.script(f"init Test --system {system} --seed 7\n{SCENES[system]}\nrules set dice={dice}")
            campaign = stack.enter_context(Campaign.open(table.path))
            stack.enter_context(campaign.store.connected())
            return Evening(campaign, f"{system} {dice}")

        yield begin


@pytest.mark.parametrize("dice", ["roll", "ask"])
@pytest.mark.parametrize("system", system_names())
def test_whatever_is_offered_does_what_it_shows(evening, system, dice):
    tonight = evening(system, dice)
    for played in range(MOST_CONVERSATIONS):
        tonight.play()
        if played >= CONVERSATIONS and all(tonight.met[what] for what in MUST_COME_UP):
            return
    pytest.fail(f"Too little came up: {tonight.met}")


@pytest.mark.parametrize("dice", ["roll", "ask"])
def test_whatever_a_house_rule_offers_does_what_it_shows(evening, table, dice):
    tonight = evening("faserip", dice)
    table.script("""
        rules set karma.declare=after counters.fate.most=0 uses.again.effect=reroll uses.again.price=1
        rules set uses.again.in=fate uses.push.effect=color uses.push.price=9 uses.focus.effect=shift
        rules set uses.focus.price=7 uses.haymaker.effect=damage uses.haymaker.price=5 uses.breather.effect=heal
        award party 20 luck --in fate
    """)
    for played in range(MOST_CONVERSATIONS):
        tonight.play()
        if played >= CONVERSATIONS and {"use_made", "rerolled"} <= kinds_in(tonight.campaign):
            return
    pytest.fail("No new die was bought.")


def kinds_in(campaign):
    return {event.kind for entry in campaign.history().entries(struck=True) for event in entry.events}


def offer_everything(patch):
    patch.setattr(Buttons, "obstacle", lambda *_: None)


def offer_the_same_again(patch):
    refusal = conversation.results.refusal

    def circular(buttons, error, press):
        step = refusal(buttons, error, press)
        again = [Key(press.filled({"dice": "1000"}), "Again")]
        return step._replace(ways_out=[way._replace(keys=again) for way in step.ways_out])

    patch.setattr(conversation.results, "refusal", circular)


def drop_picks(patch):
    patch.setattr(
        Press, "picking", lambda press, pick: press if "who" not in pick.values else press.filled(pick.values)
    )


def forget_keys(patch):
    completed = conversation.completed
    patch.setattr(
        conversation,
        "completed",
        lambda system, press, inputs: completed(system, press, inputs._replace(nonce="")),
    )


def undo_too_much(patch):
    taking_back = amendments._taking_back
    patch.setattr(amendments, "_taking_back", lambda entry, first: taking_back(entry, first - 1))


def reveal_unasked(patch):
    patch.setattr("cli.application.secrecy.reveal_question", lambda *_: None)


@pytest.mark.parametrize(
    ("fault", "rule"),
    [
        (offer_everything, "no offered button is refused"),
        (offer_the_same_again, "a way out is not refused"),
        (drop_picks, "no input is dropped"),
        (forget_keys, "a repeat stores once"),
        (undo_too_much, "one Undo takes back one tap"),
        (reveal_unasked, "nobody is revealed without the question"),
    ],
)
def test_each_rule_notices_its_fault(evening, monkeypatch, fault, rule):
    tonight = evening("faserip")
    fault(monkeypatch)
    for _ in range(MOST_CONVERSATIONS):
        try:
            tonight.play()
        except Broken as broken:
            if broken.rule == rule:
                return
    pytest.fail(f'"{rule}" held all the same')
