"""No button reveals by accident."""

import pytest

from cli.application import Asked, Presence, Request, Stored
from cli.application.controls.conversation import Conversation
from cli.application.controls.presses import Press
from cli.application.controls.steps import QuestionStep, ResultStep
from ledger import Campaign
from tests.cli.conversation.talker import Talker
from tests.projections.test_secrets import STATS

PSI = "power add Spy Mind --source psi --secret\nability add Spy Lift --power Mind --points 30 --secret"
WAITING = {
    "Done": ("storypath", "roll Spy Athletics+Might --enhancement 3 -d 8"),
    "Inflict damage": ("storypath", 'attack Spy Ada "Close Combat+Might" --enhancement 6 -d 8'),
    "Use": ("gurps", f"{PSI}\nenhance Spy Lift --percent 10 -d 2,2,2"),
    "Maintain": ("gurps", f"{PSI} --ongoing\nenhance Spy Lift --percent 10 -d 2,2,2"),
    "Aid": ("faserip", "damage Spy 500 --kill -d 1"),
}


@pytest.fixture
def judge(table):
    """Given a game and a script, the Judge of a campaign with Ada and a secret Spy."""
    opened = []

    def playing(system, script=""):
        sheet = STATS * (system == "faserip")
        table(f"init Test --system {system}")
        table.script(f"character add Ada {sheet}\nsession start\ncharacter add Spy {sheet} --npc --secret")
        table.script(script)
        opened.append(Campaign.open(table.path))
        return Talker(opened[0])

    yield playing
    opened[0].close()


def waiting_key(talker, label):
    buttons = Conversation(talker.application).buttons
    offered = (way for _, advice in talker.application.choices(buttons.view) for way in advice.suggestions)
    return next(key for key in buttons.keys(offered) if key.label.startswith(label))


def told(table):
    return table.text("log --players") + table.text("recap")


@pytest.mark.parametrize("label", WAITING)
def test_a_step_that_follows_from_a_secret_entry_is_secret_and_counts_once(table, judge, label):
    system, script = WAITING[label]
    talker = judge(system, f"{script} --secret")
    press = waiting_key(talker, label).press
    dice = {"dice": "2 2 2"} if label == "Maintain" else {}
    assert talker.send(press, nonce="once", **dice).entry.secret
    assert talker.send(press, nonce="once", **dice).repeated
    assert "Spy" not in told(table)


def test_a_step_after_a_whisper_is_a_whisper_whoever_takes_it(judge):
    talker = judge("storypath", "roll Ada Athletics+Might --enhancement 3 -d 8 --whisper Ada")
    player = Talker(talker.campaign, "Ada")
    player.send(waiting_key(player, "Done").press)
    assert (talker.last.verb, talker.last.whisper) == ("done", ("@2",))


def test_a_step_after_a_public_entry_is_public(judge):
    talker = judge(
        "storypath", "roll Ada Athletics+Might --enhancement 3 -d 8\nroll Spy Athletics+Might -d 8 --secret"
    )
    assert not talker.send(Press("done", {"name": "@2"})).entry.secret


def test_the_keys_on_a_secret_result_say_that_they_are_secret(judge):
    talker = judge("gurps")
    result = talker.send(Press("damage", {"name": "Ada", "amount": 1, "secret": True}))
    assert "in secret" in result.keys[0].detail
    assert talker.tap(result, "Spy too").entry.secret


@pytest.mark.parametrize(("answer", "known"), [("Reveal them", True), ("Keep this secret", False)])
@pytest.mark.parametrize(
    ("system", "verb", "values"),
    [
        ("faserip", "initiative", {"foes": ("Spy",)}),
        ("faserip", "roll", {"who": ("Spy",), "trait": "A"}),
        ("gurps", "damage", {"name": "Spy", "amount": 1}),
        ("storypath", "initiative", {"who": ("Ada", "Spy"), "skill": "Athletics"}),
    ],
)
def test_a_tap_that_would_show_a_secret_character_asks_first(
    table, judge, system, verb, values, answer, known
):
    talker = judge(system)
    question = talker.send(Press(verb, values))
    assert isinstance(question, QuestionStep) and "Spy" in question.title and talker.last.number == 4
    assert [key.label for key in question.keys] == ["Reveal them", "Keep this secret"]
    assert talker.tap(question, answer).entry.secret != known
    assert talker.application.view(players=True).knows("@4") == known
    assert isinstance(talker.send(Press(verb, values)), ResultStep if known else QuestionStep)


def test_minions_who_were_prepared_in_secret_have_their_names_in_a_public_fight(table, judge):
    talker = judge("faserip")
    added = talker.send(
        Press(
            "character add", {"name": "Ninja", "stats": "Gd " * 7, "minion": True, "count": 3, "secret": True}
        )
    )
    talker.tap(talker.tap(added, "Roll initiative"), "Reveal them")
    assert "Ninja 3" in table.text("fight --players")
    table.script("attack Ninja Ada -d 1,1,1\ninitiative\nfight end")
    assert "Ada fought Ninja x3" in told(table) and "someone" not in told(table)
    assert "Spy" not in told(table)


