"""What each FASERIP setting means. The values are in the presets."""

from ledger.faserip.ranks import COLORS, NAMES, slug
from ledger.model.settings import Setting, Settings
from ledger.spans import SettingName, say

ROLES = ("stop", "arrest", "commit", "allow", "escape")
ETHOSES = ("good", "evil", "orderly", "chaotic", "balanced")
RAISED = ("ability", "power", "resources", "popularity")
_TRAIT_RANKS = [slug(name) for name in NAMES[:-1]]

# No released command reads the settings of a fight, so an older campaign fights by the usual values.
LATER_FORMS = {
    "charging": "miss hit slam stun",
    "throwing-edged": "miss hit stun kill",
    "throwing-blunt": "miss hit bullseye stun",
    "grappling": "miss miss partial hold",
    "grabbing": "miss take grab break",
    "escaping": "miss miss escape reverse",
    "dodging": "none -2 -4 -6",
    "blocking": "-6 -4 -2 +1",
    "evading": "autohit evasion +1 +2",
    "catching": "autohit miss damage catch",
}
_FORM_LISTS = {
    "rolls_fighting": ("Forms that roll Fighting", "blunt edged evading"),
    "rolls_agility": (
        "Forms that roll Agility",
        "throwing-edged throwing-blunt shooting energy force dodging catching",
    ),
    "rolls_strength": ("Forms that roll Strength", "grappling grabbing escaping blocking"),
    "rolls_endurance": ("Forms that roll Endurance", "charging"),
    "deals_strength": ("Forms that deal Strength, if no damage is given", "blunt throwing-blunt"),
    "deals_endurance": ("Forms that deal Endurance, if no damage is given", "charging"),
    "harmless": (
        "Forms that only name their result",
        "grappling grabbing escaping dodging blocking evading catching",
    ),
    "edged": (
        say("Forms whose Kill check needs ", SettingName("health.edged_needs")),
        "edged throwing-edged shooting",
    ),
    "dodged": ("Forms that a dodge shifts", "throwing-edged throwing-blunt shooting energy force charging"),
    "several": ("Forms that can strike several targets with one roll", "blunt energy force"),
    "unblocked": ("Forms that a block does not stop", "shooting energy charging"),
}
_RESULTS = "Results for white, green, yellow and red"
_FIGHTS = {
    **{f"attacks.{form}": Setting(_RESULTS, list, before=row.split()) for form, row in LATER_FORMS.items()},
    **{
        f"forms.{name}": Setting(means, list, before=forms.split())
        for name, (means, forms) in _FORM_LISTS.items()
    },
    **{
        f"initiative.plus_{bonus}": Setting(f"Intuition from which initiative is at +{bonus}", before=least)
        for bonus, least in enumerate((11, 21, 31, 41, 51, 76), 1)
    },
    "groups.reinforce": Setting(
        "Adding under the name of a group in play adds to that group", bool, before=False
    ),
    "armor.less_against_energy": Setting("Armor counts this much less against energy", before=20),
    "armor.field_less_otherwise": Setting("A force field counts this much less against the rest", before=10),
    "armor.effects_when_equal": Setting(
        "Slam, stun and kill also follow a blow that armor exactly stops", bool, before=False
    ),
    "armor.field_fails": Setting(
        "A force field stops at most its number in one turn, and is then down", bool, before=False
    ),
    "forms.charges": Setting(
        "Forms that deal the attacker's armor if that is more, and rebound from the target's", list, before=[]
    ),
    "health.thrown_edge": Setting("A thrown edge can count as edged for a Kill check", bool, before=True),
    "slam.results": Setting(
        "A Slam check's results, from white to red",
        list,
        before=["grand slam", "one area", "stagger", "nothing"],
    ),
    "targets.each": Setting("An attack strikes every target that it names", bool, before=False),
    "targets.penalty": Setting("Columns lost by an attack on several targets", most=13, before=4),
    "holds.last": Setting("A partial or full hold lasts until it is escaped or released", bool, before=False),
    "holds.penalty": Setting("Columns lost in a partial hold", most=13, before=2),
    "initiative.idle_fought": Setting(
        "Whoever was in a fight counts as having fought, even if they neither acted nor were acted on",
        bool,
        before=True,
    ),
    "dodge.penalty": Setting("Columns lost on one's own rolls while dodging", most=13, before=2),
}

