"""Discord's limits, which neither discord.py nor the simulation enforces in full, and users' text."""

import asyncio
import re
import threading

import pytest

from cli.discord.client.widgets import contents, form
from cli.discord.messages import MOST_MESSAGES
from cli.verbs.catalog import Catalog
from cli.verbs.lines import quoted
from cli.verbs.verb import ReportVerb
from ledger.system import load_system, system_names
from projections.exports.chat import length
from tests.cli.discord.server import answers, choices, labels, plain, press, serving, text

pytestmark = pytest.mark.anyio

HOSTILE = "@everyone <@1> <#2> **b** ||s|| ```c``` [l](https://example.org) ~~x~~ __u__"
LONG_NAME = "@here *" + "\U0001f409" * 93


def size_of_command(node):
    """Checks a command, a subcommand or an option, and counts the characters that Discord counts."""
    assert re.fullmatch(r"[-_a-z0-9]{1,32}", node["name"])
    assert 1 <= length(node["description"]) <= 100
    assert not re.search(r"--|`", node["description"]), node
    options, choices = node.get("options", []), node.get("choices", [])
    assert len({it["name"] for it in options}) == len(options) <= 25
    assert len(choices) <= 25
    required = [bool(it.get("required")) for it in options]
    assert required == sorted(required, reverse=True)
    own = len(node["name"] + node["description"]) + sum(len(it["name"] + it["value"]) for it in choices)
    return own + sum(map(size_of_command, options))


def check_message(body):
    assert length(body.get("content") or "") <= 2000
    assert len(str(body.get("nonce", ""))) <= 25
    if body.get("content"):
        called = body["allowed_mentions"].get("users", [])
        assert body["allowed_mentions"] == {"parse": [], **({"users": called} if called else {})}
        assert sorted(re.findall(r"<@(\d+)>", body["content"])) == sorted(map(str, called))
        assert not re.search(r"@everyone|@here", body["content"])
        outside_code = re.sub(r"```\n.*?```|<@\d+>", "", body["content"], flags=re.DOTALL)
        assert not re.search(r"(?<!\\)(<[@#]|\|\||~~|__|\]\(|``)|https://", outside_code), body
    rows = body.get("components", [])
    widgets = [it for row in rows for it in row["components"]]
    assert len(rows) <= 5
    assert all(1 <= len(row["components"]) <= 5 for row in rows)
    assert len({it["custom_id"] for it in widgets}) == len(widgets)
    for widget in widgets:
        assert len(widget["custom_id"]) <= 100
        assert length(widget.get("label", "")) <= 80
        assert len(widget.get("options", ())) <= 25
        assert length(widget.get("placeholder", "")) <= 150
        for option in widget.get("options", ()):
            assert all(length(option.get(key, "")) <= 100 for key in ("label", "value", "description"))


def check_answer(answer):
    for message in answer.messages:
        view = contents(message).get("view")
        rows = view.to_components() if view else []
        check_message({"content": message.text, "allowed_mentions": {"parse": []}, "components": rows})
        for offer in (button.offer for button in message.buttons() if button.offer.blanks):
            check_form(form(offer, "").to_dict())


def check_form(data):
    assert 1 <= len(data["components"]) <= 5
    assert all(1 <= length(it) <= 45 for it in (data["title"], *(it["label"] for it in data["components"])))


def check_everything_sent(env):
    for request in env.http_requests:
        body = request.json
        if isinstance(body, list):
            assert len({it["name"] for it in body}) == len(body) <= 100
            assert all(size_of_command(it) <= 8000 for it in body)
        elif body and "choices" in (data := body.get("data", body)):
            assert len(data["choices"]) <= 25
            assert all(1 <= length(it["name"]) <= 100 for it in data["choices"])
        elif body and "title" in data:
            check_form(data)
        elif body:
            check_message(data)


