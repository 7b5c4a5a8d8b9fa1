"""Comparing a sheet with the one on paper."""

from collections.abc import Iterable

from ledger.errors import Refusal
from ledger.model.sheets import leaves as leaves
from ledger.model.sheets import mismatches
from projections.lens import sheet_json
from projections.view import View


def check(view: View, name: str, claims: Iterable[str]) -> None:
    who = view.find(name)
    if faults := mismatches(sheet_json(view, who), claims):
        lines = "".join(f"\n  {fault}" for fault in faults)
        raise Refusal(f"{view.name(who)} does not agree with the paper sheet:{lines}")
