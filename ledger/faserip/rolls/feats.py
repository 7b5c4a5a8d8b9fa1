"""A d100 on the Universal Table, with Karma declared before it and paid after (R3-R5, U5, U6)."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, NamedTuple, Self, cast

from msgspec.structs import replace
from pydantic import BeforeValidator

from ledger.advice import Advice, Suggestion, advise, retry, suggest
from ledger.command import Command, Past
from ledger.errors import Malformed, Refusal
from ledger.faserip.fight_state import ATTACK
from ledger.faserip.forms import KILL, MISS, color_to_hit, despite_evasion, result_of
from ledger.faserip.payments import PoolOpt, available, draw, from_each_source, paying_accounts
from ledger.faserip.ranks import COLORS, Rank
from ledger.faserip.rolls.quotes import quote_odds
from ledger.faserip.rolls.results import Rerolled, Rolled, RollRaised, RollResult, RollSettled
from ledger.faserip.rolls.shifts import Column
from ledger.faserip.rolls.uses import AFTER_THE_DIE, REROLL, Use, uses_of, ways_to_pay
from ledger.faserip.state import CIVILIAN, POPULARITY, Faserip, OpenRoll, RollStakes
from ledger.grammar import MOST, opt, ungrouped
from ledger.later import load
from ledger.model.decision import Decision
from ledger.spans import FieldName, say

ASK = "ask"
_STUNT_ATTACK = "stunt attack"
_OPEN: dict[str, Any] = {"success": None}


class Boost(NamedTuple):
    """What was declared: the most to pay in all, or `ask`, and which pool pays."""

    limit: int | str | None = None
    pool: str = ""
    # Nobody could decide after the die, so no house rule keeps the roll open.
    at_once: bool = False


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
    # For an attack on several: by target, the color and the result.
    each: Mapping[str, tuple[str, str]] = {}


# What follows a roll of each purpose, whether it is settled at once or entries later. These are found by name,
# because a process that only runs `pay` or `pass` has not loaded the rule that made the roll.
CONSEQUENCES = {
    ATTACK: "ledger.faserip.fights.hitting:attack_rolled",
    "defense": "ledger.faserip.fights.defenses:defense_rolled",
    "escape": "ledger.faserip.fights.holds:escape_rolled",
    "Stun check": "ledger.faserip.health.checks:stun_rolled",
    "Resist check": "ledger.faserip.fights.resisting:resistance_rolled",
    "Slam check": "ledger.faserip.health.checks:slam_rolled",
    "Kill check": "ledger.faserip.health.dying:kill_check_rolled",
    "disability": "ledger.faserip.health.dying:disability_rolled",
    "waking": "ledger.faserip.health.recovery:waking_rolled",
    "deed": "ledger.faserip.karma.charity:deed_rolled",
    "purchase": "ledger.faserip.karma.shopping:purchase_rolled",
    "stunt": "ledger.faserip.rolls.stunts:stunt_rolled",
    _STUNT_ATTACK: "ledger.faserip.fights.hitting:stunt_attack_rolled",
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


def pays_after(state: Faserip, who: str) -> bool:
    """Whether this character puts nothing down before the die (U6)."""
    return state.word("karma.declare") == "after" and bool(who) and not state.roster[who].npc


class MayWait(Command):
    """The base of the verbs that may leave a roll open."""

    # Set by a what-if fork or a merge, where nobody is there to decide after the die.
    at_once: Annotated[bool, opt("")] = False

    def unattended(self, history: Past) -> Self:
        state = cast(Faserip, history.state)
        may_wait = state.word("karma.declare") == "after" or uses_of(state, AFTER_THE_DIE)
        return self.model_copy(update={"at_once": True}) if may_wait else self


class Rolling(MayWait):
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

    def unattended(self, history: Past) -> Self:
        """A hero who had nothing to add at the table may have enough here."""
        return self.model_copy(update={"at_once": True}) if self.karma == ASK else super().unattended(history)

    def boost(self, decision: Decision[Faserip]) -> Boost:
        deposit = decision.state.number("karma.deposit")
        if isinstance(self.karma, int) and self.karma < deposit:
            raise Refusal(
                f"Declaring Karma costs {deposit}.",
                advise("Declare at least that", retry(karma=deposit).labelled(f"Declare {deposit}")),
            )
        return Boost(self.karma, self.pool, self.at_once)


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
    least = min(state.number("karma.deposit"), held)
    deposit = 0 if pays_after(state, who) else least
    label = f"{decision.name(who)}: {trait}" if who else column.name
    quote_odds(decision, who, label, Column(column, shifts), need, boost.limit, deposit, held)
    _pay(decision, who, accounts, deposit, trait, boost)
    die = decision.roll(100, _occasion(trait or column.name, stakes), who)
    roll = OpenRoll(trait, column.name, die, deposit, need, attack, boost.pool, stakes, shifts)
    short = column.needs(need or "green") - die - deposit
    is_moot = _is_moot(state, who, roll, need or "green")
    if isinstance(boost.limit, int) and 0 < short <= min(boost.limit, held) - deposit and not is_moot:
        rest = max(short, least - deposit)
        _pay(decision, who, accounts, rest, trait, boost)
        roll.karma += rest
    result = _result(state, who, roll)
    # An attack that cannot wait is settled by its own command.
    asks = boost.limit == ASK and (stakes.purpose == ATTACK or not boost.at_once)
    if (asks and offers(state, who, roll)) or ways_to_soften(state, who, roll):
        decision.emit(Rolled(**result | _OPEN, attack=attack, pool=boost.pool, stakes=stakes))
        return None
    roll.declared = boost.limit
    if not (result["success"] or boost.at_once) and _may_be_mended(decision, who, roll):
        decision.emit(
            Rolled(**result | _OPEN, attack=attack, pool=boost.pool, stakes=stakes, declared=boost.limit)
        )
        return None
    return _conclude(decision, Rolled(**result), roll, boost)


def _occasion(trait: str, stakes: RollStakes) -> str:
    return trait if stakes.purpose == "action" else f"{trait} ({stakes.purpose})"


def _forced(state: Faserip, who: str, roll: OpenRoll) -> str:
    """What the evasion of an attack's only target makes of it. Of several, each one's counts as the blow lands."""
    stakes = roll.stakes
    return state.forced(who, stakes.subject) if stakes.purpose == ATTACK and not stakes.rest else ""


def _is_moot(state: Faserip, who: str, roll: OpenRoll, color: str) -> bool:
    """Whether an evasion leaves nothing to gain by reaching this color."""
    forced = _forced(state, who, roll)
    return forced == MISS or (bool(forced) and color == COLORS[1])


def _may_be_mended(decision: Decision[Faserip], who: str, roll: OpenRoll) -> bool:
    """Whether a hero can afford to make a success of a roll that failed. Their player must be able to see it."""
    state, need = decision.state, roll.need or "green"
    if (
        not who
        or state.roster[who].npc
        or is_barred(state, roll.trait)
        or not decision.audience.includes(who)
        or _is_moot(state, who, roll, need)
    ):
        return False
    if pays_after(state, who) and any(way.fields["to"] == need for way in _ways_to_buy(state, who, roll)):
        return True
    return any(_ways_to_mend(state, who, roll, need))


def _lowest_worth_having(roll: OpenRoll) -> str:
    """A Stun check is worth buying up to green as well as to yellow."""
    return roll.need if roll.need and roll.stakes.purpose != "Stun check" else COLORS[1]


def _best_place(roll: OpenRoll) -> int:
    return COLORS.index(roll.stakes.cap or COLORS[-1])


def may_pay(state: Faserip, who: str, roll: OpenRoll) -> bool:
    return roll.declared is not None or pays_after(state, who)


def offers(state: Faserip, who: str, roll: OpenRoll | None = None) -> dict[str, int]:
    """What each better color of an open roll would cost, as far as it can be paid."""
    if not (roll := roll or state.heroes[who].open_roll):
        return {}
    column, total = state.ladder.named(roll.column), roll.die + roll.karma
    if not may_pay(state, who, roll):
        return {}
    # An attack that hits is still worth buying up.
    if roll.need and total >= column.needs(roll.need) and roll.stakes.purpose != ATTACK:
        return {}
    if roll.pool and state.pools[roll.pool].locked:
        return {}
    held = state.spendable(roll.pool or who)
    least = min(held, state.number("karma.deposit")) if pays_after(state, who) and not roll.karma else 0
    return {
        color: max(short, least)
        for color in COLORS[COLORS.index(_lowest_worth_having(roll)) : _best_place(roll) + 1]
        if 0 < (short := column.needs(color) - total) <= held and not _is_moot(state, who, roll, color)
    }


def ways_to_settle(state: Faserip, who: str, pool: str = "") -> tuple[Suggestion, ...]:
    """Each color within reach of an open roll, each use, then passing. The prices give the die away."""
    if not (roll := state.heroes[who].open_roll):
        return ()
    return (
        *_ways_to_buy(state, who, roll, pool),
        *_ways_to_mend(state, who, roll, _lowest_worth_having(roll)),
        *ways_to_soften(state, who, roll),
        suggest("pass", name=state.named(who)).labelled("Pass"),
    )


def _ways_to_buy(state: Faserip, who: str, roll: OpenRoll, pool: str = "") -> Iterator[Suggestion]:
    """Where nothing is declared before the die, team pools are offered for what the hero cannot reach alone."""
    pay = suggest("pay", name=state.named(who))
    own = offers(state, who, replace(roll, pool=pool or roll.pool))
    payer = {"pool": state.named(pool)} if pool else {}
    for color, price in own.items():
        yield pay.filled(to=color, **payer).labelled(f"Pay for {color}", price)
    for team in map(state.named, state.pools_open_to(who) if pays_after(state, who) else ()):
        for color, price in offers(state, who, replace(roll, pool=team.id)).items():
            if color not in own:
                yield pay.filled(to=color, pool=team).labelled(f"Pay for {color} from {team.name}", price)


def _ways_to_mend(state: Faserip, who: str, roll: OpenRoll, wanted: str) -> Iterator[Suggestion]:
    """The uses that can be afforded, and could bring the roll up to this color."""
    place = COLORS.index(color_of(state, roll))

    def helps(use: Use) -> bool:
        if not use.counter and is_barred(state, roll.trait):
            return False
        return use.effect == REROLL or COLORS.index(wanted) <= place + 1 <= _best_place(roll)

    for use in filter(helps, uses_of(state, AFTER_THE_DIE)):
        way = suggest("use", name=state.named(who), use=use.name)
        yield from ways_to_pay(state, who, use, way, roll.pool)


def color_of(state: Faserip, roll: OpenRoll, lowered: int = 0) -> str:
    """The color that the die and its Karma give, or one that is `lowered` by so many. By -1, it is one better."""
    color = state.ladder.named(roll.column).color(min(100, roll.die + roll.karma))
    best = _best_place(roll)
    return COLORS[max(0, min(best, min(best, COLORS.index(color)) - lowered))]


def _falls_short(state: Faserip, roll: OpenRoll, lowered: int = 0) -> bool:
    """Whether an attack that needs more than its form does has come to less."""
    if roll.stakes.purpose != ATTACK or not roll.need or roll.need == color_to_hit(state, roll.attack):
        return False
    return COLORS.index(color_of(state, roll, lowered)) < COLORS.index(roll.need)


def ways_to_soften(state: Faserip, who: str, roll: OpenRoll) -> tuple[Suggestion, ...]:
    """For a player's attack that comes up kill: lowering it a color, from each source that can pay (F7)."""
    if roll.stakes.purpose != ATTACK or state.roster[who].npc or _falls_short(state, roll):
        return ()
    color, price = color_of(state, roll), state.number("karma.soften")
    if (
        result_of(state, roll.attack, color) != KILL
        or color == COLORS[0]
        or _is_moot(state, who, roll, color)
    ):
        return ()
    label = f"Soften to {result_of(state, roll.attack, color_of(state, roll, 1))}"
    soften = suggest("soften", name=state.named(who)).labelled(label, price)
    return tuple(from_each_source(state, who, soften, price))


