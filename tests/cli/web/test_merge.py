"""Another copy of the campaign, sent to the import page."""

import re

import pytest

from cli.application.files import merging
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
    assert preview.text.count("In conflict") == 1
    assert preview.text.index("cannot pay 45") < preview.text.index("Merge, and skip those")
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


@pytest.fixture
def disputed(evening, there):
    for copy, name in ((evening, "Volt"), (there, "<i>Spark")):
        copy(f'character rename Ada "{name}"')
        copy("award Bo 7 rescue")
    return there


def answer(served, page, *keys):
    fields = dict(re.findall(r'name="(upload|seal)" value="([^"]*)"', page.text))
    for key in keys:
        fields[re.search(rf'name="(answer-\d+)" value="{key}"', page.text)[1]] = key
    return served.client.post(served.link("Judge") + "import", data=fields, follow_redirects=True)


def test_only_the_answers_that_were_previewed_are_merged(served, evening, disputed):
    before, asked = evening("status")["seal"], send(served, disputed.path.read_bytes())
    assert "<i>" not in asked.text and "Merge it" not in asked.text
    assert "each question" in answer(served, asked).text
    first = answer(served, asked, "there", "once")
    second = answer(served, first, "here", "once")
    assert answer(served, first, "there", "once").status_code == 422
    assert evening("status")["seal"] == before
    assert "Merged." in answer(served, second, "here", "once").text
    assert evening.show("Volt", "name") == "Volt" and evening.show("Bo", "karma.earned") == 22


def test_the_table_shows_no_answers_and_its_undo_names_the_merge(served, evening, disputed):
    evening(f"merge {disputed.path} --answer here --answer once")
    page = served.client.get(served.link("Judge")).text
    assert "A merge asked" not in page and "The merge of another copy" in page


def test_an_answer_lasts_through_play_unless_its_values_change(served, evening, disputed):
    shown = answer(served, send(served, disputed.path.read_bytes()), "there", "once")
    evening("character rename Volt Blaze")
    again = answer(served, shown, "there", "once")
    assert "has changed since you looked" in again.text and "Blaze" in again.text
    assert re.findall(r'value="(\w+)" required checked', again.text) == ["once"]


def test_nothing_is_merged_if_a_phone_writes_while_the_merge_is_prepared(served, evening, there, monkeypatch):
    preview, real = send(served, there.path.read_bytes()), merging.merge
    monkeypatch.setattr(
        merging, "merge", lambda *given, **named: evening("note late") and real(*given, **named)
    )
    assert "Someone else wrote" in press(served, preview, "seal").text
    assert evening.show("Bo", "karma.earned") == 10


def test_a_merge_is_answered_by_touch_in_plain_words(served, evening, disputed, visit):
    from axe_playwright_python.sync_playwright import Axe
    from playwright.sync_api import expect

    page = visit(served.link("Judge") + "import")

    def tap(name):
        page.get_by_role("button", name=name).click()
        page.wait_for_load_state()
        expect(page.get_by_role("heading", name="Merge another copy")).to_be_visible()
        assert not re.search(
            r"(?i)dry run|\bkey|\bseal|--\w|`|/\w+/|replace", page.locator("main").inner_text()
        )
        assert [found["id"] for found in Axe().run(page).response["violations"]] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= 360

    page.locator("#files").set_input_files(disputed.path)
    tap("See what is understood")
    expect(page.locator("fieldset.asked")).to_have_count(2)
    expect(page.locator(".choice", has_text="this copy's")).to_contain_text("Volt")
    for words in ("Spark", "once"):
        choice = page.locator(".choice", has_text=words)
        assert choice.bounding_box()["height"] >= 44
        choice.click()
    tap("See the result")
    tap("Merge it")
    expect(page.get_by_role("link", name="Download this copy")).to_be_visible()
    assert evening.show("<i>Spark", "name") == "<i>Spark" and evening.show("Bo", "karma.earned") == 22
