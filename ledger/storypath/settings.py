"""What each key of a Storypath table of rules means."""

from ledger.model.settings import Setting, Settings

TIERS = ("origin", "hero", "demigod", "god")
OCCASIONS = ("roll", "defense", "full-defense", "close", "ranged", "thrown", "grapple")
EFFECTS = (
    *("story", "complicate", "enhance", "difficult", "twist"),
    *("defend", "brace", "cover", "roll-away", "resolve"),
    *("damage", "scale-damage", "last-shot", "flat", "sever"),
    *("complication", "disarm", "sunder", "feint", "knock-back", "measure"),
    *("grapple", "break-up", "break-free", "control", "pin", "position", "takedown", "throw"),
    *("reload", "bank", "draw"),
)

SETTINGS = Settings(
    {
        "traits.attributes": Setting("The Attributes, which default to 1", list),
        "traits.skills": Setting("The Skills, which default to 0", list),
        "traits.most": Setting("The highest rating of a trait", least=1, most=500),
        "prices.attributes": Setting("Experience for a dot of an Attribute", least=1, before=10),
        "prices.skills": Setting("Experience for a dot of a Skill", least=1, before=5),
        **{
            f"target.{tier}": Setting(f"The lowest face that succeeds at the {tier} tier", least=2, most=10)
            for tier in TIERS
        },
        "target.dragon": Setting("The lowest face that succeeds for a dragon", least=2, most=10, before=8),
        "roll.again": Setting("The lowest face that adds a die; 11 for none", least=6, most=11),
        "roll.difficulty": Setting("The Difficulty of a roll that names none", most=1000),
        "roll.degrees": Setting("The degrees of success, from 0 successes left upwards", list),
        "momentum.per_character": Setting("Momentum that the pool holds for each player character"),
        "momentum.failure": Setting("Momentum for a failed roll or attack"),
        "momentum.specialty": Setting("More Momentum if a Specialty applied"),
        "momentum.botch": Setting("More Momentum for a botch"),
        "momentum.die": Setting("Momentum for one more die", least=1),
        "momentum.interval": Setting("Momentum for one more interval"),
        "injuries.bruised": Setting("Bruised slots", most=100),
        "injuries.injured": Setting("Injured slots", most=100),
        "injuries.maimed": Setting("Maimed slots", most=100),
        "injuries.sturdy": Setting("The Stamina that gives one more Bruised slot"),
        "injuries.mighty": Setting("The Stamina that gives a second more"),
        "combat.initiative": Setting("The Attribute rolled for initiative", str),
        "combat.defense": Setting("Defense before any stunt, and its floor", most=1000),
        "combat.resilience": Setting("The Attributes of which a defense rolls the best", list),
        "combat.full_defense": Setting("What a full defense multiplies that pool by", least=1, most=10),
        "combat.recover_only": Setting("Enhancement for giving the whole turn to recovering", most=1000),
        "combat.reload_at_once": Setting(
            "A ranged attack that empties a weapon can also reload it", bool, before=False
        ),
        "combat.cover": Setting("Injuries that cover absorbs", least=1, most=1000),
        "stunts.*.means": Setting("What the stunt does, in a line", str),
        "stunts.*.effect": Setting("The rule that it follows; story only records it", str, EFFECTS),
        "stunts.*.on": Setting("The rolls whose successes can buy it", list, OCCASIONS),
        "stunts.*.cost": Setting("Successes that it costs, or that each level costs", most=1000),
        "stunts.*.variable": Setting("Whether the buyer chooses its level", bool),
        "stunts.*.most": Setting("Its highest level; 0 for no limit", most=1000),
        "stunts.*.extra": Setting("What its stronger variant costs on top", most=1000),
        "stunts.*.repeats": Setting("Whether one roll can buy it more than once", bool),
        "stunts.*.narrated": Setting("Whether it has to be narrated in a note", bool),
        "stunts.*.injuries": Setting("Injuries that a damage stunt deals", least=1, most=1000),
        "stunts.*.kills": Setting("Whether it kills an NPC whom it takes out", bool),
        "stunts.*.barred": Setting("Weapon tags that cannot be used for it", list),
        "stunts.*.complication": Setting("The name of the Complication that it inflicts", str),
        "stunts.*.consequence": Setting(
            "What follows if that is not bought off", str, ("none", "injury", "failure")
        ),
        "stunts.*.lasting": Setting("Whether its Complication or cover persists", bool),
    }
)
