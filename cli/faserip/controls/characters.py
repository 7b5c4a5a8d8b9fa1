"""A character's sheet as buttons."""

from collections.abc import Iterator

from cli.common.sheets import audiences, retire
from cli.faserip.controls import attacks
from cli.faserip.controls.effects import close_combat, effects, wrestling
from cli.faserip.controls.fights import coming_and_going
from cli.verbs.controls import Button, Group, Menu, Opens, Option
from cli.verbs.parts import choices_of
from ledger.advice import TO_FILL, Suggestion, retry, suggest
from ledger.entry import Entry
from ledger.errors import Refusal
from ledger.faserip.conditions import remedy
from ledger.faserip.health.using import ways_to_use
from ledger.faserip.karma.advancement import check_fund
from ledger.faserip.karma.raises import Rise
from ledger.faserip.prices import (
    fee_due,
    has_formula,
    price_of_attempt,
    price_of_contact,
    price_of_power,
    price_of_talent,
    quoted,
)
from ledger.faserip.ranks import COLORS, HIGHEST
from ledger.faserip.rolls.declaring import ways_to_declare
from ledger.faserip.rolls.feats import pays_after
from ledger.faserip.rolls.shifts import column_for
from ledger.faserip.rolls.uses import DAMAGE
from ledger.faserip.state import CIVILIAN, Faserip
from ledger.faserip.traits import rollable
from ledger.spans import joined
from projections.view import View

HEALTH_MENU = "health"
SHIFTS = (-3, -2, -1, 1, 2, 3)


def sheet_menu(view: View[Faserip], who: str) -> Menu:
    state, hero = view.state, view.state.heroes[who]
    upkeep = Group("Karma and Health", list(_upkeep(state, who)))
    if hero.status != "conscious":
        cures = [Button(cure) for cure in remedy(state, who).suggestions]
        return Menu(view.name(who), [Group(hero.status.capitalize(), cures), upkeep, effects(state, who)])
    holds, rest = wrestling(state, who), [upkeep, effects(state, who)]
    if state.barring(who):
        return Menu(view.name(who), [holds, *rest], list(_roll_options(state, who)), rolls=True)
    traits = [*rollable(hero), *([] if hero.civilian_popularity is None else [CIVILIAN])]
    rolls = Group("Roll", [_roll(state, who, trait) for trait in traits])
    fighting = Group("Fight", list(_fighting(view, who)))
    groups = [
        holds,
        *((fighting, rolls) if state.fight else (rolls, fighting)),
        Group("Try a stunt", list(_stunts(state, who))),
        Group("Attack with a stunt", list(attacks.with_stunts(state, who))),
        *rest,
    ]
    return Menu(view.name(who), groups, list(_roll_options(state, who)), rolls=True)


def health_menu(view: View[Faserip], who: str) -> Menu:
    """One amount for whoever is gathered. A player can only ask, and only for their own hero."""
    state, named = view.state, view.state.named(who)
    subject = {"who": (named,)} if view.players else {}
    buttons = [
        Button(suggest("damage", **subject, amount=TO_FILL).labelled("Damage")),
        Button(suggest("heal", **subject, amount=TO_FILL).labelled("Heal")),
        Button(suggest("heal", **subject).labelled("Heal in full")),
    ]
    if view.players:
        return Menu(f"{named.name}'s Health", [Group("", buttons, keypad="Amount")])
    fighting = state.fight.sides if state.fight else {}
    everyone = sorted(view.in_play(), key=lambda other: (other != who, other not in fighting))
    targets = [retry(who=(state.named(other),)).labelled(view.name(other)) for other in everyone]
    results = [retry(**{result: True}).labelled(result.capitalize()) for result in ("slam", "stun", "kill")]
    kinds = sorted(
        {kind for other in everyone for its in state.heroes[other].protections.values() for kind in its}
    )
    options = [
        Option("Who", targets, several=True, picked=targets[:1]),
        Option("Kind of damage", [retry(kind=kind).labelled(label) for kind, label in choices_of(kinds)]),
        Option("The blow's result", results, rare=True),
        Option("Edged", [retry(edged=True).labelled("Edged or shooting")], rare=True),
        audiences(view.state),
    ]
    if state.rules["health.mental"] != "off":
        options.append(Option("Mental", [retry(mental=True).labelled("For the mind")], rare=True))
    return Menu("Damage or heal", [Group("", buttons, keypad="Amount")], options)


