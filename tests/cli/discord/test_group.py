"""What a group needs around the game: one private message, dice, help, threads, the recap and the pin."""

import re

import discord
import pytest

from cli.tools import TOOLS
from tests.cli.discord.server import answers, labels, pick, plain, press, serving, text
from tests.cli.discord.test_limits import check_everything_sent
from tests.table import Table

pytestmark = pytest.mark.anyio
SHEET = '--stats "Ty Ty Ty Ty Ty Ty Ty"'


def begin(table, system):
    stats = SHEET if system == "faserip" else ""
    table.script(f"init Test --system {system} --seed 1\ncharacter add Ada {stats}\ncharacter add Bo {stats}")
    return stats


async def test_an_attack_with_karma_and_a_shift_is_one_message_that_ends_as_the_sheet(heroes):
    heroes.script(f"character add Gaff {SHEET} --npc\naward Ada 100 patrol")
    async with serving(heroes) as server:
        ada = server.ada
        await ada.slash(server.channel, "sheet")
        for option in ("With Karma", "+1 CS"):
            await pick(ada, server.private(ada), option)
        for label in ("Bare hands", "Gaff", "Pass"):
            await press(ada, server.private(ada), label)
        (sheet,) = server.private(ada)
        command = heroes("entry 6")["command"]
        assert (command["karma"], command["cs"], heroes("entry 7")["command"]["verb"]) == ("ask", 1, "pass")
        assert "With:" not in sheet.content
        await press(ada, [sheet], "Bare hands")
        await press(ada, server.private(ada), "Back")
        assert "Dodge" in labels(*server.private(ada)) and len(server.private(ada)) == 1


async def test_a_slip_is_a_footnote_and_leaves_the_buttons(heroes):
    heroes("award Ada 100 patrol")
    async with serving(heroes) as server:
        ada = server.ada
        await ada.slash(server.channel, "sheet")
        for amount in ("lots", "heaps"):
            await ada.submit_modal(await press(ada, server.private(ada), "Bank"), {"amount": amount})
        (sheet,) = server.private(ada)
        assert sheet.content.count("must be a whole number") == 1 and "Bank" in labels(sheet)


async def test_answering_one_of_several_requests_leaves_the_others(heroes):
    heroes.script('request Ada "award Ada 5 a"\nrequest Bo "award Bo 7 b"')
    async with serving(heroes) as server:
        (waiting,) = answers(await server.judge.slash(server.channel, "choices"))
        for row in waiting.components:
            (widget,) = row["components"]
            await server.judge.select(waiting, [widget["options"][0]["value"]], custom_id=widget["custom_id"])
    heroes.plays("show Ada => karma.earned=5\nshow Bo => karma.earned=7")


async def test_a_menu_too_long_for_one_message_has_pages(heroes):
    heroes(f"character add Thug {SHEET} --minion --count 60")
    async with serving(heroes) as server:
        ada = server.ada
        await press(ada, answers(await ada.slash(server.channel, "sheet")), "Bare hands")
        await press(ada, server.private(ada), "More")
        await pick(ada, server.private(ada), "Thug 59")
        assert len(server.private(ada)) == 1 and "Thug 59" in server.private(ada)[0].content
        check_everything_sent(server.env)


@pytest.mark.parametrize("player_dice", [False, True])
async def test_a_due_check_is_answered_with_a_real_die_by_whoever_may_enter_one(heroes, player_dice):
    async with serving(heroes, player_dice=player_dice) as server:
        await server.line("damage Bo 1 --stun")
        label = "Real dice: Resist" if player_dice else "Judge: Real dice: Resist"
        if not player_dice:
            assert "for the Judge" in text(await press(server.bo, server.posts(), label))
        member = server.bo if player_dice else server.judge
        await member.submit_modal(await press(member, server.posts(), label), {"dice": "97"})
    assert heroes("entry 5")["dice"][0]["face"] == 97


@pytest.mark.parametrize("system", ["faserip", "gurps", "storypath"])
async def test_a_player_has_plain_dice_and_help_and_the_judges_help_names_what_the_bot_takes(table, system):
    begin(table, system)
    async with serving(table) as server:
        await server.ada.slash(server.channel, "dice", dice="2d6+3")
        assert "Ada: 2d6+3 is" in plain(server.posts()[-1].content)
        helped = text(await server.ada.slash(server.channel, "help"))
        assert "/dice" in helped and "/judge" not in helped
        assert "/give" in text(await server.judge.slash(server.channel, "help"))
        overview = text(await server.line("help"))
        verbs = {
            verb for line in re.findall(r"^- \*\*.*\*\* (.*)", overview, re.M) for verb in line.split(", ")
        }
        assert {"award", "log", "undo"} <= verbs and "karmaledger" not in overview
        assert all(server.bot.table.catalog.get(verb).report for verb in verbs & TOOLS.keys())
        explained = text(await server.line("award --help"))
        assert "/judge award" in explained and "--json" not in explained
        assert "character rename" in text(await server.line("help character"))
        assert "Run it in a terminal" in text(await server.line("help backup"))
        offered = await server.judge.autocomplete(server.channel, "judge", "line", "ini")
        assert "init" not in [it["value"] for it in offered]


