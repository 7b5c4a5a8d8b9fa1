"""The verbs and events that every game system has."""

from ledger.common import (
    amendments,
    characters,
    clock,
    corrections,
    founding,
    free_rolls,
    secrecy,
    sessions,
    skips,
    story,
    strikes,
)
from ledger.model import accounts, decision

MODULES = (
    accounts,
    decision,
    strikes,
    founding,
    characters,
    sessions,
    clock,
    story,
    free_rolls,
    secrecy,
    skips,
    amendments,
    corrections,
)
