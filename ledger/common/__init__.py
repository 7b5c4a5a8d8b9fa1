"""The verbs and events that every game system has."""

from ledger.registry import Declared

MODULES = (
    Declared(
        "ledger.model.accounts",
        events=["transfer", "loss_assessed", "nothing_gained", "debt_incurred", "debt_repaid"],
    ),
    Declared("ledger.model.decision", events=["timers_postponed"]),
    Declared("ledger.common.amending.strikes", events=["entries_struck", "entries_restored"]),
    Declared(
        "ledger.common.founding", verbs=["init", "rules set"], events=["campaign_began", "house_rule_made"]
    ),
    Declared(
        "ledger.common.characters",
        verbs=["character rename", "character retire", "character return"],
        events=[
            "character_joined",
            "character_renamed",
            "character_recast",
            "sheet_edited",
            "character_retired",
            "character_returned",
        ],
    ),
    Declared(
        "ledger.common.sessions",
        verbs=["session start", "session edit", "session end"],
        events=["session_started", "session_ended", "session_edited", "marked_absent"],
    ),
    Declared("ledger.common.clock", verbs=["wait", "turn"], events=["time_passed"]),
    Declared("ledger.common.story", verbs=["mark", "check"], events=["point_marked", "check_passed"]),
    Declared("ledger.common.free_rolls", verbs=["dice"], events=["dice_rolled"]),
    Declared(
        "ledger.common.amending.secrecy", verbs=["hide", "reveal"], events=["entry_hidden", "entry_revealed"]
    ),
    Declared("ledger.common.amending.skips", events=["command_skipped", "command_matched"]),
    Declared("ledger.common.amending.amendments", verbs=["undo", "redo", "revert"]),
    Declared("ledger.common.amending.corrections", verbs=["correct"], events=["amount_corrected"]),
)
