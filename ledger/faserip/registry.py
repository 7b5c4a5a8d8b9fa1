"""Which module defines each of FASERIP's verbs and events."""

from ledger.registry import Declared

MODULES = (
    Declared(
        "ledger.faserip.karma.adventures",
        verbs=["adventure start", "adventure end"],
        events=["adventure_started", "adventure_ended"],
    ),
    Declared("ledger.faserip.characters.adding", verbs=["character add"]),
    Declared("ledger.faserip.characters.editing", verbs=["character edit"]),
    Declared(
        "ledger.faserip.characters.equipment",
        events=["described", "gear_gained", "attack_listed", "protection_set"],
    ),
    Declared(
        "ledger.faserip.characters.sheet",
        events=[
            "sheet_written",
            "health_stated",
            "lost_ranks_stated",
            "power_gained",
            "talent_learned",
            "contact_made",
            "quirk_gained",
            "feature_dropped",
            "ethos_changed",
            "starting_karma_set",
        ],
    ),
    Declared("ledger.faserip.traits", verbs=["adjust"], events=["trait_adjusted"]),
    Declared(
        "ledger.faserip.rolls.effects",
        verbs=["effect add", "effect end"],
        events=["effect_began", "effect_ended"],
    ),
    Declared("ledger.faserip.rolls.results", events=["rolled", "roll_raised", "roll_settled"]),
    Declared("ledger.faserip.rolls.actions", verbs=["roll", "pay", "pass", "soften"]),
    Declared("ledger.faserip.karma.awards", verbs=["award", "penalize", "spend", "defeat"]),
    Declared("ledger.faserip.karma.backfill", verbs=["backfill"]),
    Declared("ledger.faserip.karma.charity", events=["weekly_deed_done"]),
    Declared("ledger.faserip.karma.deeds", verbs=["deed"]),
    Declared("ledger.faserip.karma.victories", verbs=["victory"], events=["victory_assessed"]),
    Declared(
        "ledger.faserip.health.wounds",
        events=[
            "damage_taken",
            "health_regained",
            "knocked_out",
            "woke",
            "dying_began",
            "endurance_rank_lost",
            "endurance_rank_regained",
            "hold_bought",
            "held_on",
            "dying_stopped",
            "died",
            "revived",
            "went_insane",
        ],
    ),
    Declared("ledger.faserip.health.damage", verbs=["damage", "heal", "condition"]),
    Declared("ledger.faserip.health.dying", events=["trait_disabled"]),
    Declared("ledger.faserip.health.rescue", verbs=["aid", "hold", "rally", "revive"]),
    Declared("ledger.faserip.health.recovery", verbs=["wait", "turn"]),
    Declared(
        "ledger.faserip.health.checks", verbs=["resist"], events=["check_fell_due", "check_faced", "slammed"]
    ),
    Declared("ledger.faserip.fights.joining", events=["fight_began", "fight_joined"]),
    Declared(
        "ledger.faserip.fights.initiative", verbs=["initiative"], events=["initiative_rolled", "order_set"]
    ),
    Declared("ledger.faserip.fights.attacks", verbs=["attack"]),
    Declared("ledger.faserip.fights.blows", events=["attack_made", "attack_resolved", "attack_interrupted"]),
    Declared("ledger.faserip.fights.defenses", verbs=["defend"], events=["defense_raised"]),
    Declared("ledger.faserip.fights.ending", verbs=["fight end"], events=["fight_ended"]),
    Declared(
        "ledger.faserip.rolls.stunts",
        verbs=["stunt add", "stunt try", "stunt forbid", "stunt allow"],
        events=[
            "stunt_approved",
            "stunt_attempted",
            "stunt_practice_succeeded",
            "stunt_practice_failed",
            "stunt_mastered",
            "stunt_forbidden",
            "stunt_allowed",
        ],
    ),
    Declared(
        "ledger.faserip.karma.pool_events",
        events=["pool_created", "pool_joined", "pool_left", "pool_locked", "pool_unlocked", "pool_dissolved"],
    ),
    Declared(
        "ledger.faserip.karma.pools",
        verbs=[
            "pool create",
            "pool join",
            "pool leave",
            "pool give",
            "pool lock",
            "pool unlock",
            "pool dissolve",
        ],
    ),
    Declared(
        "ledger.faserip.karma.advancement",
        verbs=["bank", "advance"],
        events=["advancement_bought", "trait_advanced"],
    ),
    Declared("ledger.faserip.karma.buying", verbs=["buy"]),
    Declared("ledger.faserip.karma.story", verbs=["thread close", "downtime", "goal"]),
)