def settle(
    decision: Decision[Faserip],
    who: str,
    roll: OpenRoll,
    extra: int = 0,
    lowered: int = 0,
    at_once: bool = False,
) -> None:
    """Closes an open roll, with `extra` Karma paid or its color `lowered`, and brings its consequence."""
    state, boost = decision.state, Boost(roll.declared, roll.pool, at_once)
    if extra:
        _pay(decision, who, paying_accounts(state, who, roll.pool, luck=True), extra, roll.trait, boost)
        roll = replace(roll, karma=roll.karma + extra)
    result = _result(state, who, roll, lowered)
    if extra and ways_to_soften(state, who, roll):
        decision.emit(RollRaised(**result | _OPEN))
    else:
        _conclude(decision, RollSettled(**result), roll, boost, lowered)


def reroll(decision: Decision[Faserip], who: str, roll: OpenRoll, at_once: bool) -> None:
    """Closes an open roll with a new die, to which the Karma that is on the roll is added."""
    state, column = decision.state, Column(decision.state.ladder.named(roll.column), roll.shifts)
    quote_odds(
        decision,
        who,
        f"{decision.name(who)}: {roll.trait}",
        column,
        roll.need,
        roll.karma or None,
        roll.karma,
        roll.karma,
    )
    new = replace(roll, die=decision.roll(100, f"{_occasion(roll.trait, roll.stakes)}, again", who))
    result = Rerolled(**_result(state, who, new), first=roll.die)
    _conclude(decision, result, new, Boost(roll.declared, roll.pool, at_once))


