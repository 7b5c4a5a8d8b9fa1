"""A campaign plays on as it did when a later release adds a setting."""

import re
import shutil

import pytest

from cli.verbs.lines import quoted
from ledger.campaign import Campaign
from ledger.common.founding import beginning
from ledger.model.presets import load_rules
from ledger.model.settings import Settings
from ledger.system import load_system
from tests.compatibility.released import SYSTEMS, released
from tests.table import ROOT, Table

HERO = 'character add Ada --stats "Ex Rm Gd Ex Ty Gd Ex"'
OLD_JOURNAL = f"""# karmaledger journal, up to seal 3:abc
init Old --system faserip --set dice=roll
{HERO}
award Ada 100 x
"""


def stored_rules(path):
    with Campaign.open(path) as campaign:
        return beginning(campaign.history()).rules


@pytest.fixture
def old(table, monkeypatch):
    """A campaign from before `karma.deposit`, which was then 3 and is now 10."""
    system = load_system("faserip")
    known = system.settings.known
    newer = Settings(known | {"karma.deposit": known["karma.deposit"]._replace(before=3)})
    monkeypatch.setattr(type(system), "settings", newer)
    table.text("run -", OLD_JOURNAL)
    return table


def deposit(table):
    return table("rules")["rules"]["karma.deposit"]


@pytest.mark.parametrize("name", SYSTEMS)
def test_every_setting_added_since_the_release_has_its_old_behaviour(name, tmp_path):
    frozen = shutil.copy(ROOT / f"tests/compatibility/format-1/{name}.karma", tmp_path)
    system, stored = load_system(name), stored_rules(frozen)
    added = load_rules(system, system.preset)[1].keys() - stored.keys()
    assert [key for key in added if system.settings.is_required(key)] == []


@pytest.mark.parametrize("name", SYSTEMS)
def test_a_released_journal_stores_the_table_of_its_campaign(name, table, tmp_path):
    frozen = shutil.copy(ROOT / f"tests/compatibility/format-1/{name}.karma", tmp_path)
    table.text("run -", released(f"{name}.journal.gz").decode().split("  # 1\n")[0])
    assert stored_rules(table.path) == stored_rules(frozen)


def test_a_first_release_journal_is_known_by_its_first_line(old, tmp_path):
    assert deposit(old) == 3
    assert "crimes.robbery.worth" not in old("rules")["rules"]
    script = Table(tmp_path / "script.karma")
    script.text("run -", OLD_JOURNAL.partition("\n")[2])
    assert deposit(script) == 10


def test_a_later_journal_needs_no_first_line(old, tmp_path):
    copy = Table(tmp_path / "copy.karma")
    copy.text("run -", old.text("export --format journal").partition("\n")[2])
    assert stored_rules(copy.path) == stored_rules(old.path)


def test_a_dry_run_in_a_journal_does_not_lose_the_old_behaviour(old, tmp_path):
    script = OLD_JOURNAL + "award Ada 1 x --dry-run\nrules"
    assert Table(tmp_path / "copy.karma").script(script)[-1]["rules"]["karma.deposit"] == 3


def test_a_journal_from_a_newer_release_is_refused(table):
    result = table.call("run -", "init New --release 99.0.0")
    assert result.status == 1
    assert "Upgrade karmaledger" in result.err


@pytest.mark.parametrize(
    ("options", "expected"),
    [("--set dice=ask", 3), ("--rules classic", 3), ("--set karma.deposit=10", 10), ("--rules {file}", 10)],
)
def test_a_what_if_keeps_the_old_behaviour_unless_asked(old, tmp_path, options, expected):
    file = tmp_path / "ours.toml"
    file.write_text("karma.deposit = 10")
    old(f"fork {tmp_path / 'fork.karma'} {options.format(file=file)}")
    assert deposit(Table(tmp_path / "fork.karma")) == expected


def test_the_audit_decides_again_under_the_old_behaviour(old):
    old("roll Ada agility --karma ask --dice 100")
    assert old.show("Ada", "karma.luck") == 33
    assert "decided-differently" not in old.text("audit --json")


def test_lacking_settings_are_offered_until_the_judge_chooses(old):
    assert old("rules")["offered"]["karma.deposit"] == 10
    assert "karma.deposit=10" in old.text("rules")
    old("rules set karma.deposit=3")
    assert "karma.deposit" not in old("rules")["offered"]


def test_a_new_campaign_is_offered_nothing(heroes):
    assert heroes("rules")["offered"] == {}


def test_an_older_campaign_is_offered_the_rows_that_its_preset_has_gained(table, tmp_path, monkeypatch):
    system = load_system("faserip")
    then = re.sub(
        r"(?m)^(noble-death|effects_when_equal) = .*$", "", system.presets["classic"].read_text("utf-8")
    )
    (tmp_path / "classic.toml").write_text(then, "utf-8")
    (tmp_path / "case.toml").write_text(
        system.presets["case"].read_text("utf-8").replace("effects_when_equal = false", ""), "utf-8"
    )
    (tmp_path / "ours.toml").write_text('preset = "classic"\nwithout = ["crimes.robbery"]')
    with monkeypatch.context() as release:
        release.setattr(type(system), "presets", {it: tmp_path / f"{it}.toml" for it in system.presets})
        table(f"init Old --rules {quoted(str(tmp_path / 'ours.toml'))}")
    assert table("rules")["offered"] == {"armor.effects_when_equal": True, "deeds.noble-death.loss": 50}
    assert "deeds.noble-death.loss=50" in table.text("rules")
    table("rules set deeds.noble-death.loss=40")
    assert "deeds.noble-death.loss" not in table("rules")["offered"]
