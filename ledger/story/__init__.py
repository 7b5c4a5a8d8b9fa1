"""The campaign's memory, in every game system: notes, threads, goals and players' requests."""

from ledger.story import downtime, goals, notes, requests, threads, wording

MODULES = (notes, threads, goals, downtime, requests, wording)
