"""The rulebook's advice on which temporary enhancements to allow. The lists and limits are settings."""

import re
from collections.abc import Iterable, Iterator

from ledger.gurps.characters.abilities import ATTACK
from ledger.gurps.characters.editing import parse_levels
from ledger.gurps.state import Ability, GurpsState
from ledger.names import counted, key, listed

_PERMANENT = re.compile(r"extended duration\b.*\bpermanent", re.IGNORECASE)
# Sheets and people write a level without the equals sign: "Malediction 2", "Area Effect 3".
_LEVEL = re.compile(r" \+?(\d{1,6})%?$")
_NEGATING = re.compile(r"^(no|not|non|remove|without|negate) ")


def base_name(name: str) -> str:
    """A name without its level, details or hyphens, so that two spellings of it compare equal."""
    return _LEVEL.sub("", key(re.split(r"[(,:]", name)[0].replace("-", " ")))


def _level(name: str, given: int) -> int:
    written = _LEVEL.search(name)
    return max(given, int(written[1])) if written else given


def _among(name: str, names: Iterable[str]) -> bool:
    return name.removesuffix("s") in {base_name(other).removesuffix("s") for other in names}


def objections(state: GurpsState, name: str, ability: Ability, typed: Iterable[str]) -> list[str]:
    """Each way in which the enhancements go against the advice."""
    typed = list(typed)
    found = ["Extended Duration is never made permanent" for text in typed if _PERMANENT.match(text)]
    # An enhancement without a number is taken at the least that makes sense, which 0 stands for.
    asked = parse_levels(
        (text for text in typed if not _PERMANENT.match(text)), "enhancements", "Area Effect=1", 0
    )
    added = set(map(base_name, asked))
    for label, level in asked.items():
        if _among(base_name(label), state.words("advice.forbidden")):
            found.append(f"{label} is not for a temporary enhancement")
        if _NEGATING.match(base_name(label)) and _among(
            _NEGATING.sub("", base_name(label)), ability.limitations
        ):
            found.append(f"{label} would negate a permanent limitation")
        if ability.type == ATTACK:
            found.extend(
                f"{label} {fault}"
                for fault in _on_attack(state, ability, base_name(label), _level(label, level), added)
            )
    if ability.passive and not _extends_defense(state, name, ability, added):
        found.append(f"{name} is passive{_exception(state, name, ability)}")
    return found


def _extension(state: GurpsState, name: str, ability: Ability) -> list[str]:
    """The enhancements that may extend a passive defense, if it is one that allows any."""
    if _among("force field", [name, *ability.enhancements]):
        return state.words("advice.force_field")
    return state.words("advice.mind_shield") if base_name(name) == "mind shield" else []


def _extends_defense(state: GurpsState, name: str, ability: Ability, added: set[str]) -> bool:
    needed = set(map(base_name, _extension(state, name, ability)))
    return bool(added) and added <= needed <= added | set(map(base_name, ability.enhancements))


def _exception(state: GurpsState, name: str, ability: Ability) -> str:
    extension = _extension(state, name, ability)
    return f", and takes only {listed(extension)} together" if extension else ""


def _on_attack(state: GurpsState, ability: Ability, name: str, level: int, added: set[str]) -> Iterator[str]:
    """The objections to one enhancement on an attack, each to follow its name."""
    rule, words = state.number, state.words
    held = {base_name(label): _level(label, number) for label, number in ability.enhancements.items()}
    together = added | held.keys()
    if _among(name, words("advice.not_on_attacks")):
        yield "changes what an attack is"
    if _among(name, words("advice.need_area")) and "area effect" not in together:
        yield "needs Area Effect"
    if _among(name, words("advice.need_persistent")) and "persistent" not in together:
        yield "needs Persistent"
    match name:
        case "area effect" if name not in held and level > rule("advice.area_levels"):
            yield f"is limited to {counted(rule('advice.area_levels'), 'level')} on an attack that has none"
        case "cone" if name not in held and level > rule("advice.cone_yards"):
            yield f"is limited to {counted(rule('advice.cone_yards'), 'yard')} on an attack that has none"
        case "armor divisor":
            if level > rule("advice.divisor_levels"):
                yield f"is limited to {counted(rule('advice.divisor_levels'), 'level')}"
            if spread := [other for other in words("advice.no_divisor_with") if base_name(other) in together]:
                yield f"does not go with {listed(spread, 'or')}"
        case "cyclic":
            yield from _cyclic(state, ability, level, name in held)
        case "rapid fire" if level > (most := max(held.get(name, 1), 1) * rule("advice.rapid_fire")):
            yield f"is limited to a rate of fire of {most}"
        case "wall" if held.get(name) not in (1, rule("advice.wall_from")) or level > rule("advice.wall_to"):
            yield f"can only be boosted from +{rule('advice.wall_from')}% to +{rule('advice.wall_to')}%"


def _cyclic(state: GurpsState, ability: Ability, cycles: int, already: bool) -> Iterator[str]:
    least, most = state.number("advice.least_cycles"), state.number("advice.most_cycles")
    if already:
        yield "is for an attack that does not already endure"
    if not _among(ability.damage, kinds := state.words("advice.cyclic_damage")):
        yield f"is only for {listed(kinds, 'or')} damage"
    if cycles and not least <= cycles <= most:
        yield f"is limited to between {least} and {most} cycles"
