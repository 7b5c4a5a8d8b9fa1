"""No field of a sheet names a power, its source or its Talent, so they are inferred from names."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ledger.gurps.characters.abilities import ATTACK
from ledger.gurps.importers.traits import Modifier, Trait, fits
from ledger.gurps.stunts.guidelines import base_name
from ledger.importers.files.cells import plain
from ledger.importers.report import Finding
from ledger.names import key, same

_PLAIN_SOURCES = ("biological", "chi", "divine", "elemental", "moral", "mutant", "nature", "spirit", "super")
SOURCES = {
    **{source: source for source in _PLAIN_SOURCES},
    **dict.fromkeys(("psi", "psionic", "psionics"), "psionic"),
    **dict.fromkeys(("magic", "magical", "mana sensitive"), "magical"),
}
PSI_POWERS = (
    *("Anti-Psi", "Antipsi", "Astral Projection", "Electrokinesis", "Ergokinesis", "ESP", "Psychic Healing"),
    *("Probability Alteration", "Psychic Vampirism", "Psychokinesis", "Telepathy", "Teleportation"),
)
PASSIVE = re.compile(
    r"amphibious|damage resistance|danger sense|doesn't|extra (arms?|legs|head)|(infra|ultra)vision|dark vision"
    r"|injury tolerance|mind shield|nictitating|pressure support|regeneration|regrowth|sealed|slippery"
    r"|speak underwater|unaging|unkillable|vacuum support"
)
ONGOING = re.compile(
    r"clinging|control|flight|growth|illusion|insubstantiality|invisibility|mind (control|reading)|obscure"
    r"|possession|shrinking|telekinesis|telesend|telecommunication|temperature control"
)
DAMAGE = {
    **{"burn": "burning", "cor": "corrosion", "cr": "crushing", "cut": "cutting"},
    **{"fat": "fatigue", "imp": "impaling", "pi": "piercing", "tox": "toxic"},
}
_TOO_LONG = "a trait too long to be a name"
_ATTACK = re.compile(rf"affliction|binding|(innate|{'|'.join(DAMAGE.values())}) attack")
_TALENT = re.compile(r"(?:power )?talent\W+(.+?)\)?|(.+?) (?:power )?talent", re.IGNORECASE)
_GENERIC = re.compile(r"(?:power modifier|pm)\b\W*(.*?)\)?", re.IGNORECASE)


@dataclass
class InferredPower:
    name: str
    source: str = ""
    talent: int = 0
    # The reasons for inferring it, as an ordered set.
    evidence: dict[str, None] = field(default_factory=dict)
    abilities: list[str] = field(default_factory=list)


@dataclass
class Inference:
    powers: dict[str, InferredPower] = field(default_factory=dict)
    # The values of each `ability add`.
    abilities: dict[str, dict[str, Any]] = field(default_factory=dict)
    traits: list[str] = field(default_factory=list)
    # What a sheet here has no place for.
    unread: list[Finding] = field(default_factory=list)


def infer(traits: Sequence[Trait]) -> Inference:
    """Sort a sheet's traits into powers, abilities and plain traits."""
    inference = Inference()
    inference.unread += [Finding(_TOO_LONG, trait.name) for trait in traits if not fits(trait.name)]
    traits = [trait for trait in traits if fits(trait.name)]
    talents = {
        trait: found[1] or found[2]
        for trait in traits
        if (found := _TALENT.fullmatch(trait.name)) and key(trait.name) != "language talent"
    }
    known = {key(name): name for name in (*talents.values(), *PSI_POWERS)}
    ordinary = [it for it in traits if it not in talents and not _add_ability(inference, it, known)]
    for trait, name in talents.items():
        if key(name) in inference.powers or same(name, PSI_POWERS):
            power = inference.powers.setdefault(key(name), InferredPower(name, "psionic"))
            power.talent += trait.levels or 1
            power.evidence[f'the trait "{trait.name}"'] = None
        else:
            ordinary.append(trait)
    _add_traits(inference, ordinary)
    return inference


