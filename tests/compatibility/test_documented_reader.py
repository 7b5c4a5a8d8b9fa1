"""docs/format.md is enough to read a campaign without karmaledger."""

import re
import shutil

import pytest

from ledger import Campaign
from tests.compatibility.record import CAMPAIGNS
from tests.table import ROOT

(READER,) = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs" / "format.md").read_text(encoding="utf-8"))


def held(balances):
    return {account: amount for account, amount in balances.items() if amount and account.startswith("@")}


@pytest.mark.parametrize("frozen", CAMPAIGNS, ids=lambda path: path.stem)
def test_the_manuals_reader_finds_the_same_balances(frozen, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(frozen, "harbor-city.karma")
    exec(READER, found := {})
    with Campaign.open("harbor-city.karma") as campaign:
        assert held(found["balances"]) == held(campaign.history().state.books) != {}
