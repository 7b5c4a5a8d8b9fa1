"""The labels under which sheets give their fields, whether as a key, a column or the start of a line."""

import re
from functools import lru_cache

from ledger.faserip import state
from ledger.importers.files.tables import heading

ABILITIES = tuple(ability.lower() for ability in state.ABILITIES)
FIGURES = ("health", "karma", "resources", "popularity")
LISTS = ("powers", "talents", "contacts", "quirks", "tags", "gear", "stunts", "attacks")

# Each role's labels, best first, as `heading` spells them.
LABELS = {
    role: tuple(labels.split())
    for role, labels in {
        "codename": "heroname codename superheroname supername villainname heroicname",
        "name": "name charactername hero character",
        **{ability: f"{ability} {ability[0]} {ability[:3]}" for ability in ABILITIES},
        "health": "health h hp healthpoints",
        "current_health": "currenthealth healthcurrent currenthp",
        "max_health": "maxhealth healthmax maximumhealth totalhealth fullhealth basehealth maxhp",
        "karma": "karma k karmapoints",
        "earned": "currentkarma karmacurrent earnedkarma karmaearned karmabalance",
        "starting_karma": "startingkarma basekarma initialkarma maxkarma karmamax",
        "banked": "advancement advancementfund advancementpool bankedkarma karmaadvancement",
        "luck": "luck",
        "resources": "resources res resource resourcerank initialresources",
        "popularity": "popularity pop heropopularity",
        "powers": "powers power knownpowers superpowers specialpowers specialabilities mutantpowers "
        "powersandabilities powersabilities superhumanpowers powerlist powerslist",
        "talents": "talents talent skills skill knowntalents talentlist talentsandskills talentsskills skillstalents",
        "contacts": "contacts contact knowncontacts contactlist",
        "quirks": "quirks quirk",
        "tags": "tags",
        "gear": "gear equipment weapons weapon items possessions inventory weaponsandequipment "
        "weaponsequipment equipmentweapons",
        "stunts": "stunts stunt powerstunts powerstunt",
        "attacks": "attacks attack",
        "armor": "armor armour",
        "force_field": "forcefield",
        "real_name": "realname truename alterego civilianname birthname",
        "identity": "identity secretidentity secretid herosidentity",
        "player": "player playername playedby",
        "ethos": "ethos",
        "npc": "npc isnpc",
        "minion": "minion",
        "retired": "retired",
        "about": "about description",
    }.items()
}
# Prose, which goes into the description under its label.
_PROSE = (
    "history background backstory bio biography origin origins notes note personality appearance weakness "
    "weaknesses limitation limitations roleplayingnotes roleplaying occupation legalstatus placeofbirth "
    "maritalstatus knownrelatives relatives baseofoperations base groupaffiliation affiliation affiliations "
    "pastgroupaffiliations presentgroupaffiliation aliases alias otheraliases otherknownaliases height weight "
    "eyes hair age gender sex species race physicalform originofpower alignment motivation enemies allies "
    "firstappearance quote tactics costume citizenship education team summary overview "
    "physicaldescription concept build skin"
)
# They only gather other fields.
_GROUPS = (
    "abilities ability attributes attribute stats statistics statblock faserip primary secondary traits ranks "
    "primaryabilities secondaryabilities primaryattributes secondaryattributes primarystats secondarystats "
    "variableabilities derived derivedstats derivedattributes abilityscores vitals scores faseripstats "
    "faseripabilities faseripattributes basicinfo basicinformation personalinfo personalinformation "
    "info details profile vitalstatistics charactersheet sheet gamestats"
)
# A program's own bookkeeping, which says nothing about the character.
_HARMLESS = "id uuid version schema schemaversion img image portrait slug createdat updatedat"
_ROLES = {
    label: role
    for role, labels in (
        LABELS | {"prose": _PROSE.split(), "group": _GROUPS.split(), "harmless": _HARMLESS.split()}
    ).items()
    for label in labels
} | {"fight": "fighting", "agl": "agility", "rsn": "reason", "psych": "psyche", "reasoning": "reason"}


@lru_cache(maxsize=4096)
def role_of(label: str) -> str:
    """A key of `LABELS`, or "prose", "group" or "harmless". It is empty for a label that is not known."""
    if len(label) > 60:
        return ""
    # The bracket in "Health (current)" is part of the label, and that in "Fighting (F)" is not.
    whole = heading(re.sub(r"[()\[\]]", "", label))
    return _ROLES.get(whole) or _ROLES.get(heading(label)) or ("prose" if list_told_of(label) else "")


def list_told_of(label: str) -> str:
    """The list that a label such as "Contact Details" or `powerInfo` says more about."""
    stem, suffixed = re.subn(r"(?:detail|description|info|data|note|effect)s?$", "", heading(label))
    return role if suffixed and (role := _ROLES.get(stem, "")) in LISTS else ""
