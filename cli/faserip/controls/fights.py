"""The fight as controls: its order, whom to attack, and which foes to bring in."""

from collections.abc import Iterator
from itertools import groupby

from cli.common import foes, sheets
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


def targets(view: View[Faserip], attackers: tuple[str, ...]) -> Menu | None:
    """The other side first, then everyone else."""
    state, groups = view.state, view.resolver.groups()
    own = [who for named in attackers for who in groups.get(named, [named]) if who in state.in_play()]
    if not own:
        return None
    sides = state.fight.sides if state.fight else {}

    def is_hero(who: str) -> bool:
        return sides[who] == HEROES if who in sides else not state.roster[who].npc

    def is_opponent(who: str) -> bool:
        in_reach = who in sides or not sides
        return in_reach and is_hero(who) != is_hero(own[0]) and state.is_up(who)

    others = [who for who in state.in_play() if who not in own and not state.roster[who].absent]
    opponents = [_target(view, who) for who in others if is_opponent(who)]
    rest = [_target(view, who) for who in others if not is_opponent(who)]
    return sheets.targets(opponents, rest)


def unlisted_means(state: Faserip, who: str) -> list[str]:
    """Powers and gear that the sheet does not list as attacks. An imported sheet seldom lists any."""
    hero = state.heroes[who]
    return [name for name in dict.fromkeys([*hero.powers, *hero.gear]) if name not in hero.attacks]


def noted(state: Faserip, who: str, trait: str, detail: str = "") -> str:
    """A button's small print, with the note on the power or gear of its name."""
    return ": ".join(filter(None, (detail, state.heroes[who].note_on_trait(trait))))


def means(state: Faserip, attackers: tuple[str, ...]) -> Menu | None:
    if len(attackers) != 1 or attackers[0] not in state.in_play():
        return None
    who = attackers[0]
    offered = [
        Button(retry(attack=name).labelled(name), noted(state, who, name))
        for name in unlisted_means(state, who)
    ]
    return Menu("Attack with what?", [Group("", offered)])


def forms(state: Faserip) -> Menu:
    offered = [Button(retry(form=form).labelled(label)) for form, label in attack_forms(state)]
    return Menu("Kind of attack", [Group("", offered)])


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
    begin = [Button(suggest("initiative").labelled("Roll initiative"))] if choices else []
    return foes.menu(
        view,
        "Add foes" if state.fight else "Begin a fight",
        _stock(view),
        Group("", begin),
        [Option("Against", choices, several=True, picked=picked)],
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
    against = ", ".join(foes.label(view, them) for them in foes.families(view, fighters).values())
    begin = suggest("initiative", foes=tuple(map(state.named, fighters)))
    yield Button(begin.labelled("Roll initiative"), f"against {against}")
    yield Button(Opens(foes.MENU, label="More foes"))


def _target(view: View[Faserip], who: str) -> Button:
    hero = view.state.heroes[who]
    if hero.status != "conscious":
        detail = "down"
    else:
        detail = f"Health {hero.body.points}/{hero.maximum()}" if view.sees(who) else ""
    return Button(retry(target=(view.state.named(who),)).labelled(view.name(who)), detail)


def _stock(view: View[Faserip]) -> Iterator[Button]:
    taken = foes.names_taken(view)
    for name, (stats, attack) in STOCK.items():
        if key(name) not in taken:
            sheet = {"name": name, "stats": stats, "attack": (attack,), "npc": True, "minion": True}
            yield Button(
                suggest("character add", **sheet, count=TO_FILL).labelled(name),
                attack.partition("=")[0].lower(),
            )
