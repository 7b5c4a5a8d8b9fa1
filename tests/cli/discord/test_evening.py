"""Playing on Discord: commands, buttons and requests."""

from unittest.mock import patch

import pytest

from cli.application.files.backups import kept_backups
from cli.application.files.session_backups import finish_backups
from cli.discord import slash
from tests.cli.discord.server import answers, labels, pick, plain, press, serving, text

pytestmark = pytest.mark.anyio
SHEET = '--stats "Ex Ex Ex Ex Ex Ex Ex"'


def entries(table):
    return table("status")["entries"]


async def test_an_evening_with_a_judge_two_players_a_stranger_and_a_restart(heroes):
    async with serving(heroes) as server:
        channel, ada, bo = server.channel, server.ada, server.bo
        await server.line("session start The dam")
        await server.line("award party 200 held the dam --each")
        assert "Karma 200" in server.summary()

        await server.line("roll Ada agility -k ask --need yellow -d 30")
        await server.restart()
        before = entries(heroes)
        assert "for Ada's player and the Judge" in text(await press(bo, server.posts(), "Pay for yellow"))
        assert "no hero in this game" in text(await press(server.stranger, server.posts(), "Pay for yellow"))
        assert entries(heroes) == before
        await press(ada, server.posts(), "Pay for yellow")
        assert "YELLOW" in server.posts()[-1].content
        assert labels(*server.posts()) == []

        await bo.slash(channel, "request award", amount=15, reason="kept watch")
        (asked,) = server.direct(server.judge)
        assert "kept watch" in asked.content
        assert "kept watch" not in str([it.content for it in server.posts()])
        await server.restart()
        await press(server.judge.user, [asked], "Approve")
        assert heroes.show("Bo", "karma.earned") == 215
        assert labels(*server.direct(server.judge)) == []

        await ada.slash(channel, "bank", amount=50)
        statement = await ada.slash(channel, "statement")
        assert statement.ephemeral
        assert "held the dam" in text(statement)
        assert "held the dam" in text(await ada.slash(channel, "why", number="karma.earned"))
        await server.line("session end")
        assert server.entries_posted() == [4, 5, 6, 7, 9, 10, 11]

        for name, words in {"standings": "Ada", "recap": "The dam"}.items():
            shown = await bo.slash(channel, name)
            assert not shown.ephemeral
            assert words in text(shown)
        assert server.warnings == []


async def test_ending_a_session_keeps_a_backup(heroes):
    async with serving(heroes) as server:
        await server.line("session start")
        await server.line("session end")
    finish_backups()
    assert [it.entries for it in kept_backups(heroes.path)] == [entries(heroes)]


@pytest.mark.parametrize("patience", [0, None])
async def test_the_judge_alone_is_told_of_a_failed_backup_however_late(heroes, monkeypatch, patience):
    monkeypatch.setenv("KARMALEDGER_DATA", str(heroes.path))
    monkeypatch.setattr("cli.application.submission.BACKUP_PATIENCE", patience)
    async with serving(heroes) as server:
        await server.line("session start")
        assert text(await server.line("session end")).count("no backup was made") == 1
        assert not any("no backup" in post.content for post in server.posts())


async def test_a_sheets_trait_is_a_button_that_rolls_each_time(heroes):
    async with serving(heroes) as server:
        sheet = answers(await server.ada.slash(server.channel, "sheet"))
        assert "Flight · Remarkable" in labels(*sheet)
        await press(server.ada, sheet, "Agility")
        await press(server.ada, sheet, "Agility")
        assert [it["command"]["trait"] for it in heroes("log --last 2")["entries"]] == ["Agility"] * 2
        assert heroes("entry 5")["by"] == "Ada"


