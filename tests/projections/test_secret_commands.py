"""Players learn nothing of a secret from anything that they can send.

Two campaigns differ only in their secrets. Every verb that a player may use is sent to both, with each of its
options and with guesses at secret names. Answers, previews, refusals, questions and choices must be the same.
"""

import json
from contextlib import suppress
from itertools import chain, islice, product

import pytest

from cli.application import (
    Actor,
    Application,
    Asked,
    DieNeeded,
    Presence,
    Previewed,
    Refused,
    Request,
    Stored,
)
from ledger import Campaign, LedgerError
from ledger.command import params
from ledger.story.requests import Ask
from ledger.system import system_names
from projections.wording.narration import entry_json
from tests.projections.test_secrets import ADA, BO, STATS, UNIQUE, WORLDS, lines_in, whispered
from tests.table import Table

# A line that begins with ? is played in the first world only.
OPENINGS = {
    "faserip": f"""
        character add Ada {STATS} --power Flight=Ex --earned 60
        character add Bo {STATS} --earned 900
        character add Boss --stats "{{rank}} {{rank}} Gd {{rank}} Gd Gd Gd" --power {{word}}=Gd --armor {{low}} --npc
        character add Guard --stats "Gd Gd Gd Gd Gd Gd {{rank}}" --power {{word}}=Gd --earned {{big}} --npc
        ?character add Spy {STATS} --npc --secret
        stunt add Ada Loop --power Flight --successes 1
        pool create {{word}}-pool Ada,Bo --secret
        pool give {{word}}-pool Bo 400 --secret
    """,
    "gurps": """
        character add Ada --skill Stealth=12
        character add Bo
        character add Boss --npc --hp {big} --skill {word}=12
        character add Guard --npc
        ?character add Spy --npc --secret
        power add Ada Mind --source psi
        power add Boss {word} --source psi
        ability add Ada Lift --power Mind --points 30 --level 5 --ongoing
        link Circle Ada,Boss -d 3,3,3,3,3,3
    """,
    "storypath": """
        character add Ada --weapon Spear=lethal
        character add Bo
        character add Boss --npc --weapon {word}=lethal --weapon {word}-2=bashing --soft-armor {low}
        character add Guard --npc --weapon {word}=lethal
        ?character add Spy --npc --secret
        ?action start xyzzy-plot --milestones 3 --secret
    """,
}
EVERYWHERE = """
    character rename Guard {word}-guard --secret
    character rename Bo {word}-bo --secret
    ?character add Ghost --npc --secret {sheet}
    rules set dice=ask
"""
SITUATIONS = {
    "faserip": {
        "at rest": "",
        "an open roll": "roll Ada A --need red -k ask -d 20",
        "a secret open roll": "roll Ada A --need red -k ask -d {fair} --secret",
        "a fight": "initiative Boss,@5 -d 5,3",
        "a secret blow": "damage Ada 1 --stun --defer --note {word} --secret",
        "secret features": """
            ?character edit Ada --note x --power xyzzy=Am --talent xyzzy-lore --gear xyzzy-ring=Gd --secret
            ?character edit Ada --note x --protection Flight=xyzzy --protection xyzzy=blunt --secret
            ?stunt add Ada xyzzy-dive --power Flight --secret
            effect add Ada Psyche --name {word}-hex --secret
        """,
        "a foe felled in secret": "?damage @4 500 -d 1 --secret",
    },
    "gurps": {
        "at rest": "",
        "secret features": """
            ?power add Ada xyzzy --source xyzzy --secret
            ?ability add Ada xyzzy-ray --power xyzzy --points 10 --secret
            ?character edit Ada --note x --skill xyzzy=12 --secret
        """,
        "an impossible stunt": "improvise Ada Lift --as Shield --points 10 {doomed}",
    },
    "storypath": {
        "at rest": "",
        "secret features": "?character edit Ada --note x --weapon xyzzy=lethal --secret",
        "an attack on the boss": 'attack Ada Boss "Close Combat+Might" --enhancement 6 -d 8',
        "an attack on the guard": 'attack Ada @5 "Close Combat+Might" --enhancement 6 -d 8',
        "a secret roll": "roll Ada Athletics+Might --enhancement 1 --difficulty {low} -d 8 --secret",
    },
}
DOOMED = ("--impossible -d 6,6,5,1,2,2", "-d 1,2,2")
GUESSES = ("Bo", "Boss", "Guard", "Spy", "xyzzy-guard", "xyzzy-pool", "xyzzy-plot", "@6", "x")
# A blow that lands on the boss has another effect in each world, which anyone at the table would see.
SEEN_AT_THE_TABLE = ("Boss", "the boss")
MOST_FOR_A_VERB = 60


def campaign_in(folder, system, situation, number, confidant):
    world = {**WORLDS[number], "doomed": DOOMED[number], "sheet": STATS if system == "faserip" else ""}
    script = f"init Test --system {system} --seed {{seed}}\n"
    script += OPENINGS[system] + EVERYWHERE + SITUATIONS[system][situation]
    path = folder / f"{number}.karma"
    Table(path).text("run -", "\n".join(whispered(line, confidant) for line in lines_in(world, script)))
    return Campaign.open(path)