def raises(view: View[Faserip], who: str | None) -> Menu | None:
    """What can be raised. It says what a house rule holds back, and offers the way on."""
    state = view.state
    if who is None or who not in view.in_play():
        return None
    purse = view.system.purse(state)
    title = f"Advance, with {purse.held(state, who):,} {purse.unit}"
    try:
        check_fund(state, who, purse)
    except Refusal as refusal:
        [opening] = refusal.advice
        ways = Group(
            "", list(map(Button, opening.suggestions)), keypad="" if purse.counter else "Karma to bank"
        )
        return Menu(title, [ways], notes=[refusal.cause, f"{opening.text}."])
    groups, notes = _steps(state, who), []
    rises = [rise for trait in state.heroes[who].traits if (rise := Rise(state, who, trait)).is_for_sale]
    for rise in rises:
        try:
            rise.check_end(rise.next_step)
            rise.check_pace(rise.next_step)
        except Refusal as refusal:
            notes.append(joined(" ", refusal.sentences) if rise.ready_at else refusal.cause)
    if any(rise.ready_at for rise in rises):
        goal = suggest("goal", name=state.named(who)).labelled("Set a goal")
        wait = suggest("wait").labelled("Let time pass")
        groups.append(Group("Until then", [Button(goal, form=True), Button(wait, form=True)]))
    return Menu(title, groups, notes=notes)


def _steps(state: Faserip, who: str) -> list[Group]:
    """The next step of each trait, and the first into its next rank, with their prices."""
    points: list[Button] = []
    ranks: list[Button] = []
    rises = [Rise(state, who, trait) for trait in state.heroes[who].traits]
    for rise in rises:
        trait, crest, step = rise.trait, rise.next_rank, rise.next_step
        for to, offered in {crest: ranks, step: points}.items():
            is_too_soon = rise.weeks and (to > step or rise.ready_at is not None)
            if to <= HIGHEST and not is_too_soon and (price := quoted(rise.price, to)) is not None:
                detail = f"{rise.now} to {to}" + (f", {state.ladder.of(to).name}" if to == crest else "")
                offered.append(Button(retry(trait=trait, to=str(to)).labelled(trait, price), detail))
    unit = "point" if all(rise.step == 1 for rise in rises if rise.is_for_sale) else "step"
    return [Group(f"The next {unit}", points), Group("The next rank", ranks)]


def between_sessions(view: View[Faserip], who: str) -> Iterator[Group]:
    named = view.state.named(who)
    for group in _steps(view.state, who):
        steps = [
            (button.does, button.detail) for button in group.buttons if isinstance(button.does, Suggestion)
        ]
        whole = [Button(step._replace(verb="advance").filled(name=named), detail) for step, detail in steps]
        yield Group(group.title, whole)
    stunts = [
        suggest("stunt add", name=named, stunt=TO_FILL, power=power).labelled(f"A stunt from {power}")
        for power in view.state.heroes[who].powers
    ]
    buy = suggest("buy", name=named, what=TO_FILL)
    state = view.state
    talent = quoted(price_of_talent, state, who)
    contact = quoted(price_of_contact, state, who, state.ladder.number("Typical"))
    bought = [
        Button(buy.filled(sort="talent").labelled("A new talent", talent)),
        Button(buy.filled(sort="contact").labelled("A contact", contact), "with Typical Resources"),
        Button(_shopping(state, who), "with Resources"),
        *_new_powers(state, who, buy.filled(sort="power", note=TO_FILL)),
    ]
    yield Group("Something new", [*map(Button, stunts), *bought])
    if bank := _banking(state, who):
        yield Group("Saving", [Button(bank, "the price of opening a fund" if fee_due(state, who) else "")])
    health = (
        suggest(verb, who=(named,), amount=TO_FILL).labelled(verb.capitalize()) for verb in ("damage", "heal")
    )
    yield Group("Health", list(map(Button, health)))


def _new_powers(state: Faserip, who: str, buy: Suggestion) -> Iterator[Button]:
    """Under a formula, one for each rank from Feeble to Unearthly, since a plan must know the price."""
    if not has_formula(state, "new_power"):
        yield Button(buy.filled(rank=TO_FILL, price=TO_FILL).labelled("A new power"), "at an agreed price")
        return
    for rank in state.ladder.ranks[1:11]:
        if (price := quoted(price_of_power, state, who, rank.standard)) is not None:
            yield Button(buy.filled(rank=rank.name).labelled("A new power", price), rank.name)


def next_steps(state: Faserip, entry: Entry) -> Iterator[Button]:
    who = entry.command.get("name", "")
    if entry.verb == "session start":
        yield from _recovery(state)
    elif entry.verb == "bank":
        yield Button(suggest("advance", name=state.named(who), trait=TO_FILL).labelled("Advance"))
    elif entry.verb == "stunt add":
        yield from _stunts(state, who, only=entry.command["stunt"])


