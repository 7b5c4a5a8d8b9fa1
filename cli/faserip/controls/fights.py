"""The fight as controls: its order, whom to attack, and which foes to bring in."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, islice

from cli.faserip.controls.parts import attack_forms
from cli.verbs.controls import Button, Group, Lineup, Menu, Opens, Option, Place
from ledger.advice import TO_FILL, retry, suggest
from ledger.common.characters import CharacterJoined, CharacterReturned
from ledger.entry import Entry
from ledger.faserip.fight_state import HEROES
from ledger.faserip.state import Faserip
from ledger.names import key
from projections.document import Cell
from projections.faserip.fights.report import fight, fighters
from projections.view import View

FOES_MENU = "foes"
# How many of the latest additions are looked through for foes to bring back, and how many are offered.
LOOKED_THROUGH, MOST_OFFERED = 60, 12
# Nameless opposition for a fight that nobody prepared: each one's abilities and attack.
STOCK = {
    "Thug": ("Gd Ty Ty Gd Pr Pr Pr", "Club=blunt,damage=Gd"),
    "Gunman": ("Ty Gd Ty Gd Ty Ty Ty", "Pistol=shooting,damage=Gd"),
    "Robot": ("Gd Gd Ex Ex Pr Ty Fe", "Fist=blunt"),
}


def lineup(view: View[Faserip]) -> Lineup | None:
    if not (now := view.state.fight):
        return None
    report = fight(view).data
    places = []
    for who, it in zip(fighters(view), report["fighters"], strict=True):
        notes = [Cell(text) for text in it["conditions"] or ()]
        if it["status"] is None:
            notes.append(Cell("up") if it["up"] else Cell("down", "warn"))
        places.append(Place(who, notes, not it["up"]))
    sides = [(side, list(run)) for side, run in groupby(places, lambda it: now.sides[it.who])]
    runs = [
        (f"{'Then' if index else 'First'}: the {side}" if now.first else f"The {side}", run)
        for index, (side, run) in enumerate(sides)
    ]
    buttons = [
        Button(suggest("initiative").labelled("Initiative")),
        Button(Opens(FOES_MENU, label="Add foes")),
        Button(suggest("fight end").labelled("End fight")),
    ]
    in_turn = [("In order", places)] if now.places else runs
    return Lineup(f"The fight, turn {report['turn']}", in_turn, [] if view.players else buttons)


def targets(view: View[Faserip], attackers: tuple[str, ...]) -> Menu | None:
    """The other side first, then everyone else."""
    state, groups = view.state, view.resolver.groups()
    own = [who for it in attackers for who in groups.get(it, [it]) if who in state.in_play()]
    if not own:
        return None
    sides = state.fight.sides if state.fight else {}

    def is_hero(who: str) -> bool:
        return sides[who] == HEROES if who in sides else not state.roster[who].npc

    def is_opponent(who: str) -> bool:
        in_reach = who in sides or not sides
        return in_reach and is_hero(who) != is_hero(own[0]) and state.heroes[who].status == "conscious"

    others = [who for who in state.in_play() if who not in own and not state.roster[who].absent]
    opponents = [_target(view, who) for who in others if is_opponent(who)]
    rest = [_target(view, who) for who in others if not is_opponent(who)]
    return Menu("Attack whom?", [Group("", opponents), Group("Others" if opponents else "", rest)])


def unlisted_means(state: Faserip, who: str) -> list[str]:
    """Powers and gear that the sheet does not list as attacks. An imported sheet seldom lists any."""
    hero = state.heroes[who]
    return [it for it in dict.fromkeys([*hero.powers, *hero.gear]) if it not in hero.attacks]


def means(state: Faserip, attackers: tuple[str, ...]) -> Menu | None:
    if len(attackers) != 1 or attackers[0] not in state.in_play():
        return None
    offered = [Button(retry(attack=it).labelled(it)) for it in unlisted_means(state, attackers[0])]
    return Menu("Attack with what?", [Group("", offered)])


def forms(state: Faserip) -> Menu:
    offered = [Button(retry(form=it).labelled(label)) for it, label in attack_forms(state)]
    return Menu("Kind of attack", [Group("", offered)])


def how_many() -> Menu:
    return Menu("Add foes", [Group("", [Button(retry(count=TO_FILL).labelled("Add them"))], "How many")])


def foes_menu(view: View[Faserip]) -> Menu:
    state = view.state
    sides = state.fight.sides if state.fight else {}
    waiting: dict[str, list[str]] = {}
    for who in view.in_play():
        if state.roster[who].npc and who not in sides and state.heroes[who].status == "conscious":
            waiting.setdefault(state.roster[who].group or state.name_of(who), []).append(who)
    choices = [
        retry(foes=tuple(map(state.named, them))).labelled(_counted(name, len(them)))
        for name, them in waiting.items()
    ]
    # A session's minions are there to be fought, and so is whoever was added last.
    minions = [state.roster[them[0]].minion for them in waiting.values()]
    picked = [it.label for it, minion in zip(choices, minions, strict=True) if minion or it is choices[-1]]
    options = [Option("Against", choices, several=True, picked=picked)]
    begin = [Button(suggest("initiative").labelled("Roll initiative"))] if choices else []
    new = Button(suggest("character add", npc=True).labelled("Another foe…"), form=True)
    return Menu(
        "Add foes" if state.fight else "Begin a fight",
        [
            Group("", begin),
            Group("Bring back", list(islice(_earlier_foes(view), MOST_OFFERED))),
            Group("New foes", [*_stock(state), new]),
        ],
        options,
    )


def after_foes_arrive(view: View[Faserip], entry: Entry) -> Iterator[Button]:
    state = view.state
    arrived = [it.who for it in entry.events if isinstance(it, CharacterJoined | CharacterReturned)]
    foes = [it for it in arrived if state.roster[it].npc]
    if view.players or not foes:
        return
    if not state.fight:
        # Minions who were added a moment before their leader are part of the same fight.
        minions = (it for it in view.in_play() if state.roster[it].minion and it not in foes)
        foes += [it for it in minions if state.heroes[it].status == "conscious"]
    counts = Counter(state.roster[it].group or state.name_of(it) for it in foes)
    against = ", ".join(_counted(name, count) for name, count in counts.items())
    begin = suggest("initiative", foes=tuple(map(state.named, foes)))
    yield Button(begin.labelled("Roll initiative"), f"against {against}")
    yield Button(Opens(FOES_MENU, label="More foes"))


def _counted(name: str, count: int) -> str:
    return f"{name} \N{MULTIPLICATION SIGN}{count}" if count > 1 else name


def _target(view: View[Faserip], who: str) -> Button:
    hero = view.state.heroes[who]
    if hero.status != "conscious":
        detail = "down"
    else:
        detail = f"Health {hero.body.points}/{hero.maximum()}" if view.sees(who) else ""
    return Button(retry(target=(view.state.named(who),)).labelled(view.name(who)), detail)


def _earlier_foes(view: View[Faserip]) -> Iterator[Button]:
    """Newest first. They are found in the log, which spares reading everyone who ever retired."""
    state, offered = view.state, {key(it.group or it.name) for it in view.state.current().values()}
    additions = view.entries(tag=f"kind:{CharacterJoined.kind}", newest_first=True)
    for entry in islice(additions, LOOKED_THROUGH):
        joined = [it.who for it in entry.events if isinstance(it, CharacterJoined)]
        listing = state.roster[joined[0]]
        name = listing.group or listing.name
        if not (listing.npc and listing.retired) or key(name) in offered:
            continue
        offered.add(key(name))
        if not listing.minion:
            back = suggest("character return", who=tuple(map(state.named, joined)))
            yield Button(back.labelled(_counted(name, len(joined))), "as they left")
            continue
        fields: dict[str, object] = {
            "name": name,
            "like": state.named(joined[0]),
            "npc": True,
            "minion": True,
        }
        if listing.group:
            fields["count"] = len(joined)
        yield Button(suggest("character add", **fields).labelled(_counted(name, len(joined))), "unhurt")


def _stock(state: Faserip) -> Iterator[Button]:
    taken = {key(it.group or it.name) for it in state.current().values()}
    for name, (stats, attack) in STOCK.items():
        if key(name) not in taken:
            sheet = {"name": name, "stats": stats, "attack": (attack,), "npc": True, "minion": True}
            yield Button(
                suggest("character add", **sheet, count=TO_FILL).labelled(name),
                attack.partition("=")[0].lower(),
            )
