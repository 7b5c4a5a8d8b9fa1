"""Editing a sheet (J1, E1, E2)."""

from typing import Annotated, Any

from ledger.advice import Suggestion, advise, retry
from ledger.common.asking import PartlyRequested
from ledger.common.characters import CharacterEdit, CharacterRecast
from ledger.common.lists import NOTE
from ledger.errors import Refusal
from ledger.faserip.characters.adding import AddCharacter
from ledger.faserip.characters.details import parse_attack, parse_gear, parse_power, parse_stats, parse_talent
from ledger.faserip.characters.equipment import AttackListed, Described, GearGained, ProtectionSet
from ledger.faserip.characters.items import read_item
from ledger.faserip.characters.notes import write_notes
from ledger.faserip.characters.options import Features, SheetOptions, StatsOpt, distinct
from ledger.faserip.characters.protections import read_protections
from ledger.faserip.characters.sheet import (
    ContactMade,
    EthosChanged,
    FeatureDropped,
    PowerGained,
    QuirkGained,
    StartingKarmaSet,
    Tagged,
    TalentLearned,
    Untagged,
    features_of,
)
from ledger.faserip.identity import IdentitySet
from ledger.faserip.state import POPULARITY, RESOURCES, Faserip
from ledger.faserip.traits import adjust, check_new_trait, read_rating
from ledger.grammar import Wording, opt
from ledger.model.decision import Decision
from ledger.names import pick, same

# What may change with no note, and no finding in the audit.
_DESCRIPTIVE = {
    "name",
    "real_name",
    "about",
    "whereabouts",
    "secret_identity",
    "public_identity",
    "gear",
    "drop",
}


def _gear_in_words(state: Faserip, text: str) -> str:
    (name, number), note = parse_gear(state, text), read_item(state, "gear", text)[1].get(NOTE)
    return f"the gear {name}" + ("" if number is None else f" at {number}") + (f' ("{note}")' if note else "")


