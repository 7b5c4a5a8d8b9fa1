"""House rules, import and downloads, as a Judge uses them without a terminal."""

import html
import io
import re
import zipfile

import pytest

from cli.web.judge.downloads import KINDS
from ledger.importers import limits
from tests.cli.web.conftest import keeps_secrets
from tests.cli.web.serving import serving
from tests.compatibility.released import frozen_campaign
from tests.table import Table

SHEET = "Name: Cinder\nFighting: Gd\nAgility: Ex\nStrength: Ty\nEndurance: Rm\nReason: Gd\nIntuition: Gd\nPsyche: Ex\n"


class Judge:
    """Follows links and presses buttons by their words."""

    def __init__(self, served):
        self.client, self.link = served.client, served.link("Judge")

    def go(self, address, method="GET", **options):
        self.page = self.client.request(method, self.link + address, follow_redirects=True, **options)
        return html.unescape(self.page.text)

    def upload(self, data, name="log.csv"):
        return self.go("import", "POST", files={"files": (name, data)})

    def follow(self, label):
        return self.go(html.unescape(re.search(rf'href="([^"]+)">{re.escape(label)}<', self.page.text)[1]))

    def fields(self, label):
        (form,) = [it for it in re.findall(r"(?s)<form.*?</form>", self.page.text) if f">{label}<" in it]
        found = re.findall(r'(?:type="hidden"|<button[^>]*?) name="([^"]+)" value="([^"]*)"', form)
        found += re.findall(rf'<button name="([^"]+)" value="([^"]*)"[^>]*>{re.escape(label)}<', form)
        return {name: html.unescape(value) for name, value in found}

    def press(self, label):
        return self.go("import", "POST", data=self.fields(label))


@pytest.fixture
def judge(served):
    return Judge(served)


def test_a_pasted_sheet_is_shown_before_it_is_stored_and_can_be_taken_back(judge, evening):
    shown = judge.go("import", "POST", data={"text": SHEET}, files={"files": ("", b"")})
    assert "Cinder" in shown and "Endurance" in shown and evening("status")["entries"] == 13
    store = judge.fields("Store it")
    for _ in range(2):
        assert "Stored: 1 new" in judge.go("import", "POST", data=store)
    assert evening.show("Cinder", "name") == "Cinder"
    assert "taken back" in judge.press("Undo the import")
    evening.refused("show Cinder", because="Cinder")


def test_a_sheet_that_differs_is_updated_only_when_asked(judge, evening):
    judge.upload(SHEET, "cinder.txt")
    judge.press("Store it")
    shown = judge.upload(SHEET.replace("Agility: Ex", "Agility: Rm"), "cinder.txt")
    assert "In the file" in shown and "Store it" not in shown
    judge.follow("Update the sheets")
    assert "1 updated" in judge.press("Store it")


def test_what_a_log_leaves_open_is_asked_as_choices(judge, evening):
    judge.upload("Date,Karma,Karma,Reason\n3/4/2026,1,10,<b>rescue</b>\n3/5/2026,2,lots,bad\n")
    for _ in range(4):
        offered = ("Karma (column 3)", "Month, then day", "Bo", "Leave out those rows")
        shown = judge.follow(
            next(it for it in offered if f'">{it}</a>' in re.split("</?main", judge.page.text)[1])
        )
    assert "rescue" in shown and "<b>rescue" not in judge.page.text and "1 left out" in shown
    for answer in re.findall(r'name="say" value="(\w+=(?:both|same))"', judge.page.text):
        judge.go("import", "POST", data=judge.fields("The log comes on top, leaving 50") | {"say": answer})
    judge.press("Store it")
    assert evening.show("Bo", "karma.earned") == 50


def test_an_import_is_looked_at_again_if_the_campaign_has_changed(judge, evening):
    judge.upload(SHEET, "cinder.txt")
    evening("turn")
    assert "Look again" in judge.press("Store it") and evening("status")["entries"] == 14
    judge.press("Store it")
    evening("award Bo 5 later")
    assert "not taken back" in judge.press("Undo the import")
    assert evening.show("Bo", "karma.earned") == 45


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "It is empty"), (bytes(range(256)), "log.csv"), (b"what is this", "not recognised")],
)
def test_a_file_that_cannot_be_read_is_refused_in_plain_words(judge, data, cause):
    shown = judge.upload(data)
    assert judge.page.status_code == 422 and cause in shown
    assert not re.search(r"`|\s--\w|HEADER", shown)