async def test_karma_is_declared_on_the_sheet_before_a_trait_is_pressed(heroes):
    async with serving(heroes) as server:
        sheet = answers(await server.ada.slash(server.channel, "sheet"))
        declared = await pick(server.ada, sheet, "With Karma")
        shifted = await pick(server.ada, answers(declared), "+1 CS")
        assert "With Karma, +1 CS" in text(shifted)
        await press(server.ada, answers(shifted), "Agility")
        command = heroes("entry 4")["command"]
        assert (command["karma"], command["cs"]) == ("ask", 1)


async def test_a_buttons_blank_is_filled_from_a_menu_or_a_form(heroes):
    heroes('character add Gaff --stats "Ty Ty Ty Ty Ty Ty Ty" --npc')
    heroes("award Ada 100 patrol")
    async with serving(heroes) as server:
        sheet = answers(await server.ada.slash(server.channel, "sheet"))
        await server.ada.submit_modal(await press(server.ada, sheet, "Bank"), {"amount": "30"})
        assert heroes.show("Ada", "karma.advancement") == 30
        slip = await server.ada.submit_modal(await press(server.ada, sheet, "Bank"), {"amount": "lots"})
        assert "Amount must be a whole number" in text(slip)
        targets = await press(server.ada, sheet, "Bare hands")
        await press(server.ada, answers(targets), "Gaff")
        assert heroes("entry 7")["command"]["verb"] == "attack"


async def test_a_button_for_an_earlier_roll_is_refused_as_stale(heroes):
    heroes("award Ada 100 patrol")
    async with serving(heroes) as server:
        heroes("roll Ada agility -k ask --need yellow -d 30")
        await server.wait()
        heroes.script("pass Ada\nroll Ada agility -k ask --need yellow -d 35")
        refused = await press(server.ada, server.posts(), "Pay for yellow")
        assert "Something has changed" in text(refused)
        assert entries(heroes) == 7
        await press(server.ada, answers(refused), "Pay for yellow")
        assert heroes("entry 8")["command"]["verb"] == "pay"


async def test_a_due_check_and_aid_wait_for_their_player_or_the_judge(heroes):
    heroes("rules set dice=ask")
    async with serving(heroes, player_dice=True) as server:
        await server.line("damage Bo 500 --kill")
        assert "Bo must make a Kill check" in plain(server.posts()[-1].content)
        wanted = await server.bo.click(server.posts()[-1], label=labels(server.posts()[-1])[-1])
        assert "Roll a d100" in text(wanted)
        await server.bo.submit_modal(await press(server.bo, answers(wanted), "Enter"), {"dice": "1"})
        assert "DYING" in server.summary()
        assert labels(server.posts()[-1]) == ["Aid by Ada", "Ask: Aid", "Judge: Aid"]
        assert "That button is for Ada" in text(await press(server.bo, server.posts(), "Aid by Ada"))
        wanted = await press(server.ada, server.posts(), "Aid by Ada")
        await server.ada.submit_modal(await press(server.ada, answers(wanted), "Enter"), {"dice": "4"})
        assert "DYING" not in server.summary()


async def test_only_one_answer_to_a_question_is_stored(heroes):
    heroes("rules set dice=ask")
    async with serving(heroes) as server:
        question = answers(await server.line("roll Ada agility"))
        assert labels(*question) == ["Declare Karma", "No"]
        other = server.later_tap(server.judge, question, "Declare Karma")
        die = answers(await press(server.judge, question, "No"))
        await server.judge.submit_modal(await press(server.judge, die, "Enter"), {"dice": "50"})
        assert "answered already" in other()
        assert entries(heroes) == 5


async def test_a_refusal_is_plain_for_a_player_and_its_way_out_is_a_button(heroes):
    heroes.script("award Bo 100 patrol\npool create Watch Ada,Bo\npool give Watch Bo 100")
    async with serving(heroes) as server:
        refused = await server.ada.slash(server.channel, "spend", amount=40, reason="a van")
        assert refused.ephemeral
        assert "cannot pay" in text(refused)
        assert "--" not in text(refused)
        await server.ada.click(refused.response, label=labels(refused.response)[0])
        assert heroes.show("Watch", "balance") == 60