# A formula's default, and the name in it for what the other settings give.
USUAL = "usual"
# The step of a raise that goes a whole rank at a time.
RANK = "rank"
# What each formula gives, and its names beside `usual`.
_STEP = ("current", "new", "crests", "cost")
_FORMULAS = {
    "ability": ("Price of one step of an ability", _STEP),
    "power": ("Price of one step of a power", _STEP),
    "resources": ("Price of one step of Resources", _STEP),
    "popularity": ("Price of one step of Popularity", _STEP),
    "talent": ("Price of a talent's next tier", ("number",)),
    "contact": ("Price of a new contact", ("number",)),
    "new_power": ("Price of a new power", ("number",)),
    "stunt": ("Price of an attempt at a stunt", ("successes", "number")),
    "victory": ("One foe's worth to one hero, before it is split", ("best",)),
    "gain": ("One hero's share of any award, deed or victory", ()),
    "loss": ("One hero's share of any penalty, defeat or deed that loses", ()),
}
_LIMITS = {
    "step": Setting("A raise goes to the next multiple of this, or by rank", least=1, or_word=RANK, before=1),
    "weeks": Setting("Game weeks between a trait's steps; 0 for no wait", before=0),
    "most": Setting("No raise goes above this; 0 for no limit", before=0),
}

