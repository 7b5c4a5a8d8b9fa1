"""Three heroes of Port Meridian, and their first four evenings."""

import random
from collections.abc import Iterator

from cli.verbs.games import Demo
from ledger.faserip.state import PHYSICAL, Faserip

STORY = """
character add Kestrel --stats "Ex Rm Gd Ex Ty Gd Ex" --power Flight=Rm \
    --talent "Acrobatics,helps=dodging" --popularity 10 --player Sam
character add Ballast --stats "Rm Ty In Rm Ty Gd Gd" --power "Stone Skin=Gd" \
    --armor Stone --contact Dockers --player Noor
character add Filament --stats "Ty Gd Ty Gd Rm Ex Rm" --power Lightning=In \
    --attack Lightning=energy --resources Gd --player Jo
character add Undertow --npc --ethos evil --stats "Ex Ex Rm In Gd Ex Rm" --power "Water Control=Am" --armor Gd \
    --attack "Water Control=force"

session start "Fog on the Pier"
adventure start "The Drowned Bell"
character add Smuggler --stats "Gd Ty Ty Ty Pr Pr Pr" --count 2 --minion
roll Kestrel agility --need yellow --karma 30 -d 50
initiative Undertow,Smuggler -d 7,4
defend Kestrel dodge -d 68
attack Ballast,Filament Smuggler -d 71,52
attack Undertow Kestrel -d 55
turn
attack Filament Undertow -d 98
soften Filament
attack Undertow Ballast -d 96
resist Ballast --karma 20 -d 50
turn
attack Ballast Undertow -d 97,20,6
fight end
victory party Undertow,Smuggler
deed party robbery
deed Kestrel rescue --count 5
award party 190 "raised the ferry"
pool create Harborwatch party
pool give Harborwatch Ballast 200
pool give Harborwatch Filament 150
stunt add Kestrel Slipstream --power Flight
stunt try Kestrel Slipstream -d 41
stunt try Kestrel Slipstream --karma 30 -d 83
session end

session start "The Bell Tolls"
heal Undertow,Ballast
note "Undertow has the tide tables, and a plan"
attack Undertow Filament -d 93
resist Filament -d 12
turn
hold Filament --pool Harborwatch
turn
roll Kestrel Flight --need yellow --karma ask -d 54
pay Kestrel
turn
aid Filament -d 4
stunt try Kestrel Slipstream -d 77
fight end
defeat party
award party 400 "kept the flood from Old Town"
wait 2 weeks
deed party dependable
session end

session start "Low Tide"
adventure start "The Salt Throne"
stunt try Kestrel Slipstream -d 68
stunt try Kestrel Slipstream --karma 20 -d 52
stunt try Kestrel Slipstream -d 90
roll Filament Lightning --vs Rm -d 47
award Ballast 500 "held up the sea wall"
undo --note "50 was meant"
award Ballast 50 "held up the sea wall"
deed party world-conquest
award party 300 "broke the Salt Throne"
bank Ballast 600
bank Filament 500
session end

session start "Clear Skies"
stunt try Kestrel Slipstream -d 59
stunt try Kestrel Slipstream -d 38
stunt try Kestrel Slipstream -d 84
stunt try Kestrel Slipstream -d 45 --pool Harborwatch
stunt try Kestrel Slipstream -d 97 --pool Harborwatch
roll Kestrel Slipstream -d 62
advance Ballast fighting --to 32
thread open "Find the bell's last owner" --promise Kestrel --due "1 week"
thread open "Who gave Undertow the tide tables?" --about Undertow
thread note Who "The harbor master will not meet anyone's eye"
thread open "Rewire the night market" --promise Filament --due "3 days"
wait 2 days
thread close Rewire --kept
goal Filament Lightning --to next
request Filament "deed Filament donation" --by Jo
approve 81
award party 60 "opened the new lighthouse"
session end
"""

HEROES = ("Kestrel", "Ballast", "Filament")
PLACES = ("the pier", "Old Town", "the refinery", "the night market", "the lighthouse", "the rail yard")
FEATS = ("cleared", "defended", "searched", "evacuated", "repaired", "watched over")
CRIMES = ("minor-crime", "major-crime", "robbery", "property-crime", "violent-crime", "rescue")


def evening(chance: random.Random, state: Faserip) -> Iterator[str]:
    number = state.session.number + 1 if state.session else 1
    yield f'session start "Trouble at {chance.choice(PLACES)}"'
    if number % 4 == 0:
        yield f'adventure start "Case {number // 4}"'
    for place in chance.sample(PLACES, 4):
        for _ in range(chance.randint(2, 4)):
            yield from _round(chance)
        yield f'award party {chance.randrange(10, 65, 5)} "{chance.choice(FEATS)} {place}, night {number}"'
        yield "wait 2 days"
    yield f"deed {chance.choice(HEROES)} {chance.choice(CRIMES)}"
    yield "deed party dependable"
    yield from _downtime(chance, state, number)
    yield "session end"


def _round(chance: random.Random) -> Iterator[str]:
    for hero in HEROES:
        karma = f" --need yellow --karma {chance.randrange(20, 50, 10)}" * (chance.random() < 0.25)
        yield f"roll {hero} {chance.choice('FFAASIP')}{karma}"
    if chance.random() < 0.4:
        hero = chance.choice(HEROES)
        yield f"damage {hero} {chance.choice((4, 6, 6, 10, 20))}"
        yield f"aid {hero}"
    yield "turn"


def _downtime(chance: random.Random, state: Faserip, number: int) -> Iterator[str]:
    name = chance.choice(HEROES)
    who = state.ids[name.lower()]
    hero, earned = state.heroes[who], state.balance(who, "earned")
    if number % 5 == 0:
        yield f'penalize {name} 500 "broke a window"'
        yield 'undo --note "5 was meant"'
        yield f'penalize {name} 5 "broke a window"'
    if hero.powers and len(hero.stunts) < 2:
        yield f'stunt add {name} "Trick {len(hero.stunts) + 1}" --power "{next(iter(hero.powers))}"'
    for stunt in hero.stunts:
        yield f'stunt try {name} "{stunt}" --karma 40'
    yield f"bank {name} {max(1, earned // 2)}"
    ability = chance.choice(PHYSICAL)
    yield f"advance {name} {ability} --to {hero.traits[ability] + 1}"


DEMO = Demo(
    "Port Meridian",
    STORY,
    evening,
    tour=(
        ("A fight: each attack is the roll, the armor, the damage and the check", "replay --from 10 --to 21"),
        ("A near-death, retold from its entries", "replay --from 36 --to 44"),
        ("A stunt, practised until it was mastered", "stunt list Kestrel --last 12"),
        ("Every point of Karma has a cause", "statement Ballast --last 8"),
        ("A mistake is struck, never erased", 'log --all --search "sea wall" --last 2'),
        ("Promises and loose ends are remembered", "threads --all"),
        ("The table today", "status"),
    ),
    next_steps=(
        "show Kestrel",
        "roll Kestrel agility --karma ask",
        "why Ballast karma.earned",
        "dossier Undertow",
        "play",
        "serve",
    ),
)
