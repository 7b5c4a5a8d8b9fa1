import pytest


@pytest.fixture
def ada(heroes):
    heroes.script("stunt add Ada Boom --power Flight\naward Ada 500 savings")
    return heroes


def test_s1_every_attempt_costs_100_earned_and_karma_on_the_roll_is_extra(ada):
    ada.plays("""
        stunt try Ada Boom -d 1
        stunt try Ada Boom -k 10 -d 85
        show Ada => karma.earned=300 karma.luck=26 stunts.Boom.successes=1
    """)


@pytest.mark.parametrize(
    ("successes", "color"), [(0, "red"), (1, "yellow"), (4, "yellow"), (5, "green"), (9, "green")]
)
def test_s2_the_color_needed_eases_with_successes(ada, successes, color):
    ada(f"stunt add Ada Loop --power Flight --successes {successes}")
    assert ada("stunt try Ada Loop -d 1")["rolls"][0]["need"] == color


def test_s2_the_tenth_success_masters_a_stunt(ada):
    ada("stunt add Ada Loop --power Flight --successes 9")
    kinds = [event["kind"] for event in ada("stunt try Ada Loop -d 36")["events"]]
    assert kinds[-2:] == ["stunt_practice_succeeded", "stunt_mastered"]
    ada.plays("stunt try Ada Loop => refused roll\nroll Ada Loop\nshow Ada => karma.earned=400")


def test_s3_the_reply_to_a_failed_first_attempt_says_that_it_may_be_forbidden(ada):
    assert "stunt forbid" in ada.text("stunt try Ada Boom -d 1")
    ada.plays("stunt forbid Ada Boom\nstunt try Ada Boom => refused allow\nstunt allow Ada Boom")
    assert "stunt forbid" not in ada.text("stunt try Ada Boom -d 1")


def test_s4_a_stunt_follows_its_power_unless_it_has_a_rank(ada):
    ada.plays("""
        stunt add Ada Fixed --power Flight --rank Gd
        stunt add Ada Copy --power Flight --duplicates-cost 2
        adjust Ada Flight 10 training
        show Ada => stunts.Boom.rank=Incredible stunts.Fixed.rank=Good stunts.Copy.rank=Remarkable
    """)


def test_mastery_lists_each_standing_attempt_with_its_whole_cost(ada):
    ada.script("""
        stunt try Ada Boom -d 1
        stunt try Ada Boom -k ask -d 80
        pay Ada
        stunt try Ada Boom -d 99
        undo
    """)
    (boom,) = ada("stunt list Ada")["stunts"]
    assert [(it["entry"], it["cost"], it["success"]) for it in boom["history"]] == [
        (6, 100, False),
        (7, 115, True),
    ]
    assert (boom["needs"], boom["least_to_master"]) == ("yellow", 900)