SETTINGS = Settings(
    {
        "karma.starting": Setting(
            "Starting Karma is luck, refilled each adventure, or given once", str, ("luck", "once")
        ),
        "karma.deposit": Setting("Paid on declaring Karma for a roll"),
        "karma.declare": Setting(
            "Karma for a roll is declared before the die, or paid after it",
            str,
            ("before", "after"),
            before="before",
        ),
        "uses.*.effect": Setting(
            "What the use does", str, ("shift", "damage", "reroll", "color", "heal", "story"), default="story"
        ),
        "uses.*.price": Setting("Price of the use", str, formula=(), default="0"),
        "uses.*.in": Setting("The counter that pays for it, if not Karma", str, default="", names="counters"),
        "uses.*.amount": Setting("The columns or the Health that it gives", least=1, default=1),
        "karma.barred": Setting("Rolls on which Karma cannot be spent", list, ("resources", "popularity")),
        "karma.group": Setting(
            "Whether several heroes each get an award, or split it", str, ("each", "split")
        ),
        "karma.lapses": Setting("When earned Karma lapses", str, ("never", "session"), before="never"),
        "karma.gifts": Setting("Heroes may give each other earned Karma", bool, before=False),
        "karma.defeat": Setting("Lost for a defeat"),
        "karma.defeat_public": Setting("Lost for a public defeat"),
        "karma.soften": Setting("Price of lowering an attack's result by a color"),
        "karma.soften_free": Setting("Softening is free for a form with no kill result", bool, before=False),
        "karma.hold": Setting("Price of skipping a turn of dying"),
        "karma.rally": Setting("Price of another Kill check"),
        "karma.pool_covers_losses": Setting("A member's pools pay what the member cannot", bool),
        "karma.roles": Setting("The parts that one can play in a crime", list, ROLES),
        "sheets.details": Setting(
            "Powers, talents and gear take a note, and words such as count never name an item",
            bool,
            before=False,
        ),
        "rolls.working": Setting(
            "A roll lists what shifted its column, and a victory how its worth was reached",
            bool,
            before=False,
        ),
        "karma.rescue_gains": Setting("A rescue is a gain for every ethos but evil", bool, before=False),
        "karma.evil_gains_as_stopping": Setting(
            "The evil gain for a crime what stopping it is worth", bool, before=False
        ),
        "karma.evil_forfeits_nothing": Setting(
            "A deed such as killing costs the evil nothing", bool, before=False
        ),
        "victory.sums": Setting("A victory over a group is worth the sum of its members", bool, before=False),
        "victory.talents": Setting(
            "A talent that helps a foe's highest trait raises the award a column", bool, before=False
        ),
        "karma.copies_start": Setting(
            "Where starting Karma is given once, a copy of a sheet gets it too", bool, before=False
        ),
        "feats.automatic": Setting(
            "A roll against a far lower intensity succeeds on any die", bool, before=False
        ),
        "feats.automatic_from": Setting(
            "A far lower intensity is at least this many columns lower", least=1, before=3
        ),
        "feats.impossible": Setting("A roll against a far higher intensity is refused", bool, before=False),
        "feats.impossible_from": Setting(
            "A far higher intensity is at least this many columns higher", least=1, before=2
        ),
        **{
            f"popularity.{name}": Setting(f"Popularity that is offered {what}; 0 for none", before=0)
            for name, what in (
                ("victory", "for beating a foe who is no minion"),
                ("rescue", "for a rescue"),
                ("charity", "for a donation, a good deed or an appearance"),
                ("public_defeat", "as a loss for a public defeat"),
            )
        },
        "victory.shifts": Setting("A foe's other high traits raise the award", bool),
        "victory.least": Setting("A foe whose highest number is below this is worth nothing"),
        "health.when_down": Setting(
            "What damage at zero Health does", str, ("kill-check", "negative-health")
        ),
        "health.mental": Setting(
            "Whether the mind has a Health of its own", str, ("off", "separate", "sanity")
        ),
        "health.edged_needs": Setting("Color that passes a Kill check against edged damage", str, COLORS[1:]),
        "health.first_rank_at_once": Setting("A failed Kill check costs a rank at once", bool),
        "health.grace_turn": Setting("Death comes a turn after Shift 0", bool),
        "health.waking": Setting(
            "The knocked-out wake on time, or on an Endurance roll", str, ("timed", "roll")
        ),
        "health.healing": Setting(
            "A point at a time, or the Endurance number each hour", str, ("steady", "hourly")
        ),
        "health.daily_recovery_turns": Setting("Turns after damage until the day's one recovery; 0 for none"),
        "health.rank_days": Setting("Days for a lost Endurance rank to return", least=1),
        "health.penalty": Setting("Columns lost while recovering", most=13),
        "health.disability": Setting("Which traits Shift 0 can harm", str, ("all", "physical-above-good")),
        "health.pace": Setting(
            "Divided by a rank's number, the turns to heal a point where the healing table has no row"
        ),
        **{f"healing.{rank}": Setting("Turns to heal a point", least=1) for rank in _TRAIT_RANKS[1:]},
        "stunts.cost": Setting("Price of each attempt at a stunt"),
        "stunts.attack": Setting("An attack with a stunt is also an attempt at it", bool, before=False),
        "stunts.yellow_from": Setting("Successes after which a stunt needs yellow"),
        "stunts.green_from": Setting("Successes after which a stunt needs green"),
        "stunts.mastery": Setting("Successes that master a stunt", least=1, most=100),
        "advance.basis": Setting(
            "A point is priced by the new number, or the current", str, ("new", "current")
        ),
        **{f"advance.{it}.rate": Setting("Price of a point, times the number; 0 bars it") for it in RAISED},
        **{f"advance.{sort}.crest": Setting("Added on entering a rank") for sort in RAISED},
        "advance.power.by_cost": Setting("A power's cost per rank multiplies its price", bool),
        **{f"advance.{sort}.{name}": limit for sort in RAISED for name, limit in _LIMITS.items()},
        "advance.fund_fee": Setting(
            "Paid at a hero's first banking, before which nothing can be bought", before=0
        ),
        **{
            f"formulas.{name}": Setting(gives, str, before=USUAL, formula=(USUAL, *names))
            for name, (gives, names) in _FORMULAS.items()
        },
        "buy.talent": Setting("Price of a talent, times its new tier"),
        "buy.talent_tiers": Setting("A talent's highest tier", least=1),
        "buy.contact": Setting("Price of a contact"),
        "buy.contact_rate": Setting("Added for each point of the contact's Resources"),
        "buy.power": Setting("Price of a new power; 0 leaves it to the Judge"),
        "buy.power_rate": Setting("Added for each point of the new power"),
        "buy.gear_free_from": Setting("Ranks below one's Resources from which gear needs no roll", before=3),
        "buy.gear_days": Setting("Game days between one's Resources rolls for gear", before=7),
        "charity.least": Setting("Gained for a donation or good deed that needs no roll"),
        "charity.appearance_most": Setting("The most that an appearance gains; 0 for no limit"),
        "charity.appearance_weekly": Setting(
            "An appearance gains at most once a game week", bool, before=False
        ),
        "charity.small_donations": Setting(
            say("A rolled donation gains its number even below ", SettingName("charity.least")),
            bool,
            before=False,
        ),
        "charity.within_means": Setting(
            "A donation cannot be above the giver's Resources", bool, before=False
        ),
        **{
            f"charity.good_deed_{color}": Setting(
                f"Gained for a good deed that needed {color}; 0 for the intensity's number", before=0
            )
            for color in COLORS[1:]
        },
        "deeds.*.by_count": Setting("Gained or lost for each of a count, such as of areas", bool),
        "deeds.*.gain": Setting("Gained for the deed"),
        "deeds.*.loss": Setting("Lost for failing at it"),
        "deeds.*.weekly": Setting("Gained at most once a game week", bool),
        "deeds.*.forfeits": Setting("It costs all spendable Karma, and that of one's pools", bool),
        "crimes.*.worth": Setting("What the crime is worth"),
        "crimes.*.by_value": Setting("Worth the number of the property's value, if higher", bool),
        "crimes.*.most": Setting("The most it is worth, whatever the count"),
        **{f"crimes.*.{role}": Setting("What this role is worth, in place of its share") for role in ROLES},
        **{
            f"shares.{role}": Setting("Percent of a crime's worth for this role", most=1000) for role in ROLES
        },
        **{
            f"ethos.{ethos}.{role}": Setting("Whether this role gains or loses", str, ("gain", "loss", "ask"))
            for ethos in ETHOSES
            for role in ROLES
        },
        "attacks.*": Setting(_RESULTS, list),
        **_FIGHTS,
        **{f"ranks.{rank}.standard": Setting("Number of the bare rank") for rank in _TRAIT_RANKS},
        **{f"ranks.{rank}.min": Setting("Lowest number of the rank") for rank in _TRAIT_RANKS},
        **{
            f"ranks.{slug(name)}.{color}": Setting(f"Lowest d100 for {color}", least=1, most=100)
            for name in NAMES
            for color in COLORS[1:]
        },
    }
)