def is_barred(state: Faserip, trait: str) -> bool:
    return (POPULARITY if trait == CIVILIAN else trait).lower() in state.rules["karma.barred"]


def check_not_barred(state: Faserip, trait: str, advice: Advice) -> None:
    if is_barred(state, trait):
        raise Refusal(f"Under these rules Karma cannot be spent on {trait} rolls.", advice)


def _declare(decision: Decision[Faserip], who: str, trait: str, boost: Boost) -> list[str]:
    """The accounts that will pay for the roll: none unless Karma was declared."""
    if boost.limit is None:
        if boost.pool and who:
            paying_accounts(decision.state, who, boost.pool, luck=True)
        return []
    if not who:
        raise Refusal("A bare rank has no Karma to spend.", "Name a character and a trait.", field="karma")
    without = advise("Roll without it", retry(karma=None).labelled("Roll without Karma"))
    check_not_barred(decision.state, trait, without)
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
    elif _falls_short(state, roll, min(0, lowered)):
        result = MISS
    elif lowered > 0:
        # The hit was made before it was softened.
        need = color_to_hit(state, roll.attack)
    success = COLORS.index(color) >= COLORS.index(need)
    if forced := _forced(state, who, roll):
        result = despite_evasion(state, forced, roll.attack, result)
        success = result != MISS
    return {
        "who": who,
        "trait": roll.trait,
        "column": roll.column,
        "die": roll.die,
        "karma": roll.karma,
        "total": min(100, roll.die + roll.karma),
        "color": color,
        "need": roll.need,
        "success": success,
        "purpose": roll.stakes.purpose,
        "shifts": roll.shifts,
        "result": result,
    }


def _against_each(state: Faserip, who: str, roll: OpenRoll, lowered: int) -> dict[str, tuple[str, str]]:
    """One die, read on each target's own column."""
    stakes, each = roll.stakes, {}
    for target, column in zip(stakes.targets, stakes.columns, strict=False):
        result = _result(state, who, replace(roll, column=column), lowered)
        each[target] = result["color"], result["result"]
    return each


def _conclude(
    decision: Decision[Faserip], result: RollResult, roll: OpenRoll, boost: Boost, lowered: int = 0
) -> SettledFeat:
    decision.emit(result)
    late, each = isinstance(result, RollSettled), _against_each(decision.state, result.who, roll, lowered)
    outcome = SettledFeat(
        result.who,
        result.color,
        bool(result.success),
        roll.stakes,
        boost,
        late,
        roll.attack,
        result.result,
        each,
    )
    if roll.stakes.purpose != "action":
        load(CONSEQUENCES[roll.stakes.purpose])(decision, outcome)
    if roll.stakes.attack:
        load(CONSEQUENCES[_STUNT_ATTACK])(decision, outcome)
    return outcome
