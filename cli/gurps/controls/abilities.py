"""An ability as buttons: using it, and each stunt with its price in FP and the roll that it needs."""

from collections.abc import Iterator, Mapping
from typing import Any

from cli.common.repeats import latest_commands
from cli.common.sheets import audiences
from cli.verbs.controls import Button, Group, Menu, Opens, Option
from ledger.advice import TO_FILL, retry, suggest
from ledger.common.clock import span
from ledger.entry import Entry
from ledger.gurps.characters.abilities import ATTACK, remedy
from ledger.gurps.repeats import repeat_penalty
from ledger.gurps.rolls import steps_in
from ledger.gurps.state import GurpsState, enhanced_by
from ledger.gurps.stunts.attempts import (
    EFFORT,
    ENHANCE,
    IMPROVISE,
    attribute_for,
    open_to_stunts,
    repeat_key,
    stunt_cost,
)
from ledger.gurps.stunts.uses import AbilityUsed
from ledger.names import key, same
from projections.view import View

# Followed by the ability's name.
MENU = "ability "
PERCENTS = (10, 20, 30, 50, 100)
MOST_REPEATED, MOST_SKILLS = 4, 6
MODIFIER = Option("Modifier", [retry(mod=mod).labelled(f"{mod:+}") for mod in range(-6, 6) if mod])
# What a stunt that is tried again keeps. The situation, the link and the Judge's rulings may have changed.
_KEPT = ("percent", "enhancements", "new", "points", "type", "how", "fp", "skill")


def openers(state: GurpsState, who: str) -> Iterator[Button]:
    """One for each ability, the passive ones last."""
    sheet = state.sheets[who]
    for name, ability in sorted(sheet.abilities.items(), key=lambda pair: pair[1].passive):
        level = "" if ability.level is None else f"level {ability.level}"
        yield Button(Opens(MENU + name, who, name), _trouble(state, who, name) or level or ability.power)


def ability_menu(view: View[GurpsState], who: str, name: str) -> Menu | None:
    state, sheet = view.state, view.state.sheets[who]
    if name not in sheet.abilities:
        return None
    title, ability = f"{view.name(who)}: {name}", sheet.abilities[name]
    if trouble := _trouble(state, who, name):
        return Menu(f"{title} is {trouble}", [Group("", [Button(remedy(state, who, name))])])
    subject = {"name": state.named(who), "ability": name}
    left = f"{ability.uses - ability.used} left today" if ability.uses else ""
    use = Button(suggest("use", **subject).labelled("Use", ability.fp_cost or None), left)
    groups = [Group("", [use, *(_rolls_with(view, who, name) if ability.type == ATTACK else ())])]
    if not open_to_stunts(state, ability):
        return Menu(title, groups, [MODIFIER, audiences(view.state)], rolls=True)
    other = Button(suggest(EFFORT, **subject, percent=TO_FILL).labelled("Other…"))
    named = suggest(ENHANCE, **subject, percent=TO_FILL, enhancements=TO_FILL)
    cost = {stunt: stunt_cost(state, stunt, 0) for stunt in (EFFORT, ENHANCE, IMPROVISE)}
    groups.append(Group(f"Extra effort, for {cost[EFFORT]} FP", [*_sizes(state, who, name, EFFORT), other]))
    enhancements = [] if ability.passive else list(_sizes(state, who, name, ENHANCE))
    enhancements.append(Button(named.labelled("Name them…"), form=True))
    groups.append(Group(f"Temporary enhancements, for {cost[ENHANCE]} FP", enhancements))
    if not ability.passive:
        improvise = suggest(IMPROVISE, **subject).labelled("Use it as another ability…")
        groups.append(Group(f"At default, for {cost[IMPROVISE]} FP", [Button(improvise, form=True)]))
    return Menu(title, groups, list(_options(state, who)), rolls=True)