def test_a_group_that_was_kept_secret_is_asked_about_again_when_it_attacks(table, judge):
    talker = judge("faserip", f"character add Ninja {STATS} --minion --count 2 --secret\ninitiative Ninja")
    question = talker.send(Press("attack", {"who": ("Ninja",), "target": ("Ada",), "dice": "1 1"}))
    talker.tap(question, "Reveal them")
    assert "Ninja 2 attacks Ada" in told(table)


def test_the_prompt_asks_about_initiative_and_takes_any_other_typed_name_as_meant(judge):
    talker = judge("faserip")

    def typed(verb, **fields):
        request = Request(talker.campaign.command(verb, **fields), presence=Presence.TABLE)
        return request, talker.application.submit(request)

    request, outcome = typed("initiative", foes="Spy")
    assert isinstance(outcome, Asked)
    assert talker.application.submit(request.changed(outcome.question.answers[-1])).entry.secret
    assert isinstance(typed("damage", who="Spy", amount=1)[1], Stored)


def test_a_players_step_after_what_was_kept_from_them_is_public_and_counts_once(judge):
    script = f"{PSI.replace(' --secret', '')}\nenhance Spy Lift --percent 10 -d 2,2,2 --secret"
    player = Talker(judge("gurps", script.replace("Spy", "Ada")).campaign, "Ada")
    press = Press("use", {"name": "Ada", "ability": "Lift"})
    assert not player.send(press, nonce="once").entry.secret
    assert player.send(press, nonce="once").repeated


GIFTS = "character edit Ada --note x --power Xyzzy=Gd --attack Plugh=edged,damage=9 --real-name Quill"


@pytest.mark.parametrize(("answer", "known"), [("Reveal it", True), ("Keep this secret", False)])
@pytest.mark.parametrize(
    ("word", "verb", "values"),
    [
        ("Xyzzy", "character edit", {"name": "Ada", "power": ("Xyzzy=Am",), "note": "x"}),
        ("Plugh", "character edit", {"name": "Ada", "attack": ("Plugh=blunt,damage=9",), "note": "x"}),
        ("Xyzzy", "roll", {"who": ("Ada",), "trait": "Xyzzy"}),
    ],
)
def test_a_tap_that_would_show_a_secret_feature_asks_first(table, judge, word, verb, values, answer, known):
    talker = judge("faserip", f"{GIFTS} --secret")
    question = talker.send(Press(verb, values))
    assert question.title == f"The players do not know of Ada's {word} yet. Reveal it?"
    talker.tap(question, answer)
    assert (word in told(table) + table.text("show Ada --players")) == known


def test_a_tap_on_what_is_known_asks_nothing_and_a_typed_reveal_is_told(table, judge):
    talker = judge("faserip", f"{GIFTS} --secret")
    assert not talker.send(Press("character edit", {"name": "Ada", "gear": ("Rope",)})).entry.secret
    assert table("roll Ada Xyzzy -d 50")["revealed"] == ["Ada's Xyzzy"]
    assert "revealed" not in table("roll Ada Xyzzy -d 50")


@pytest.mark.parametrize(
    "asked", ["stunt add Ada Frotz --power Xyzzy", "character edit Ada --real-name Frotz"]
)
def test_an_approval_that_is_kept_secret_is_a_whisper_to_the_asker(table, judge, asked):
    talker = judge("faserip", f'{GIFTS} --whisper Ada\nrequest Ada "{asked}"')
    talker.tap(talker.send(Press("approve", {"entry": talker.last.number})), "Keep this secret")
    assert (talker.last.verb, talker.last.whisper) == ("approve", ("@2",))
    assert "Frotz" in table.text("show Ada --as-player Ada")
    assert "Frotz" not in told(table) + table.text("show Ada --players")


@pytest.mark.parametrize("options", [{}, {"need": "red"}])
def test_a_players_use_of_what_only_they_know_is_a_whisper_and_counts_once(table, judge, options):
    player = Talker(judge("faserip", f"{GIFTS} --whisper Ada\naward Ada 200 x").campaign, "Ada")
    assert not player.send(Press("roll", {"who": ("Ada",), "trait": "A"})).entry.secret
    press = Press("roll", {"who": ("Ada",), "trait": "Xyzzy", **options})
    assert player.send(press, nonce="once").entry.whisper == ("@2",)
    assert player.send(press, nonce="once").repeated
    assert "Xyzzy" not in told(table)


@pytest.mark.parametrize("step", ["turn", "initiative", "fight end", "session end"])
def test_a_secret_fight_goes_on_and_ends_in_secret(table, judge, step):
    judge("faserip", f"initiative Spy --secret\ndamage Spy 500 --secret\n{step}")
    assert table("log --last 1")["entries"][0]["secret"] == (step != "session end")
    assert not {"fight", "fought", "initiative"} & set(told(table).lower().split())


