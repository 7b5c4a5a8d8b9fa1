"""Connect Discord, on the Judge's own computer: the token, and the bot's state."""

import logging
import re
import stat
import sys

import discord
import httpx
import pytest

from cli.application.files.bot_token import token_in
from cli.application.files.local_channels import sole_use_of
from cli.discord.client import bot, running
from cli.web.desktop import bot as own_bot
from ledger.errors import Refusal
from tests.cli.discord.loopback import TOKEN, on_loopback
from tests.cli.web.conftest import browser, visit  # noqa: F401 (fixtures)
from tests.cli.web.hosting.processes import soon
from tests.cli.web.test_home import PHONES, at_home, folder, new, second_loopback  # noqa: F401 (a fixture)


@pytest.fixture
def mock(monkeypatch):
    monkeypatch.setattr(running, "FIRST_PAUSE", 0.1)
    monkeypatch.setattr(own_bot, "RETRY_SECONDS", 0.1)
    with on_loopback(monkeypatch) as mock:
        yield mock


@pytest.fixture
def judge(mock, folder):  # noqa: F811
    with at_home(folder) as client:
        client.page = f"{new(client).url}discord"
        yield client


def says(judge, words):
    return soon(lambda: words in judge.get(judge.page).text)


def holding_the_token(folder):  # noqa: F811
    return [path for path in folder.rglob("*") if path.is_file() and TOKEN.encode() in path.read_bytes()]


@pytest.mark.parametrize(
    "pasted",
    [f" {TOKEN}\r\n", f'"Bot {TOKEN}"', f"bot '{TOKEN}'", f"\u201c{TOKEN[:9]}\n{TOKEN[9:]}\u200b\u201d"],
)
def test_what_comes_along_with_a_copied_token_is_left_off(pasted):
    assert token_in(pasted) == TOKEN


@pytest.mark.parametrize(
    ("pasted", "cause"),
    [
        ("123456789012345678", "Application ID"),
        ("aB-_" * 8, "Client Secret"),
        ("0f" * 32, "Public Key"),
        ("https://example.org/oauth2", "a link"),
        (TOKEN[:30], "not a whole token"),
        (TOKEN * 2, "not a whole token"),
        ("\xe9" + TOKEN, "not a whole token"),
    ],
)
def test_what_is_not_a_token_is_named_and_not_quoted(pasted, cause):
    with pytest.raises(Refusal, match=cause) as refused:
        token_in(pasted)
    assert pasted not in str(refused.value)


def test_a_wrong_paste_is_neither_kept_nor_sent_nor_shown(judge, mock, tmp_path):
    answer = judge.post(judge.page, data={"token": TOKEN + "!"})
    assert answer.status_code == 422 and "not a whole token" in answer.text and TOKEN not in answer.text
    assert not mock.logins and not holding_the_token(tmp_path)


def test_the_token_is_in_one_private_file_until_it_is_disconnected(judge, mock, tmp_path, caplog, capfd):
    caplog.set_level(logging.INFO, "discord")
    shown = [judge.post(judge.page, data={"token": f"Bot {TOKEN} "})]
    says(judge, "Connected as <b>Harbor Watch")
    start = judge.page.removesuffix("discord")
    shown += [judge.post(start + "back-up"), judge.get(""), judge.get(judge.page)]
    (kept,) = holding_the_token(tmp_path)
    assert [stat.S_IMODE(path.stat().st_mode) for path in (kept, kept.parent)] == [0o600, 0o700]
    assert kept.is_relative_to(tmp_path / "state")

    asked = discord.Permissions(int(re.search(r"permissions=(\d+)", shown[-1].text)[1]))
    assert {name for name, given in asked if given} == {
        name
        for name, given in discord.Permissions(**dict.fromkeys((*bot.PERMISSIONS, *bot.WELCOME), True))
        if given
    }
    assert asked.send_messages_in_threads and not (asked.administrator or asked.mention_everyone)

    assert "Not connected" in judge.post(judge.page, data={"forget": "1"}).text
    soon(lambda: not mock.sockets)
    assert not holding_the_token(tmp_path)
    assert TOKEN not in "".join(
        (caplog.text, *capfd.readouterr(), *(f"{page.url}{page.text}" for page in shown))
    )