def tried_before(view: View[GurpsState], who: str) -> list[Button]:
    """The latest stunts, each ready to be tried again."""
    state, sheet = view.state, view.state.sheets[who]
    buttons: dict[tuple[str, str], Button] = {}
    for command in latest_commands(view, who):
        stunt, name = command["verb"], same(command.get("ability", ""), sheet.abilities)
        if stunt not in (EFFORT, ENHANCE, IMPROVISE) or not name or not sheet.available(name):
            continue
        fields = {field: command[field] for field in _KEPT if field in command}
        if "enhancements" in fields:
            fields["enhancements"] = tuple(fields["enhancements"])
        label, detail = _described(stunt, name, fields)
        again = suggest(stunt, name=state.named(who), ability=name, **fields)
        price = stunt_cost(state, stunt, fields.get("fp", 0))
        buttons.setdefault((label, detail), Button(again.labelled(label, price), detail))
    return list(buttons.values())[:MOST_REPEATED]


def after_use(view: View[GurpsState], entry: Entry) -> Iterator[Button]:
    """An attack, or an ability at default, is usually followed by a roll with it."""
    for used in (event for event in entry.events if isinstance(event, AbilityUsed) and view.sees(event.who)):
        if used.serving_as or view.state.sheets[used.who].abilities[used.ability].type == ATTACK:
            link = "" if view.players else entry.command.get("link", "")
            yield from _rolls_with(view, used.who, used.serving_as or used.ability, link)


def _described(stunt: str, name: str, fields: Mapping[str, Any]) -> tuple[str, str]:
    if stunt == IMPROVISE:
        return f"{name} as {fields['new']}", f"{fields['points']} points"
    detail = ", ".join(fields.get("enhancements", ())) or ("extra effort" if stunt == EFFORT else "enhanced")
    return f"{name} {enhanced_by(fields['percent'], [])}", detail


def _trouble(state: GurpsState, who: str, name: str) -> str:
    """Why an ability cannot be used now, or an empty string."""
    sheet = state.sheets[who]
    if (until := sheet.abilities[name].offline_until) is not None:
        return f"offline for {span(until - state.clock)}"
    if sheet.disabled(name):
        return "crippled"
    return "" if sheet.available(name) else "used up for today"


def _rolls_with(view: View[GurpsState], who: str, name: str, link: str = "") -> Iterator[Button]:
    """Skills that were rolled with an ability lately come first, then the highest."""
    sheet = view.state.sheets[who]
    lately = {key(it["trait"]) for it in latest_commands(view, who) if "trait" in it and "ability" in it}
    skills = sorted(sheet.skills, key=lambda skill: (key(skill) not in lately, -sheet.skills[skill]))
    for trait in skills[:MOST_SKILLS] or ["DX"]:
        roll = suggest("roll", name=view.state.named(who), trait=trait, ability=name)
        detail = f"with {name}"
        if link in view.state.links_of(who):
            roll, detail = roll.filled(link=view.state.named(link)), f"{detail}, leading {view.name(link)}"
        yield Button(roll.labelled(f"Roll {trait}"), detail)


def _sizes(state: GurpsState, who: str, name: str, stunt: str) -> Iterator[Button]:
    """The usual percentages that leave a roll to make. What it needs is before any option."""
    sheet = state.sheets[who]
    ability = sheet.abilities[name]
    _, repeated = repeat_penalty(state, who, repeat_key(stunt, name))
    base = sheet.attributes[attribute_for(stunt, ability)] + sheet.talent(ability.power) + repeated
    for percent in PERCENTS:
        target = base - steps_in(percent, state.number(f"{stunt}.step"))
        too_much = stunt == EFFORT and percent > state.number("effort.most")
        if target < state.number("roll.least_target") or too_much:
            continue
        attempt = suggest(stunt, name=state.named(who), ability=name, percent=percent)
        label = f"{stunt.capitalize()} +{percent}%"
        yield Button(attempt.labelled(label, stunt_cost(state, stunt, 0)), f"needs {target}")


def _options(state: GurpsState, who: str) -> Iterator[Option]:
    ways = []
    for link in map(state.named, state.links_of(who)):
        ways.append(retry(link=link).labelled(f"Lead {link.name}"))
        ways.append(retry(link=link, split="equal").labelled(f"Lead {link.name}, sharing the FP"))
    yield Option("Together", ways)
    yield MODIFIER._replace(rare=True)
    extra = [retry(fp=fp).labelled(f"{fp} extra FP") for fp in (1, 2, 3, 5)]
    yield Option("Each extra FP is +1, except on extra effort", extra, rare=True)
    yield audiences(state)
