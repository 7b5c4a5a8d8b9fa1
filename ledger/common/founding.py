"""Beginning a campaign, and changing its name or its rules."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field

from ledger.command import Command, Past
from ledger.common.counters import close
from ledger.errors import Damaged, Refusal
from ledger.event import Event, Hidden
from ledger.grammar import GROUPED, Label, Text, Wording, arg, opt
from ledger.model.counters import FAMILY
from ledger.model.decision import Decision
from ledger.model.game import GameModel
from ledger.model.presets import load_rules
from ledger.model.settings import Rules, assignment, changed, spelled
from ledger.model.state import State
from ledger.names import Names, nearest
from ledger.release import RELEASE
from ledger.spans import Edition, say

Release = Annotated[str, Field(pattern=r"^[0-9]{1,4}\.[0-9]{1,4}\.[0-9]{1,4}$")]
Seed = Annotated[int, Field(ge=-(2**63), le=2**63), GROUPED]


class CampaignBegan(Event):
    kind = "campaign_began"

    name: str
    system: str
    preset: str
    rules: Rules
    seed: int | None = None
    parent: str = ""

    def apply(self, state: State) -> None:
        state.name, state.seed, state.rules = self.name, self.seed, dict(self.rules)

    def tell(self, names: Names) -> list[str]:
        began = say(f'Campaign "{self.name}" begins (', Edition(self.system, self.preset), ")")
        return [began, f"forked from {self.parent}"] if self.parent else [began]

    def without_sheets(self, hidden: Hidden) -> Event:
        return self.model_copy(update={"seed": None})


class CampaignRenamed(Event):
    kind = "campaign_renamed"
    told = 'The campaign is now called "{name}"'
    withheld = ()

    name: str

    def apply(self, state: State) -> None:
        state.name = self.name


class HouseRuleMade(Event):
    """A `value` of None drops a row of the table's own, such as `counters.fate`."""

    kind = "house_rule_made"

    key: str
    value: Any

    def apply(self, state: State) -> None:
        state.rules = changed(state.rules, {self.key: self.value})

    def tell(self, names: Names) -> str:
        return say("House rule: ", assignment(self.key, self.value))


def beginning(history: Past) -> CampaignBegan:
    """The first event, which holds the table of rules as it was stored."""
    if not (began := history.entry(1).events_of(CampaignBegan)):
        raise Damaged(1, "does not begin a campaign")
    return began[0]


def newer_rules(history: Past) -> Rules:
    """Today's value of each setting that is newer than the campaign, where it would change play.

    So is each row, such as a deed, that its preset has gained. One that the campaign chose to drop is not.
    """
    began = beginning(history)
    lacking = history.system.settings.lacking(began.rules)
    if not lacking:
        return {}
    for entry in history.entries(tag=f"kind:{HouseRuleMade.kind}"):
        for event in entry.events_of(HouseRuleMade):
            lacking.pop(event.key, None)
    today = load_rules(history.system, began.preset)[1]
    dropped = history.entry(1).command.get("without", ())
    rows = today.keys() - history.state.rules.keys() - set(dropped)
    return {key: value for key, value in today.items() if key in rows or lacking.get(key, value) != value}


