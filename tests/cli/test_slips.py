"""Slips go from a pocket sheet through a chat, and come back as requests."""

import json
import random
import shutil
import textwrap

import pytest

from cli.application.chat import slips_in, straightened, words_of
from cli.verbs.slips import slip
from ledger.advice import TO_FILL, suggest
from ledger.campaign import Campaign
from projections.view import View
from tests.table import Table


def written(table, hero, verb, **fields):
    with Campaign.open(table.path) as campaign:
        view = View.of(campaign).as_player(hero)
        return str(slip(view, view.hero, suggest(verb, **fields)))


def award(table, reason="saved the dam", hero="Ada", amount=20):
    return written(table, hero, "award", who=hero, amount=amount, reason=reason)


def pasted(table, chat, options=""):
    return json.loads(table.text(f"import - --json {options}", chat))


def waiting(table):
    return [request["text"] for request in table("requests")["requests"]]


def left_out(answer):
    return [row["text"] for row in answer["files"][0]["bad"]]


def test_a_slip_among_chatter_becomes_a_request_and_grants_nothing(heroes):
    chat = f"Sam: pizza, anyone?\nKim: here's mine {award(heroes)} thanks!\nSam: Fighting: Gd"
    assert 'Ada asks: award Ada 20 "saved the dam" [end]' in chat
    assert pasted(heroes, chat, "--dry-run")["added"] == 1 and not waiting(heroes)
    pasted(heroes, chat)
    assert waiting(heroes) == ["Ada asks for an award of 20 Karma: saved the dam"]
    assert heroes("requests")["requests"][0]["by"] == "Ada" and heroes.show("Ada", "karma.earned") == 0
    assert "dam" not in heroes.text("log --as-player Bo")
    heroes("approve 4")
    assert heroes.show("Ada", "karma.earned") == 20


@pytest.mark.parametrize("answer", ["status", "approve 4", "decline 4"])
def test_a_slip_counts_once_but_the_same_wish_from_a_later_sheet_is_new(heroes, answer):
    first = award(heroes)
    assert pasted(heroes, f"{first}\n> {first}\n{first[:-15]}…\nlol")["added"] == 1
    heroes(answer)
    again = pasted(heroes, f"{first}\n{award(heroes)}")
    assert (again["added"], again["known"], again["skipped"]) == (1, 1, 0)


def test_a_slip_for_what_is_waiting_already_says_so_before_and_after_it_is_stored(heroes):
    assert "still waiting" not in heroes.text("import -", award(heroes))
    assert "still waiting" not in heroes.text("import - --dry-run", award(heroes, hero="Bo"))
    assert "Request 4, still waiting, also asks for an award" in heroes.text(
        "import - --dry-run", award(heroes)
    )
    pasted(heroes, award(heroes))
    assert ["asks again" in waits["text"] for waits in heroes("pending")["pending"]] == [False, True]


@pytest.mark.parametrize("reader", ["", "--as-player Ada"])
def test_the_log_says_that_the_judge_pasted_a_slip(heroes, reader):
    pasted(heroes, award(heroes))
    log = heroes.text(f"log {reader}")
    assert "from a slip in the name of Ada, which the Judge pasted" in log and "recorded by" not in log


def test_a_slip_counts_once_across_a_merge(heroes, tmp_path):
    both, one = award(heroes), award(heroes, "pluck")
    laptop = Table(shutil.copy(heroes.path, tmp_path / "laptop.karma"))
    heroes("award Bo 5 wit")
    pasted(heroes, both)
    pasted(laptop, f"{one} {both}")
    laptop('character add Cy --stats "Ty Ty Ty Ty Ty Ty Ty"')
    theirs = award(laptop, hero="Cy")
    laptop("award Cy 9 nerve")
    correction = written(laptop, "Cy", "correct", entry=7, amount=10)
    heroes(f"merge {laptop.path}")
    answer = pasted(heroes, f"{both} {one} {theirs} {correction}")
    assert (answer["added"], answer["known"], len(waiting(heroes))) == (1, 2, 3)
    assert "another copy" in left_out(answer)[0]


