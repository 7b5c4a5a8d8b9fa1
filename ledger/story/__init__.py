"""The campaign's memory, in every game system: notes, threads, goals and players' requests."""

from ledger.registry import Declared

MODULES = (
    Declared("ledger.story.notes", verbs=["note"], events=["note_taken"]),
    Declared(
        "ledger.story.threads",
        verbs=["thread open", "thread note", "thread close"],
        events=["thread_opened", "thread_noted", "thread_closed"],
    ),
    Declared("ledger.story.goals", verbs=["goal"], events=["goal_set", "goal_dropped"]),
    Declared("ledger.story.downtime", verbs=["downtime"]),
    Declared(
        "ledger.story.requests",
        verbs=["request", "approve", "decline"],
        events=["request_made", "request_approved", "request_declined"],
    ),
    Declared("ledger.story.wording", verbs=["reword"], events=["reworded"]),
)