def _recovery(state: Faserip) -> Iterator[Button]:
    """No game time passes between sessions, so last week's wounds are still there."""
    heroes = {who: state.heroes[who] for who in state.in_play() if not state.roster[who].npc}
    hurt = tuple(
        state.named(who)
        for who, hero in heroes.items()
        if hero.status in ("conscious", "unconscious") and hero.body.points < hero.maximum()
    )
    if hurt:
        names = ", ".join(hero.name for hero in hurt)
        yield Button(suggest("wait").labelled("Let time pass"), form=True)
        yield Button(suggest("heal", who=hurt).labelled("Heal in full"), names)


def _roll(state: Faserip, who: str, trait: str) -> Button:
    roll = suggest("roll", who=(state.named(who),), trait=trait)
    return Button(
        roll.labelled(trait), attacks.noted(state, who, trait, column_for(state, who, trait).rank.name)
    )


def _fighting(view: View[Faserip], who: str) -> Iterator[Button]:
    named = view.state.named(who)
    yield from attacks.on_sheet(view, who)
    for how in ("dodge", "block"):
        yield Button(suggest("defend", name=named, how=how).labelled(how.capitalize()))
    yield from close_combat(view.state, who)
    yield from coming_and_going(view.state, who)


def _stunts(state: Faserip, who: str, only: str | None = None) -> Iterator[Button]:
    for name, stunt in state.heroes[who].stunts.items():
        if only in (None, name) and not (stunt.mastered or stunt.forbidden):
            attempt = suggest("stunt try", name=state.named(who), stunt=name)
            needs = f"needs {state.stunt_needs(stunt.successes)}"
            yield Button(attempt.labelled(name, quoted(price_of_attempt, state, who, name)), needs)


def _banking(state: Faserip, who: str) -> Suggestion | None:
    """Where a counter pays for advancement, banking is good only for opening a fund."""
    bank, fee = suggest("bank", name=state.named(who)), fee_due(state, who)
    if not state.word("advance.pays"):
        return bank.filled(amount=TO_FILL).labelled("Bank Karma", fee or None)
    return bank.filled(amount=1).labelled("Open a fund", fee) if fee else None


def _shopping(state: Faserip, who: str) -> Suggestion:
    return suggest("buy", name=state.named(who), sort="gear", what=TO_FILL, resources=TO_FILL).labelled(
        "Buy gear"
    )


def _upkeep(state: Faserip, who: str) -> Iterator[Button]:
    named = state.named(who)
    yield Button(Opens(HEALTH_MENU, who, "Damage or heal"))
    yield from map(Button, ways_to_use(state, who))
    if state.roster[who].npc:
        yield retire(named)
        return
    yield Button(suggest("deed", who=(named,)).labelled("Deed"))
    yield Button(suggest("award", who=(named,)).labelled("Award"))
    yield Button(suggest("spend", name=named).labelled("Spend"))
    if not state.word("advance.pays"):
        yield Button(suggest("bank", name=named).labelled("Bank"))
    elif opening := _banking(state, who):
        yield Button(opening)
    if state.rules["karma.gifts"]:
        yield Button(suggest("gift", name=named).labelled("Give Karma"))
    yield Button(suggest("advance", name=named, trait=TO_FILL).labelled("Advance"))
    yield Button(_shopping(state, who), form=True)
    if state.heroes[who].powers:
        yield Button(suggest("stunt add", name=named).labelled("New stunt"), form=True)


def _roll_options(state: Faserip, who: str) -> Iterator[Option]:
    hero, is_after = state.heroes[who], pays_after(state, who)
    deposit = None if is_after else min(state.number("karma.deposit"), state.spendable(who))
    ways = [retry(karma="ask").labelled("With Karma", deposit)]
    if not state.spendable(who):
        ways.clear()
    for pool in filter(state.spendable, state.pools_open_to(who)):
        from_pool = retry(karma="ask", pool=state.named(pool))
        ways.append(from_pool.labelled(f"With {state.name_of(pool)}'s"))
    # Where a failure waits for Karma anyway, to declare it only lets a success be bettered.
    yield Option("Offer to better a success" if is_after else "Declare Karma", ways, rare=is_after)
    uses = [*ways_to_declare(state, who), *ways_to_declare(state, who, suggest("attack"), DAMAGE)]
    yield Option("Before the die", uses, several=True)
    yield Option("Column shift", [retry(cs=it).labelled(f"{it:+} CS") for it in SHIFTS], rare=True)
    yield Option("Needs", [retry(need=color).labelled(f"Needs {color}") for color in COLORS[2:]], rare=True)
    talents = [
        retry(talent=name).labelled(f"{name}: {note}" if (note := hero.note("talent", name)) else name)
        for name, talent in hero.talents.items()
        if not talent.helps
    ]
    yield Option("A talent that helps", talents, rare=True)
    yield audiences(state)
