"""What an attack is made with: its form, the trait that it rolls, and its damage (F3)."""

from dataclasses import replace
from typing import NamedTuple

from ledger.advice import TO_FILL, advise, retry, suggest
from ledger.errors import Refusal
from ledger.faserip.fight_state import AttackTerms
from ledger.faserip.forms import BARE_HANDS, BLOCKING, DODGING, ability_for, damage_with, find_form
from ledger.faserip.state import ABILITIES, Attack, Faserip
from ledger.faserip.traits import pick_trait, read_rating
from ledger.names import pick, same


class Means(NamedTuple):
    """`name` is empty for a bare form. `damage` is None if it only names its result, or is only resisted."""

    name: str
    form: str
    trait: str
    damage: int | None
    kind: str = ""
    mental: bool = False
    area: bool = False
    # The target's trait, if there is no roll to hit, and the number that it is rolled against.
    resisted_by: str = ""
    intensity: int = 0
    # The stunt that it is, mastered or not.
    stunt: str = ""


def means_of(state: Faserip, who: str, terms: AttackTerms) -> Means:
    hero, (name, listed) = state.heroes[who], attack_meant(state, who, terms)
    form, stunt = listed.form, same(name, stunts_to_attack_with(state, who)) or ""
    if form in (DODGING, BLOCKING):
        how = "dodge" if form == DODGING else "block"
        raise Refusal(
            f"{form.capitalize()} is no attack.",
            advise("It is a defense", suggest("defend", name=state.named(who), how=how).labelled("Defend")),
            field="form",
        )
    means = Means(name, form, listed.trait, None, listed.kind, listed.mental, listed.area, stunt=stunt)
    if not listed.resisted_by:
        damage = _damage(state, who, means, terms.damage)
        return means._replace(trait=listed.trait or ability_for(state, form), damage=damage)
    given = read_rating(state.ladder, terms.damage, hero.ranked, "damage") if terms.damage else listed.damage
    means = means._replace(
        resisted_by=listed.resisted_by, damage=None if given is None else hero.rated(given)
    )
    return means._replace(intensity=_intensity(state, who, means))


def stunts_to_attack_with(state: Faserip, who: str) -> list[str]:
    return list(state.heroes[who].stunts) if state.rules["stunts.attack"] else []


def attack_meant(state: Faserip, who: str, terms: AttackTerms) -> tuple[str, Attack]:
    """Its name, and what the sheet says of it with the terms laid over that."""
    name, form = _name_and_form(state, who, terms)
    listed = state.heroes[who].attacks.get(name, Attack(""))
    resisted_by = terms.resisted_by and pick_trait(terms.resisted_by, ABILITIES, "ability", "resisted_by")
    attack = replace(
        listed,
        form=form or listed.form,
        mental=terms.mental or listed.mental,
        area=terms.area or listed.area,
        resisted_by=resisted_by or listed.resisted_by,
    )
    if not (attack.form or attack.resisted_by):
        raise Refusal(
            f"{state.name_of(who)}'s sheet does not say how {name} attacks.",
            advise("Give its form, such as energy or edged", retry(form=TO_FILL).labelled("Choose a form")),
        )
    return name, attack


def _name_and_form(state: Faserip, who: str, terms: AttackTerms) -> tuple[str, str]:
    """The form is empty unless one was given, or there is no name."""
    hero = state.heroes[who]
    form = find_form(state, terms.form, "form") if terms.form else ""
    if not terms.attack:
        return ("", form or BARE_HANDS) if form or not hero.attacks else (next(iter(hero.attacks)), "")
    stunts = (stunt for stunt in stunts_to_attack_with(state, who) if not same(stunt, hero.attacks))
    usable = list(dict.fromkeys([*hero.attacks, *hero.powers, *hero.gear, *stunts]))
    if not (form or same(terms.attack, usable)) and (bare := same(terms.attack, state.family("attacks"))):
        return "", bare
    return pick(terms.attack, usable, f"attack of {state.name_of(who)}'s", "attack"), form


def _number_of_stunt(state: Faserip, who: str, name: str) -> int:
    """Its own or its power's, unless copying a costlier power has lowered its rank."""
    hero, ladder = state.heroes[who], state.ladder
    stunt = hero.stunts[name]
    number = hero.current(stunt.power) if stunt.number is None else stunt.number
    return ladder.shifted(ladder.of(number), stunt.columns).standard if stunt.columns else number


def _intensity(state: Faserip, who: str, means: Means) -> int:
    """The number of the trait that the sheet names, else of the stunt, power or gear of its name, else its damage."""
    hero = state.heroes[who]
    if means.stunt and not means.trait:
        return _number_of_stunt(state, who, means.stunt)
    if trait := means.trait or same(means.name, hero.ranked):
        return hero.rated(trait)
    if means.damage is None:
        raise Refusal(
            f"{state.name_of(who)}'s {means.name or f'{means.form} attack'} has no number to be resisted.",
            advise("Name a power, or give its damage", retry(damage=TO_FILL).labelled("Give the damage")),
        )
    return means.damage


def _damage(state: Faserip, who: str, means: Means, given: str | None) -> int | None:
    hero, name, form = state.heroes[who], means.name, means.form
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
    if means.stunt:
        return _number_of_stunt(state, who, means.stunt)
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
