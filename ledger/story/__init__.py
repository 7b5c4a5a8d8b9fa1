"""The campaign's memory, in every game system: threads, goals and players' requests."""

from ledger.story import goals, requests, threads

MODULES = (threads, goals, requests)
