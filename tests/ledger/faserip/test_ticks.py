"""Effects that change Health at intervals (H13)."""

from copy import deepcopy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ledger import Campaign
from ledger.common.clock import DAY
from ledger.faserip.health.recovery import WaitCutShort, pass_time
from ledger.faserip.rolls.effects import begin_effect
from ledger.faserip.rolls.feats import Boost
from ledger.faserip.system import SYSTEM
from ledger.model.decision import Decision, Occasion
from ledger.model.dice import Dice
from tests.table import Table

CAST = """
character add Ada --stats "Ex Rm Gd Ex Ty Gd Ex" --earned 200
character add Bo --stats "In Gd Rm Rm Ty Ex Gd" --power Hide=Gd --armor Hide --earned 0
character add Thug --minion --stats "Gd Ty Ty Ty Pr Pr Pr"
session start
"""


@pytest.fixture
def pier(table):
    """Ada has 80 Health and Karma, Bo 110 and none, and the thug 28."""
    table.script(f"init Pier --seed 1 --set karma.starting=once{CAST}")
    return table


def test_the_tick_at_the_end_counts_and_armor_does_not(pier):
    begun = pier.text('effect add Bo all --name burning --health -10 --every "1 turn" --lasts "3 turns"')
    assert 'Bo is under "burning", loses 10 Health every turn, for 3 turns' in begun
    assert 'Bo loses 30 Health to "burning"' in pier.text("wait 5 turns")
    assert (pier.show("Bo", "health"), pier.show("Bo", "effects")) == (80, {})


def test_regeneration_stops_at_full_health(pier):
    pier.script('damage Bo 25\neffect add Bo all --health 10 --every "2 turns"\nwait 3 turns')
    assert pier.show("Bo", "health") == 95
    assert "regeneration (regains 10 Health every 2 turns)" in pier.text("show Bo")
    pier("wait 3 turns")
    assert pier.show("Bo", "health") == 110


def test_a_wait_stops_at_the_tick_that_empties_health(pier):
    pier("effect add Bo all --name poison --health -50")
    told = pier.text("wait 10 turns -d 99,4")
    assert "Bo is unconscious for 4 turns" in told
    assert "The wait stops there, with 7 turns left" in told
    assert pier("wait 3 turns")["rolls"] == []
    assert (pier.show("Bo", "health"), pier.show("Bo", "status")) == (0, "unconscious")


def test_a_hero_with_karma_is_left_to_make_the_check(pier):
    pier.script("effect add Ada all --health -80\nwait 1 hour")
    assert pier.show("Ada", "due") == "kill"


def test_a_foe_whom_a_tick_fells_is_a_victory(pier):
    pier("effect add Thug all --health -10")
    assert "Victory over Thug" in pier.text("wait 1 hour")


def test_the_retired_do_not_tick(pier):
    pier.script('effect add Bo all --health -10 --every "2 turns"\nturn\ncharacter retire Bo\nwait 3 turns')
    pier.script("character return Bo\nturn")
    assert pier.show("Bo", "health") == 100


def test_ten_years_take_as_few_events_as_a_day(pier):
    pier.script(
        'effect add Bo all --health 7 --every "3 turns"\neffect add Bo all --health -4 --every "2 turns"'
    )
    assert len(pier("wait 1 day")["events"]) == len(pier("wait 520 weeks")["events"]) == 3


def test_players_are_not_told_the_name_of_a_secret_poison(pier):
    pier.script("effect add Bo all --name hemlock --health -1 --secret\nturn")
    told = pier.text("log --players")
    assert "Bo loses 1 Health to an effect" in told
    assert "hemlock" not in told


@pytest.mark.parametrize(
    ("options", "because", "status"),
    [
        ('--name odd --every "1 turn"', "needs --health", 2),
        ("--health 5 --every often", "not a length of time", 1),
        ('--health 5 --every "2 turns" --lasts "1 turn"', "would end before", 1),
    ],
)
def test_an_effect_that_could_never_tick_is_refused(pier, options, because, status):
    pier.refused(f"effect add Bo all {options}", status, because=because)


def test_intervals_that_never_fall_into_step_are_refused_for_a_very_long_wait(pier):
    for name, health, seconds in (("a", 9, 101), ("b", -1, 103), ("c", -1, 107), ("d", -1, 109)):
        pier(f'effect add Bo all --name x{name} --health {health} --every "{seconds} seconds"')
    pier.refused("wait 500 weeks", because="too long to fall into step")
    pier("wait 1 day")


class SameFaces(Dice):
    """Every die shows the same, however the wait is cut. Whoever rolls to wake does."""

    def __init__(self, face):
        self.face = face

    def draw(self, place, wanted, *occasion):
        return 99 if "waking" in wanted.purpose else min(self.face, wanted.sides), "given"


@pytest.fixture(scope="module")
def states(tmp_path_factory):
    found = []
    for rules in ("case", "classic"):
        table = Table(tmp_path_factory.mktemp(rules) / "pier.karma")
        table.script(f"init Pier --seed 1 --rules {rules}{CAST}damage Ada 30")
        for line in ("mark hurt", "damage Bo 110 -d 99,3", "condition Ada dying"):
            table(line)
            with Campaign.open(table.path) as campaign:
                found.append(deepcopy(campaign.history().state))
    return found


def waited(start, effects, stretches, face):
    """Waits out each stretch, going on wherever a tick stops it. Gives the sheets and those moments."""
    state, stops = deepcopy(start), []
    decision = Decision(SYSTEM, state, Occasion(99), SameFaces(face))
    for place, (hero, health, every, seconds) in enumerate(effects):
        who = list(state.heroes)[hero]
        begin_effect(decision, who, label=str(place), health=health, every=every, seconds=seconds)
    for seconds in stretches:
        end = state.clock + seconds
        while state.clock < end and len(stops) < 20:
            decision = Decision(SYSTEM, state, Occasion(99), SameFaces(face))
            pass_time(decision, end - state.clock, 0, Boost(at_once=True))
            harmed = (it for it in decision.events if it.kind == "effect_ticked" and it.points < 0)
            emptied = any(state.heroes[it.who].body.points == 0 == it.ago for it in harmed)
            assert any(isinstance(it, WaitCutShort) for it in decision.events) == (state.clock < end)
            stops += [state.clock] if emptied and state.clock < end else []
    for hero in state.heroes.values():
        # Only today's recovery counts.
        if hero.body.recovered_on != state.clock // DAY:
            hero.body.recovered_on = None
    return None if len(stops) == 20 else dict(state.heroes)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.data())
def test_one_long_wait_equals_many_short_ones(states, data):
    """No short wait holds more than one tick of an effect, so none of them leaps."""
    step = data.draw(st.sampled_from([6, 66, 1200, 7200]))
    effect = st.tuples(
        st.integers(0, 2),
        st.sampled_from([-30, -5, -2, -1, 1, 2, 6, 40]),
        st.integers(1, 6).map(step.__mul__),
        st.none() | st.integers(6, 200).map(step.__mul__),
    )
    start, effects = states[data.draw(st.integers(0, 5))], data.draw(st.lists(effect, min_size=1, max_size=4))
    steps, face = data.draw(st.sampled_from([7, 90, 300])), data.draw(st.sampled_from([2, 99]))
    if long := waited(start, effects, [step * steps], face):
        assert long == waited(start, effects, [step] * steps, face)