def test_the_bot_stops_with_quit_and_starts_with_the_program(mock, folder):  # noqa: F811
    with at_home(folder) as judge:
        judge.page = f"{new(judge).url}discord"
        judge.post(judge.page, data={"token": TOKEN})
        says(judge, "Connected as")
        judge.post("quit")
        soon(lambda: not mock.sockets)
    with at_home(folder):
        soon(lambda: mock.sockets)
    assert mock.logins == 2


def test_a_refused_token_stops_the_bot_until_a_new_one_is_given(judge, mock):
    judge.post(judge.page, data={"token": TOKEN + "old"})
    says(judge, "Discord refused the token")
    assert mock.logins == 1 and "Discord bot is not connected" in judge.get("").text
    judge.post(judge.page, data={"token": TOKEN})
    says(judge, "Connected as")
    mock.hang_up(bot.AUTHENTICATION_FAILED)  # As when the token is reset.
    says(judge, "Discord refused the token")


def test_a_first_connection_that_fails_is_tried_again(judge, mock):
    mock.has_gateway = False
    judge.post(judge.page, data={"token": TOKEN})
    says(judge, "Discord cannot be reached (503")
    mock.has_gateway = True
    says(judge, "Connected as")


def test_a_connection_that_is_lost_is_not_called_connected(judge, mock, monkeypatch, capfd):
    monkeypatch.setattr(bot, "POLLS_TO_RECONNECT", 0)
    judge.post(judge.page, data={"token": TOKEN})
    says(judge, "Connected as")
    mock.has_gateway = False
    mock.hang_up(1000)
    says(judge, "keeps trying")
    mock.has_gateway = True
    judge.post(judge.page, data={"retry": "1"})
    says(judge, "Connected as")
    assert "Traceback" not in capfd.readouterr().err


def test_a_token_is_used_by_one_process_at_a_time(judge, mock, heroes, monkeypatch):
    lock = sole_use_of(TOKEN)
    judge.post(judge.page, data={"token": TOKEN})
    says(judge, "Another karmaledger on this computer")
    assert not mock.logins
    lock.release()
    says(judge, "Connected as")
    monkeypatch.setenv("KARMALEDGER_DISCORD_TOKEN", TOKEN)
    heroes.refused("discord", because="already runs the bot with this token")


def test_a_missing_library_is_said_and_no_token_is_asked_for(folder, monkeypatch):  # noqa: F811
    monkeypatch.setitem(sys.modules, "discord", None)
    with at_home(folder) as judge:
        page = judge.get(f"{new(judge).url}discord").text
    assert "install karmaledger again" in page and 'name="token"' not in page


@second_loopback
def test_no_phone_is_asked_for_the_token_or_may_change_it(judge, mock, tmp_path):
    invite = judge.post(judge.page.replace("discord", "invite"), data={"network": "on", "address": PHONES})
    players, judges = re.findall(rf"<code>(http://{PHONES}[^<]+)", invite.text)
    with httpx.Client(trust_env=False, cookies=dict(judge.cookies)) as phone:
        assert phone.get(players + "discord").status_code == 403
        page = phone.get(judges + "discord").text
        assert "on the computer that runs karmaledger" in page and 'name="token"' not in page
        for link in (players, judges):
            for field in ("token", "forget", "retry"):
                assert phone.post(link + "discord", data={field: TOKEN}).status_code == 403
    assert not mock.logins and not holding_the_token(tmp_path)


def test_the_page_follows_the_bot_by_itself_and_the_browser_keeps_no_token(judge, mock, visit):  # noqa: F811
    from playwright.sync_api import expect

    page = visit(str(judge.base_url))
    page.goto(judge.page.removesuffix("discord"))
    page.locator("#more-pages summary").click()
    page.get_by_role("link", name="Discord").click()
    page.get_by_label("The bot's token").fill(TOKEN)
    page.get_by_role("button", name="Connect Discord").click()
    expect(page.locator("#state")).to_contain_text("Connected as Harbor Watch")
    page.get_by_role("button", name="Get a code").click()
    expect(page.locator("#code")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    kept = page.evaluate("JSON.stringify([localStorage, sessionStorage, document.cookie, history.state])")
    assert TOKEN not in kept + page.content()
    mock.hang_up(bot.AUTHENTICATION_FAILED)
    expect(page.get_by_label("The bot's token")).to_have_value("")
