"""FASERIP, as the core sees it. Every command loads this, so a method imports the rules that it needs."""

from collections.abc import Iterable, Mapping

from ledger.command import Command
from ledger.errors import Refusal
from ledger.event import Event
from ledger.faserip.characters.sheet_json import HeroJson, PoolJson, hero_json, pool_json
from ledger.faserip.payments import KARMA
from ledger.faserip.prices import fee_due, quoted
from ledger.faserip.ranks import COLORS, NAMES, Ladder
from ledger.faserip.settings import SETTINGS
from ledger.faserip.state import DEAD, POOL, WELL, Faserip
from ledger.later import later
from ledger.model.accounts import GIFT
from ledger.model.decision import Decision
from ledger.model.presets import presets_beside
from ledger.model.settings import Rules
from ledger.model.state import CHARACTER
from ledger.model.story import Goal
from ledger.names import NameOf
from ledger.spans import SettingName, say
from ledger.system import System

# The kinds of event after which someone may be down, or out of play.
_FALLS = frozenset(
    ("knocked_out", "dying_began", "died", "went_insane", "check_fell_due", "character_retired")
)


class FaseripSystem(System[Faserip]):
    name = "faserip"
    presets = presets_beside(__file__, "case", "classic")
    preset = "case"
    settings = SETTINGS
    state_type = Faserip
    sorts = (CHARACTER, POOL)
    accounts = dict.fromkeys(("luck", "earned", "advancement"), KARMA)
    earnings = "earned"
    savings = "advancement"
    gift = "pool gift"
    payments = (*System.payments, "history", "bank", gift, GIFT)
    adventures = True
    gauged = ("Health",)

    import_formats = later("ledger.faserip.importers:FORMATS")
    facts = later("ledger.faserip.facts:FACTS")
    odds = later("ledger.faserip.odds:of_rolls")

    def decide(self, decision: Decision[Faserip], command: Command) -> None:
        """Around every command: what is open or due comes first, and a fall ends the holds of the fallen."""
        if decision.state.due or decision.state.undecided:
            from ledger.faserip.fights.waiting import sparing_the_held

            with sparing_the_held(decision, command):
                _decide(decision, command)
        else:
            _decide(decision, command)
        if fallen := [who for event in decision.events if event.kind in _FALLS for who in event.involves()]:
            from ledger.faserip.rolls.effects import end_bonds_of

            end_bonds_of(decision, filter(decision.state.has_sheet, fallen))

    def also_ended(self, events: Iterable[Event]) -> list[Command]:
        from ledger.faserip.fights import ending

        return [ending.EndFight() for event in events if isinstance(event, ending.FightEnded)]

    def letting_stand(self, state: Faserip, who: str) -> Command | None:
        verb = "pass" if who in state.undecided else "resist" if who in state.due else ""
        return self.commands[verb].model_validate({"name": who}) if verb else None

    def retire(self, decision: Decision[Faserip], who: str) -> None:
        from ledger.faserip.karma import pools

        for pool in decision.state.pools_of(who):
            pools.leave(decision, pool, who)

    def check_rules(self, state: Faserip, rules: Rules) -> None:
        Ladder(rules).check()
        for key, value in rules.items():
            if key.startswith(("attacks.", "slam.")) and len(value) != len(COLORS):
                needs = " needs four results, for white, green, yellow and red: miss,hit,slam,stun."
                raise Refusal(say(SettingName(key), needs))
        if rules["stunts.yellow_from"] > rules["stunts.green_from"]:
            yellow, green = SettingName("stunts.yellow_from"), SettingName("stunts.green_from")
            raise Refusal(say(yellow, " cannot be above ", green, ". Change them together."))
        if rules["health.mental"] == "off":
            for who, hero in state.heroes.items():
                if hero.mind.condition != WELL:
                    raise state.refusal(
                        who,
                        f"is {hero.status}.",
                        say("Mend that before ", SettingName("health.mental"), " is turned off."),
                    )

    def is_dead(self, state: Faserip, who: str) -> bool:
        return state.heroes[who].body.condition == DEAD

    def is_disbanded(self, state: Faserip, who: str) -> bool:
        return who in state.pools and state.pools[who].dissolved

    def price_of_goal(self, state: Faserip, who: str, goal: Goal) -> int | None:
        from ledger.faserip.karma.raises import Rise

        if goal.to is None:
            return goal.price
        if goal.what not in state.heroes[who].traits:
            return None
        rise = Rise(state, who, goal.what)
        return quoted(rise.price, rise.reaching(goal.to)) if rise.now < goal.to else 0

    def fee_due(self, state: Faserip, who: str) -> int:
        return fee_due(state, who)

    def has_reached(self, state: Faserip, who: str, goal: Goal) -> bool:
        number = state.heroes[who].traits.get(goal.what)
        return number is not None and goal.to is not None and number >= goal.to

    def gauges(self, state: Faserip, who: str) -> Mapping[str, int | str]:
        karma = super().gauges(state, who)
        if not (hero := state.heroes.get(who)):
            return karma if who in state.pools else {}
        gauges = {"Health": hero.body.points, **karma}
        if state.rules["health.mental"] != "off":
            gauges["mental Health"] = hero.mind.points
        if state.rules["health.when_down"] == "negative-health":
            gauges["negative Health"] = hero.maximum() - hero.body.negative_lost
        return gauges

    def sheet(self, state: Faserip, who: str, name_of: NameOf) -> HeroJson | PoolJson:
        return pool_json(state, who, name_of) if who in state.pools else hero_json(state, who, name_of)

    def has_timers(self, state: Faserip, who: str) -> bool:
        return any(effect.ends_at for effect in state.heroes[who].effects.values())

    def suggest(self, state: Faserip, refers: str, who: str | None) -> Iterable[str]:
        from ledger.faserip import traits
        from ledger.faserip.karma import advancement, deeds
        from ledger.faserip.rolls import feats, uses

        if refers == "tag":
            return _tags(state)
        if hero := state.heroes.get(who or ""):
            own: dict[str, Iterable[str]] = {
                "trait": traits.rollable(hero),
                "power": hero.powers,
                "stunt": hero.stunts,
                "talent": hero.talents,
                "means": dict.fromkeys(
                    [*hero.attacks, *(hero.stunts if state.rules["stunts.attack"] else ())]
                ),
                "effect": dict.fromkeys(it.label or it.trait or "all" for it in hero.effects.values()),
                "affected": [*traits.rollable(hero), "all"],
            }
            if refers in own:
                return own[refers]
        shared: dict[str, Iterable[str]] = {
            "trait": traits.LETTERS.values(),
            "affected": [*traits.LETTERS.values(), "all"],
            "ability": traits.LETTERS.values(),
            "rank": NAMES,
            "raise": [advancement.NEXT, *NAMES],
            "deed": deeds.deed_kinds(state),
            "attack": state.family("attacks"),
            "karma": [feats.ASK],
            "use": [use.name for use in uses.uses_of(state)],
            "foe": [state.name_of(foe) for foe in state.in_play() if state.roster[foe].npc],
        }
        return shared.get(refers, ())


def _tags(state: Faserip) -> list[str]:
    """Those that the table's formulas ask about, and those that anyone in play has."""
    from ledger.model.formulas import tags_in

    texts = (
        text for key, text in state.rules.items() if (it := SETTINGS.find(key)) and it.formula is not None
    )
    asked = (tag for text in texts for tag in tags_in(text))
    return list(dict.fromkeys((*asked, *(tag for who in state.in_play() for tag in state.heroes[who].tags))))


def _decide(decision: Decision[Faserip], command: Command) -> None:
    state = decision.state
    if command.verb == "session end" and state.fight and not state.is_interrupted:
        from ledger.faserip.fights.ending import end_fight

        end_fight(decision)
    # The clock can fell someone whom the command does not name.
    exposed = state.in_play() if command.verb in ("turn", "wait", "downtime") else command.mentions()
    npcs = [who for who in exposed if state.roster[who].npc and who in state.heroes]
    standing = [who for who in npcs if state.is_up(who)]
    command.decide(decision)
    fighting = state.fight.sides if state.fight else ()
    if felled := [who for who in standing if who not in fighting and not state.is_up(who)]:
        from ledger.faserip.karma.falls import draft_felled

        draft_felled(decision, felled)


SYSTEM = FaseripSystem()
