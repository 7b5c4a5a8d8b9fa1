"""Someone who taps, with no front end in between."""

from itertools import count

from cli.application import Actor, Application
from cli.application.controls.conversation import Conversation
from cli.application.controls.presses import Inputs, Press
from cli.application.controls.steps import MenuStep, RefusalStep
from cli.verbs.controls import CHARACTER_MENU

NONCES = count()


class Talker:
    """Each tap has a new nonce, a new conversation and a press that was sent as text, as over a network."""

    def __init__(self, campaign, hero="", real_dice=True):
        self.campaign = campaign
        judge = Application(campaign, Actor.the_judge())
        self.application = (
            Application(campaign, Actor.player(judge.view().find(hero), real_dice)) if hero else judge
        )

    def send(self, press, **inputs):
        inputs = Inputs(**{"nonce": str(next(NONCES)), **inputs})
        return Conversation(self.application).step(Press.decoded(press.encoded()), inputs)

    def open(self, name, menu=CHARACTER_MENU):
        return self.send(Press(menu=menu, who=self.application.view().find(name) if name else ""))

    def tap(self, step, label, *picks, **inputs):
        """Presses the key whose label begins so. On a menu, `picks` are ticked beside what stands picked."""
        if isinstance(step, MenuStep):
            offered = [pick for option in step.options for pick in option.picks]
            assert set(picks) <= {pick.label for pick in offered}
            inputs["picks"] = [pick.press for pick in offered if pick.picked or pick.label in picks]
            inputs.setdefault("dice", step.dice or "")
        found = [key for key in keys_of(step) if key.label.startswith(label)]
        assert found, f"No {label} in {step}"
        return self.send(found[0].press, **inputs)

    @property
    def last(self):
        history = self.campaign.history()
        return history.entry(history.number)


def keys_of(step):
    if isinstance(step, MenuStep):
        return [key for group in step.groups for key in group.keys]
    if isinstance(step, RefusalStep):
        return [key for way in step.ways_out for key in way.keys]
    return step.keys
