"""The rules behind each number on a sheet, with today's settings, for `why`."""

from collections.abc import Iterator

from ledger.errors import Refusal
from ledger.faserip.prices import has_formula
from ledger.faserip.ranks import HIGHEST
from ledger.faserip.state import MENTAL, PHYSICAL, POPULARITY, RESOURCES, Faserip, Hero
from ledger.spans import SettingName, Shorthand, cited, say
from projections.view import View


def rules_behind(view: View[Faserip], who: str, keys: tuple[str, ...]) -> Iterator[str]:
    state = view.state
    if who in state.pools:
        if keys[0] in ("balance", "luck", "earned"):
            yield "A pool holds what its members gave, less what it paid. Whoever leaves takes an equal share."
        return
    hero = state.heroes[who]
    match keys:
        case ("karma", *accounts):
            rules = _karma(state, hero)
            yield from (rules[account] for account in accounts or rules if account in rules)
            if accounts in ([], ["earned"]):
                shares = {"victory": "A foe is worth", "gain": "A gain comes to", "loss": "A loss comes to"}
                yield from filter(None, (_rule(state, name, words) for name, words in shares.items()))
        case ("health" | "max_health" | "negative_health", *_):
            yield f"Maximum Health is {_sum(hero, PHYSICAL)}."
            if keys[0] != "max_health":
                yield "Damage stops at zero, and healing at the maximum. Health also returns as game time passes."
        case ("mental_health", *_):
            yield say(
                "Where ", SettingName("health.mental"), f" is not off, its maximum is {_sum(hero, MENTAL)}."
            )
        case ("status", *_):
            yield "At zero Health comes a Kill check on Endurance. A pass is unconsciousness, a failure is dying."
            yield "The dying lose a rank of Endurance each turn, until they are saved or die at Shift 0."
        case ("due", *_):
            yield "A blow's check waits for a hero who has Karma, since that is declared before the die."
        case ("penalty", *_):
            columns = state.number("health.penalty")
            yield _by(
                "health.penalty", f"Rolls lose {columns} columns while ranks or negative Health are lost"
            )
        case ("abilities", name, *_):
            yield from _trait(state, who, name.capitalize())
        case ("powers", name, *_):
            yield from _trait(state, who, name)
        case ("resources", *_):
            yield from _trait(state, who, RESOURCES)
        case ("popularity", *_):
            yield from _price(state, who, POPULARITY)
        case ("gear", *_):
            yield "Gear with a rank can be rolled. It is never advanced, and does not count in a victory."
        case ("armor" | "force_field" as field, *_):
            basis = getattr(hero, field)
            yield f"It follows {basis}." if isinstance(basis, str) else "It is a fixed number on the sheet."
        case ("protections", *_):
            yield "A protection stops its trait's whole number. The best of it, armor and a force field applies."
        case ("attacks", _, "material"):
            yield "A weapon deals its material's number, up to Strength. Swung, a stronger one adds a rank to that."
        case ("attacks", *_):
            yield "An attack deals its own damage, or else that of the power or gear of its name."
        case ("effects", *_):
            yield "Effects with different names add up. One on all rolls spares slam, stun and Kill checks."
        case ("stunts", *_):
            yield from _stunts(state)
        case ("tags", *_):
            yield "Tags are words that the table's formulas can ask about."
        case ("talents", *_):
            usual = f"A talent costs {state.number('buy.talent'):,} times its new tier"
            yield _rule(state, "talent", "A talent costs") or _by("buy.talent", usual)
            yield "It shifts a roll that it helps by its tier. Only the best talent counts."


def _by(setting: str, rule: str) -> str:
    return say(rule, cited(setting), ".")


def _rule(state: Faserip, name: str, words: str) -> str:
    """The table's formula, if it has one."""
    if not has_formula(state, name):
        return ""
    from projections.faserip.formulas import rule_in_words

    formula = state.word(setting := f"formulas.{name}")
    return Shorthand(_by(setting, f"{words} {formula}"), rule_in_words(setting, formula, words))


def _sum(hero: Hero, abilities: tuple[str, ...]) -> str:
    parts = " + ".join(f"{name} {hero.traits[name]}" for name in abilities)
    return f"{parts} = {sum(hero.traits[name] for name in abilities)}"


def _karma(state: Faserip, hero: Hero) -> dict[str, str]:
    start = _sum(hero, MENTAL) if hero.starting_karma is None else f"{hero.starting_karma}, set by the Judge"
    if state.word("karma.starting") == "luck":
        luck = f"Luck pays first on rolls, and each adventure resets it to {start}"
    else:
        luck = "There is no luck: starting Karma is given once, as earned Karma"
    earned = "Awards add to earned Karma. A loss takes it first, then luck, and stops at zero."
    if state.word("karma.lapses") == "session":
        earned = _by("karma.lapses", f"{earned} It lapses when the session ends")
    banked = "Banked Karma is safe from losses, and comes out only to buy advancement."
    if counter := state.word("advance.pays"):
        banked = _by(
            "advance.pays", f"Banked Karma buys nothing here, since {counter} alone pays for advancement"
        )
    return {
        "luck": _by("karma.starting", luck),
        "earned": earned,
        "advancement": banked,
        "owed": "What a correction cannot take from earned Karma is owed, and later awards repay it first.",
    }


def _trait(state: Faserip, who: str, name: str) -> Iterator[str]:
    hero, ladder = state.heroes[who], state.ladder
    rank = ladder.of(hero.current(name))
    yield f"A rank follows from its number: {rank.name} runs from {rank.least} to {ladder.top(rank.place)}."
    if hero.current(name) != hero.traits[name]:
        days = state.number("health.rank_days")
        lowered = f"It is lowered from {hero.traits[name]}. A lost rank returns every {days} days"
        yield _by("health.rank_days", lowered)
    yield from _price(state, who, name)


def _price(state: Faserip, who: str, name: str) -> Iterator[str]:
    from ledger.faserip.karma.raises import Rise

    rise = Rise(state, who, name)
    to = rise.next_step
    try:
        if rise.is_for_sale:
            rise.check_end(to)
            rise.check_pace(to)
    except Refusal as refusal:
        yield from refusal.sentences
    try:
        price = rise.price(to) if to <= HIGHEST or rise.step == 1 else None
    except Refusal as refusal:
        yield refusal.cause
        return
    if price is None:
        yield "It cannot be bought under these rules."
        return
    unit = state.word("advance.pays") or "Karma"
    cost = f"The next {'point' if rise.step == 1 else f'step, to {to},'} costs {price.amount:,} {unit}"
    if not (worked := price.working):
        yield f"{cost}."
        return
    from projections.faserip.formulas import how

    yield Shorthand(_by(worked.setting, f"{cost}: {worked.working()}"), cost + how(worked))


def _stunts(state: Faserip) -> Iterator[str]:
    cost, yellow, green, mastery = (
        state.number(f"stunts.{name}") for name in ("cost", "yellow_from", "green_from", "mastery")
    )
    usual = f"Each attempt costs {cost} Karma, win or lose"
    yield _rule(state, "stunt", "Win or lose, each attempt costs") or _by("stunts.cost", usual)
    yield f"It needs red at first, yellow from {yellow} and green from {green} successes. {mastery} master it."
