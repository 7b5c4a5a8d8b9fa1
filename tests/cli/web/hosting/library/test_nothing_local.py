"""A visitor learns nothing of the server's files, and can name none."""

import asyncio
import re
from tempfile import gettempdir
from threading import Event
from types import SimpleNamespace

import pytest

from cli.application.files.folders import data_folder, state_file
from cli.application.files.session_backups import finish_backups
from cli.tools import TOOLS
from cli.tools.hosted_bot import HostedBot
from cli.web.pages.routes import ROUTES
from ledger.errors import Refusal, StoreError
from ledger.model.presets import load_rules
from ledger.system import load_system
from tests.cli.web.hosting.library.visiting import do, post, record, text_of, upload
from tests.store.places import sql
from tests.table import all_verbs

LOCAL = re.compile(
    r"\bQuit\b|Add an icon|this computer|start karmaledger again|postgresql:|127\.0\.0\.1", re.I
)


def check_nothing_local(host, answer):
    text = text_of(answer)
    assert answer.status_code != 500, answer.url
    assert not LOCAL.findall(text), answer.url
    assert host.hosting.stacks.stores.secret not in text and f"{gettempdir()}/" not in text, answer.url


def judges_pages(host, key):
    own = [*ROUTES, "downloads", "import", "house-rules", "invite"]
    return ["home/", "home/backups", f"home/campaign?file={key}", *(f"{key}-judge/{page}" for page in own)]


def test_no_page_speaks_of_the_servers_files_or_desktop(host, judge, key):
    post(judge, "back-up", file=key)
    for page in judges_pages(host, key):
        check_nothing_local(host, judge.get(page, follow_redirects=True))
    assert [host.owner.post(f"home/{form}").status_code for form in ("quit", "icon")] == [404, 404]


@pytest.mark.parametrize("fault", ["gone", "altered"])
def test_no_fault_names_the_place_of_a_campaign(host, judge, key, fault, night_watch):
    stores = host.hosting.stacks.stores
    record(judge, key, "note first")
    host.hosting.campaigns.pages_of(key).pool.close()
    if fault == "gone":
        stores.erase(key)
    else:
        sql(stores.location(key), "ALTER TABLE stored_events RENAME COLUMN state TO other")
    host.hosting.stacks.back_up_due()
    answers = [
        *(judge.get(page) for page in judges_pages(host, key)),
        judge.get("home/download", params={"file": key}),
        *(post(judge, form, file=key, name="Other") for form in ("copy", "rename", "rescue", "back-up")),
        upload(judge, night_watch.read_bytes(), f"{key}-judge/import"),
        do(judge, key, "note more"),
    ]
    assert answers[-1].status_code == 503
    for answer in answers:
        check_nothing_local(host, answer)
    assert "is deleted" in post(judge, "delete", file=key, word="delete").text


def test_a_fault_of_the_register_is_told_without_its_reason(host, judge, key, monkeypatch):
    def failing(*_):
        raise StoreError(f"{host.hosting.stacks.stores.secret} failed.")

    monkeypatch.setattr(host.hosting.stacks.vault, "listed", failing)
    answer = judge.get("home/")
    assert answer.status_code == 503
    check_nothing_local(host, answer)


def test_no_verb_reads_writes_or_finds_a_file_that_is_named(host, judge, key, tmp_path):
    """Each parameter of each verb gets the same answer for a file of rules as for no file."""
    (folder := tmp_path / "private").mkdir()
    (folder / "here").write_text("giraffe = 1")
    (folder / "here.toml").write_text("giraffe = 1")
    asked = 0
    for verb in all_verbs(load_system("faserip")):
        named = [param for param in verb.params if re.search("FILE|PATH|DIR|URL", param.metavar or "")]
        for param in named:
            for ending in ("", ".toml"):
                line = f"{verb.name} {'' if param.positional else param.option} {folder}/%s{ending}"
                here, gone = (do(judge, key, line % name) for name in ("here", "gone"))
                assert here.status_code in (403, 422) and "giraffe" not in here.text, line
                assert here.text.replace("/here", "/gone") == gone.text, line
                asked += verb.name not in TOOLS
    assert asked
    assert sorted(path.name for path in folder.iterdir()) == ["here", "here.toml"]


@pytest.mark.parametrize(
    "line",
    [
        "init X --rules {}/rules.toml",
        "init X\nimport {}/rules.toml",
        "init X\nbackup {}/out",
        "init X -f {}/out",
    ],
)
def test_an_uploaded_journal_reaches_no_file(host, judge, tmp_path, line):
    (folder := tmp_path / "private").mkdir()
    (folder / "rules.toml").write_text("giraffe = 1")
    journal = f"# karmaledger journal\n{line.format(folder)}\n"
    answer = upload(judge, journal.encode(), "home/import?edited=1", "x.journal")
    assert answer.status_code == 422 and "giraffe" not in answer.text
    assert [path.name for path in folder.iterdir()] == ["rules.toml"]


def test_the_bot_reads_no_file_that_is_named(host, tmp_path, monkeypatch):
    (rules := tmp_path / "rules.toml").write_text("giraffe = 1")
    bot, deposed, refusals = HostedBot(host.hosting), Event(), []

    async def serve(token):
        try:
            await asyncio.to_thread(load_rules, load_system("faserip"), str(rules))
        except Refusal as refusal:
            refusals.append(refusal.cause)
        deposed.set()

    monkeypatch.setattr(bot, "new_bot", lambda: SimpleNamespace(serve=serve))
    bot.run("token", deposed)
    [cause] = refusals
    assert "no preset" in cause


def test_nothing_is_kept_in_the_users_own_folders(host, judge, key):
    def files():
        return {path for folder in (data_folder(), state_file()) for path in folder.rglob("*")}

    before = files()
    post(judge, "demo", system="faserip")
    record(judge, key, "session end")
    finish_backups()
    host.hosting.stacks.back_up_due()
    assert files() == before
