"""Two campaigns differ only in their secrets. All that the bot sends to anyone but the Judge must be the same."""

import json

import pytest

from ledger.system import system_names
from tests.cli.discord.server import answers, choices, labels, press, serving, tap, text
from tests.projections.test_secrets import (
    FEATURES,
    NPC_LINES,
    OPENINGS,
    PLOTS,
    SECRETS,
    STATS,
    UNIQUE,
    WORLDS,
    lines_in,
    whispered,
)
from tests.table import Table

pytestmark = pytest.mark.anyio


def sent_to_others(server, confidant):
    """Every request to Discord, but for the Judge's private answers, and their and a confidant's direct messages."""
    to_judge = [
        f"/channels/{it.user.dm_channel.id}/" for it in (server.judge, *[server.ada] * bool(confidant))
    ]
    for record in server.env.backend.interactions.values():
        if record.user_id == server.judge.id and record.ephemeral:
            to_judge.append(record.token)
    for request in server.env.http_requests:
        if request.path == "/users/@me/channels" or isinstance(request.json, list):
            continue
        if any(it in request.path for it in to_judge):
            if request.method == "POST" and request.path.startswith("/webhooks"):
                assert request.json["flags"] & 64, "a follow-up to the Judge is not private"
        else:
            # Discord's ids are long runs of digits, so they go with the hashes.
            yield UNIQUE.sub("", f"{request.method} {request.path} {json.dumps(request.json)}")


async def look_at_everything(server, member):
    for command in server.bot.table.commands:
        for option in command.options:
            if option.param.refers and not (option.number or option.param.choices):
                await member.autocomplete(server.channel, command.name, option.name, "")
            if option.name == "which":
                for report in option.param.choices:
                    await member.slash(server.channel, "report", which=report)
    for name in ("sheet", "statement"):
        for whose in ("Ada", "Boss", "xyzzy"):
            await member.slash(server.channel, name, name=whose)
    await member.slash(server.channel, "why", number="name")
    await member.slash(server.channel, "choices")
    sheet = answers(await member.slash(server.channel, "sheet"))[-1]
    for widget, choice in list(choices(sheet)):
        offer = server.bot.table.offers.get(choice.get("value") or choice["custom_id"])
        # The others would roll, and the seed is one of the secrets.
        if '"blanks"' in offer.press or '"menu"' in offer.press:
            await tap(member, sheet, widget, choice)
            if "Back" in labels(sheet):
                await press(member, [sheet], "Back")


async def evening(path, system, world, confidant):
    table = Table(path)
    table.script(
        "\n".join(lines_in(world, f"init Test --system {system} --seed {{seed}}\n{OPENINGS[system]}"))
    )
    async with serving(table) as server:
        lines = ["session start", "award Ada 50 start"]
        for n, secret in enumerate(SECRETS[system]):
            lines += f"{secret.format(**world, n=n)} --secret".splitlines()
            if "-k ask" in secret:
                lines += ["", "pass Ada"]
        lines += [it.format(**world) for it in NPC_LINES[system]]
        lines += lines_in({**world, "stats": STATS}, FEATURES[system])
        lines += ["log", "show Boss", "briefing", *lines_in(world, PLOTS[system]), "turn"]
        for line in (whispered(line, confidant) for line in lines):
            if not line:
                await (server.bo if confidant else server.ada).slash(server.channel, "choices")
            elif line.startswith(("log", "show", "briefing")):
                assert world["word"] in text(await server.line(line)) or line != "log"
            else:
                before = table("status")["entries"]
                await server.line(line)
                if table("status")["entries"] == before:  # It asked something, which a script is not asked.
                    table(line)
                    await server.wait()
        for name in ("standings", "recap"):
            await server.judge.slash(server.channel, name)
            await server.ada.slash(server.channel, name)
        await look_at_everything(server, server.bo)
        assert server.warnings == []
        return list(sent_to_others(server, confidant))


@pytest.mark.parametrize("confidant", ["", "@2"], ids=["secret", "whispered to Ada"])
@pytest.mark.parametrize("system", system_names())
async def test_nothing_that_the_bot_sends_to_players_depends_on_a_secret(tmp_path, system, confidant):
    first, second = [await evening(tmp_path / f"{it['word']}.karma", system, it, confidant) for it in WORLDS]
    assert len(first) > 50
    assert not any("plugh" in it for it in second)
    for one, other in zip(first, second, strict=True):
        assert one == other