class EditCharacter(SheetOptions, CharacterEdit, PartlyRequested):
    """Change a sheet outside the rules.

    It needs a --note, and the audit lists it.
    Real name, description, whereabouts and gear need no note, and nor do the first stats of someone who had none.
    Powers, talents, contacts, quirks, tags, gear and attacks are added to those on the sheet.
    """

    verb = "character edit"
    caption = "Edit a sheet"
    example = 'character edit Ada --power Flight=In --note "copied wrongly"'
    adding = AddCharacter
    exclusive = (*CharacterEdit.exclusive, ("secret_identity", "public_identity"))
    requested_as = "a change to the sheet"
    requested_options = ("gear", "real_name", "about", "drop")
    requested_caption = "Gear or description"

    stats: StatsOpt = None
    public_identity: Annotated[
        bool, opt("End a secret identity: players see the real name, and the civilian Popularity goes.")
    ] = False
    drop: Annotated[
        Features,
        opt(
            'Remove a power, stunt, talent, contact, quirk, attack or gear. "attack:Bolt" spares the power Bolt.',
            "NAME",
            many=True,
        ),
        Wording("Remove"),
    ] = ()

    def requested_things(self, state: Any) -> list[str]:
        texts = {"real name": self.real_name, "description": self.about}
        return [
            *(_gear_in_words(state, text) for text in self.gear),
            *(
                f'the {what} "{text}"' if text else f"no {what}"
                for what, text in texts.items()
                if text is not None
            ),
            *(f"{text.replace(':', ' ', 1)} to be removed" for text in self.drop),
        ]

    def only_describes(self, state: Faserip) -> bool:
        given = set(self.model_dump(exclude_defaults=True))
        if not (given - {"name"} and given <= _DESCRIPTIVE):
            return False
        hero = state.heroes[self.name]
        others = {*hero.powers, *hero.stunts, *hero.talents, *hero.contacts, *hero.quirks}
        return all(
            dropped.sort == "gear" or (not dropped.sort and dropped.name in hero.gear.keys() - others)
            for dropped in self._dropped(state)
        )

    def _dropped(self, state: Faserip) -> list[FeatureDropped]:
        features, owner = features_of(state.heroes[self.name]), state.name_of(self.name)
        known = dict.fromkeys(name for names in features.values() for name in names)
        dropped = []
        for text in self.drop:
            sort, _, name = text.partition(":")
            if name and sort in features and not same(text, known):
                name = pick(name.strip(), features[sort], f"{sort} of {owner}'s", field="drop")
            else:
                what = f"power, stunt, talent, contact, quirk, attack or gear of {owner}'s"
                sort, name = "", pick(text, known, what, field="drop")
                del known[name]
            dropped.append(FeatureDropped(who=self.name, name=name, sort=sort))
        return dropped

    def edit(self, decision: Decision[Faserip]) -> None:
        who, listing = self.name, decision.state.roster[self.name]
        self.check_items(decision, decision.state.heroes[who])
        if self.minion and not listing.minion:
            decision.emit(CharacterRecast(who=who, npc=True, player=listing.player, minion=True))
        for dropped in self._dropped(decision.state):
            self._drop(decision, dropped)
        for trait, number in self._numbers(decision).items():
            if change := number - decision.state.heroes[who].traits[trait]:
                adjust(decision, who, trait, change, "edited")
        self._describe(decision)
        if not self.public_identity:
            self.mask(decision, who)
        elif self.civilian_popularity is not None:
            raise Refusal(
                "Only a secret identity has a civilian Popularity.",
                "Choose one.",
                field="civilian_popularity",
            )
        elif decision.state.heroes[who].civilian_popularity is not None:
            decision.emit(IdentitySet(who=who, kept=False))
        self._add_features(decision)
        write_notes(decision, who, self.typed_items)
        self._retag(decision)
        self._arm(decision)
        self._check_nothing_dangles(decision.state)
        self.set_balances(decision, who, "edit", "sheet edited")

    def _drop(self, decision: Decision[Faserip], dropped: FeatureDropped) -> None:
        hero, name = decision.state.heroes[self.name], dropped.name
        stunts = [stunt for stunt, known in hero.stunts.items() if known.power == name]
        if stunts and dropped.sort in ("", "power"):
            both = retry(drop=distinct((*stunts, *self.drop))).labelled("Drop the stunts too")
            raise Refusal(
                f'"{stunts[0]}" is a stunt of {name}.', advise("Drop its stunts first", both), field="drop"
            )
        decision.emit(dropped)

    def _numbers(self, decision: Decision[Faserip]) -> dict[str, int]:
        numbers = {} if self.stats is None else parse_stats(decision.state.ladder, self.stats)
        if self.resources:
            numbers[RESOURCES] = decision.state.ladder.number(self.resources)
        return numbers if self.popularity is None else numbers | {POPULARITY: self.popularity}

    def _add_features(self, decision: Decision[Faserip]) -> None:
        who, hero = self.name, decision.state.heroes[self.name]
        for text in self.power:
            name, number, cost = parse_power(decision.state, text)
            if not (power := same(name, hero.powers)):
                check_new_trait(decision.state, who, power := name)
            cost = cost or hero.powers.get(power, 1)
            if (number, cost) != (hero.traits.get(power), hero.powers.get(power)):
                decision.emit(PowerGained(who=who, power=power, number=number, cost=cost))
        for text in self.talent:
            name, it = parse_talent(decision, text, hero.ranked, hero.talents)
            if it != hero.talents.get(name):
                decision.emit(
                    TalentLearned(who=who, talent=name, tier=it.tier, double=it.double, helps=it.helps)
                )
        for contact in self.contact:
            if not same(contact, hero.contacts):
                decision.emit(ContactMade(who=who, contact=contact))
        for quirk in self.quirk:
            if not same(quirk, hero.quirks):
                decision.emit(QuirkGained(who=who, quirk=quirk))
        if self.ethos and self.ethos != hero.ethos:
            decision.emit(EthosChanged(who=who, ethos=self.ethos))
        if self.starting_karma is not None and self.starting_karma != hero.starting_karma:
            decision.emit(StartingKarmaSet(who=who, amount=self.starting_karma))

    def _retag(self, decision: Decision[Faserip]) -> None:
        before = list(decision.state.heroes[self.name].tags)
        after = self.retagged(before)
        for tag in before:
            if tag not in after:
                decision.emit(Untagged(who=self.name, tag=tag))
        for tag in after:
            if tag not in before:
                decision.emit(Tagged(who=self.name, tag=tag))

    def _describe(self, decision: Decision[Faserip]) -> None:
        who, hero = self.name, decision.state.heroes[self.name]
        real_name = None if self.real_name == hero.real_name else self.real_name
        about = None if self.about == hero.about else self.about
        if (real_name, about) != (None, None):
            decision.emit(Described(who=who, real_name=real_name, about=about))
        for text in self.gear:
            name, number = parse_gear(decision.state, text)
            name = same(name, hero.gear) or name
            if name in hero.gear and number in (None, hero.gear[name]):
                continue
            if number is not None and hero.gear.get(name) is None:
                check_new_trait(decision.state, who, name)
            decision.emit(GearGained(who=who, gear=name, number=number))

    def _arm(self, decision: Decision[Faserip]) -> None:
        state, who, hero = decision.state, self.name, decision.state.heroes[self.name]
        for text in self.attack:
            name, attack = parse_attack(state, text, hero.ranked, hero.attacks)
            if attack != hero.attacks.get(name):
                decision.emit(AttackListed(who=who, name=name, attack=attack))
        for field in ("armor", "force_field"):
            if typed := getattr(self, field):
                rating = read_rating(state.ladder, typed, hero.ranked, field)
                if rating != getattr(hero, field):
                    decision.emit(ProtectionSet(who=who, rating=rating, force_field=field == "force_field"))
        for trait, kinds in read_protections(state, self.protection, hero.ranked).items():
            if kinds != hero.protections.get(trait, ()):
                decision.emit(ProtectionSet(who=who, rating=trait, against=kinds))

    def _check_nothing_dangles(self, state: Faserip) -> None:
        """Armor and attacks may rest on a power or on gear, which then cannot be dropped alone."""
        hero = state.heroes[self.name]
        uses: list[tuple[str, object, Suggestion]] = [
            ("armor", hero.armor, retry(armor="0")),
            ("force field", hero.force_field, retry(force_field="0")),
        ]
        for name, attack in hero.attacks.items():
            is_shared = sum(name in features for features in features_of(hero).values()) > 1
            mend = retry(drop=(*self.drop, f"attack:{name}" if is_shared else name))
            uses += [(f'attack "{name}"', basis, mend) for basis in (attack.damage, attack.trait)]
        for what, basis, mend in uses:
            if isinstance(basis, str) and basis and basis not in hero.ranked:
                raise Refusal(
                    f"{state.name_of(self.name)}'s {what} rests on {basis}.",
                    advise("Remove that too", mend.labelled(f"Remove the {what} too")),
                    field="drop",
                )
