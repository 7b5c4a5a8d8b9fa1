"""Adding a character, afresh or as a copy of another (K1, J1, J4, E3)."""

from copy import deepcopy

from ledger.advice import advise, retry
from ledger.common.groups import NewCharacters
from ledger.errors import Malformed, Refusal
from ledger.faserip.characters.details import parse_attack, parse_gear, parse_power, parse_stats, parse_talent
from ledger.faserip.characters.notes import write_notes
from ledger.faserip.characters.options import SheetOptions, StatsOpt, distinct
from ledger.faserip.characters.protections import read_protections
from ledger.faserip.characters.sheet import SheetWritten
from ledger.faserip.rolls.stunts import StuntApproved, StuntMastered
from ledger.faserip.state import POPULARITY, RESOURCES, Faserip, Hero, Talent
from ledger.faserip.traits import LETTERS, read_rating
from ledger.model.decision import Decision
from ledger.names import key, same
from ledger.spans import FieldName, say


class AddCharacter(SheetOptions, NewCharacters):
    """Add a hero, an NPC, or someone without stats.

    Ranks are names, abbreviations or numbers. --luck, --earned, --banked, --health and --lost-ranks are opening
    balances, for a character who comes from paper. The name of a group that is in play adds to it.
    """

    verb = "character add"
    caption = "Add a character"
    example = 'character add Ada --stats "Ex Rm Gd Ex Ty Gd Ex" --power Flight=Rm'

    stats: StatsOpt = None

    def gives_stats(self) -> bool:
        return self.stats is not None

    def as_minion(self) -> bool:
        return self.minion

    def _original(self, state: Faserip) -> Hero:
        return state.heroes[self.like] if self.like else Hero({})

    def check_sheet(self, decision: Decision[Faserip]) -> None:
        self.check_items(decision, self._original(decision.state))
        if self.stats is None and not self.like:
            stats, like = FieldName("stats"), FieldName("like")
            raise Malformed(
                say("A character needs ", stats, ", or a sheet to copy with ", like, "."),
                advise("Give seven ranks, in FASERIP order", retry(stats="Ex Rm Gd Ex Ty Gd Ex")),
                advise("Or add someone who needs none", retry(no_stats=True).labelled("Add without stats")),
            )

    def write_sheet(self, decision: Decision[Faserip], who: str) -> None:
        _write(decision, who, self._draft(decision))
        self.mask(decision, who)
        write_notes(decision, who, self.typed_items, self._original(decision.state).notes)
        luck = decision.state.heroes[who].luck
        if decision.state.word("karma.starting") == "luck":
            decision.move("sources:starting", f"{who}:luck", luck, "starting", "luck")
        elif self.earned is None and (not self.like or decision.state.rules["karma.copies_start"]):
            decision.move("sources:starting", f"{who}:earned", luck, "starting", "given once")
        self.set_balances(decision, who, "opening", "opening balance")

    def _draft(self, decision: Decision[Faserip]) -> Hero:
        """The sheet to write: a blank one or a copy, with the options laid over it."""
        state, ladder = decision.state, decision.state.ladder
        sheet = deepcopy(self._original(state))
        if sheet.civilian_popularity is not None:
            sheet.real_name = ""  # A copy would give it away.
        if self.stats is not None:
            sheet.traits |= parse_stats(ladder, self.stats)
        if self.resources or not self.like:
            sheet.traits[RESOURCES] = ladder.number(self.resources or "Typical")
        if self.popularity is not None or not self.like:
            sheet.traits[POPULARITY] = self.popularity or 0
        self._add_powers_and_gear(state, sheet)
        for text in self.talent:
            name, talent = parse_talent(decision, text, sheet.ranked, sheet.talents)
            sheet.talents[name] = talent
        for text in self.attack:
            name, attack = parse_attack(state, text, sheet.ranked)
            sheet.attacks[same(name, sheet.attacks) or name] = attack
        if self.armor:
            sheet.armor = read_rating(ladder, self.armor, sheet.ranked, "armor")
        if self.force_field:
            sheet.force_field = read_rating(ladder, self.force_field, sheet.ranked, "force_field")
        protections = sheet.protections | read_protections(state, self.protection, sheet.ranked)
        sheet.protections = {trait: kinds for trait, kinds in protections.items() if kinds}
        sheet.contacts = dict.fromkeys(distinct((*sheet.contacts, *self.contact)))
        sheet.quirks = list(distinct((*sheet.quirks, *self.quirk)))
        sheet.tags = self.retagged(sheet.tags)
        for field in ("ethos", "starting_karma", "real_name", "about"):
            if (given := getattr(self, field)) is not None:
                setattr(sheet, field, given)
        return sheet

    def _add_powers_and_gear(self, state: Faserip, sheet: Hero) -> None:
        copied = set(sheet.powers)
        for text in self.power:
            name, number, cost = parse_power(state, text)
            if power := same(name, copied):
                copied.remove(power)
            else:
                self._check_free(sheet, power := name, "power")
            sheet.traits[power], sheet.powers[power] = number, cost or sheet.powers.get(power, 1)
        for text in self.gear:
            name, rank = parse_gear(state, text)
            name = same(name, sheet.gear) or name
            if rank is None:
                sheet.gear.setdefault(name)
                continue
            if sheet.gear.get(name) is None:
                self._check_free(sheet, name, "gear")
            sheet.gear[name] = rank

    def _check_free(self, sheet: Hero, name: str, field: str) -> None:
        if taken := LETTERS.get(key(name)) or same(name, [*sheet.ranked, *sheet.stunts]):
            raise Refusal(f'{self.name} already has "{taken}". Give the {field} another name.', field=field)


def _write(decision: Decision[Faserip], who: str, sheet: Hero) -> None:
    decision.emit(
        SheetWritten(
            who=who,
            traits=sheet.traits,
            powers=sheet.powers,
            talents=tuple(sheet.talents),
            contacts=tuple(sheet.contacts),
            quirks=tuple(sheet.quirks),
            ethos=sheet.ethos,
            starting_karma=sheet.starting_karma,
            talent_details={name: talent for name, talent in sheet.talents.items() if talent != Talent()},
            real_name=sheet.real_name,
            about=sheet.about,
            gear=sheet.gear,
            attacks=sheet.attacks,
            armor=sheet.armor,
            force_field=sheet.force_field,
            tagged=tuple(sheet.tags),
            protections=sheet.protections,
        )
    )
    for name, stunt in sheet.stunts.items():
        if stunt.forbidden:
            continue
        decision.emit(
            StuntApproved(
                who=who,
                stunt=name,
                power=stunt.power,
                columns=stunt.columns,
                number=stunt.number,
                successes=stunt.successes,
            )
        )
        if stunt.mastered:
            decision.emit(StuntMastered(who=who, stunt=name))
