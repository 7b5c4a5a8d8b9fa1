"""The fight as controls: its order, and which foes to bring in."""

from collections.abc import Iterator
from itertools import groupby

from cli.common import foes
from cli.verbs.controls import Button, Group, Lineup, Menu, Opens, Option, Place
from ledger.advice import TO_FILL, Suggestion, retry, suggest
from ledger.common.characters import CharacterJoined, CharacterReturned
from ledger.common.groups import members_in_play
from ledger.entry import Entry
from ledger.faserip.fight_state import FOES, HEROES
from ledger.faserip.state import Faserip
from ledger.names import key
from projections.document import Cell
from projections.faserip.fights.report import fight, fighters
from projections.view import View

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
    for who, fighter in zip(fighters(view), report["fighters"], strict=True):
        notes = [Cell(text) for text in fighter["conditions"] or ()]
        if fighter["status"] is None:
            notes.append(Cell("up") if fighter["up"] else Cell("down", "warn"))
        places.append(Place(who, notes, not fighter["up"]))
    sides = [(side, list(run)) for side, run in groupby(places, lambda place: now.sides[place.who])]
    runs = [
        (f"{'First' if side == now.first else 'Then'}: the {side}" if now.first else f"The {side}", run)
        for side, run in sides
    ]
    buttons = [
        Button(suggest("initiative").labelled("Initiative")),
        Button(Opens(foes.MENU, label="Add foes")),
        Button(suggest("fight end").labelled("End fight")),
    ]
    in_turn = [("In order", places)] if now.places else runs
    return Lineup(f"The fight, turn {report['turn']}", in_turn, buttons)


def how_many() -> Menu:
    return Menu("Add foes", [Group("", [Button(retry(count=TO_FILL).labelled("Add them"))], "How many")])


def foes_menu(view: View[Faserip]) -> Menu:
    state = view.state
    sides = state.fight.sides if state.fight else {}
    able = (who for who in view.in_play() if state.is_up(who) and who not in sides)
    waiting = list(foes.families(view, (who for who in able if state.roster[who].npc)).values())
    choices = [
        suggest("initiative", foes=tuple(map(state.named, them))).labelled(foes.label(view, them))
        for them in waiting
    ]
    # A session's minions are there to be fought, and so is whoever was added last.
    picked = [
        choice
        for choice, them in zip(choices, waiting, strict=True)
        if state.roster[them[0]].minion or them is waiting[-1]
    ]
    begin = [Button(way) for way in _ways_in(state)] if choices else []
    return foes.menu(
        view,
        "Add foes" if state.fight else "Begin a fight",
        [*_reinforcements(view), *_stock(view)],
        Group("", begin),
        [Option("Against", choices, several=True, picked=picked), *_terms_of_initiative(view)],
    )


def after_foes_arrive(view: View[Faserip], entry: Entry) -> Iterator[Button]:
    state = view.state
    arrived = [event.who for event in entry.events if isinstance(event, CharacterJoined | CharacterReturned)]
    fighters = [who for who in arrived if state.roster[who].npc]
    if not fighters:
        return
    if not state.fight:
        # Minions who were added a moment before their leader are part of the same fight.
        minions = (who for who in view.in_play() if state.roster[who].minion and who not in fighters)
        fighters += [who for who in minions if state.is_up(who)]
    named = ", ".join(foes.label(view, them) for them in foes.families(view, fighters).values())
    for way in _ways_in(state):
        detail = f"{named}, as foes" if way.fields.get("join") else f"against {named}"
        yield Button(way.filled(foes=tuple(map(state.named, fighters))), detail)
    yield Button(Opens(foes.MENU, label="More foes" if state.fight else "More foes, or fewer heroes"))


def _ways_in(state: Faserip) -> Iterator[Suggestion]:
    if state.fight and state.fight.first:
        yield suggest("initiative", join=True).labelled("Join the fight")
    yield suggest("initiative").labelled("Roll initiative")


def _terms_of_initiative(view: View[Faserip]) -> Iterator[Option]:
    state, initiative = view.state, suggest("initiative")
    if not (state.fight and state.fight.first):
        party = map(state.named, view.resolver.party())
        elsewhere = [initiative.filled(without=(hero,)).labelled(f"Without {hero.name}") for hero in party]
        yield Option("Who is elsewhere", elsewhere, several=True)
    bonuses = [
        initiative.filled(bonus=(f"{side}={amount}",)).labelled(f"{side.capitalize()} +{amount}")
        for side in (HEROES, FOES)
        for amount in (1, 2, 3)
    ]
    yield Option("Bonus to initiative", bonuses, several=True, rare=True)
    yield Option("Initiative", [initiative.filled(each=True).labelled("A roll for each")], rare=True)


def coming_and_going(state: Faserip, who: str) -> Iterator[Button]:
    """Into or out of a fight whose order stands."""
    if not (state.fight and state.fight.first):
        return
    named, keep = (state.named(who),), suggest("initiative", join=True)
    if who in state.fight.sides:
        yield Button(keep.filled(without=named).labelled("Leave the fight"))
        return
    if state.roster[who].npc:
        yield Button(keep.filled(foes=named).labelled("Join the foes"))
    yield Button(keep.filled(ally=named).labelled("Join the heroes"))


def _reinforcements(view: View[Faserip]) -> Iterator[Button]:
    """Fresh members for each group of foes that is in play, however its earlier ones have fared."""
    for group, members in view.resolver.groups().items():
        if view.state.roster[members[0]].npc and members_in_play(view.state, group):
            yield Button(suggest("character add", name=group, count=TO_FILL).labelled(group), "more of them")


def _stock(view: View[Faserip]) -> Iterator[Button]:
    taken = foes.names_taken(view)
    for name, (stats, attack) in STOCK.items():
        if key(name) not in taken:
            sheet = {"name": name, "stats": stats, "attack": (attack,), "npc": True, "minion": True}
            yield Button(
                suggest("character add", **sheet, count=TO_FILL).labelled(name),
                attack.partition("=")[0].lower(),
            )