async def test_a_decline_reaches_only_the_player_who_asked(heroes):
    async with serving(heroes) as server:
        await server.ada.slash(server.channel, "request award", amount=900, reason="being great")
        await server.line('decline 4 --note "too much"')
        assert "too much" in server.direct(server.ada)[-1].content
        assert server.direct(server.bo) == []
        assert server.entries_posted() == []
        assert "being great" not in text(await server.bo.slash(server.channel, "report", which="requests"))
        assert "being great" in text(await server.ada.slash(server.channel, "report", which="requests"))


async def test_a_judge_who_takes_no_direct_messages_is_told_in_the_channel(heroes):
    async with serving(heroes) as server:
        direct = f"/channels/{server.judge.user.dm_channel.id}/messages"
        server.env.inject_error("POST", direct, status=403, code=50007, times=None)
        await server.ada.slash(server.channel, "request award", amount=5, reason="tidied up")
        assert server.posts()[-1].content == "Something waits for the Judge, in /choices."
        await press(server.judge, answers(await server.judge.slash(server.channel, "choices")), "Approve")
        assert heroes.show("Ada", "karma.earned") == 5


async def test_the_judges_line_is_completed_and_is_the_judges_alone(heroes):
    async with serving(heroes) as server:

        async def offered(member, *what):
            return [it["value"] for it in await member.autocomplete(server.channel, *what)]

        assert await offered(server.judge, "judge", "line", "roll Ada fl") == [
            "roll Ada fl",
            "roll Ada Flight",
        ]
        assert await offered(server.ada, "judge", "line", "roll ") == []
        assert await offered(server.ada, "roll", "trait", "fl") == ["Flight"]
        assert await offered(server.bo, "roll", "trait", "fl") == []
        assert await offered(server.stranger, "roll", "trait", "") == []
        assert "karma.earned" in await offered(server.ada, "why", "number", "earn")
        assert await offered(server.judge, "give", "hero", "") == ["Ada", "Bo"]
        assert "for the Judge" in text(await server.ada.slash(server.channel, "judge", line="award Ada 9 x"))
        assert "for the Judge" in text(await server.ada.slash(server.channel, "give", hero="Bo"))
        assert entries(heroes) == 3


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("awrd Ada 5 x", 'Did you mean "award"'),
        ("award Ada", "For example"),
        ('note "unclosed', "quote is never closed"),
        ("backup copy.karma", "Run it in a terminal"),
        ("status --json", "for programs"),
        ("help roll", "--karma"),
        ("roll Ada agility --dry-run", "nothing was stored"),
    ],
)
async def test_a_line_that_stores_nothing_says_why_in_private(heroes, line, words):
    async with serving(heroes) as server:
        answer = await server.line(line)
        assert all(it.ephemeral for it in answers(answer))
        assert words in text(answer)
        assert entries(heroes) == 3


async def test_an_interaction_that_arrives_twice_is_stored_once(heroes):
    async with serving(heroes) as server:
        backend = server.env.backend
        with patch.object(backend, "emit", wraps=backend.emit) as emit:
            await server.line("award Ada 5 patrol")
        (arrived,) = [it.args for it in emit.call_args_list if it.args[0] == "INTERACTION_CREATE"]
        backend.emit(*arrived)
        await server.env.settle()
        # Even if Discord took a second acknowledgement, the key would hold.
        line = {"line": "award Ada 5 patrol"}
        again = server.bot.table.command(server.judge.id, arrived[1]["id"], slash.JUDGE, line)
        assert "already recorded" in again.messages[0].text
        assert heroes.show("Ada", "karma.earned") == 5
        assert server.entries_posted() == [4]


