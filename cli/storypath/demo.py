"""Three Scions of Saltmarsh, and their first two evenings."""

import random
from collections.abc import Iterator

from cli.verbs.games import Demo
from ledger.storypath.state import StorypathState

STORY = """
character add Ilsa --trait Close=3 --trait Might=3 --trait Stamina=3 --weapon Spear=lethal --player Sam
character add Teo --trait Subterfuge=3 --trait Dexterity=3 --trait Firearms=2 --weapon Revolver=lethal --player Noor
character add Amara --trait Occult=3 --trait Intellect=3 --trait Resolve=3 --weapon Staff --player Jo
character add Watchman --npc --trait Subterfuge=1 --trait Composure=2
character add Draugr --npc --trait Close=2 --trait Might=3 --trait Stamina=2 --soft-armor 1 --weapon Axe=lethal

session start "The Tide Museum"
scene "After closing time"
roll Teo Subterfuge+Dexterity --difficulty 2 --path --complication Alarm=1 -d 8,9,10,8,2,3,8
buyoff Teo Alarm
stunt Teo complicate 1 --target Watchman --note "the foghorn covers his steps"
stunt Teo twist --note "the loading door was left ajar"
done Teo
roll Watchman Subterfuge+Composure --target Teo -d 3,6,7
done Watchman
action start "Read the Stone" --milestones 2 --intervals 3 --side Amara
roll Amara Occult+Intellect --difficulty 2 --toward Read -d 1,3,4,4,6,7
roll Ilsa Athletics+Might --helping Amara --note "she turns it to the light" -d 8,9,2
roll Amara Occult+Intellect --difficulty 3 --toward Read -d 9,2,2,5,6,7
roll Amara Occult+Intellect --difficulty 2 --toward Read --momentum 1 -d 8,3,5,2,6,4,9
award party 20 "read the stone"
undo --note "2 was meant"
award party 2 "read the stone"
session end

session start "The Barrow"
scene "Under the dunes"
initiative Ilsa,Teo,Draugr "Close Combat" -d 8,9,2,4,3,8,5,6
mark the-fight
attack Ilsa Draugr "Close Combat+Might" --weapon Spear -d 8,9,8,9,2,3
stunt Ilsa inflict-damage
stunt Ilsa counterattack 2
defend Teo -d 4
attack Draugr Teo "Close Combat+Might" --weapon Axe -d 9,8,3,4,6
stunt Draugr inflict-damage
stunt Draugr knockdown 1
done Draugr
round
attack Teo Draugr Firearms+Dexterity --kind ranged --weapon Revolver -d 10,10,8,9,2,8,9
buyoff Teo prone
stunt Teo the-last-shot
attack Ilsa Draugr "Close Combat+Might" -d 8,8,9,3,4,7
stunt Ilsa establish-grapple 1
stunt Ilsa takedown 1
mark draugr-down
award party 3 "held the barrow"
spend Amara 3 "a Specialty in runes"
session end
"""

HEROES = {
    "Ilsa": ('"Close Combat+Might" --weapon Spear', "Athletics+Might"),
    "Teo": ("Firearms+Dexterity --kind ranged --weapon Revolver", "Subterfuge+Dexterity"),
    "Amara": ("Occult+Resolve --weapon Staff", "Occult+Intellect"),
}
PLACES = ("the salt pans", "the ferry", "the drowned chapel", "the cannery", "the dunes", "the sea caves")
TACTICS = ("knockdown 1", "counterattack 1", "feint 1", "knock-back", "critical", "disarm 1")


def evening(chance: random.Random, state: StorypathState) -> Iterator[str]:
    number = state.session.number + 1 if state.session else 1
    yield f'session start "Omens at {chance.choice(PLACES)}"'
    # Every action keeps its name for good, so a long campaign has fewer of them as it goes.
    toward = f'"Riddle {number}"' if number.bit_count() <= 2 else ""
    for place in chance.sample(PLACES, 3):
        yield f'scene "At {place}"'
        yield from _inquiry(chance, toward)
        toward = ""
        yield from _fight(chance)
    yield f'award party {chance.randint(2, 4)} "kept Saltmarsh safe, night {number}"'
    yield f'spend {chance.choice(list(HEROES))} 5 "training"'
    yield "session end"


def _inquiry(chance: random.Random, action: str) -> Iterator[str]:
    if action:
        yield f"action start {action} --milestones 4 --intervals 2 --side party"
    for hero, (_, pool) in [*HEROES.items()] * (1 + bool(action)):
        roll = f"roll {hero} {pool} --difficulty {chance.randint(1, 2)}" + f" --toward {action}" * bool(
            action
        )
        yield roll + " --momentum 1" if chance.random() < 0.3 and not action else roll
        yield f"done {hero}"


def _fight(chance: random.Random) -> Iterator[str]:
    yield from (f"heal {who}" for who in (*HEROES, "Draugr"))
    yield "initiative party,Draugr Athletics"
    for _ in range(3):
        yield "defend Draugr"
        yield "stunt Draugr defend 2"
        for hero, (attack, _) in HEROES.items():
            yield f"attack {hero} Draugr {attack}" + " --momentum 1" * (chance.random() < 0.3)
            yield from (f"buyoff {hero} prone", f"stunt {hero} inflict-damage")
            yield f"stunt {hero} {chance.choice(TACTICS)}"
        yield f'attack Draugr {chance.choice(list(HEROES))} "Close Combat+Might"'
        yield from ("stunt Draugr inflict-damage", f"stunt Draugr {chance.choice(TACTICS)}", "done Draugr")
        yield "round"


DEMO = Demo(
    "Saltmarsh",
    STORY,
    evening,
    tour=(
        ("Every success of a roll is accounted for", "replay --from 9 --to 13"),
        ("A fight, retold from its entries", "replay --from the-fight --to draugr-down"),
        ("Where it stood at its end", "fight --as-of draugr-down"),
        ("Failure feeds Momentum", "statement Momentum --last 8"),
        ("A mistake is struck, never erased", 'log --all --search "read the stone" --kind award --last 2'),
    ),
    next_steps=(
        'attack Ilsa Draugr "Close Combat+Might" --kind grapple',
        "stunt list Ilsa",
        "why Draugr injuries",
        "play",
        "serve",
    ),
)