@pytest.mark.parametrize("system", system_names())
async def test_every_command_and_message_fits_in_each_system(table, system):
    table.text(f"demo --system {system}")
    first, second, *_ = [
        it["name"] for it in table("status")["characters"] if not (it["npc"] or it["retired"])
    ]
    table.script(f"character rename {quoted(first)} Ada\ncharacter rename {quoted(second)} Bo")
    async with serving(table, player_dice=True) as server:
        await server.line(f"character rename Bo {quoted(LONG_NAME)}")
        await server.line(f"note {quoted(HOSTILE + '*' * 5000)}")
        await server.ada.slash(
            server.channel, "request award", amount=5, reason=HOSTILE * 70, note="_" * 5000
        )
        assert labels(*server.direct(server.judge)[-1:]) == [
            "Approve",
            "Approve in secret",
            "Decline",
            "Say why not",
        ]
        for verb in Catalog(load_system(system)).verbs():
            if isinstance(verb, ReportVerb):
                needed = [it for it in verb.params if it.required]
                assert answers(await server.line(verb.example if needed else verb.name))
        await server.line("help")
        await server.line("help character add")
        await server.judge.slash(server.channel, "help")
        await server.line("recap --format markdown")
        await server.judge.autocomplete(server.channel, "judge", "line", "")
        await server.judge.autocomplete(server.channel, "judge", "line", "show ")
        for command in server.bot.table.commands:
            for option in command.options:
                if option.param.refers and not (option.number or option.param.choices):
                    await server.ada.autocomplete(server.channel, command.name, option.name, "")
                if option.name == "which":
                    for report in option.param.choices:
                        await server.ada.slash(server.channel, "report", which=report)
        await server.judge.slash(server.channel, "sheet", name=LONG_NAME)
        for member in (server.ada, server.judge):
            for message in answers(await member.slash(server.channel, "sheet", name="Ada")):
                # A tap would redraw the sheet, so its offers are pressed behind Discord's back.
                for choice in [choice for _, choice in choices(message)]:
                    offer = server.bot.table.offers.get(choice.get("value") or choice["custom_id"])
                    check_answer(server.bot.table.press(member.id, f"{member.id} {offer.id}", offer, {}))
        await server.wait()
        check_everything_sent(server.env)
        assert server.warnings == []


@pytest.mark.parametrize("system", system_names())
async def test_every_command_of_a_player_is_answered_without_flags(table, system):
    table.script(f"init Test --system {system}")
    stats = '--stats "Ex Ex Ex Ex Ex Ex Ex"' if system == "faserip" else ""
    table.script(f"character add Ada {stats}\ncharacter add Bo {stats}")
    async with serving(table) as server:
        for command in server.bot.table.commands:
            if command.verb:
                needed = {
                    it.name: next(iter(it.param.choices), 1 if it.number else "1")
                    for it in command.options
                    if it.param.required
                }
                for answer in answers(await server.ada.slash(server.channel, command.name, **needed)):
                    assert not re.search(r"--\w|\\`|That is for the Judge", answer.content), command.name


async def test_users_text_reads_as_it_was_typed_and_a_long_report_is_cut(heroes):
    async with serving(heroes) as server:
        await server.line(f"note {quoted(HOSTILE)}")
        assert plain(server.posts()[-1].content) == f"`#4` Note: {HOSTILE}"
        heroes.script("\n".join([f"note {'a' * 300}"] * 60))
        log = answers(await server.line("log"))
        assert len(log) == MOST_MESSAGES
        assert log[-1].content.endswith("left out, for length.*")


async def test_the_oldest_buttons_expire_and_say_so(heroes, monkeypatch):
    monkeypatch.setattr("cli.discord.offers.MOST_OFFERS", 5)
    heroes("award Ada 10 patrol")
    async with serving(heroes) as server:
        sheet = answers(await server.ada.slash(server.channel, "sheet"))
        assert "has expired" in text(await press(server.ada, sheet, "Agility"))
        assert (await press(server.ada, sheet, "Bank")).modal


async def test_suggestions_that_are_not_ready_in_time_are_given_up(heroes, monkeypatch):
    monkeypatch.setattr("cli.discord.client.bot.SUGGESTION_SECONDS", 0)
    async with serving(heroes) as server:
        assert await server.ada.autocomplete(server.channel, "roll", "trait", "fl") == []


async def test_one_member_cannot_take_up_every_thread(heroes):
    async with serving(heroes) as server:
        finish = threading.Event()
        work = server.bot._work_for
        running = [asyncio.create_task(work(server.ada.id, finish.wait)) for _ in range(3)]
        await asyncio.sleep(0)
        try:
            assert "still running" in text(await server.ada.slash(server.channel, "choices"))
            assert "Nothing is waiting" in text(await server.bo.slash(server.channel, "choices"))
        finally:
            finish.set()
            await asyncio.gather(*running)
