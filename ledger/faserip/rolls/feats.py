"""A d100 on the Universal Table, with Karma declared before it and paid after (R3-R5)."""

from typing import Annotated, Any, NamedTuple

from msgspec.structs import replace
from pydantic import BeforeValidator

from ledger.advice import Suggestion, advise, retry, suggest
from ledger.command import Command
from ledger.errors import Malformed, Refusal
from ledger.faserip.fight_state import ATTACK
from ledger.faserip.forms import KILL, MISS, color_to_hit, result_of
from ledger.faserip.payments import PoolOpt, available, draw, from_each_source, paying_accounts
from ledger.faserip.ranks import COLORS, Rank
from ledger.faserip.rolls.quotes import quote_odds
from ledger.faserip.rolls.results import Rolled, RollRaised, RollResult, RollSettled
from ledger.faserip.rolls.shifts import Column
from ledger.faserip.state import Faserip, OpenRoll, RollStakes
from ledger.grammar import MOST, opt, ungrouped
from ledger.later import load
from ledger.model.decision import Decision
from ledger.spans import FieldName, say

ASK = "ask"
_OPEN: dict[str, Any] = {"success": None}


class Boost(NamedTuple):
    """What was declared: the most to pay in all, or `ask`, and which pool pays."""

    limit: int | str | None = None
    pool: str = ""


class SettledFeat(NamedTuple):
    """A settled roll, as its consequence sees it."""

    who: str
    color: str
    success: bool
    stakes: RollStakes
    boost: Boost
    # Settled by `pay` or `pass`, so the command that made the roll is not there to carry on.
    late: bool
    form: str = ""
    result: str = ""


# What follows a roll of each purpose, whether it is settled at once or entries later. These are found by name,
# because a process that only runs `pay` or `pass` has not loaded the rule that made the roll.
CONSEQUENCES = {
    ATTACK: "ledger.faserip.fights.blows:attack_rolled",
    "defense": "ledger.faserip.fights.defenses:defense_rolled",
    "Stun check": "ledger.faserip.health.checks:stun_rolled",
    "Slam check": "ledger.faserip.health.checks:slam_rolled",
    "Kill check": "ledger.faserip.health.dying:kill_check_rolled",
    "disability": "ledger.faserip.health.dying:disability_rolled",
    "waking": "ledger.faserip.health.recovery:waking_rolled",
    "deed": "ledger.faserip.karma.charity:deed_rolled",
    "stunt": "ledger.faserip.rolls.stunts:stunt_rolled",
}


def _limit(value: object) -> object:
    text = ungrouped(str(value).lower())
    if value is None or text == ASK:
        return None if value is None else ASK
    if not (text.removeprefix("-").isdecimal() and len(text) < 20):
        raise Malformed(
            say(FieldName("karma"), f' takes the most that you will pay, or "ask", not "{text[:40]}".')
        )
    if not 1 <= int(text) <= MOST:
        raise ValueError(f"must be from the deposit up to {MOST:,}")
    return int(text)


class Rolling(Command):
    """The base of every verb that may make a character roll."""

    karma: Annotated[
        int | str | None,
        BeforeValidator(_limit),
        opt(
            'Declare Karma: the most to pay to succeed, or "ask" to decide after the die.',
            "N|ask",
            short="-k",
            refers="karma",
        ),
    ] = None
    pool: PoolOpt = ""

    def boost(self, decision: Decision[Faserip]) -> Boost:
        deposit = decision.state.number("karma.deposit")
        if isinstance(self.karma, int) and self.karma < deposit:
            raise Refusal(
                f"Declaring Karma costs {deposit}.",
                advise("Declare at least that", retry(karma=deposit).labelled(f"Declare {deposit}")),
            )
        return Boost(self.karma, self.pool)


def make_roll(
    decision: Decision[Faserip],
    who: str,
    trait: str,
    on: Column | Rank,
    need: str | None,
    boost: Boost,
    stakes: RollStakes,
    attack: str = "",
) -> SettledFeat | None:
    """Rolls, and brings the consequence. None if the roll stays open. A bare `Rank` has nothing shifting it."""
    state = decision.state
    column, shifts = on if isinstance(on, Column) else Column(on)
    accounts = _declare(decision, who, trait, boost)
    held = available(state, accounts)
    deposit = min(state.number("karma.deposit"), held)
    label = f"{decision.name(who)}: {trait}" if who else column.name
    quote_odds(decision, who, label, Column(column, shifts), need, boost.limit, deposit, held)
    _pay(decision, who, accounts, deposit, trait, boost)
    purpose = trait or column.name
    die = decision.roll(100, purpose if stakes.purpose == "action" else f"{purpose} ({stakes.purpose})", who)
    roll = OpenRoll(trait, column.name, die, deposit, need, attack, boost.pool, stakes, shifts)
    short = column.needs(need or "green") - die - deposit
    if isinstance(boost.limit, int) and 0 < short <= min(boost.limit, held) - deposit:
        _pay(decision, who, accounts, short, trait, boost)
        roll.karma += short
    result = _result(state, who, roll)
    if (boost.limit == ASK and offers(state, who, roll)) or ways_to_soften(state, who, roll):
        decision.emit(Rolled(**result | _OPEN, attack=attack, pool=boost.pool, stakes=stakes))
        return None
    return _conclude(decision, Rolled(**result), roll, boost)


