"""A change that is not saved yet, whichever form it came from."""

from collections.abc import Iterator, Mapping

from cli.application import Actor, Application, Refused, Request, Stored
from cli.application.together import submit_together
from cli.verbs.games import Example, game_of
from cli.web.judge.house_rules import recipe_form, settings_form
from ledger.campaign import Campaign
from ledger.common.founding import SetRules
from ledger.errors import Refusal
from ledger.model.settings import NONE, changed, spelled
from projections.house_rules.holdings import Holdings
from projections.house_rules.sentences import Changes, HouseRules
from projections.view import View


class Proposal:
    """It is refused here if saving it would be. `stated` has all that the form says, and `changes` what is new."""

    def __init__(self, campaign: Campaign, typed: Mapping[str, str]) -> None:
        self.campaign = campaign
        self.view = View.of(campaign)
        self.before = self.after = HouseRules(self.view)
        self.stated = self._stated(typed)
        now, settings = self.before.rules, self.before.settings
        kept = changed(now, {key: None for key, it in self.stated.items() if it == NONE})
        self.changes = {
            key: it for key, it in self.stated.items() if key not in kept or it != spelled(kept[key])
        }
        if self.changes:
            campaign.execute(SetRules.of({"settings": assignments(self.changes)}), dry_run=True)
            self.after = HouseRules(self.view, changed(now, settings.changes(assignments(self.changes), now)))

    def holdings(self) -> dict[str, object]:
        """For the template of that name."""
        held = Holdings(self.view, self.after.rules)
        starts = [(it.counter, held.figures(it.amounts), it.reason) for it in held.starts()]
        return {"effects": list(held.sentences()), "starts": starts}

    def save(self, with_starts: bool = False, sessions: str | None = None) -> int:
        """Returns the number of its entry, or 0 if nothing was changed. One Undo takes back the awards too."""
        if not self.changes:
            return 0
        judge = Application(self.campaign, Actor.the_judge())
        rules = Request.of(SetRules, {"settings": assignments(self.changes), "sessions": sessions})
        if with_starts and (awards := list(self._awards())):
            return submit_together(judge, [rules, *awards]).entry.number - len(awards)
        outcome = judge.submit(rules)
        if isinstance(outcome, Refused):
            raise outcome.error
        assert isinstance(outcome, Stored), "nobody is asked anything"
        return outcome.entry.number

    def examples(self, keys: Mapping[str, str]) -> list[Example]:
        game = game_of(self.view.system.name)
        return list({it.case: it for key in keys for it in game.examples(self.after.rules, key)}.values())

    def _awards(self) -> Iterator[Request]:
        award = self.view.system.commands["award"]
        for counter, amounts, reason in Holdings(self.view, self.after.rules).starts():
            for who, amount in amounts.items():
                yield Request.of(
                    award, {"who": (who,), "amount": amount, "reason": reason, "counter": counter}
                )

    def _stated(self, typed: Mapping[str, str]) -> Changes:
        if "_back" in typed:
            # The button holds its sentence, so it puts back only what it showed.
            for rule in self.before.listed():
                if rule.back and str(rule.sentence) == typed["_back"]:
                    return rule.back
            raise Refusal(
                "That rule has changed since you opened this page. These are the table's rules now."
            )
        if "_recipe" not in typed:
            return settings_form.edited(self.view.history, typed)
        recipe = recipe_form.chosen(
            self.view.system.name, self.before, typed["_recipe"], typed.get("_change", "")
        )
        return self.before.written(recipe_form.filled(recipe, self.before, typed))


def assignments(changes: Changes) -> tuple[str, ...]:
    return tuple(f"{key}={value}" for key, value in changes.items())
