"""The forms of attack and defense: what each rolls, and what its colors mean (F2)."""

import re

from ledger.faserip.ranks import COLORS
from ledger.faserip.settings import LATER_FORMS
from ledger.faserip.state import PHYSICAL, Faserip, Hero
from ledger.names import key, pick, same

BARE_HANDS, ENERGY, DODGING, BLOCKING = "blunt", "energy", "dodging", "blocking"
GRAPPLING, ESCAPING, EVADING = "grappling", "escaping", "evading"
# The result of evading that makes the attacker's at least green.
AUTOHIT = "autohit"
MISS, SLAM, STUN, KILL = "miss", "slam", "stun", "kill"


def find_form(state: Faserip, text: str, field: str = "") -> str:
    """The form that was typed. A beginning that meant one form before the later ones came still means it."""
    forms = state.family("attacks")
    begun = [form for form in forms if form not in LATER_FORMS and form.startswith(key(text))]
    if len(begun) == 1 and text.strip() and not same(text, forms):
        return begun[0]
    return pick(text, forms, "attack", field)


def read_kind(state: Faserip, text: str) -> str:
    """A kind of damage: a form by its own spelling, and any other word in lower case."""
    return same(text.replace(" ", "-"), state.family("attacks")) or key(text)


def color_to_hit(state: Faserip, form: str) -> str:
    return next((color for color in COLORS[1:] if result_of(state, form, color) != MISS), COLORS[-1])


def can_kill(state: Faserip, form: str) -> bool:
    return KILL in state.words(f"attacks.{form}")


def result_of(state: Faserip, form: str, color: str) -> str:
    return state.words(f"attacks.{form}")[COLORS.index(color)]


def despite_evasion(state: Faserip, forced: str, form: str, result: str) -> str:
    """What an attack's result comes to, given what its target's evasion forces, if anything (F14)."""
    if forced == AUTOHIT and result == MISS:
        return result_of(state, form, COLORS[1])
    return MISS if forced == MISS else result


def ability_for(state: Faserip, form: str) -> str:
    """The ability that a form rolls. A table's own form rolls Fighting unless a setting lists it."""
    return next((it for it in PHYSICAL if form in state.words(f"forms.rolls_{it.lower()}")), "Fighting")


def damage_with(state: Faserip, hero: Hero, form: str, material: int) -> int:
    """A weapon deals no more than its material bears. Swung, a stronger one lifts Strength a rank (F17)."""
    strength, ladder = hero.current("Strength"), state.ladder
    if material <= strength or form != BARE_HANDS:
        return min(material, strength)
    return max(strength, ladder.shifted(ladder.of(strength), 1).least)


def columns_in(result: str) -> int:
    """The shift that a dodge's or a block's result names: `-4` or `+1`. A word, such as `none`, names none."""
    return int(result) if re.fullmatch(r"[-+]?[0-9]{1,2}", result) else 0