def test_one_undo_takes_a_paste_back_and_passes_over_what_a_player_asked_since(heroes):
    chat = f"{award(heroes)}\n{award(heroes, hero='Bo')}"
    heroes("award Bo 5 wit")
    pasted(heroes, chat)
    heroes('request Bo "award Bo 1 later"')
    heroes("undo")
    assert len(waiting(heroes)) == 1 and heroes.show("Bo", "karma.earned") == 5
    heroes("redo")
    assert len(waiting(heroes)) == 3
    heroes("undo")
    assert pasted(heroes, chat)["added"] == 2


def test_a_slip_that_cannot_be_asked_for_says_why_and_holds_up_no_other(heroes, tmp_path):
    other = Table(tmp_path / "other.karma")
    other.script('init Other\ncharacter add Ada --stats "Ty Ty Ty Ty Ty Ty Ty"')
    good = award(heroes)
    reasons = {
        award(other): "another campaign",
        written(heroes, "Ada", "spend", name="Ada", amount=500, reason="a jet"): "cannot pay",
        award(heroes, hero="Bo"): "not a hero in play",
        award(heroes, TO_FILL): "REASON was not filled in",
        award(heroes, "more").removesuffix("[end]"): "cut short",
        good.replace("award Ada", "award party"): "for Ada alone",
        good.replace("award Ada", "penalize Ada"): "cannot be requested",
        good.replace("[end]", "--secret [end]"): "cannot hold --secret",
        good.replace("[end]", "--help [end]"): "cannot hold --help",
        good.replace('dam"', "dam again"): "never closed",
        good.replace("Ada", "Zed"): "no hero called",
        good.replace("asks:", ""): "who asks",
    }
    heroes("character retire Bo")
    answer = pasted(heroes, "\n".join([*reasons, good]))
    assert answer["added"] == 1
    for text, reason in zip(left_out(answer), reasons.values(), strict=True):
        assert reason in text


def test_a_slip_that_has_lost_its_beginning_is_warned_of(heroes):
    assert "lost its beginning" in heroes.text("import -", f"{award(heroes)}\n{award(heroes, 'wit')[9:]}")


def test_a_pocket_sheet_is_not_taken_for_a_chat(heroes, tmp_path):
    heroes.text(f"export --format pocket --character Ada -o {tmp_path}/ada.html")
    heroes.refused(f"import {tmp_path}/ada.html", because="for reading")


def test_slips_past_the_limit_of_waiting_requests_come_in_once_there_is_room(heroes):
    chat = "\n".join(award(heroes, amount=amount) for amount in range(1, 22))
    (last,) = left_out(pasted(heroes, chat))
    assert "20 requests waiting" in last
    heroes("decline 4")
    assert pasted(heroes, chat)["added"] == 1


def test_a_slip_follows_its_hero_through_a_rename(heroes):
    sent = award(heroes)
    heroes.script("character rename Ada Nova\ncharacter rename Bo Ada")
    pasted(heroes, sent)
    assert waiting(heroes) == ["Nova asks for an award of 20 Karma: saved the dam"]


def test_a_slip_cannot_guess_at_a_secret(heroes):
    heroes("character edit Ada --power Telepathy=Gd --secret --note latent")
    guess = written(heroes, "Ada", "stunt add", name="Ada", stunt="Probe", power="Telepathy")
    assert pasted(heroes, guess)["skipped"] == 1


def test_a_purchase_is_priced_afresh_and_keeps_its_note(heroes):
    heroes("award Ada 5000 wealth")
    sent = written(heroes, "Ada", "advance", name="Ada", trait="Agility", to=33, note="gym -- daily")
    heroes("advance Ada Agility --to 32")
    pasted(heroes, sent.replace("--note", "\u2014note"))
    (request,) = heroes("requests")["requests"]
    assert (request["price"], request["note"]) == (330, "gym -- daily")


def test_a_player_can_bank_and_set_a_goal_by_slip(heroes):
    heroes("award Ada 50 pluck")
    bank = written(heroes, "Ada", "bank", name="Ada", amount=TO_FILL).replace("AMOUNT", "30")
    pasted(heroes, bank + written(heroes, "Ada", "goal", name="Ada", what="agility", to="next"))
    heroes.script("approve 5\napprove 6")
    assert heroes.show("Ada", "karma.advancement") == 30 and "Agility" in heroes.show("Ada", "goal.what")