def offers(state: Faserip, who: str, roll: OpenRoll | None = None) -> dict[str, int]:
    """What each better color of an open roll would cost, as far as it can be paid."""
    if not (roll := roll or state.heroes[who].open_roll):
        return {}
    column, total = state.ladder.named(roll.column), roll.die + roll.karma
    # A Stun check is worth buying up to green as well as to yellow.
    lowest = COLORS.index(roll.need) if roll.need and roll.stakes.purpose != "Stun check" else 1
    # An attack that hits is still worth buying up.
    if roll.need and total >= column.needs(roll.need) and roll.stakes.purpose != ATTACK:
        return {}
    if roll.pool and state.pools[roll.pool].locked:
        return {}
    held = state.spendable(roll.pool or who)
    return {color: price for color in COLORS[lowest:] if 0 < (price := column.needs(color) - total) <= held}


def ways_to_settle(state: Faserip, who: str, pool: str = "") -> tuple[Suggestion, ...]:
    """Paying for each color within reach of an open roll, then passing. The prices give the die away."""
    if not (roll := state.heroes[who].open_roll):
        return ()
    name = state.named(who)
    payer = {"pool": state.named(pool)} if pool else {}
    payments = [
        suggest("pay", name=name, to=color, **payer).labelled(f"Pay for {color}", price)
        for color, price in offers(state, who, replace(roll, pool=pool or roll.pool)).items()
    ]
    return (*payments, *ways_to_soften(state, who, roll), suggest("pass", name=name).labelled("Pass"))


def color_of(state: Faserip, roll: OpenRoll, lowered: int = 0) -> str:
    """The color that the die and its Karma give, or one that is `lowered` by so many."""
    color = state.ladder.named(roll.column).color(min(100, roll.die + roll.karma))
    return COLORS[COLORS.index(color) - lowered]


def _falls_short(state: Faserip, roll: OpenRoll) -> bool:
    """Whether an attack that needs more than its form does has come to less."""
    if roll.stakes.purpose != ATTACK or not roll.need or roll.need == color_to_hit(state, roll.attack):
        return False
    return COLORS.index(color_of(state, roll)) < COLORS.index(roll.need)


def ways_to_soften(state: Faserip, who: str, roll: OpenRoll) -> tuple[Suggestion, ...]:
    """For a player's attack that comes up kill: lowering it a color, from each source that can pay (F7)."""
    if roll.stakes.purpose != ATTACK or state.roster[who].npc or _falls_short(state, roll):
        return ()
    color, price = color_of(state, roll), state.number("karma.soften")
    if result_of(state, roll.attack, color) != KILL or color == COLORS[0]:
        return ()
    label = f"Soften to {result_of(state, roll.attack, color_of(state, roll, 1))}"
    soften = suggest("soften", name=state.named(who)).labelled(label, price)
    return tuple(from_each_source(state, who, soften, price))


def settle(decision: Decision[Faserip], who: str, roll: OpenRoll, extra: int = 0, lowered: int = 0) -> None:
    """Closes an open roll, with `extra` Karma paid or its color `lowered`, and brings its consequence."""
    state, boost = decision.state, Boost(ASK, roll.pool)
    if extra:
        _pay(decision, who, paying_accounts(state, who, roll.pool, luck=True), extra, roll.trait, boost)
        roll = replace(roll, karma=roll.karma + extra)
    result = _result(state, who, roll, lowered)
    if extra and ways_to_soften(state, who, roll):
        decision.emit(RollRaised(**result | _OPEN))
    else:
        _conclude(decision, RollSettled(**result), roll, boost)


def _declare(decision: Decision[Faserip], who: str, trait: str, boost: Boost) -> list[str]:
    """The accounts that will pay for the roll: none unless Karma was declared."""
    if boost.limit is None:
        if boost.pool and who:
            paying_accounts(decision.state, who, boost.pool, luck=True)
        return []
    if not who:
        raise Refusal("A bare rank has no Karma to spend.", "Name a character and a trait.", field="karma")
    if trait.lower() in decision.state.rules["karma.barred"]:
        raise Refusal(
            f"Under these rules Karma cannot be spent on {trait} rolls.",
            advise("Roll without it", retry(karma=None).labelled("Roll without Karma")),
        )
    return paying_accounts(decision.state, who, boost.pool, luck=True)


def _pay(
    decision: Decision[Faserip], who: str, accounts: list[str], amount: int, trait: str, boost: Boost
) -> None:
    reason = f"{trait}, for {decision.name(who)}" if boost.pool else trait
    draw(decision, accounts, "sinks:roll", amount, "roll", reason)


def _result(state: Faserip, who: str, roll: OpenRoll, lowered: int = 0) -> dict[str, Any]:
    color = color_of(state, roll, lowered)
    result = result_of(state, roll.attack, color) if roll.attack else ""
    need = roll.need or "green"
    if roll.stakes.purpose == "Slam check":
        result = state.words("slam.results")[COLORS.index(color)]
    elif _falls_short(state, roll):
        result = MISS
    elif lowered:
        # The hit was made before it was softened.
        need = color_to_hit(state, roll.attack)
    return {
        "who": who,
        "trait": roll.trait,
        "column": roll.column,
        "die": roll.die,
        "karma": roll.karma,
        "total": min(100, roll.die + roll.karma),
        "color": color,
        "need": roll.need,
        "success": COLORS.index(color) >= COLORS.index(need),
        "purpose": roll.stakes.purpose,
        "shifts": roll.shifts,
        "result": result,
    }


def _conclude(decision: Decision[Faserip], result: RollResult, roll: OpenRoll, boost: Boost) -> SettledFeat:
    decision.emit(result)
    late = isinstance(result, RollSettled)
    outcome = SettledFeat(
        result.who, result.color, bool(result.success), roll.stakes, boost, late, roll.attack, result.result
    )
    if roll.stakes.purpose != "action":
        load(CONSEQUENCES[roll.stakes.purpose])(decision, outcome)
    return outcome
