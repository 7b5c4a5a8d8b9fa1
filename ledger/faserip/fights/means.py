"""What an attack is made with: its form, the trait that it rolls, and its damage (F3)."""

from typing import NamedTuple

from ledger.advice import TO_FILL, advise, retry, suggest
from ledger.errors import Refusal
from ledger.faserip.fight_state import AttackTerms
from ledger.faserip.fights.weapons import damage_with
from ledger.faserip.forms import BARE_HANDS, BLOCKING, DODGING, ability_for, find_form
from ledger.faserip.state import Attack, Faserip
from ledger.faserip.traits import read_rating
from ledger.names import pick, same


class Means(NamedTuple):
    """`name` is empty for a bare form. `damage` is None for a form that only names its result."""

    name: str
    form: str
    trait: str
    damage: int | None
    kind: str = ""
    material: int | None = None
    mental: bool = False
    area: bool = False
    resisted_by: str = ""


def means_of(state: Faserip, who: str, terms: AttackTerms) -> Means:
    name, form = _name_and_form(state, who, terms)
    if form in (DODGING, BLOCKING):
        how = "dodge" if form == DODGING else "block"
        raise Refusal(
            f"{form.capitalize()} is no attack.",
            advise("It is a defense", suggest("defend", name=state.named(who), how=how).labelled("Defend")),
            field="form",
        )
    listed = state.heroes[who].attacks.get(name, Attack(form))
    return Means(
        name,
        form,
        listed.trait or ability_for(state, form),
        _damage(state, who, name, form, terms.damage),
        listed.kind,
        listed.material,
        listed.mental,
        listed.area,
        listed.resisted_by,
    )


def _name_and_form(state: Faserip, who: str, terms: AttackTerms) -> tuple[str, str]:
    hero = state.heroes[who]
    form = find_form(state, terms.form, "form") if terms.form else ""
    if not terms.attack:
        if form or not hero.attacks:
            return "", form or BARE_HANDS
        return next((name, attack.form) for name, attack in hero.attacks.items())
    usable = list(dict.fromkeys([*hero.attacks, *hero.powers, *hero.gear]))
    if not (form or same(terms.attack, usable)) and (bare := same(terms.attack, state.family("attacks"))):
        return "", bare
    name = pick(terms.attack, usable, f"attack of {state.name_of(who)}'s", "attack")
    if not form and name not in hero.attacks:
        raise Refusal(
            f"{state.name_of(who)}'s sheet does not say how {name} attacks.",
            advise("Give its form, such as energy or edged", retry(form=TO_FILL).labelled("Choose a form")),
        )
    return name, form or hero.attacks[name].form


def _damage(state: Faserip, who: str, name: str, form: str, given: str | None) -> int | None:
    hero = state.heroes[who]
    if form in state.words("forms.harmless"):
        if given:
            raise Refusal(
                f"{form.capitalize()} only names its result, and deals no damage.",
                advise("Try again", retry(damage=None).labelled("Without damage")),
            )
        return None
    if given:
        return hero.rated(read_rating(state.ladder, given, hero.ranked, "damage"))
    if name in hero.attacks:
        if (own := hero.damage_of(name)) is not None:
            return own
        if (material := hero.attacks[name].material) is not None:
            return damage_with(state, hero, form, material)
    elif name in hero.ranked:
        return hero.rated(name)
    for ability in ("Strength", "Endurance"):
        if form in state.words(f"forms.deals_{ability.lower()}"):
            charges = form in state.words("forms.charges")
            return max(hero.current(ability), hero.rated(hero.armor) if charges else 0)
    alike = [
        retry(attack=it).labelled(it) for it in hero.attacks if not name and hero.attacks[it].form == form
    ]
    raise Refusal(
        f"How much damage does {state.name_of(who)}'s {name or f'{form} attack'} deal?",
        advise("Give a rank or a trait", retry(damage=TO_FILL).labelled("Give the damage")),
        *([advise("Or use an attack on the sheet", *alike)] if alike else []),
    )
