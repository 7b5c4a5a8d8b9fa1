"""What players know of a FASERIP campaign."""

import dataclasses
from itertools import filterfalse, islice

from msgspec.structs import replace

from ledger.common.amending.secrecy import latest_entry
from ledger.entry import Entry
from ledger.faserip.characters.equipment import TEXT
from ledger.faserip.characters.notes import FeatureNoted, note_on
from ledger.faserip.health import wounds
from ledger.faserip.rolls.effects import EffectBegan, EffectEvent
from ledger.faserip.rolls.results import Rolled
from ledger.faserip.state import (
    ABILITIES,
    POPULARITY,
    RESOURCES,
    Adventure,
    Attack,
    Effect,
    Faserip,
    Hero,
    Pool,
    Rating,
    Talent,
    Track,
)
from ledger.features import BOND, written_tag
from projections.faserip.fights.secrecy import CONDITIONS, public_fight, unseen_ending, with_falls_seen
from projections.faserip.fights.strangers import without_unmet_targets
from projections.faserip.masks import REAL_NAME, masked_keys, with_masks_on
from projections.redaction.features import KnownFeatures
from projections.redaction.game import Secrecy
from projections.redaction.knowledge import Knowledge
from projections.redaction.tables import T, redacted

# A blank sheet is Typical, with so much Health that no preview foretells a fall.
TYPICAL, ENDLESS = 6, 10**9


def _heroes(state: Faserip, known: Knowledge) -> dict[str, Hero]:
    def row(who: str) -> Hero:
        if known.hides(who):
            return _foe(state, who, known)
        hero = _hero(state, who, known)
        if not all(known.knows(effect.other) for effect in hero.effects.values() if effect.other):
            hero = replace(hero, effects=_between_the_known(hero.effects, known))
        if known.has_secret_features(who):
            hero = _in_known_words(hero, KnownFeatures(known, who))
        if (hero.real_name or hero.civilian_popularity is not None) and REAL_NAME in masked_keys(who, known):
            return replace(hero, real_name="", civilian_popularity=None)
        return hero

    return redacted(state.heroes, known.knows, row, _blank)


def _hero(state: Faserip, who: str, known: Knowledge) -> Hero:
    """The prices of a secret open roll would give its die away, and the wait for gear a secret purchase."""
    hero = state.heroes[who]
    if hero.shopped_at is not None:
        from ledger.faserip.karma.shopping import GearSought

        tries = known.history.entries(tag=f"{GearSought.kind}:{who}", newest_first=True)
        if any(map(known.withholds, islice(tries, 1))):
            hero = replace(hero, shopped_at=None)
    if not (roll := hero.open_roll):
        return hero
    if (entry := latest_entry(known.history, Rolled, who)) and known.withholds(entry):
        return replace(hero, open_roll=None)
    if roll.pool and not known.sees(roll.pool):
        return replace(hero, open_roll=replace(roll, pool=""))
    return hero


def _in_known_words(hero: Hero, features: KnownFeatures) -> Hero:
    """A known stunt makes its power known. Whatever else rests on an unknown trait keeps only its number."""
    stunts = features.among("trait", hero.stunts)
    behind = {stunt.power for stunt in stunts.values()}
    named = (*hero.powers, *hero.gear, *hero.stunts)
    unknown = {name for name in named if name not in behind and not features.knows("trait", name)}

    def known(rows: dict[str, T]) -> dict[str, T]:
        return {name: row for name, row in rows.items() if name not in unknown}

    def rating(held: Rating) -> Rating:
        return hero.rated(held) if held in unknown else held

    def attack(name: str, listed: Attack) -> Attack:
        damage = hero.damage_of(name) if listed.damage in unknown else listed.damage
        return dataclasses.replace(
            listed, damage=damage, trait="" if listed.trait in unknown else listed.trait
        )

    def text(field: str) -> str:
        source = features.before_secrets(TEXT, field) or hero
        return str(getattr(source, field)) if features.knows(TEXT, field) else ""

    def note(sort: str, name: str) -> str:
        if isinstance(earlier := features.before_secrets(note_on(sort), name), FeatureNoted):
            return earlier.text
        return hero.note(sort, name) if features.knows(note_on(sort), name) else ""

    talents = features.among("talent", hero.talents)
    effects = {
        name: it for name, it in hero.effects.items() if features.knows(BOND if it.other else "effect", name)
    }
    return replace(
        hero,
        traits=known(hero.traits),
        powers=known(hero.powers),
        gear=known(hero.gear),
        stunts=stunts,
        talents={
            name: Talent(talent.tier, talent.double) if talent.helps in unknown else talent
            for name, talent in talents.items()
        },
        contacts=features.among("contact", hero.contacts),
        quirks=[quirk for quirk in hero.quirks if features.knows("quirk", quirk)],
        tags=[tag for tag in hero.tags if features.knows("tag", tag)],
        raised=known(hero.raised),
        effects={name: effect for name, effect in effects.items() if effect.trait not in unknown},
        attacks={
            name: attack(name, listed) for name, listed in features.among("attack", hero.attacks).items()
        },
        armor=rating(hero.armor),
        force_field=rating(hero.force_field),
        protections=known(features.among("protection", hero.protections)),
        notes={
            sort: {name: words for name in notes if (words := note(sort, name))}
            for sort, notes in hero.notes.items()
        },
        real_name=text("real_name"),
        about=text("about"),
    )


