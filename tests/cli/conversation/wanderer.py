"""An evening at which the Judge and the players press whatever they are offered, and the rules that it must keep."""

import random
from collections import Counter

from cli.application.controls.blanks import names_for
from cli.application.controls.conversation import Conversation
from cli.application.controls.fixes import fixes
from cli.application.controls.menus import other_keys
from cli.application.controls.presses import Press
from cli.application.controls.steps import (
    DieStep,
    FormStep,
    GridStep,
    MenuStep,
    RefusalStep,
    ResultStep,
)
from cli.application.controls.table import amending_key, table_keys, turn_keys, waiting
from cli.application.outcomes import Overruled
from cli.verbs.controls import CHARACTER_MENU
from ledger.common.amending.amendments import Redo, Undo
from projections.pending import latest_drafts
from tests.cli.conversation.talker import NONCES, Talker, keys_of


class Broken(AssertionError):
    def __init__(self, rule, *evidence):
        super().__init__(rule, *evidence)
        self.rule = rule


def hold(kept, rule, *evidence):
    if not kept:
        raise Broken(rule, *evidence)


class Evening:
    """`met` counts what came up, so that a test can tell that its rules were put to work."""

    def __init__(self, campaign, seed):
        self.campaign, self.chance, self.met = campaign, random.Random(seed), Counter()
        self.judge = Talker(campaign)
        # Who was last given a result, and its keys.
        self.follow_up = self.judge, []

    def play(self):
        """One conversation."""
        talker, press = self._opening()
        before, wanderer = self.campaign.history(), Wanderer(talker, self.chance, self.met)
        self.follow_up, strangers = (talker, []), self._strangers()
        press, inputs, end = wanderer.play(press)
        stored = self.judge.last.number - before.number
        if not isinstance(end, ResultStep):
            hold(not stored, "only a result stores", wanderer.path)
            return
        self.met.update([end.entry.verb, *(["secret"] if self.judge.last.secret else [])])
        if revealed := (strangers - self._strangers()) & set(self.judge.application.view().in_play()):
            self.met["revealed"] += 1
            hold(
                wanderer.agreed_to_reveal or end.entry.verb == "reveal",
                "nobody is revealed without the question",
                str(revealed),
                wanderer.path,
            )
        wanderer.check_nothing_is_dropped(end, stored)
        again = talker.send(press, **inputs)
        once = isinstance(again, ResultStep) and self.judge.last.number == before.number + stored
        hold(once and again.repeated, "a repeat stores once", wanderer.path, again)
        # Undo passes over a request, and over a player's dismissal of its answer.
        if (
            end.entry.verb not in ("request", "acknowledge")
            and not end.entry.amends
            and (stored > 1 or self.chance.random() < 0.2)
        ):
            self._check_undo(before, wanderer.path)
        self.follow_up = talker, [*end.keys, *(key for way in end.reminders for key in way.keys)]

    def _strangers(self):
        view = self.judge.application.view()
        return {who for who in view.in_play() if not view.known.knows(who)}

    def _check_undo(self, before, path):
        after = self.campaign.history()
        for command, expected in ((Undo(), before), (Redo(), after)):
            self.judge.send(amending_key(Conversation(self.judge.application).buttons, command).press)
            hold(self.campaign.history().state == expected.state, "one Undo takes back one tap", path)

    def _opening(self):
        chance, (talker, keys) = self.chance, self.follow_up
        if keys and chance.random() < 0.5:
            return talker, chance.choice(keys).press
        view = self.judge.application.view()
        talker = self.judge
        if (heroes := view.player_characters()) and chance.random() < 0.45:
            talker = Talker(self.campaign, view.name(chance.choice(heroes)), real_dice=True)
        buttons, hero = Conversation(talker.application).buttons, talker.application.actor.hero
        view, controls = buttons.view, buttons.controls
        lineup = controls.lineup(view)
        menus = [CHARACTER_MENU] * 5 + list(controls.gauges.values())
        who = hero or chance.choice(view.in_play())
        kinds = {
            lambda: [key for line in waiting(buttons) for key in buttons.keys(line.suggestions)]: 8,
            lambda: [*table_keys(buttons), *buttons.keys(lineup.buttons if lineup else ())]: 3,
            lambda: [key for draft in latest_drafts(view) for key in buttons.keys(draft.suggestions)]: 1,
            lambda: [*turn_keys(buttons), *other_keys(buttons, who)]: 1,
            lambda: self._fixing(buttons): 1,
            list: 7,
        }
        if keys := chance.choices(list(kinds), list(kinds.values()))[0]():
            return talker, chance.choice(keys).press
        return talker, Press(menu=chance.choice(menus), who=who)

    def _fixing(self, buttons):
        number = buttons.view.number
        return buttons.keys(fixes(buttons, max(1, number - self.chance.randrange(8))).ways)


