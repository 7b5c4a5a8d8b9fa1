"""A merge loses or doubles what it does not know of, so every verb and every field of a sheet must be placed."""

from copy import deepcopy
from dataclasses import fields, is_dataclass

import pytest
from msgspec import Struct, structs

from ledger import Campaign
from ledger.copies.facts import Subject, figures, read, states
from ledger.log.history import History
from ledger.system import load_system, system_names
from tests.copies.campaigns import PLAIN, played

# The verbs that move values on from where they stand, or touch no fact.
COMMON_PLAY = """acknowledge, advance, approve, award, character add, check, decline, dice, downtime, heal, init, mark,
    note, redo, request, revert, roll, session add, session end, session recount,
    session start, spend, thread close, thread note,
    thread open, penalize, turn, undo, wait"""
PLAY = {
    "faserip": """adjust, adventure end, adventure start, aid, attack, backfill, bank, buy, condition, damage, deed,
        defeat, defend, dismiss, effect add, effect end, escape, fight end, hold, initiative, pass, pay,
        pool create, pool dissolve, pool give, pool join, pool leave, pool lock, pool unlock, rally, resist, revive,
        gift, release, soften, stunt add, stunt try, use, victory""",
    "gurps": """cripple, damage, deduct, effort, enhance, fatigue, improvise, link, maintain, recover, stun, unlink,
        use""",
    "storypath": """action extend, action grant, action lose, action skip, action start, attack, buyoff, defend, done,
        initiative, injure, momentum add, momentum spend, ready, recover, round, scene, stunt""",
}
# The fields that no edit states.
COMMON_UNSTATED = "group, absent, stopped_at, renamed, late_stats"
UNSTATED = {
    "faserip": """mind, effects, weekly, open_roll, due, defense, body.negative_lost, body.condition, body.since,
        body.holds, body.wakes_at, body.must_roll_to_wake, body.healing_since, body.hurt_at, body.recovered_on,
        body.spared, stunts.columns, stunts.number, stunts.spent, stunts.mastered, talents.double, raised,
        strain, shopped_at""",
    "gurps": """stunts, failures, injury, rested, invested, powers.check_owed, powers.crippled, powers.crippled_until,
        abilities.used, abilities.offline_until""",
    "storypath": "injuries, severed, status, fight, weapons.state",
}
# Where the state keeps the sheets, and one that has something in each of its lists.
SHEETS = {
    "faserip": (
        "heroes",
        f"""character add Ada {PLAIN} --power Flight=Rm --talent Guns --contact Jo --quirk Shy --gear Rope,note=old
        character edit Ada --tag student --attack Claws=edged --protection Flight=cold --note grown
        stunt add Ada Loop --power Flight""",
    ),
    "gurps": (
        "sheets",
        """character add Ada --skill Stealth=12 --trait Luck
        power add Ada Light --source super
        ability add Ada Laser --power Light --points 40 --enhancement Range=1 --limitation Fickle""",
    ),
    "storypath": ("sheets", "character add Ada --trait Might=2 --weapon Spear=lethal"),
}


def names(*lists):
    return {name.strip() for text in lists for name in text.split(",")}


@pytest.mark.parametrize("game", system_names())
def test_every_verb_either_states_facts_or_is_play(game):
    system = load_system(game)
    assert {verb for verb in system.commands if not states(system, verb)} == names(COMMON_PLAY, PLAY[game]), (
        "Add a verb that says what a value is to `_STATING` or to its game's `SheetFacts.verbs`, and any other here."
    )


def leaves(record, unstated, path=""):
    """Each field's path, with the record that holds it and its name."""
    for field in structs.fields(record) if isinstance(record, Struct) else fields(record):
        value, place = getattr(record, field.name), path + field.name
        inner = next(iter(value.values()), None) if isinstance(value, dict) else value
        if place not in unstated and (isinstance(inner, Struct) or is_dataclass(inner)):
            yield from leaves(inner, unstated, f"{place}.")
        else:
            yield place, record, field.name


def another(value):
    if isinstance(value, dict):
        return {name: another(part) for name, part in value.items() if part is not None}
    if isinstance(value, list | tuple):
        return value[:0]
    return (
        f"{value}x" if isinstance(value, str) else not value if isinstance(value, bool) else (value or 0) + 1
    )


@pytest.mark.parametrize("game", system_names())
def test_every_field_of_a_sheet_is_a_fact_or_is_never_stated(game, tmp_path):
    kept_in, script = SHEETS[game]
    table = played(tmp_path / "test.karma", f"init Test --system {game}\n{script}")
    unstated, ada = names(COMMON_UNSTATED, UNSTATED[game]), Subject(who="@2")
    with Campaign.open(table.path) as campaign:
        stored = campaign.history()
        history = History(stored.log, stored.number, deepcopy(stored.state))
        before, unread = (read(history, ada), figures(history, ada)), set()
        for record in (history.state.roster[ada.who], getattr(history.state, kept_in)[ada.who]):
            for place, holder, name in leaves(record, unstated):
                value = getattr(holder, name)
                force = structs.force_setattr if isinstance(holder, Struct) else object.__setattr__
                force(holder, name, value if place in unstated else another(value))
                if (read(history, ada), figures(history, ada)) == before:
                    unread.add(place)
                force(holder, name, value)
    assert unread == unstated, (
        f"Put a field that an edit can change in ledger/{game}/facts.py and in `SHEETS`, and any other in `UNSTATED`."
    )
