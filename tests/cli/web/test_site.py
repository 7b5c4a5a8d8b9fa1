import json
import re
from contextlib import nullcontext
from pathlib import Path

import pytest

from cli.web.pages.reading.replay import replay_page, replayed_sheet
from cli.web.pages.reading.sheet import sheet_parts
from cli.web.pages.renderer import PageRenderer
from cli.web.site import export as site
from cli.web.site import files as site_files
from cli.web.site import frames
from cli.web.site.export import export_site
from ledger.campaign import Campaign
from ledger.errors import Refusal
from projections.view import View
from tests.cli.web.conftest import keeps_secrets


def export(table, folder, players=False, **filters):
    with Campaign.open(table.path) as campaign:
        export_site(View.of(campaign, players=players), folder, **filters)
    return {
        it.relative_to(folder).as_posix(): it.read_text("utf-8") for it in folder.rglob("*") if it.is_file()
    }


@pytest.mark.parametrize("filters", [{}, {"character": "Bo"}, {"search": "nothing at all"}])
def test_every_link_in_a_site_leads_to_one_of_its_files(evening, tmp_path, monkeypatch, filters):
    monkeypatch.setattr(site_files, "LOG_PAGE", 5)
    files = export(evening, tmp_path / "site", **filters)
    for name, text in files.items():
        for address in re.findall(r'(?:href|src)="([^"]*)"', text) if name.endswith(".html") else ():
            file, _, anchor = address.partition("#")
            target = files[file.partition("?")[0] or name]
            assert not anchor.startswith("entry-") or f'id="{anchor}"' in target, (name, address)
    assert 'class="chart"' in files["sheet-2.html"]


def test_a_players_site_keeps_no_secret_even_over_a_judges_copy(evening, tmp_path):
    folder = tmp_path / "site"
    assert "Zebra-Form" in export(evening, folder)["sheet-4.html"]
    (folder / "CNAME").write_text("mine")
    files = export(evening, folder, players=True)
    assert all(map(keeps_secrets, files.values()))
    assert "sheet-4.html" not in files and files["CNAME"] == "mine"


@pytest.mark.parametrize("players", [False, True])
def test_two_processes_write_the_same_site_as_one(evening, tmp_path, monkeypatch, players):
    def site_in(name):
        files = export(evening, tmp_path / name, players)
        frames = [frame for part in stored_frames(files).values() for frame in part]
        return frames, {name: text for name, text in files.items() if name.endswith(".html")}

    while evening("status")["entries"] < 2 * site_files.LOG_PAGE + 10:
        evening.script("award Ada 1 patrol\n" * 100)
    alone = site_in("alone")
    monkeypatch.setattr(site, "is_worth_sharing", lambda *_: True)
    assert site_in("shared") == alone
    with monkeypatch.context() as patch:
        patch.setattr(site, "_write_reports", lambda *_: None)
        assert site_in("left to the other") == alone

    def dying_in_mid_page(function, *job):
        Path(job[-1], "audit.html").write_text("<!doct")
        return nullcontext(lambda: None)

    monkeypatch.setattr(site, "in_another_process", dying_in_mid_page)
    assert site_in("failed") == alone


def test_a_site_never_replaces_other_files(evening, tmp_path):
    before = set(tmp_path.iterdir())
    for taken in (tmp_path, evening.path):
        with pytest.raises(Refusal, match="already in use"):
            export(evening, taken)
    assert set(tmp_path.iterdir()) == before


def stored_frames(files):
    """Each entry's moment, cards and sheets, by the entry at which their part begins."""
    parts = {}
    for first in json.loads(files["frames.js"].partition(" = ")[2].rstrip(";\n"))["firsts"]:
        part = json.loads(files[f"frames-{first}.js"].partition(" = ")[2].rstrip(";\n"))

        def html(indexes, pieces=part["pieces"]):
            return "".join(pieces[index] for index in indexes)

        parts[first] = [
            (it["moment"], html(it["party"]), {who: html(cards) for who, cards in it["sheets"].items()})
            for it in part["frames"]
        ]
    return parts


