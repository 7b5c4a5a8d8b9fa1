"""What concerns the whole table: time, links and foes."""

from cli.common import foes
from cli.verbs.controls import Button, Group, Menu, Option
from ledger.advice import TO_FILL, retry, suggest
from ledger.gurps.state import GurpsState
from ledger.names import counted, key, listed
from projections.view import View

TIME_MENU, LINK_MENU = "time", "link"
SPANS = ((10, "second"), (1, "minute"), (10, "minute"), (1, "hour"), (8, "hour"), (1, "day"), (1, "week"))
# Nameless opposition for a fight that nobody prepared: ST, DX and a skill.
STOCK = {"Thug": (12, 10, "Brawling=12"), "Gunman": (10, 11, "Guns=12"), "Brute": (18, 10, "Brawling=13")}


def time_menu(view: View[GurpsState]) -> Menu:
    waits = [
        Button(suggest("wait", count=number, unit=f"{unit}s").labelled(counted(number, unit)))
        for number, unit in SPANS
    ]
    other = Button(suggest("wait", count=TO_FILL).labelled("Other…"))
    rest = counted(view.state.number("fatigue.rest_minutes"), "minute")
    return Menu("Time passes", [Group(f"Everyone regains 1 FP in {rest}", [*waits, other])])


def able_to_link(view: View[GurpsState]) -> list[str]:
    state = view.state
    return [who for who in view.in_play() if state.sheets[who].sources() and not state.unconscious(who)]


def link_menu(view: View[GurpsState]) -> Menu:
    """Those picked at first are the most heroes who share a source."""
    state, able = view.state, able_to_link(view)
    sharing: dict[str, list[str]] = {}
    for who in (hero for hero in view.resolver.party() if hero in able):
        for source in sorted(set(map(key, state.sheets[who].sources()))):
            sharing.setdefault(source, []).append(who)
    members = {who: retry(who=(state.named(who),)).labelled(view.name(who)) for who in able}
    buttons = [
        Button(
            suggest("link", link=view.name(link)).labelled(f"Roll for {view.name(link)}"),
            f"now {listed(map(view.name, group.members)) or 'empty'}",
        )
        for link, group in state.links.items()
    ]
    buttons += [
        Button(suggest("link", link=foes.numbered(view, "Link")).labelled("Roll for a new link")),
        Button(suggest("link").labelled("Named or remote…"), form=True),
    ]
    likeliest = [members[who] for who in max(sharing.values(), key=len, default=[])]
    who_links = Option("Who", list(members.values()), several=True, picked=likeliest)
    return Menu("Link powers", [Group("Each rolls IQ", buttons)], [who_links], rolls=True)


def foes_menu(view: View[GurpsState]) -> Menu:
    stock = [
        foes.new_foe(view, kind, f"ST {st}, {skill.replace('=', ' ')}", st=st, dx=dx, skills=(skill,))
        for kind, (st, dx, skill) in STOCK.items()
    ]
    return foes.menu(view, "Add foes", stock)


MENUS = {TIME_MENU: time_menu, LINK_MENU: link_menu, foes.MENU: foes_menu}