def test_a_fight_that_players_have_seen_ends_in_public(table, judge):
    judge("faserip", "initiative Spy --secret\nattack Spy Ada -d 1\nfight end")
    assert "The fight ends" in told(table)


def test_players_have_no_rounds_until_they_see_someone_in_the_order(table, judge):
    talker = judge("storypath", "initiative Ada,Spy Athletics --secret\nround")
    assert talker.application.view(players=True).state.scene.round == 0
    assert "round" not in told(table).lower()
    table.script("character add Bo\ninitiative Bo Athletics\nround")
    assert talker.application.view(players=True).state.scene.round == 3
    assert "Round 3" in told(table)


MASK = 'character edit Ada --note x --real-name "Jo Quill" --secret-identity'
QUILL = "The players do not know of Ada's real name yet. Reveal it?"


def typed_by(talker, presence, verb, remarks=None, **fields):
    request = Request(talker.campaign.command(verb, **fields), remarks=remarks or {}, presence=presence)
    return talker.application.submit(request)


@pytest.mark.parametrize(
    ("verb", "values"),
    [
        ("note", {"text": "It was JO  QUILL's car"}),
        ("award", {"who": ("Ada",), "amount": 5, "reason": "as Jo Quill"}),
        ("thread open", {"title": "Jo Quill is late"}),
        ("character edit", {"name": "Ada", "about": "Jo Quill by day"}),
        ("damage", {"who": ("Ada",), "amount": 1, "note": "Jo Quill trips"}),
    ],
)
def test_a_secret_real_name_in_public_words_is_asked_about(table, judge, verb, values):
    talker = judge("faserip", MASK)
    question = talker.send(Press(verb, values))
    assert question.title == QUILL
    talker.tap(question, "Keep this secret")
    assert "quill" not in (told(table) + table.text("show Ada --players")).lower()
    table("undo")
    talker.tap(talker.send(Press(verb, values)), "Reveal it")
    assert "quill" in (told(table) + table.text("show Ada --players")).lower()


@pytest.mark.parametrize(
    ("script", "text", "remarks", "is_asked"),
    [
        (MASK, "Jo Quill", {}, True),
        (f"{MASK}\ncharacter retire Ada", "Jo Quill", {}, True),
        (MASK.replace("--secret-identity", "--secret"), "Jo Quill", {}, True),
        (MASK.replace("Jo Quill", "\u5c71\u7530"), "\u5f7c\u306f\u5c71\u7530\u3060", {}, True),
        (f"{MASK}\ncharacter add Bo {STATS}", "Jo Quill", {"whisper": ("Bo",)}, True),
        (MASK, "Jo Quill", {"whisper": ("Ada",)}, False),
        (MASK, "Jo Quill", {"secret": True}, False),
        (MASK, "Jo Quillon", {}, False),
        (MASK.replace("--secret-identity", ""), "Jo Quill", {}, False),
    ],
)
def test_a_typed_real_name_is_asked_about_if_it_is_news_and_never_in_a_script(
    judge, script, text, remarks, is_asked
):
    talker = judge("faserip", script)
    for presence in (Presence.TABLE, Presence.SHELL):
        assert isinstance(typed_by(talker, presence, "note", remarks, text=text), Asked) == is_asked
    assert isinstance(typed_by(talker, Presence.NOBODY, "note", remarks, text=text), Stored)


def test_a_real_name_is_found_on_the_form_that_gives_it_and_in_a_request(judge):
    talker = judge("faserip", f"{MASK}\nrequest Ada \"note 'Jo Quill is ill'\"")
    assert talker.send(Press("approve", {"entry": talker.last.number, "everyone": True})).title == QUILL
    sheet = {"name": "Bo", "stats": "Gd " * 7, "real_name": "Al Vane", "secret_identity": True}
    assert "Bo's real name" in talker.send(Press("character add", sheet | {"about": "Al Vane bakes"})).title
    assert isinstance(talker.send(Press("character add", sheet)), ResultStep)


@pytest.mark.parametrize("system", ["faserip", "gurps", "storypath"])
def test_the_judge_is_told_first_that_players_can_read_about_someone_without_stats(table, judge, system):
    talker, person = judge(system), {"name": "Ro", "no_stats": True, "about": "a traitor"}
    form = talker.send(Press("character add", {"no_stats": True}, form=True))
    assert next(it.hint for it in form.fields if it.param.name == "about").startswith("Players can read")
    assert "Ro's description" in typed_by(talker, Presence.SHELL, "character add", **person).question.text
    talker.tap(talker.send(Press("character add", person | {"npc": True})), "Keep this secret")
    assert "traitor" not in told(table)
    assert isinstance(talker.send(Press("character add", person | {"name": "Mo"})), ResultStep)
    assert "Players can read Mo's description" in table.text("character edit Mo --about kind --dry-run")
    assert isinstance(
        typed_by(talker, Presence.SHELL, "character edit", name="Ro", about="x", remarks={"secret": True}),
        Stored,
    )