def candidates(view, command, param):
    """Values for a field, from what completion offers a player and from guesses."""
    annotation = str(command.model_fields[param.name].annotation)
    if "bool" in annotation:
        return [True]
    if param.choices:
        return list(param.choices)
    if param.refers in ("who", "any", *view.system.sorts):
        return list(GUESSES)
    offered = list(view.system.suggest(view.state, param.refers, ADA)) if param.refers else []
    if param.refers == "pool-of-dice":
        offered = ["Athletics+Might"]
    return [*offered[: 40 if param.positional else 2], *(["1", "400"] if "int" in annotation else ["xyzzy"])]


def requests(view):
    """For each verb: its arguments in many combinations, then each option that a player may give."""
    for command in view.system.commands.values():
        if command.player_options is None:
            continue
        subject, *arguments = [it for it in params(command) if it.positional]
        needed = [
            it
            for it in params(command)
            if it is not subject and (it.required or (it.refers and it in arguments))
        ]
        needed = [it for it in needed if it.name != subject.name]
        combinations = product(*(candidates(view, command, it) for it in needed))
        bases = [
            {subject.name: "Ada", **{it.name: value for it, value in zip(needed, values, strict=True)}}
            for values in islice(combinations, MOST_FOR_A_VERB)
        ]
        yield from ((command, base) for base in bases)
        for option in params(command):
            if option.name in command.player_options:
                yield from (
                    (command, {**bases[0], option.name: it}) for it in candidates(view, command, option)
                )


def things_asked_for(view):
    """Each command that can be requested, for the hero and for guesses at others, as `Application.ask` sends it."""
    for command in view.system.commands.values():
        needed = [it for it in params(command) if it.required or it.refers in ("who", "character")]
        if not command.requested_as:
            continue
        for name in ("Ada", "Spy", "xyzzy-guard", "@6"):
            values = {
                it.name: name if it.refers in ("who", "character") else candidates(view, command, it)[0]
                for it in needed
            }
            yield Ask, {"name": "Ada", "asked": command.of(values)}


def said(application, outcome):
    """All that a front end could show of an outcome."""
    match outcome:
        case Refused(error):
            parts = [type(error).__name__, str(error), error.field, error.advice]
        case Previewed(reply):
            parts = [reply.data, list(reply.blocks)]
        case Stored(entry, reply, _, undecided):
            view = application.view()
            questions = [application.question_for(it.id) for it in undecided]
            parts = [
                entry_json(view, entry),
                reply.data,
                list(reply.blocks),
                questions,
                list(application.choices(view)),
            ]
        case _:
            parts = [outcome]
    return UNIQUE.sub("", json.dumps(parts, default=repr))


class Discard(Exception):
    """Leaves a draft unstored."""


def played_through(campaign, command, values):
    """Every question on the way to the answer, and the answer."""
    heard = []
    with suppress(Discard), campaign.staged() as draft:
        application = Application(draft, Actor.player(ADA, real_dice=True))
        request = Request.of(command, values, Presence.TABLE)
        while True:
            outcome = application.submit(request)
            heard.append((type(outcome), said(application, outcome)))
            if isinstance(outcome, Asked):
                request = request._replace(declined=True)
            elif isinstance(outcome, DieNeeded):
                request = request._replace(dice=(*request.dice, {6: 3, 10: 8}.get(outcome.wanted.sides, 50)))
            else:
                raise Discard
    return heard


def everything_heard(campaign, situation):
    application = Application(campaign, Actor.player(ADA, real_dice=True))
    view = application.view()
    heard = {"choices": [(list, repr(list(application.choices(view))))]}
    heard["question"] = [(list, repr(application.question_for(ADA)))]
    played = set()
    for command, values in chain(requests(view), things_asked_for(view)):
        label = f"{command.verb} {values}"
        # Storing is slow, so one request is played to its end for each verb, stunt and target.
        shape = (command.verb, values.get("stunt"), values.get("target"))
        preview = application.write(command, {**values, "dry_run": True})
        heard[label] = [(type(preview), said(application, preview))]
        if isinstance(preview, Refused):
            with suppress(LedgerError):
                refusal = application.submit(Request.of(command, values, Presence.TABLE))
                heard[label].append((type(refusal), said(application, refusal)))
        elif shape not in played and not any(it in label or it in situation for it in SEEN_AT_THE_TABLE):
            played.add(shape)
            heard[label] += played_through(campaign, command, values)
    return heard


@pytest.mark.parametrize(
    ("system", "situation", "confidant"),
    [
        *((name, situation, "") for name in system_names() for situation in SITUATIONS[name]),
        ("faserip", "a secret open roll", BO),
        ("faserip", "a secret blow", BO),
        ("gurps", "at rest", BO),
        ("storypath", "a secret roll", BO),
    ],
)
def test_nothing_that_a_player_sends_tells_two_worlds_apart(tmp_path, system, situation, confidant):
    with (
        campaign_in(tmp_path, system, situation, 0, confidant) as one,
        campaign_in(tmp_path, system, situation, 1, confidant) as other,
        one.store.connected(),
        other.store.connected(),
    ):
        first, second = everything_heard(one, situation), everything_heard(other, situation)
    assert first.keys() == second.keys()
    for label, heard in first.items():
        for (_, text), (_, same) in zip(heard, second[label], strict=False):
            assert text == same, label
        assert "xyzzy" in label or "xyzzy" not in repr(heard), label
    assert {Previewed, Refused} <= {kind for heard in first.values() for kind, _ in heard}