def test_uploads_have_limits(judge, served, monkeypatch):
    monkeypatch.setattr(limits, "LARGEST_FILE", 1_000_000)
    assert "at most 1 MB" in judge.upload(b"x" * 1_000_001)
    assert served.client.post(served.link("Ada") + "import", content=b"x" * 130_000).status_code == 413
    headers = {"Content-Type": "multipart/form-data; boundary=b"}
    for content, status in ((iter([b"--b"]), 411), (b"garbled", 400)):
        assert (
            served.client.post(judge.link + "import", content=content, headers=headers).status_code == status
        )
    assert "no longer at hand" in judge.go("import?upload=gone")


def save(judge, seen=13, **rules):
    fields = {key.replace("__", "."): value for key, value in rules.items()}
    return judge.go("house-rules", "POST", data={"_topic": "karma", "_seen": seen, **fields})


def test_only_the_rules_that_were_changed_in_the_form_are_recorded(judge, evening):
    evening("rules set karma.defeat=30")
    assert "Saved" in save(judge, karma__deposit="5", karma__defeat="25", karma__barred="")
    rules = evening("rules")["rules"]
    assert (rules["karma.deposit"], rules["karma.defeat"]) == (5, 30)
    assert "Nothing was changed" in save(judge, karma__deposit="5") and evening("status")["entries"] == 15


def test_a_bad_rule_is_refused_under_its_label_and_the_form_keeps_it(judge, evening):
    shown = save(judge, karma__deposit="-4")
    assert "“Karma, deposit” must be from 0" in shown and 'value="-4"' in shown
    assert evening("status")["entries"] == 13


def test_a_table_adds_a_deed_of_its_own(judge, evening):
    save(judge, **{"_row.deeds": "Great Speech!", "deeds.*.gain": "15", "deeds.*.loss": ""})
    evening("deed Bo great-speech")
    assert evening.show("Bo", "karma.earned") == 55


@pytest.mark.parametrize("system", ["faserip", "gurps", "storypath"])
def test_an_older_campaign_is_offered_the_newer_rules(table, tmp_path, system):
    table.path.write_bytes(frozen_campaign(system).read_bytes())
    with serving(table.path, tmp_path / "links.json") as served:
        judge = Judge(served)
        assert "Adopt the newer rules" in judge.go("house-rules")
        page = judge.go("house-rules", "POST", data={"_topic": "newer"})
        if system == "faserip":  # It has an old log, whose numbers were also played in it.
            page = judge.go("house-rules", "POST", data=judge.fields("No, keep the numbers as they are"))
        assert "Adopt the newer rules" not in page
    assert table("rules")["offered"] == {}


def text_of(download):
    if not zipfile.is_zipfile(io.BytesIO(download.content)):
        return download.content.decode(errors="replace")
    with zipfile.ZipFile(io.BytesIO(download.content)) as archive:
        return "".join(archive.read(it).decode(errors="replace") for it in archive.namelist())


@pytest.mark.parametrize("form", KINDS)
def test_every_download_is_a_file_and_the_players_copy_keeps_secrets(shared, form):
    whole, players = (shared.get("Judge", f"download?format={form}{it}") for it in ("", "&players=1"))
    assert re.search(
        rf'attachment.*night-watch.*\.{KINDS[form].ending}"', whole.headers["content-disposition"]
    )
    assert "zebra" in text_of(whole)
    assert players.status_code == (404 if KINDS[form].whole else 200) and keeps_secrets(text_of(players))


def test_a_downloaded_backup_has_the_same_seal(shared, tmp_path):
    (tmp_path / "copy.karma").write_bytes(shared.get("Judge", "download?format=backup").content)
    assert Table(tmp_path / "copy.karma")("verify")["seal"] == shared.table("status")["seal"]


def test_the_judge_allows_real_dice_by_a_switch(served):
    roll = {"form": "roll", "arg0": "Ada", "arg1": "Agility", "dice": "50"}
    assert served.post("Ada", **roll).status_code == 403
    served.client.post(served.link("Judge") + "invite", data={"dice": "on"})
    assert served.post("Ada", **roll).status_code == 200


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_sheet_can_be_edited_whatever_its_encoding(judge, encoding):
    shown = judge.upload(SHEET.replace("Cinder", "Zoë").encode(encoding), "zoe.txt")
    assert "Name: Zoë\nFighting" in shown.partition("Edit the text")[2]
