"""The Python API, as the manual of each release gives it."""

import json
import shutil

import pytest

from ledger import Campaign, Init, Refusal
from projections import View, session_log, sheet, statement, status
from tests.compatibility.record import breaks
from tests.compatibility.released import frozen_campaign, frozen_reports


def test_the_documented_example_runs(tmp_path):
    path = str(tmp_path / "harbor.karma")
    with Campaign.create(path, Init(name="Harbor City", system="faserip")) as campaign:
        campaign.execute(campaign.command("character add", name="Ada", stats="Ex Rm Gd Ex Ty Gd Ex"))
        award = campaign.command("award", who="Ada", amount=40, reason="saved the dam")
        assert campaign.execute(award, key="dam").entry.number == 3
        assert campaign.execute(award, key="dam").entry.number == 3
        campaign.execute(campaign.command("roll", who="Ada", trait="agility", karma=30), dice=[20])
        with pytest.raises(Refusal, match="Ada"):
            campaign.execute(campaign.command("bank", name="Ada", amount=99))
    with Campaign.open(path) as campaign:
        assert sheet(View.of(campaign), "Ada").data["karma"]["luck"] == 20
        assert statement(View.of(campaign, as_of=3), "Ada").data["closing"] == 76


def test_a_public_report_holds_the_json_of_its_command(table):
    from projections.faserip.advancement import advancement
    from projections.faserip.mastery import mastery

    shutil.copy(frozen_campaign("faserip"), table.path)
    with Campaign.open(table.path) as campaign:
        view, players = View.of(campaign), View.of(campaign, players=True)
        reports = {
            "status": status(view),
            "status --players": status(players),
            "log --players": session_log(players),
            "show Ada": sheet(view, "Ada"),
            "statement Ada": statement(view, "Ada"),
            "stunt list": mastery(view),
            "advancement": advancement(view),
        }
        frozen = frozen_reports("faserip")
        for line, report in reports.items():
            assert list(breaks(frozen[line], plain(report.data), line)) == []


def plain(data):
    """A report may hold any iterable where its JSON has a list."""
    return json.loads(json.dumps(data, default=list))
