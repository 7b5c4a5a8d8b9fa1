import pytest

from tests.table import Table, karmaledger


@pytest.fixture
def export(heroes, tmp_path):
    (tmp_path / "old days.jsonl").write_text(heroes.text("export --format jsonl"), encoding="utf-8")
    return tmp_path / "old days.jsonl"


def test_an_export_becomes_a_campaign_with_the_same_seal(heroes, export, tmp_path):
    copy = Table(tmp_path / "copy.karma")
    copy.text("import - --dry-run", export.read_bytes())
    assert not copy.path.exists()
    copy.text("import -", export.read_bytes())
    assert copy("status")["seal"] == heroes("status")["seal"]


def test_without_a_campaign_the_new_one_is_named_after_the_export(export, tmp_path, monkeypatch):
    (tmp_path / "new").mkdir()
    monkeypatch.chdir(tmp_path / "new")
    assert karmaledger("import", export).status == 0
    assert (tmp_path / "new" / "old-days.karma").exists()
    assert "-f NEW.karma" in karmaledger("import", export).err


def test_an_export_never_goes_into_a_campaign_or_a_script(heroes, export, tmp_path):
    heroes.refused(f"import '{export}'", because="already exists")
    copy = Table(tmp_path / "copy.karma")
    assert "cannot be in a script" in copy.call("run -", f"import '{export}'").err
    assert not copy.path.exists()
