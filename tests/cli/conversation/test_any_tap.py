"""Seeded taps on whatever each game offers: no input is dropped, and a repeat stores once."""

import random
from collections import Counter

import pytest

from cli.application.controls.blanks import names_for
from cli.application.controls.conversation import Conversation
from cli.application.controls.presses import Press
from cli.application.controls.steps import DieStep, FormStep, MenuStep, QuestionStep, ResultStep
from cli.application.controls.table import SESSION_END, table_keys
from cli.application.demo import play_demo
from cli.verbs.controls import CHARACTER_MENU
from ledger import Campaign
from ledger.system import system_names
from tests.cli.conversation.talker import NONCES, Talker

CONVERSATIONS = 120


class Wanderer:
    """One conversation, which remembers all that was given in it."""

    def __init__(self, talker, chance):
        self.talker, self.chance = talker, chance
        self.view = talker.application.view()
        self.fields, self.faces, self.steps = {}, [], 0

    def play(self):
        """The last press, its inputs and the step that ended the conversation."""
        press, inputs = self._opening(), {}
        while isinstance(
            step := self.talker.send(press, **inputs), MenuStep | FormStep | QuestionStep | DieStep
        ):
            self.steps += 1
            press, inputs = self._answer(step)
        return press, inputs, step

    def _opening(self):
        hero = self.talker.application.actor.hero
        sheets = [Press(menu=CHARACTER_MENU, who=who) for who in ([hero] if hero else self.view.in_play())]
        keys = table_keys(Conversation(self.talker.application).buttons)
        others = [key.press for key in keys if key.press.menu not in ("", SESSION_END)]
        return self.chance.choice(others if others and self.chance.random() < 0.2 else sheets)

    def _answer(self, step):
        match step:
            case MenuStep():
                return self._choose(step)
            case FormStep():
                return step.press, {"fields": self._fill(step)}
            case QuestionStep():
                return self.chance.choice(step.keys).press, {}
        return step.press, {"dice": self._roll(1)}

    def _choose(self, menu):
        chance = self.chance
        # A retired hero could not go on playing.
        groups = [(group, key) for group in menu.groups for key in group.keys if key.label != "Retire"]
        group, key = chance.choice(groups)
        picks = menu.picked
        if (
            unpicked := [option for option in menu.options if not any(pick.picked for pick in option.picks)]
        ) and chance.random() < 0.6:
            picks.append(chance.choice(chance.choice(unpicked).picks))
        inputs = {"picks": [pick.press for pick in picks], "dice": menu.dice or ""}
        for pick in (pick.press for pick in picks if pick.press.verb in ("", key.press.verb)):
            for name, value in pick.values.items():
                before = self.fields.get(name, ())
                self.fields[name] = (*before, *value) if isinstance(value, tuple) else value
        if menu.dice == "" and chance.random() < 0.6:
            inputs["dice"] = self._roll(chance.randint(1, 4))
        if group.keypad and key.press.blanks and key.press.blanks[0] != "who":
            inputs["number"] = self.fields[key.press.blanks[0]] = str(chance.randint(1, 3))
        return key.press, inputs

    def _fill(self, form):
        typed = {}
        for field in form.fields:
            name, names = field.param.name, names_for(self.view, field.param)
            if name == "note" or (name in form.needed and not (names or field.number)):
                typed[name] = f"words {next(NONCES)}"
            elif name in form.needed:
                typed[name] = names[-1][0] if names else "1"
        self.fields |= {name: typed[name] for name in typed.keys() & {"note", "reason", "amount"}}
        return typed

    def _roll(self, count):
        faces = [self.chance.randint(1, 6) for _ in range(count)]
        self.faces += faces
        return ",".join(map(str, faces))


def check_nothing_is_dropped(wanderer, result):
    history = wanderer.talker.campaign.history()
    entry = history.entry(result.entry.number)
    command = history.command_of(entry)
    command = history.command_from(command.asked) if entry.verb == "request" else command
    stored = {**dict(command), "note": entry.note, "secret": entry.secret}
    for name, value in wanderer.fields.items():
        if isinstance(value, tuple):
            assert set(value) <= set(stored[name]), (name, entry)
        else:
            assert str(stored[name]) == str(value), (name, entry)
    given, used = wanderer.faces, [die.face for die in entry.dice]
    assert given[: len(used)] == used[: len(given)], entry
    if len(given) > len(used):
        assert any("not needed" in line.text for line in result.blocks), entry


@pytest.mark.parametrize("dice", ["auto", "ask"])
@pytest.mark.parametrize("system", system_names())
def test_no_input_is_dropped_and_a_repeat_stores_once(table, system, dice):
    play_demo(table.path, system)
    if dice == "ask":
        table("rules set dice=ask")
    chance, carried = random.Random(f"{system} {dice}"), Counter()
    with Campaign.open(table.path) as campaign:
        judge = Talker(campaign)
        view = judge.application.view()
        players = [Talker(campaign, view.name(who)) for who in view.player_characters()]
        for _ in range(CONVERSATIONS):
            before = judge.last.number
            wanderer = Wanderer(chance.choice([judge, chance.choice(players)]), chance)
            press, inputs, end = wanderer.play()
            if not isinstance(end, ResultStep):
                assert judge.last.number == before
                continue
            check_nothing_is_dropped(wanderer, end)
            again = wanderer.talker.send(press, **inputs)
            assert isinstance(again, ResultStep) and again.repeated, (press, again)
            assert judge.last.number == before + 1
            if wanderer.steps > 1:
                carried.update({"dice": bool(wanderer.faces), "fields": bool(wanderer.fields)})
            # An open roll would hold up most of what follows.
            judge.send(Press("undo"))
    assert min(carried["dice"], carried["fields"]) >= 5, carried
