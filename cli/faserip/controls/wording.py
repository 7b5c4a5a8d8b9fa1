"""The words of FASERIP's forms, where a field's or a verb's own will not do."""

from cli.faserip.controls import parts
from cli.verbs.forms import Wording

FIELDS = {
    "karma": Wording("Karma", 'The most to pay, or "ask" to decide after the die.'),
    "pool": Wording("Team pool"),
    "cs": Wording("Column shift", "Such as 2 or -1."),
    "vs": Wording("Intensity"),
    "need": Wording("Needs"),
    "form": Wording("Kind of attack"),
    "each": Wording("Each"),
    "stats": Wording(
        "Abilities",
        "Fighting, Agility, Strength, Endurance, Reason, Intuition and Psyche, as in: Ex Rm Gd Ex Ty Gd Ex",
        usual=True,
        parts=parts.ABILITY_RANKS,
    ),
    **{
        f"character {verb}.{name}": wording
        for verb in ("add", "edit")
        for name, wording in {
            "power": Wording("Powers", "One a line, as in: Flight=Rm", usual=True, parts=parts.POWERS),
            "attack": Wording(
                "Attacks", "One a line, as in: Claws=edged,damage=Rm", usual=True, parts=parts.ATTACKS
            ),
            "armor": Wording("Armor", parts=parts.PROTECTION),
            "force_field": Wording("Force field", parts=parts.PROTECTION),
            "resources": Wording("Resources", parts=parts.RESOURCES),
            "talent": Wording("Talents", "One a line, as in: Guns,helps=shooting", parts=parts.TALENTS),
            "gear": Wording("Gear", "One a line, as in: Shield=Rm", parts=parts.GEAR),
            "starting_karma": Wording("Starting Karma"),
            "earned": Wording("Earned Karma"),
            "contact": Wording("Contacts", "One a line."),
            "quirk": Wording("Quirks", "One a line."),
        }.items()
    },
    "character edit.drop": Wording(
        "Remove", "Powers, stunts, talents, contacts, quirks, attacks or gear, one a line."
    ),
    "adjust.change": Wording("Change", "Such as 5 or -5."),
    "advance.to": Wording("To", 'A number, a rank, or "next" for the start of the next rank.'),
    "buy.sort": Wording("Kind"),
    "damage.defer": Wording("Let the hero resist"),
    "deed.failed": Wording("Fell short"),
    "deed.kind": Wording("Deed"),
    "deed.trait": Wording("Trait to roll", usual=True),
    "deed.vs": Wording("Intensity", usual=True),
    "defeat.public": Wording("In public"),
    "downtime.but": Wording(
        "Leave unpaid", "The rest of the party gains Karma for being dependable each week.", usual=True
    ),
    "effect add.cs": Wording("Column shift", "Such as 2 or -1.", usual=True),
    "effect add.label": Wording("Called", usual=True),
    "effect add.lasts": Wording("Lasts", 'Such as "3 turns".', usual=True),
    "effect end.trait": Wording("Effect"),
    "goal.to": Wording("To", 'For a trait: a number, a rank, or "next" for the start of the next rank.'),
    "roll.attack": Wording("As an attack"),
    "stunt add.duplicates_cost": Wording("Cost of the power that it copies"),
    "stunt try.attack": Wording("As an attack"),
}
TITLES = {
    "backfill": "Copy in an old line",
    "condition": "Set a condition",
    "hold": "Hold on",
    "pool give": "Give to a pool",
    "resist": "Make a due check",
}
