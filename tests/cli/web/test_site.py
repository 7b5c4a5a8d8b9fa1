import json
import re

import pytest

from cli.web import frames, site
from cli.web.site import export_site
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
    monkeypatch.setattr(site, "LOG_PAGE", 5)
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


def test_a_site_never_replaces_other_files(evening, tmp_path):
    before = set(tmp_path.iterdir())
    for taken in (tmp_path, evening.path):
        with pytest.raises(Refusal, match="already in use"):
            export(evening, taken)
    assert set(tmp_path.iterdir()) == before


def test_a_long_replay_is_thinned_but_reaches_the_end(evening, tmp_path, monkeypatch):
    monkeypatch.setattr(frames, "MOST_FRAMES", 4)
    evening("undo")
    script = export(evening, tmp_path / "site")["frames.js"]
    stored = json.loads(script.removeprefix("const REPLAY = ").rstrip(";\n"))
    assert [frame["entry"] for frame in stored["frames"]] == [1, 4, 7, 10, 12]


@pytest.mark.parametrize("system", ["gurps", "storypath"])
def test_the_other_systems_export_a_site(table, tmp_path, system):
    table.script(f"init Test --system {system}\ncharacter add Ada\nsession start\naward Ada 3 valor")
    table(f'export --format html --players -o "{(tmp_path / "site").as_posix()}"')
    for name in ("index.html", "frames.js", "session-1.html"):
        assert "valor" in (tmp_path / "site" / name).read_text("utf-8")
