"""What each number in the preset means."""

from ledger.model.settings import Setting, Settings
from ledger.spans import SettingName, say

_PRICES = {"ST": 10, "DX": 20, "IQ": 20, "HT": 10, "Will": 5, "Per": 5, "HP": 2, "FP": 3}

SETTINGS = Settings(
    {
        "crippling": Setting("Whether a critical failure on a stunt owes a crippling check", bool),
        "attributes.default": Setting("ST, DX, IQ and HT when not given", least=1, most=1000),
        "points.keep_total": Setting(
            "Correcting a payment leaves the total of points as it was", bool, before=False
        ),
        **{
            f"prices.{name.lower()}": Setting(
                f"Character points for a level of {name}", least=1, before=price
            )
            for name, price in _PRICES.items()
        },
        "roll.least_target": Setting("The lowest target that may be rolled against"),
        "roll.always_fails": Setting("This total or more fails at any target", least=4),
        "roll.critical": Setting("This total or less is always a critical success"),
        "roll.critical_margin": Setting(
            say("Succeeding by this much is critical, up to ", SettingName("roll.critical_most"))
        ),
        "roll.critical_most": Setting("The highest total that can be a critical success"),
        "roll.fumble": Setting("This total or more is always a critical failure", least=4),
        "roll.fumble_margin": Setting("Failing by this much is critical", least=1),
        "roll.fumble_spared": Setting(
            say("From this target up, ", SettingName("roll.always_fails"), " is an ordinary failure")
        ),
        "roll.adds_talent": Setting("Whether a roll with an ability adds the Talent of its power", bool),
        "fatigue.tired_under": Setting("Tired under one part in this many of full FP", least=1),
        "fatigue.rest_minutes": Setting("Minutes of waiting that restore 1 FP", least=1),
        "fatigue.injury": Setting("HP lost for each FP lost below zero", most=100),
        "stunts.open_to": Setting("Which abilities can do stunts", str, ("all", "exotic", "power")),
        "stunts.repeat": Setting("Penalty for each failure in a row at the same stunt"),
        "stunts.lasts": Setting("Seconds that a stunt on an ongoing ability lasts", least=1),
        "effort.step": Setting("Percent of extra effort for each -1", least=1),
        "effort.most": Setting("The most extra effort, in percent", least=1),
        "effort.fp": Setting("FP that extra effort costs"),
        "effort.lifts": Setting("Abilities whose extra-heavy load is shown", list),
        "effort.load": Setting("Extra-heavy load in pounds, times level times level"),
        "link.each_other": Setting("Penalty to link for each other member"),
        "link.one_way": Setting("Penalty to link over a one-way mental contact"),
        "link.same_power": Setting("Bonus to link when all share one power"),
        "link.stun": Setting("Penalty to the Will roll to stay linked when stunned"),
        "link.falls_at": Setting(
            "Times full HP below zero at which a member drops out; 0 for never", before=0
        ),
        "link.contacts": Setting("Abilities that can reach a remote member", list),
        "combine.same_power": Setting("Percent of Talent and level lent from the same power"),
        "combine.same_source": Setting("Percent of Talent and level lent from another power"),
        "combine.same_percent": Setting("Percent of modifiers for each with the same ability and power"),
        "combine.other_percent": Setting("Percent of modifiers for each with it under another power"),
        "enhance.step": Setting("Percent of temporary enhancements for each -1", least=1),
        "enhance.fp": Setting("FP that a temporary enhancement costs"),
        "enhance.outage_die": Setting("Sides of the die for seconds offline", least=2, most=100),
        "improvise.step": Setting("Percent of the first ability's cost for each step of penalty", least=1),
        "improvise.penalty": Setting("Penalty for each step"),
        "improvise.other_type": Setting("Penalty for an ability of another type"),
        "improvise.fp": Setting("FP that an ability at default costs"),
        "improvise.unfamiliar": Setting("Penalty to rolls to use an ability at default"),
        "improvise.outage": Setting("Seconds offline after a critical failure", least=1),
        "impossible.any_cost": Setting(
            "An impossible stunt may be worth more than the ability that it comes from", bool, before=False
        ),
        "impossible.sense": Setting("Bonus to see that a stunt is impossible"),
        "impossible.sensible": Setting("Traits that give that bonus", list),
        "impossible.rashness": Setting("Penalty to see that a stunt is impossible"),
        "impossible.rash": Setting("Traits that give that penalty", list),
        "advice.forbidden": Setting("Enhancements that are never temporary", list),
        "advice.not_on_attacks": Setting("Enhancements that change what an attack is", list),
        "advice.area_levels": Setting("Levels of Area Effect for an attack that has none"),
        "advice.cone_yards": Setting("Yards of Cone for an attack that has none"),
        "advice.divisor_levels": Setting("Levels of Armor Divisor that may be added"),
        "advice.no_divisor_with": Setting("Enhancements that rule out Armor Divisor", list),
        "advice.least_cycles": Setting("The fewest cycles of Cyclic"),
        "advice.most_cycles": Setting("The most cycles of Cyclic"),
        "advice.cyclic_damage": Setting("Kinds of damage that can be made Cyclic", list),
        "advice.need_area": Setting("Enhancements that need Area Effect", list),
        "advice.need_persistent": Setting("Enhancements that need Persistent", list),
        "advice.rapid_fire": Setting("How many times its usual rate of fire an attack may reach"),
        "advice.wall_from": Setting("The Wall that can be boosted, in percent"),
        "advice.wall_to": Setting("The Wall that it becomes, in percent"),
        "advice.force_field": Setting("The enhancements that extend a passive Force Field", list),
        "advice.mind_shield": Setting("The enhancements that extend a Mind Shield", list),
    }
)
