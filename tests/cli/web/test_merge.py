"""Another copy of the campaign, sent to the import page."""

import re

import pytest

from tests.table import Table


@pytest.fixture
def there(evening, tmp_path):
    evening(f"backup {tmp_path / 'there.karma'}")
    evening("bank Bo 30 --by Jo")
    there = Table(tmp_path / "there.karma")
    there('award Bo 5 "<b>theirs</b>"')
    return there


def send(served, data, label="Judge"):
    files = {"files": ("laptop.karma", data)}
    return served.client.post(served.link(label) + "import", files=files, follow_redirects=True)


def press(served, page, name):
    fields = dict(re.findall(rf'name="(upload|skip_bad|{name})" value="([^"]*)"', page.text))
    return served.client.post(served.link("Judge") + "import", data=fields, follow_redirects=True)


def test_a_copy_is_shown_then_merged_once_and_can_be_taken_back(served, evening, there):
    preview = send(served, there.path.read_bytes())
    assert "Would merge 1 entry from laptop.karma" in preview.text
    assert f"number={evening('status')['entries'] + 1}" not in preview.text
    assert evening.show("Bo", "karma.earned") == 10
    press(served, preview, "seal")
    done = press(served, preview, "seal")
    assert evening.show("Bo", "karma.earned") == 15
    assert "taken back" in press(served, done, "undo").text
    assert evening.show("Bo", "karma.earned") == 10


def test_conflicts_are_shown_and_skipped_only_by_choice(served, evening, there):
    there('spend Bo 45 "<i>gear</i>"')
    preview = send(served, there.text("export --format jsonl").encode())
    assert "In conflict" in preview.text and "Merge it" not in preview.text and "<i>" not in preview.text
    assert "Skipped" in press(served, preview, "seal").text
    assert evening.show("Bo", "karma.earned") == 15


def test_nothing_is_merged_into_a_campaign_that_changed_since_the_preview(served, evening, there):
    preview = send(served, there.path.read_bytes())
    evening("note meanwhile")
    assert "has changed since you looked" in press(served, preview, "seal").text
    assert evening.show("Bo", "karma.earned") == 10


def test_another_campaign_a_broken_file_and_a_player_are_refused(served, there, tmp_path):
    other = Table(tmp_path / "other.karma")
    other("init Other")
    assert "laptop.karma is another campaign" in send(served, other.path.read_bytes()).text
    cut = send(served, there.path.read_bytes()[:5000])
    assert cut.status_code == 422 and "Nothing was merged" in cut.text and "upload.karma" not in cut.text
    assert send(served, there.path.read_bytes(), "Players").status_code == 403
