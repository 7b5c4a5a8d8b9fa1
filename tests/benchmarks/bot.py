"""Whether the Discord bot stays flat in campaign length, by processor time, with a fight on.

    python -m tests.benchmarks.bot [--small N] [--large N] [--keep FOLDER]

Each time includes SimCord's own work, and the post and the pin that follow. On the large campaign the bot has also
made all the posts and buttons that it can remember. It exits 1 if anything takes over 1.5 times as long there.
"""

import asyncio
import os
import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from cli.discord.bindings import POSTS_REMEMBERED
from cli.discord.client import pin
from cli.discord.offers import MOST_OFFERS, Offer
from tests.benchmarks.pages import MOST_RATIO, ROUNDS, campaign, two_sizes
from tests.cli.discord.server import answers, press, serving
from tests.table import Table


async def wear_in(server):
    server.bot.table.offers.keep(Offer(press=f"{count:0200}", anchor="") for count in range(MOST_OFFERS))
    while len(server.bot.table.bindings.now.posted) < POSTS_REMEMBERED:
        server.campaign.script("\n".join(f'note "thing {count}"' for count in range(15)))
        await server.wait()


async def times(table, is_worn):
    hero = next(it["name"] for it in table("status")["characters"] if not (it["npc"] or it["retired"]))
    taken = {}

    async def timed(name, work):
        start = time.process_time()
        result = await work
        taken.setdefault(name, []).append(time.process_time() - start)
        return result

    async with serving(table, seated=False) as server:
        channel = server.channel
        await server.claim()
        await server.judge.slash(channel, "give", hero=hero, member=server.ada)
        if is_worn:
            await wear_in(server)
        head = table("status")["entries"]
        for _ in range(ROUNDS):
            await timed("a roll (Judge)", server.line(f'roll "{hero}" agility'))
            await timed("a roll (player)", server.ada.slash(channel, "roll", trait="agility"))
            for who, member in (("Judge", server.judge), ("player", server.ada)):
                sheet = await timed(f"a sheet ({who})", member.slash(channel, "sheet", name=hero))
                await timed(f"a press ({who})", press(member, answers(sheet), "Agility"))
            for verb in ("damage", "heal"):
                before = server.summary()
                table(f'{verb} "{hero}" 1')
                await timed("a post and the pin, after the page wrote", server.wait())
                assert server.summary() != before
        assert table("status")["entries"] == head + 6 * ROUNDS
    return {name: median(seconds) for name, seconds in taken.items()}


def main():
    options = two_sizes(__doc__)
    pin.POLLS_BETWEEN_EDITS = 0
    results = []
    with tempfile.TemporaryDirectory() as scratch:
        (folder := options.keep or Path(scratch)).mkdir(exist_ok=True)
        for is_worn, entries in enumerate((options.small, options.large)):
            os.environ["XDG_STATE_HOME"] = os.environ["KARMALEDGER_DATA"] = f"{scratch}/{is_worn}"
            copy = shutil.copy(campaign(folder, entries).path, Path(scratch, f"played-{is_worn}.karma"))
            results.append(asyncio.run(times(Table(copy), is_worn)))
    small, large = results
    print(f"| Measure | {options.small:,} entries | {options.large:,} | Ratio |\n|---|---|---|---|")
    for name, seconds in small.items():
        print(
            f"| {name} | {seconds * 1000:.0f} ms | {large[name] * 1000:.0f} ms | {large[name] / seconds:.2f} |"
        )
    sys.exit(any(large[name] > MOST_RATIO * seconds for name, seconds in small.items()))


if __name__ == "__main__":
    main()
