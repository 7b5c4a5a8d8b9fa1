"""The rescue crew of Cinder Gap, and their first three evenings."""

import random
from collections.abc import Iterator

from cli.verbs.games import Demo
from ledger.gurps.state import GurpsState

STORY = """
character add Winch --iq 12 --will 13 --ht 12 --fp 14 --skill Climbing=13 --player Sam
character add Updraft --dx 13 --iq 11 --ht 13 --skill Aerobatics=14 --trait Overconfidence --player Noor
character add Lantern --iq 13 --will 14 --fp 15 --skill Beam=14 --skill Meditation=14 --player Jo
character add Foreman --npc --iq 12 --will 13
power add Winch Psychokinesis --source super --talent 3
power add Updraft Air --source super --talent 2
power add Lantern Light --source super --talent 2
power add Lantern Psychokinesis --source super --talent 1
power add Foreman Stone --source spirit --talent 2
ability add Winch Telekinesis --power Psychokinesis --level 24 --points 108 --ongoing
ability add Updraft Telekinesis --power Air --level 16 --points 64 --limitation "Needs open air"
ability add Updraft Flight --power Air --points 36 --type movement --physical --ongoing
ability add Lantern Telekinesis --power Psychokinesis --level 10 --points 45
ability add Lantern Laser --power Light --points 40 --level 8 --type attack --damage burning
ability add Lantern Telesend --power Light --points 27 --type communication
ability add Foreman Tremor --power Stone --points 50 --level 5 --type attack --fp-cost 2 --uses 3

session start "The Lower Gallery"
note "Nine miners are behind a fall of rock"
roll Winch Climbing -d 3,4,4
effort Winch Telekinesis --percent 50 -d 5,4,3
link Hoist Winch,Updraft,Lantern --remote Lantern=one-way --via Lantern=Winch -d 3,4,3,2,4,3,4,2,3
effort Winch Telekinesis --percent 25 --link Hoist --split equal -d 4,3,3
use Foreman Tremor
damage Updraft 4 "falling rock"
stun Updraft -d 5,3,3
award party 3 "brought all nine out"
session end

session start "Firedamp"
wait 2 days
heal Updraft 4 "the company doctor"
enhance Updraft Flight --percent 30 --with "Can Carry Objects" --fp 1 -d 3,5,2
wait 1 minute
maintain Updraft Flight -d 1,2,1
improvise Lantern Laser --as Flash --points 12 --how moderate -d 5,5,4
improvise Lantern Laser --as Flash --points 12 --how moderate --fp 2 -d 4,4,3
use Lantern Flash
roll Lantern Beam --ability Flash -d 2,5,3
improvise Updraft Flight --as Quench --points 9 --type control --impossible -d 5,4,4,3,3,4
use Updraft Quench
enhance Lantern Laser --percent 50 --with "Armor Divisor" --skill Meditation -d 6,6,6,4
cripple Lantern Light --for "3 days"
award party 4 "sealed the burning seam"
session end

session start "The Foreman's Due"
wait 1 week
spend Winch 5 "an ally in the union hall"
link Hoist Winch,Updraft,Lantern -d 4,4,2,6,4,3,3,3,4
link Hoist Winch,Updraft,Lantern -d 2,5,4,3,2,4,1,6,3
enhance Lantern Laser --percent 50 --with "Increased Range" --fp 2 -d 4,5,2
use Lantern Laser
effort Winch Telekinesis --percent 40 --link Hoist --paid-by Updraft=1 -d 2,4,4
award party 5 "pulled the Foreman out of the mountain"
session end
"""

PLACES = ("the pithead", "the slag tip", "the viaduct", "the pump house", "the old adit", "the reservoir")
FEATS = ("cleared", "shored up", "searched", "evacuated", "drained", "reopened")


def _scene(chance: random.Random) -> Iterator[str]:
    yield f"roll {chance.choice(('Winch Climbing', 'Updraft Aerobatics', 'Lantern Per'))} --mod {chance.randint(-3, 1)}"
    match chance.randrange(4):
        case 0:
            yield "link Hoist Winch,Updraft,Lantern"
            yield f"effort Winch Telekinesis --percent {chance.randrange(10, 50, 5)} --link Hoist --split equal"
        case 1:
            yield f"enhance Updraft Flight --percent {chance.randrange(20, 60, 10)} --fp {chance.randint(0, 2)}"
            yield "wait 1 minute"
            yield "maintain Updraft Flight"
        case 2:
            yield f"improvise Lantern Laser --as Flash --points 12 --fp {chance.randint(0, 2)}"
            yield "use Lantern Flash"
            yield "roll Lantern Beam --ability Flash"
        case _:
            hero, hurt = chance.choice(("Winch", "Updraft", "Lantern")), chance.randint(1, 5)
            yield f'damage {hero} {hurt} "falling rock"'
            yield f"stun {hero}"
            yield f'heal {hero} {hurt} "first aid"'
    yield f"wait {chance.randrange(10, 60, 10)} minutes"


def evening(chance: random.Random, state: GurpsState) -> Iterator[str]:
    places = chance.sample(PLACES, 4)
    yield f'session start "Alarm at {places[0]}"'
    for who, sheet in state.sheets.items():
        for name, power in sheet.powers.items():
            if power.check_owed:
                result = chance.choice(("--no", "--no", '--for "1 day"'))
                yield f"cripple {state.name_of(who)} {name} {result}"
    yield f"wait {chance.randint(2, 9)} days"
    for _ in places:
        yield from _scene(chance)
    yield f'award party {chance.randint(2, 5)} "{chance.choice(FEATS)} {places[-1]}"'
    yield f"spend {chance.choice(('Winch', 'Updraft', 'Lantern'))} {chance.randint(4, 10)} training"
    yield "session end"


DEMO = Demo(
    "Cinder Gap",
    STORY,
    evening,
    (
        ("The table at a glance", "status"),
        ("A sheet", "show Lantern"),
        ("What a link lends its leader", "combine Hoist Winch Telekinesis"),
        ("What was tried, how often it worked and what it cost", "stunts"),
        ("Where the fatigue went", "statement Lantern --of FP --last 8"),
        ("An evening, as the players may read it", "recap --session 2"),
    ),
    (
        "enhance Lantern Laser --percent 30 --fp 1 --dry-run",
        "effort Winch Telekinesis --percent 20 --dice 3,4,2",
        "undo",
        "play",
        "serve",
    ),
)