def _add_traits(inference: Inference, traits: list[Trait]) -> None:
    """Traits of one name, such as two Enemies, are told apart by their details or else by a number."""
    repeats = Counter(key(_with_level(trait)) for trait in traits)
    taken: Counter[str] = Counter()
    for trait in traits:
        name = _with_level(trait)
        if trait.details and repeats[key(name)] > 1 and fits(f"{name} ({trait.details})"):
            name = f"{name} ({trait.details})"
        elif trait.details:
            inference.unread.append(Finding(f"details of {name}", trait.details))
        taken[key(name)] += 1
        if taken[key(name)] > 1:
            name = f"{name} ({taken[key(name)]})"
        if fits(name):
            inference.traits.append(name)
        else:
            inference.unread.append(Finding(_TOO_LONG, name))


def _with_level(trait: Trait) -> str:
    return f"{trait.name} {trait.levels}" if trait.levels else trait.name


def _is_unusual(trait: Trait) -> bool:
    return bool(trait.tags & {"exotic", "supernatural"}) and "perk" not in trait.tags


def _add_ability(inference: Inference, trait: Trait, known: dict[str, str]) -> bool:
    """False if it is a plain trait instead."""
    power = _power(inference, trait, known) if trait.points > 0 else None
    if not (power or (trait.points > 0 and (_is_unusual(trait) or _is_attack(trait)))):
        return False
    name = _free_name(inference, trait)
    modifiers = [it for it in trait.modifiers if not (power and _marks_power(it, known))]
    inference.abilities[key(name)] = _ability(trait, name, modifiers)
    if power:
        inference.abilities[key(name)]["power"] = power.name
        power.abilities.append(name)
    lost = tuple(it for it in modifiers if _with_notes(it) not in (_limitation(it), _enhancement(it)))
    if details := trait._replace(modifiers=lost).details:
        inference.unread.append(Finding(f"details of {name}", details))
    return True


def _marks_power(modifier: Modifier, known: dict[str, str]) -> bool:
    """Whether it is a power modifier, which names a power or a source."""
    name = base_name(modifier.name)
    return bool(_GENERIC.fullmatch(modifier.name)) or (
        modifier.percent <= 0 and (name in SOURCES or _known(modifier.name, known) != "")
    )


def _known(text: str, known: dict[str, str]) -> str:
    """The power that a modifier, tag or container names, as "Telepathy" and "ESP Abilities" do."""
    return known.get(re.sub(r"^power\W+| (powers?|abilities)$|\s*[(,].*", "", key(text)), "")


def _power_named(mark: Modifier) -> str:
    """What follows the words "Power Modifier", or else all of its name."""
    return _GENERIC.sub(r"\1", mark.name) if _GENERIC.fullmatch(mark.name) else mark.name


def _source_in(*texts: str) -> str:
    words = (word for text in texts for word in (base_name(text), *re.findall(r"\w+", key(text))))
    return next((SOURCES[word] for word in words if word in SOURCES), "")


def _power(inference: Inference, trait: Trait, known: dict[str, str]) -> InferredPower | None:
    """The power that a trait belongs to, judging by its modifiers, containers and tags."""
    marks = [it for it in trait.modifiers if _marks_power(it, known)]
    said = [text for mark in marks for text in (_power_named(mark), mark.notes) if text]
    clues = (*said, *reversed(trait.containers), *sorted(trait.tags))
    name = next(filter(None, (_known(clue, known) for clue in clues)), "")
    # A mundane Talent may share its name with a tag or a container, and that makes no power.
    if not (marks or same(name, PSI_POWERS) or (name and _is_unusual(trait))):
        return None
    source = _source_in(*said)
    if not name:
        guesses = (marks[0].holder, source.title(), *said, *reversed(trait.containers))
        name = next((it for it in guesses if it and fits(it)), "Power")
    power = inference.powers.setdefault(key(name), InferredPower(name))
    if not power.source:
        power.source = source or ("psionic" if same(name, PSI_POWERS) else _source_in(*trait.containers))
    if not marks:
        power.evidence["a container or tag of that name"] = None
    for it in marks[:1]:
        where = f' on "{it.holder}"' if it.holder else ""
        notes = f" ({it.notes})" if it.notes else ""
        power.evidence[f'the modifier "{it.name}"{notes}{where}'] = None
    return power


