"""Reading what is typed for a sheet: stats, powers, talents, gear, attacks and armor (E1, E2, E7)."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from ledger.errors import Refusal
from ledger.faserip.characters.items import read_item
from ledger.faserip.fight_state import INITIATIVE
from ledger.faserip.forms import read_kind
from ledger.faserip.ranks import Ladder
from ledger.faserip.state import ABILITIES, Attack, Faserip, Talent
from ledger.faserip.traits import LETTERS, pick_trait, read_rating
from ledger.model.decision import Decision
from ledger.names import key, listed, pick, same
from ledger.spans import FieldName, SettingName, say

_STAT = re.compile(r"(?:(?:shift|sh|class|cl)\s+)?[^\s,;/(]+(?:\s*\(\s*\d+\s*\))?", re.IGNORECASE)


def parse_stats(ladder: Ladder, text: str) -> dict[str, int]:
    words = _STAT.findall(text)
    if len(words) != len(ABILITIES):
        raise Refusal(
            say(FieldName("stats"), f" needs seven ranks, in FASERIP order, and has {len(words)}."),
            'For example: "Ex Rm 12 Ex Ty Gd Ex".',
        )
    return {ability: ladder.number(word) for ability, word in zip(ABILITIES, words, strict=True)}


def parse_power(state: Faserip, text: str) -> tuple[str, int, int | None]:
    """The name, the number, and the cost per rank if one is given."""
    head, details = read_item(state, "power", text)
    found = re.fullmatch(r"(.+?) ?= ?((?:[^=,]|(?<=\d),(?=\d{3}))+?)", head)
    is_cost = re.fullmatch(r"[1-9]\d{0,2}", details.get("cost", "1"))
    if not (found and is_cost) or ("=" in found[1] and state.rules["sheets.lists"]):
        raise Refusal(
            f'"{text}" is not a power. Write "Flight=Rm", or "Mimicry=Gd,cost=3" with a cost from 1 to 999.',
            'Several go as "Flight=Rm, Blast=In".',
            field="power",
        )
    return found[1], state.ladder.number(found[2]), int(details["cost"]) if "cost" in details else None


def parse_gear(state: Faserip, text: str) -> tuple[str, int | None]:
    """The name, and the number if it has a rank."""
    name, equals, rank = (part.strip() for part in read_item(state, "gear", text)[0].partition("="))
    if not name or (equals and not rank):
        raise Refusal(f'"{text}" is not gear. Write "Rope", or "Shield=Rm" with its rank.', field="gear")
    return name, state.ladder.number(rank) if rank else None


def parse_talent(
    decision: Decision[Faserip], text: str, traits: Collection[str], known: dict[str, Talent]
) -> tuple[str, Talent]:
    """The name and the talent. One that is `known` keeps whatever the text leaves out."""
    state = decision.state
    # Release 1.0.0 had no details, so there "Guns,tier=2" is a whole name.
    name, details = (text, {}) if decision.release == "1.0.0" else read_item(state, "talent", text)
    name = same(name, known) or name
    before, most = known.get(name, Talent()), state.number("buy.talent_tiers")
    tier = details.get("tier", str(before.tier))
    if not name or ("=" in name and state.rules["sheets.lists"]):
        raise Refusal(
            f'"{text}" is not a talent. Write "Guns", or "Guns,tier=2,helps=shooting".', field="talent"
        )
    if "tier" in details and not (tier.isdecimal() and 1 <= int(tier) <= most):
        raise Refusal(f'A talent\'s tier is from 1 to {most}, not "{tier}".', field="talent")
    helps = _helped(state, details["helps"], traits) if "helps" in details else before.helps
    return name, Talent(int(tier), before.double, helps)


def parse_attack(
    state: Faserip, text: str, traits: Collection[str], known: Mapping[str, Attack] = {}
) -> tuple[str, Attack]:
    """The name and the attack. One that is `known` keeps whatever the text leaves out."""
    head, details = read_item(state, "attack", text)
    name, _, form = (part.strip() for part in head.partition("="))
    name = same(name, known) or name
    before = known[name] if name in known and state.rules["sheets.keep"] else Attack("")
    parts = {part: _attack_part(state, part, typed, traits) for part, typed in details.items()}
    attack = replace(before, **parts)
    form = "" if _is_none(form, state.family("attacks")) else form or before.form
    if not (name and (form or attack.resisted_by)) or "=" in form:
        raise Refusal(
            f'"{text}" is not an attack. Write "Claws=edged", or "Claws=edged,damage=Rm,trait=Agility".',
            'Only one that is resisted needs no form: "Gaze,resisted_by=Psyche".'
            if state.rules["sheets.details"]
            else say("Its other parts need the newer rule ", SettingName("sheets.details"), "."),
            field="attack",
        )
    form = form and pick(form, state.family("attacks"), "form of attack", field="attack", whole=True)
    if attack.material is not None and form not in (swung := state.words("forms.deals_strength")):
        raise Refusal(
            f"{name} cannot have a material, which counts only for {listed(swung)} attacks.",
            "Give its damage instead, and no material.",
            field="attack",
        )
    return name, replace(attack, form=form)


def _attack_part(state: Faserip, part: str, typed: str, traits: Collection[str]) -> Any:
    if not typed:
        raise Refusal(f'Give "{part}" a value, or "none" to take it back.', field="attack")
    if _is_none(typed, traits):
        return getattr(Attack(""), part)
    match part:
        case "damage":
            return read_rating(state.ladder, typed, traits, "attack")
        case "trait":
            return pick_trait(typed, traits, "trait", "attack")
        case "material":
            return state.ladder.number(typed)
        case "resisted_by":
            return pick_trait(typed, ABILITIES, "ability", "attack")
        case "kind":
            return read_kind(state, typed)
    return pick(typed, ("yes", "no"), f"value for {part}", field="attack", whole=True) == "yes"


def _is_none(text: str, traits: Collection[str]) -> bool:
    """`none` takes a detail back."""
    return key(text) == "none" and not same(text, traits)


def _helped(state: Faserip, text: str, traits: Collection[str]) -> str:
    """A form of attack, a trait, or initiative."""
    if _is_none(text, traits):
        return ""
    if key(text) == INITIATIVE and not same(text, traits):
        return INITIATIVE
    return LETTERS.get(key(text)) or pick(
        text, [*state.family("attacks"), *traits], "form of attack or trait", field="talent", whole=True
    )