class Init(Command):
    """Create a campaign, at -f or in a file named after it.

    It never overwrites a file. The whole table of rules is stored in it, so later releases cannot change them.
    """

    verb = "init"
    section = "Campaign"
    example = 'init "Harbor City" --set karma.starting=once'
    secret_fields = ("seed",)

    name: Annotated[Label, arg("NAME")]
    system: Annotated[str, opt("The game system.", "SYSTEM", refers="system")]
    rules: Annotated[str | None, opt("A preset, or a file of your own rules.", "PRESET|FILE.toml")] = None
    settings: Annotated[
        tuple[Text, ...],
        opt("Change one setting.", "KEY=VALUE", flag="--set", many=True, refers="setting"),
        Wording(example="dice=ask"),
    ] = ()
    seed: Annotated[Seed | None, opt("Make the rolled dice repeatable.", "N")] = None
    parent: Annotated[Label, opt("", "SEAL")] = ""
    # How the stored table differs from the preset, so that deciding it again needs no file.
    without: Annotated[tuple[Label, ...], opt("", "KEY", many=True)] = ()
    # A journal states the release that wrote it. Its settings are then the whole table.
    release: Annotated[Release | None, opt("", "VERSION")] = None

    def resolved(self, history: Past, today: str) -> Self:
        if self.release and _version(self.release) > _version(RELEASE):
            raise Refusal(
                f"This journal is from karmaledger {self.release}, and this is {RELEASE}.",
                "Upgrade karmaledger to play it.",
            )
        system = history.system
        preset, rules = load_rules(system, self.rules or system.preset)
        rules = self._changed(history.system, rules)
        plain = load_rules(system, preset)[1]
        differing = tuple(
            f"{key}={spelled(value)}" for key, value in rules.items() if plain.get(key) != value
        )
        dropped = tuple(key for key in plain if key not in rules)
        return self.model_copy(
            update={"rules": preset, "settings": differing, "without": dropped, "release": None}
        )

    def decide(self, decision: Decision[State]) -> None:
        preset, rules = load_rules(decision.system, self.rules or decision.system.preset)
        rules = self._changed(decision.system, rules)
        completed = decision.system.settings.completed(rules)
        _check(decision, completed)
        decision.emit(
            CampaignBegan(
                name=self.name,
                system=decision.system.name,
                preset=preset,
                rules=rules,
                seed=self.seed,
                parent=self.parent,
            )
        )
        decision.state.rules = completed  # As every fold completes it.
        decision.system.begin(decision)

    def _changed(self, system: GameModel[Any], rules: Rules) -> Rules:
        changes = system.settings.changes(self.settings, rules)
        dropped = rules.keys() - changes.keys() if self.release else self.without
        kept = [key for key in rules if key not in dropped or system.settings.is_required(key)]
        return changed({key: rules[key] for key in kept}, changes)


def _check(decision: Decision[State], rules: Rules) -> None:
    decision.system.settings.check_rows(rules)
    decision.system.check_counters(rules)
    decision.system.check_rules(decision.state, rules)


def _version(release: str) -> tuple[int, ...]:
    return tuple(map(int, release.split(".")))


class RenameCampaign(Command):
    """Change the campaign's name, on every page and export."""

    verb = "campaign rename"
    caption = "Rename the campaign"
    section = "Campaign"
    example = 'campaign rename "Harbor City Nights"'

    name: Annotated[Label, Field(min_length=1), arg("NAME"), Wording("New name")]

    def decide(self, decision: Decision[State]) -> None:
        if self.name == decision.state.name:
            raise Refusal(f'The campaign is already called "{self.name}".', field="name")
        decision.emit(CampaignRenamed(name=self.name))


class SetRules(Command):
    """Record a house rule. It applies from this entry on.

    A row of the table's own is dropped by setting it to none, as in counters.fate=none.
    """

    verb = "rules set"
    caption = "Set a house rule"
    section = "Campaign"
    example = "rules set dice=ask"

    settings: Annotated[
        tuple[Text, ...],
        Field(min_length=1),
        arg("KEY=VALUE", many=True, refers="setting"),
        Wording(example="dice=ask"),
    ]
    # The answer, if adopting an old log's sessions raises a question about those that were played here.
    sessions: Annotated[Literal["apart", "same"] | None, opt("")] = None

    def decide(self, decision: Decision[State]) -> None:
        state = decision.state
        changes = decision.system.settings.changes(self.settings, state.rules)
        for family, name in (key.split(".") for key, value in changes.items() if value is None):
            if name not in (rows := state.family(family)):
                raise Refusal(
                    f'"{name}" is not among the {family}, so it cannot be dropped.{nearest(name, rows)}'
                )
        _check(decision, changed(state.rules, changes))
        for key, value in changes.items():
            if value is None and key.startswith(f"{FAMILY}."):
                close(decision, key.partition(".")[2])
            decision.emit(HouseRuleMade(key=key, value=value))