def _blank() -> Hero:
    traits = dict.fromkeys((*ABILITIES, RESOURCES, POPULARITY), TYPICAL)
    return Hero(traits, body=Track(ENDLESS), mind=Track(ENDLESS))


def _foe(state: Faserip, who: str, known: Knowledge) -> Hero:
    """Up or down, as the table last saw them."""
    foe = _blank()
    for mental in (False,) if state.word("health.mental") == "off" else (False, True):
        for event in known.witnessed(who):
            if isinstance(event, wounds.Wound) and event.mental == mental and type(event) in CONDITIONS:
                foe.track(mental).condition = CONDITIONS[type(event)]
                break
    foe.effects = _between_the_known(_bonds_seen(who, known), known)
    return foe


def _bonds_seen(who: str, known: Knowledge) -> dict[str, Effect]:
    """The holds and evasions that a foe is in, as far as they began and ended in public."""
    bonds: dict[str, Effect] = {}
    for entry in filterfalse(known.withholds, known.history.entries(tag=written_tag(who, BOND))):
        for event in entry.events_of(EffectEvent):
            if event.who == who and isinstance(event, EffectBegan) and (event.by or event.against):
                bonds[event.key] = replace(event.effect(0), ends_at=None)
            elif event.who == who:
                bonds.pop(event.key, None)
    return bonds


def _between_the_known(effects: dict[str, Effect], known: Knowledge) -> dict[str, Effect]:
    return {name: effect for name, effect in effects.items() if not effect.other or known.knows(effect.other)}


def _pools(state: Faserip, known: Knowledge) -> dict[str, Pool]:
    return {
        who: replace(pool, members=known.among(pool.members), left=known.among(pool.left))
        for who, pool in state.pools.items()
        if known.sees(who)
    }


def _undecided(state: Faserip, known: Knowledge) -> list[str]:
    return [who for who in state.undecided if known.sees(who) and _hero(state, who, known).open_roll]


def _adventure(state: Faserip, known: Knowledge) -> Adventure | None:
    return state.adventure if state.adventure and not known.conceals(state.adventure.entry) else None


def _workings_with_tags(entry: Entry) -> list[int]:
    """Whether a tag is secret or not, since a working that went missing would give one away.

    A gain's working is stored only if it changes the amount, so it goes too if a tag may have set a victory's worth.
    """
    if not any(event.explains for event in entry.events):
        return []
    from ledger.faserip.formulas import FormulaWorked

    workings = {place: it for place, it in enumerate(entry.events) if isinstance(it, FormulaWorked)}
    asking = {it.setting for it in workings.values() if it.asks_about_tags}
    if "formulas.victory" in asking:
        asking.add("formulas.gain")
    return [place for place, it in workings.items() if it.setting in asking]


SECRECY = Secrecy(
    {
        "heroes": _heroes,
        "pools": _pools,
        "adventure": _adventure,
        "undecided": _undecided,
        "due": lambda state, known: list(filter(known.sees, state.due)),
        "fight": public_fight,
    },
    lambda entry, known: [*unseen_ending(entry, known), *_workings_with_tags(entry)],
    lambda entry, known: with_masks_on(with_falls_seen(without_unmet_targets(entry, known), known), known),
)