async def test_a_drafted_award_that_is_pressed_twice_is_given_once(heroes):
    heroes('character add Gaff --stats "Rm Ty Ty Ty Ty Ty Ty" --npc')
    heroes.script("initiative Gaff\ndamage Gaff 500 -d 99,5")
    async with serving(heroes) as server:
        ended = answers(await server.line("fight end"))
        again = server.later_tap(server.judge, ended, "Award it")
        await press(server.judge, ended, "Award it")
        assert "already recorded" in again()
        assert entries(heroes) == 8


async def test_storypath_and_gurps_are_played_with_their_own_buttons(table, tmp_path):
    table.script("init Test --system storypath --seed 1\ncharacter add Ada\ncharacter add Bo")
    async with serving(table) as server:
        await server.line("roll Ada Athletics+Might --enhancement 3 -d 8")
        await press(server.ada, server.posts(), "Done")
        assert table("entry 5")["command"]["verb"] == "done"
        skill = await press(server.bo, answers(await server.bo.slash(server.channel, "sheet")), "Occult")
        await server.bo.click(skill.response, label=labels(skill.response)[0])
        assert table("entry 6")["command"]["pool"].startswith("Occult+")
    table.path = tmp_path / "gurps.karma"
    table.script("init Test --system gurps --seed 1\ncharacter add Ada\ncharacter add Bo")
    async with serving(table) as server:
        await press(server.bo, answers(await server.bo.slash(server.channel, "sheet")), "IQ")
        assert "Bo" in server.posts()[-1].content
        assert server.entries_posted() == [4]


async def test_damage_that_a_player_asks_for_leaves_the_check_to_them(heroes):
    async with serving(heroes) as server:
        await server.ada.slash(server.channel, "request damage", amount="Ex", stun=True)
        await server.line("approve 4")
    assert heroes.show("Ada", "due") == "stun"


async def test_the_judge_awards_a_draft_once_or_dismisses_it_and_the_channel_sees_neither_offer(heroes):
    heroes.script(f"character add Gaff --npc {SHEET}\ncharacter add Imp --npc {SHEET}")
    async with serving(heroes) as server:
        judge = server.judge
        await server.line("condition Gaff unconscious")
        first = answers(await judge.slash(server.channel, "choices"))
        await server.line("note meanwhile")
        second = answers(await judge.slash(server.channel, "choices"))
        await press(judge, first, "Award it")
        assert "no longer waiting" in text(await press(judge, second, "Award it"))
        assert heroes.show("Bo", "karma.earned") == 40

        felled = await server.line("condition Imp unconscious")
        assert labels(*server.posts()) == []
        dismissed = await press(judge, answers(felled), "Dismiss")
        assert heroes("pending")["pending"] == []
        await press(judge, answers(dismissed), "Undo")
        assert [row["name"] for row in heroes("pending")["pending"]] == ["Imp"]


async def test_an_end_that_the_judge_types_first_offers_to_keep_karma_that_would_lapse(heroes):
    heroes.script("rules set karma.lapses=session\nsession start\naward Ada 30 rescue\naward Bo 9 pluck")
    async with serving(heroes) as server:
        offered = answers(await server.line("session end"))
        await press(server.judge, offered, "Bank 30")
        await press(server.judge, offered, "End the session")
    heroes.plays("show Ada => karma.advancement=30\nshow Bo => karma.earned=0")


async def test_the_channel_is_told_a_year_in_brief(heroes):
    heroes.script("session start Docks --date 2025-03-14\naward Ada 30 rescue\nsession end")
    heroes.script("session start --date 2026-01-10\naward Ada 7 pluck")
    async with serving(heroes) as server:
        shown = await server.bo.slash(server.channel, "recap", year=2025)
        assert not shown.ephemeral
        assert "Ada earned 30 Karma" in text(shown)
        assert "Docks" not in text(shown)
        later = await server.bo.slash(server.channel, "standings", **{"from": "session:2"})
        assert "7 Karma less than Ada" in text(later)
