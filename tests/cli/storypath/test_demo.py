from cli.storypath.demo import DEMO
from tests.table import Table


def test_the_demo_tours_its_story_and_its_next_steps_work(table):
    tour = table.text("demo --system storypath")
    assert all(remark in tour for remark, _ in DEMO.tour)
    assert table('show "Read the Stone"')["state"] == "won"
    for line in DEMO.next_steps[:3]:
        assert table.text(line)


def test_a_longer_demo_audits_clean_and_its_journal_plays_back(table, tmp_path):
    assert table("demo --system storypath --entries 220")["entries"] == 220
    assert table("audit")["findings"] == []
    copy = Table(tmp_path / "copy.karma")
    copy.text("run -", table.text("export --format journal"))
    assert copy("fight") == table("fight")


def test_common_reports_speak_of_storypath(table):
    table("demo --system storypath")
    assert "loading door" in table.text("recap --session 1")
    assert "Countered" in table.text("why Draugr injuries")
    assert "Revolver" in table.text("diff the-fight draugr-down")
    assert {it["name"] for it in table("stats")["results"]} >= {"Ilsa", "Amara"}
