"""The imports that the first release's docs name, and the modules that defined its public names."""

import json
import shutil
from importlib import import_module
from operator import attrgetter

import pytest

import ledger
import projections
from ledger import Campaign, Init, Refusal
from projections import View, session_log, sheet, statement, status
from tests.compatibility.record import breaks
from tests.compatibility.released import frozen_campaign, frozen_reports

HOMES = {
    "ledger.campaign": "Campaign Receipt",
    "ledger.command": "Command",
    "ledger.common.founding": "Init",
    "ledger.entry": "Entry",
    "ledger.errors": "LedgerError Malformed Refusal StoreError",
    "ledger.event": "Event",
    "projections.document": "Report",
    "projections.session_log": "session_log",
    "projections.sheets": "sheet status",
    "projections.statements": "statement",
    "projections.view": "View",
}
DOCUMENTED = {
    "ledger.system": "System",
    "ledger.event": "Personal Event.apply Event.tell Event.plain_sight Event.without_sheets Event.without_cause",
    "ledger.command": "Command.decide",
    "ledger.common.characters": "NewCharacter CharacterEdit enlist",
    "ledger.common.clock": "Wait Turn Wait.pass_time Turn.pass_time",
    "ledger.common.experience": "Posting Award Outlay Spend",
    "ledger.grammar": "arg opt Amount Count Signed Label Text Day Who WhoArg NameArg AmountArg ReasonArg",
    "ledger.names": "Names pick",
    "ledger.importers": "BadRows Format Intake Options Report Row Source import_files",
    "ledger.faserip.system": "SYSTEM",
    "ledger.gurps.system": "SYSTEM",
    "ledger.storypath.system": "SYSTEM",
    "projections.lens": "Lens.sheet Lens.page Lens.glance",
    "projections.faserip.lens": "LENS",
    "projections.gurps.lens": "LENS",
    "projections.storypath.lens": "LENS",
    "projections.faserip.mastery": "mastery",
    "projections.faserip.advancement": "advancement",
    "cli.reference": "__name__",
}


@pytest.mark.parametrize("module", HOMES)
def test_a_public_name_can_be_imported_from_the_module_that_defined_it(module):
    package = ledger if module.startswith("ledger.") else projections
    for name in HOMES[module].split():
        assert getattr(import_module(module), name) is getattr(package, name)


@pytest.mark.parametrize("module", DOCUMENTED)
def test_a_documented_module_keeps_its_names(module):
    attrgetter(*DOCUMENTED[module].split())(import_module(module))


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


def test_a_rule_is_given_a_decision_with_the_documented_methods(heroes, monkeypatch):
    def decide(self, t):
        assert all(map(callable, (t.emit, t.roll, t.move, t.gain)))
        raise Refusal(f"{t.name(self.name)} needs {t.state.number('clock.turn')} seconds.")

    with Campaign.open(heroes.path) as campaign:
        command = campaign.command("bank", name="Ada", amount=1)
        monkeypatch.setattr(type(command), "decide", decide)
        with pytest.raises(Refusal, match="Ada needs 6 seconds"):
            campaign.execute(command)