@pytest.mark.parametrize("system", ["faserip", "gurps", "storypath"])
@pytest.mark.parametrize("name", ['Kit "Ace" O\'Neil', "D\u2019Arcy"])
def test_every_game_takes_slips_whatever_the_hero_is_called(table, system, name):
    table(f"init Test --system {system}")
    with Campaign.open(table.path) as campaign:
        stats = {"stats": "Ty Ty Ty Ty Ty Ty Ty"} if system == "faserip" else {}
        campaign.execute(campaign.command("character add", name=name, **stats))
    goal = written(table, name, "goal", name=name, what="a boat", price=9)
    chat = f"{award(table, hero=name, amount=2)}\n{goal}"
    assert pasted(table, curled(chat))["added"] == 2
    assert waiting(table)[1] == f'{name} asks for the goal "a boat" at 9'
    assert pasted(table, json.dumps({"messages": [{"content": straightened(chat)}]}))["known"] == 2


MARGINS = [
    "",
    "> ",
    ">> > ",
    "[19:{minute}] Sam Lee: ",
    "\u200e[02/01/2027, 7:{minute}:10\u202fPM] Sam: > ",
    "1/2/27, 19:{minute} - Sam: ",
    "19:{minute} <sam_2> ",
    "Sam: ",
    "2027-01-02 19:{minute}\tsam\t",
]
WORDS = [
    "the",
    "dam",
    "Bo's",
    '"big one"',
    "well-earned",
    "#12",
    "[sic]",
    "50%",
    "Zoë",
    "C:\\x",
    "at 9:30",
    "$5",
]


def curled(text):
    opened = text.replace(' "', " \u201c").replace('\u201c"', "\u201c\u201c")
    return opened.replace('"', "\u201d").replace("'", "\u2019")


def mangled(text, chance):
    if chance.random() < 0.5:
        text = curled(text)
    text = text.replace("--", chance.choice(["--", "\u2014", "\u2013"]))
    text = f"{chance.choice(['', 'the usual: ', 'ok'])}{text} ta"
    lines, margin = textwrap.wrap(text, chance.randint(32, 90)), chance.choice(MARGINS)
    return "\n".join(margin.format(minute=chance.randint(10, 59)) + line for line in lines)


@pytest.mark.parametrize("seed", range(5))
def test_a_slip_means_the_same_however_a_chat_mangles_it(seed):
    chance = random.Random(seed)
    for _ in range(200):
        reason, note = (" ".join(chance.choices(WORDS, k=chance.randint(1, 12))) for _ in range(2))
        sent = f'[slip:7f3a2c9b1e41] Ada asks: award Ada 20 "{reason}" --note "{note}" [end]'
        chat = "\nSam: lol\n".join(mangled(sent, chance) for _ in range(3))
        found, *others = slips_in(chat)
        assert not others, chat
        words = words_of(straightened(found.text))
        assert words == ["Ada", "asks:", "award", "Ada", "20", reason, "--note", note], chat


def test_someone_who_speaks_between_the_lines_of_a_slip_is_not_in_it():
    chat = '[19:02] Sam: [slip:7f3a2c9b1e41] Ada asks: note "the\n[19:02] Kim: lol\n[19:03] Sam: dam" [end]'
    assert slips_in(chat)[0].text == 'Ada asks: note "the dam"'


@pytest.mark.parametrize(
    "chat",
    [
        '[slip:7f3a2c9b1e41] Ada asks: note "the\n[19:03] Sam: dam" [end]',
        'Sam,"[slip:7f3a2c9b1e41] Ada asks: note ""the dam"" [end]"',
    ],
)
def test_a_slip_is_read_from_part_of_a_chat_and_from_its_csv(chat):
    assert slips_in(chat)[0].text == 'Ada asks: note "the dam"'


def test_a_slip_cannot_hold_an_option_that_is_meant_for_imports(heroes):
    edited = award(heroes).replace('award Ada 20 "saved the dam"', "bank Ada 5 --imported")
    answer = pasted(heroes, f"{edited}\n{award(heroes)}")
    assert 'cannot hold "imported"' in left_out(answer)[0]
    assert len(waiting(heroes)) == 1