def _free_name(inference: Inference, trait: Trait) -> str:
    """Abilities combine by name, so the first keeps the plain one. Later ones take their container's."""
    sends = base_name(trait.name) == "telecommunication" and any(
        key(it.name) == "telesend" for it in trait.modifiers
    )
    name = stem = "Telesend" if sends else trait.name
    qualifier = re.sub(r" \d+$", "", trait.containers[-1]) if trait.containers else trait.notes
    if key(name) in inference.abilities and qualifier and fits(f"{stem} ({qualifier})"):
        name = f"{stem} ({qualifier})"
    count = 1
    while key(name) in inference.abilities:
        count += 1
        name = f"{stem} {count}"
    return name


def _is_attack(trait: Trait) -> bool:
    return any(_ATTACK.match(key(text)) for text in (trait.name, trait.notes))


def _ability(trait: Trait, name: str, modifiers: list[Modifier]) -> dict[str, Any]:
    attack = _is_attack(trait) or bool(trait.weapons)
    enhancements = {
        key(head): f"{head}={max(it.levels, 1)}" for it in modifiers if (head := _enhancement(it))
    }
    values = {
        "ability": name,
        "points": trait.points,
        "level": trait.levels,
        "type": ATTACK if attack else "",
        "damage": _damage(trait) if attack else "",
        "physical": "physical" in trait.tags and "mental" not in trait.tags,
        "exotic": bool(trait.tags & {"exotic", "supernatural"}),
        "passive": bool(PASSIVE.match(key(name)))
        or any(base_name(it.name) == "always on" for it in modifiers),
        "ongoing": bool(ONGOING.match(key(name))),
        "enhancements": tuple(enhancements.values()),
        "limitations": tuple(dict.fromkeys(filter(None, map(_limitation, modifiers)))),
        "fp_cost": _count(modifiers, "costs fatigue"),
        "uses": _count(modifiers, "limited use"),
    }
    return {option: value for option, value in values.items() if value}


def _damage(trait: Trait) -> str:
    named = (kind for kind in DAMAGE.values() if f"{kind} attack" in key(f"{trait.name} {trait.notes}"))
    dealt = (DAMAGE.get(re.split(r"\W", key(weapon))[0], "") for weapon in trait.weapons)
    deals_no_damage = any(re.match("affliction|binding", key(text)) for text in (trait.name, trait.notes))
    return "" if deals_no_damage else next(named, "") or next(dealt, "")


def _limitation(modifier: Modifier) -> str:
    """Empty if it is not one."""
    if modifier.percent >= 0:
        return ""
    return next((it for it in (_with_notes(modifier), modifier.name) if fits(it)), "")


def _with_notes(modifier: Modifier) -> str:
    return f"{modifier.name}, {modifier.notes}" if modifier.notes else modifier.name


def _enhancement(modifier: Modifier) -> str:
    """Empty if it is not one."""
    head = plain(modifier.name.partition(",")[0].replace("=", " "))
    return head if modifier.percent > 0 and fits(f"{head}={modifier.levels}") else ""


def _count(modifiers: list[Modifier], kind: str) -> int:
    """The number in "Costs Fatigue, 2 FP" or "Limited Use, 3-4/day", taking the top of a range."""
    for it in modifiers:
        if key(it.name).startswith(kind):
            if kind == "costs fatigue" and it.levels:
                return it.levels
            if written := re.search(r"(?:\d+ ?(?:-|or) ?)?(\d{1,4})", f"{it.name} {it.notes}"):
                return int(written[1])
            return 2 if "twice" in key(it.name + it.notes) else 1
    return 0