async def test_a_thread_of_the_channel_is_part_of_the_game_and_another_channels_is_not(heroes):
    async with serving(heroes) as server:
        threads = []
        for parent in (server.channel, server.guild.create_text_channel("other")):
            made = await server.bot.get_channel(parent.id).create_thread(
                name="aside", type=discord.ChannelType.public_thread
            )
            await server.env.settle()
            threads += (thread for thread in parent.threads if thread.id == made.id)
        ours, theirs = threads
        assert "Agility" in text(await server.ada.slash(ours, "roll", trait="agility"))
        await press(server.ada, answers(await server.ada.slash(ours, "sheet")), "Dodge")
        assert server.entries_posted() == [4, 5]
        assert "no hero" in text(await server.stranger.slash(ours, "sheet"))
        assert "Go to the game's channel" in text(await server.ada.slash(theirs, "sheet"))


@pytest.mark.parametrize("system", ["faserip", "gurps", "storypath"])
async def test_the_channel_gets_the_players_recap_once_and_it_follows_what_is_taken_back(table, system):
    begin(table, system)
    async with serving(table) as server:

        def recaps():
            return [post.content for post in server.posts() if post.content.startswith("**Test, session 1")]

        table.script(
            "session start Dam\nnote xyzzy\nnote hush --secret\nnote psst --whisper Ada\nsession end"
        )
        await server.wait(2)
        await server.restart()
        await server.wait(2)
        (recap,) = recaps()
        assert "xyzzy" in recap and "hush" not in recap and "psst" not in recap
        await server.line("reword 5 dawn")
        assert len(recaps()) == 1 and "xyzzy" not in recaps()[0]
        await server.line("revert 8 --dependents")
        assert recaps() == []


async def test_the_recap_comes_back_when_the_sessions_end_does(heroes):
    heroes("session start")
    async with serving(heroes) as server:
        counts = []
        for line in ("session end", "undo", "redo", "note dawn", "undo", "redo"):
            await server.line(line)
            counts.append(sum(post.content.startswith("**Test, session 1") for post in server.posts()))
        assert counts == [1, 0, 1, 1, 1, 1]


async def test_an_evening_that_a_merge_brings_is_one_summary_without_a_recap(heroes, tmp_path):
    heroes(f"backup {(other := Table(tmp_path / 'other.bak')).path}")
    other.script("session start\nnote dawn\nsession end")
    heroes("note ours")
    async with serving(heroes) as server:
        before = len(server.posts())
        heroes(f"merge {other.path}")
        await server.wait(2)
        assert len(server.posts()) == before + 1


async def test_a_report_that_was_asked_for_in_the_channel_loses_what_is_hidden_later(heroes):
    heroes.script("session start\nnote xyzzy\nnote dawn")
    async with serving(heroes) as server:
        asked = await server.bo.slash(server.channel, "recap")
        await server.bo.slash(server.channel, "standings")
        assert "xyzzy" in text(asked)
        await server.restart()
        await server.line("hide 5")
        assert "xyzzy" not in text(asked) and "dawn" in text(asked) and server.warnings == []


async def test_the_pin_has_the_heroes_and_the_boss_and_counts_the_minions(heroes):
    heroes.script(f"character add Thug {SHEET} --minion --count 60\ncharacter add Overlord {SHEET} --npc")
    heroes.script('initiative Thug,Overlord\ncondition "Thug 7" unconscious')
    async with serving(heroes) as server:
        names = re.findall(r"^- \*\*(.*?)\*\*", server.summary(), re.M)
        assert names == ["Ada", "Bo", "Overlord", "Thug"] and "59 of 60 up" in server.summary()


@pytest.mark.parametrize("system", ["faserip", "gurps", "storypath"])
async def test_the_pin_holds_a_cast_of_any_size(table, system):
    stats = begin(table, system)
    party = [f"{letter}{'*' * 60}" for letter in "CDEFGHIJKLMN"]
    foes = ["Overlord", *(f"Rogue{number}x{'y' * 50}" for number in range(70))]
    table.script(
        "\n".join(f'character add "{name}" {stats} {"--npc" * (name in foes)}' for name in party + foes)
    )
    if system != "gurps":
        table(f"initiative {','.join(foes)} {'Athletics' * (system == 'storypath')}")
    async with serving(table) as server:
        pinned = server.summary()
        assert all(name[:10] in pinned for name in ("Ada", "Bo", *party))
        assert system == "gurps" or ("Overlord" in pinned and "no room for" in pinned)
        check_everything_sent(server.env)