@pytest.mark.parametrize("players", [False, True])
@pytest.mark.parametrize("system", ["faserip", "gurps", "storypath"])
def test_the_exported_replay_equals_the_live_one_at_every_entry(
    table, tmp_path, monkeypatch, system, players
):
    monkeypatch.setattr(frames, "MOST_FRAMES", 6)
    stats = '--stats "Ty Ty Ty Ty Ty Ty Ty"' if system == "faserip" else ""
    table.script(f"""
        init Test --system {system}
        character add Ada {stats}
        character add Slip {stats}
        undo
        session start
        award Ada 10 mistaken
        award Ada 3 hidden
        character add Bo {stats}
        revert 6
        undo
        redo
        hide 7
        character retire Bo
        session end
        session start
        correct 7 --amount 1
    """)
    parts = stored_frames(export(table, tmp_path / "site", players))
    assert list(parts) == [1, 5, 11, 15]
    stored = [frame for part in parts.values() for frame in part]
    assert len(stored) == 16
    assert_equal_to_live(table, stored, players)


@pytest.mark.parametrize("players", [False, True])
@pytest.mark.parametrize("system", ["faserip", "gurps", "storypath"])
def test_the_replay_of_a_whole_demo_equals_the_live_one(table, tmp_path, system, players):
    table(f"demo --system {system}")
    parts = stored_frames(export(table, tmp_path / "site", players))
    assert_equal_to_live(table, [frame for part in parts.values() for frame in part], players)


def test_the_replay_follows_a_change_of_the_rules(table, tmp_path):
    table.script("""
        init Test
        character add Ada --stats "Ty Ty Ty Ty Ty Ty Ty"
        rules set deeds.cat-rescue.gain=5
        deed Ada cat-rescue
    """)
    stored = [
        frame for part in stored_frames(export(table, tmp_path / "site", False)).values() for frame in part
    ]
    assert "cat rescue" in stored[-1][0]
    assert_equal_to_live(table, stored, False)


def test_a_sheet_names_a_secret_foe_from_the_entry_that_makes_them_known(table, tmp_path):
    table.script("""
        init Test --system storypath
        character add Ada
        character add Lurker --npc --secret
        attack Lurker Ada Athletics+Might --enhancement 5 -d 8 --secret
        stunt Lurker establish-grapple --secret
        done Lurker --secret
        note "something stirs" --about Lurker
    """)
    [stored] = stored_frames(export(table, tmp_path / "site", True)).values()
    before, after = (sheets["@2"] for _, _, sheets in stored[-2:])
    assert "someone" in before and "Lurker" not in before and "Lurker" in after
    assert_equal_to_live(table, stored, True)


def test_a_sheet_is_drawn_again_only_when_something_on_it_may_have_changed(heroes, tmp_path, monkeypatch):
    heroes.script("roll Ada A -d 50\nturn\nnote dawn\naward Bo 5 valor\nwait 2 days")
    drawn = []

    def noted(view, who):
        drawn.append((view.number, view.name(who)))
        return sheet_parts(view, who)

    monkeypatch.setattr(frames, "sheet_parts", noted)
    export(heroes, tmp_path / "site")
    assert drawn == [(2, "Ada"), (3, "Bo"), (7, "Bo")]


def test_a_site_tells_a_reworded_entry_in_its_new_words(heroes, tmp_path):
    heroes.script("note xyzzy\nreword 4 dawn")
    files = export(heroes, tmp_path / "site", True)
    assert "dawn" in files["frames-1.js"] and not any("xyzzy" in text for text in files.values())


def assert_equal_to_live(table, stored, players):
    with Campaign.open(table.path) as campaign:
        now = View.of(campaign, players=players)
        to = site_files.Files(now, [entry.number for entry in now.entries()])
        assert len(stored) == now.number
        for number, (moment, party, sheets) in enumerate(stored, 1):
            live = PageRenderer(now.at(number), to)
            body = replay_page(live, now, None).body
            assert f">{moment}</section>" in body and f'class="party">{party}</div>' in body, number
            heroes = [who for who in live.view.listed() if not live.view.state.roster[who].npc]
            assert sheets == {who: "".join(replayed_sheet(live, who)) for who in heroes}, number


@pytest.mark.parametrize("system", ["gurps", "storypath"])
def test_the_other_systems_export_a_site(table, tmp_path, system):
    table.script(f"init Test --system {system}\ncharacter add Ada\nsession start\naward Ada 3 valor")
    table(f'export --format html --players -o "{(tmp_path / "site").as_posix()}"')
    for name in ("index.html", "frames-3.js", "session-1.html"):
        assert "valor" in (tmp_path / "site" / name).read_text("utf-8")