class Wanderer:
    """One conversation, which remembers all that was given in it."""

    def __init__(self, talker, chance, met):
        self.talker, self.chance, self.met = talker, chance, met
        self.view = talker.application.view()
        self.fields, self.faces, self.along, self.path = {}, [], [], []
        # Whether it picks options and types dice that nothing asked for.
        self.fussy = chance.random() < 0.5
        # Whether something was typed or picked that the rules may turn down.
        self.ventured = False
        self.agreed_to_reveal = False

    def play(self, press):
        """The last press, its inputs and the step that ended the conversation."""
        inputs, rule = {}, "no offered button is refused"
        for _ in range(20):
            inputs["nonce"] = str(next(NONCES))
            self.path.append((self.talker.application.actor.hero, press, inputs))
            step = self.talker.send(press, **inputs)
            if isinstance(step, RefusalStep):
                hold(
                    self.ventured or self._rests_on_a_secret(step),
                    rule,
                    str(step.error.__context__ or step.cause),
                    self.path,
                )
                rule, self.ventured, self.fussy = "a way out is not refused", False, False
            if isinstance(step, ResultStep) or not (answer := self._answer(step, press)):
                break
            press, inputs = answer
        return press, inputs, step

    def _rests_on_a_secret(self, refusal):
        """Leaving such a button out would tell the player the secret."""
        true_cause = str(refusal.error.__context__)
        secrets = ("for soft armor", "open roll", "is still open", "check due", "is dead")
        return isinstance(refusal.error, Overruled) and any(secret in true_cause for secret in secrets)

    def _answer(self, step, asked):
        match step:
            case MenuStep():
                return self._choose(step) if step.groups else None
            case FormStep():
                return step.press, {"fields": self._fill(step)}
            case GridStep():
                ticks = [key.press for keys in step.awards.values() for key in keys]
                ticks += [self.chance.choice(draft.keys).press for draft in step.drafts if draft.keys]
                ticked = [tick for tick in ticks if self.chance.random() < 0.3]
                self.along = [tick.filled(dict.fromkeys(tick.blanks, "2")) for tick in ticked]
                return step.press, {"along": self.along}
            case DieStep():
                return step.press, {"dice": self._roll(1, step.sides)}
        if not (keys := keys_of(step)):
            return None
        self.met["way out" if isinstance(step, RefusalStep) else "question"] += 1
        press = self.chance.choice(keys).press
        self.agreed_to_reveal |= press.trail[-1:] == ("Reveal them",)
        self._accept_changes(asked, press, isinstance(step, RefusalStep))
        return press, {}

    def _accept_changes(self, asked, press, refused):
        """An answer may say that it changes or leaves out what was given, or be another command altogether."""
        if refused or press.verb != asked.verb or "out" in "".join(press.trail[len(asked.trail) :]):
            self.fields = {name: press.values[name] for name in self.fields if name in press.values}
            self.faces, self.along = self.faces if press.dice else [], []
        for name in self.fields.keys() & {"karma", "pool", "to"}:
            del self.fields[name]
        if press.trail[-1:] == ("Keep this secret",):
            self.fields.pop("whisper", None)

    def _choose(self, menu):
        chance = self.chance
        # A retired hero could not go on playing.
        keys = [(group, key) for group in menu.groups for key in group.keys if key.label != "Retire"]
        if not keys:
            return None
        # Attacks lead the furthest.
        attacks = [(group, key) for group, key in keys if key.press.verb in ("attack", "stunt")]
        group, key = chance.choice(attacks if attacks and chance.random() < 0.4 else keys)
        picks = menu.picked
        unpicked = [option for option in menu.options if not any(pick.picked for pick in option.picks)]
        if self.fussy and unpicked:
            secrecy = [
                option for option in unpicked if option.picks[0].label == "Secret" and chance.random() < 0.4
            ]
            picks.append(chance.choice(chance.choice(secrecy or unpicked).picks))
            self.ventured = True
        inputs = {"picks": [pick.press for pick in picks], "dice": menu.dice or ""}
        for pick in (pick.press for pick in picks if pick.press.verb in ("", key.press.verb)):
            for name, value in pick.values.items():
                before = self.fields.get(name, ())
                self.fields[name] = (*before, *value) if isinstance(value, tuple) else value
        if self.fussy and menu.dice == "" and chance.random() < 0.6:
            inputs["dice"], self.ventured = self._roll(chance.randint(1, 4), 6), True
        if group.keypad and key.press.blanks and key.press.blanks[0] != "who":
            number = chance.choice([2, 5, 30]) if self.fussy else 1
            inputs["number"] = self.fields[key.press.blanks[0]] = str(number)
            self.ventured |= self.fussy
        return key.press, inputs

    def _fill(self, form):
        typed = {}
        for field in form.fields:
            name, names = field.param.name, names_for(self.view, field.param)
            if name == "note" or (name in form.needed and not (names or field.number)):
                typed[name] = f"words {next(NONCES)}"
            elif name in form.needed:
                typed[name] = self.chance.choice(names)[0] if names else "1"
            elif name == "secret" and self.chance.random() < 0.3:
                typed[name] = True
        self.fields |= {name: typed[name] for name in typed.keys() & {"note", "reason", "amount", "secret"}}
        if "secret" in typed:
            self.fields.pop("whisper", None)
        self.ventured = True
        return typed

    def _roll(self, count, sides):
        faces = [self.chance.randint(1, sides) for _ in range(count)]
        self.faces += faces
        return ",".join(map(str, faces))

    def check_nothing_is_dropped(self, result, stored):
        rule, history = "no input is dropped", self.talker.campaign.history()
        entry = history.entry(result.entry.number)
        command = history.command_of(entry)
        command = history.command_from(command.asked) if entry.verb == "request" else command
        kept = {**dict(command), "note": entry.note, "secret": entry.secret, "whisper": entry.whisper}
        for name, value in self.fields.items():
            same = (
                set(value) <= set(kept[name]) if isinstance(value, tuple) else str(kept[name]) == str(value)
            )
            hold(same, rule, name, self.path)
        hold(stored == 1 + len(self.along), rule, "ticks", self.path)
        given, used = self.faces, [die.face for die in entry.dice]
        hold(given[: len(used)] == used[: len(given)], rule, "dice", self.path)
        if len(given) > len(used):
            hold(
                any("not needed" in getattr(line, "text", "") for line in result.blocks),
                rule,
                "spare",
                self.path,
            )
        if len(self.path) > 2:
            self.met.update({"dice carried": bool(given), "fields carried": bool(self.fields)})
