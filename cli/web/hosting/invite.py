"""A hosted campaign's Invite page: who has each seat, and invitations to them."""

from collections.abc import Mapping
from typing import NamedTuple

from anyio import to_thread
from markupsafe import Markup
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from cli.application.files.access import hero_of
from cli.web.hosting.invitations import Invitation, Invitations, new_nonce
from cli.web.hosting.joining import invitation_link
from cli.web.hosting.register import Register
from cli.web.hosting.seats import Device, Person, Seat, persons_name
from cli.web.judge.host import Host
from cli.web.judge.invite import anchor_of, qr_code
from cli.web.judge.messages import plain_lines, when_at
from cli.web.pages.markup import render
from cli.web.pages.renderer import Page
from cli.web.server.forms import posted
from cli.web.server.links import JUDGE, PLAYERS, holders
from cli.web.server.public import PublicAddress
from ledger.errors import Refusal
from projections.view import View

# The label of each seat that is no hero's, and the name of whoever is invited to it without one.
OTHER_SEATS = {PLAYERS: ("Onlookers", "An onlooker"), JUDGE: ("Other Judges", "A Judge")}


class Made(NamedTuple):
    """An invitation, at the one time that it can be shown."""

    name: str
    link: str
    code: Markup


def made(public: PublicAddress, name: str, token: str) -> Made:
    return Made(name, link := invitation_link(public, token), qr_code(link))


class Card(NamedTuple):
    """One with no `label` is for a hero who has left play, and takes no more invitations."""

    holder: str
    hero: str | None
    label: str
    anchor: str
    people: list[Person]
    waiting: list[Invitation]


class Inviting:
    def __init__(self, host: Host, key: str, register: Register, public: PublicAddress) -> None:
        self.host = host
        self.key = key
        self.register = register
        self.public = public
        self.invitations = Invitations(register)

    async def answer(self, request: Request) -> Response:
        if request.method != "POST":
            return await to_thread.run_sync(self._page)
        return await to_thread.run_sync(self._change, request.scope["device"], await posted(request))

    def _change(self, device: Device, typed: Mapping[str, str]) -> Response:
        holder = typed.get("holder", "")
        try:
            if "dice" in typed:
                self.host.player_dice = typed["dice"] == "on"
                return RedirectResponse("invite#dice", 303)
            if "unseat" in typed:
                self._unseat(typed["unseat"], holder)
            elif "withdraw" in typed:
                self.invitations.withdraw(typed["withdraw"], self.invitations.waiting(self.key))
            else:
                return self._page(self._invite(device, holder, typed.get("name", ""), typed.get("nonce", "")))
        except Refusal as refusal:
            return self._page(fault=plain_lines(refusal))
        return RedirectResponse(f"invite#{anchor_of(holder)}", 303)

    def _unseat(self, person_id: str, holder: str) -> None:
        if (holder, person_id) not in ((held, person.id) for held, person in self.register.seated(self.key)):
            raise Refusal("That person no longer has that seat.")
        self.register.unseat(person_id, Seat(self.key, holder))

    def _invite(self, device: Device, holder: str, name: str, nonce: str) -> Made:
        with self.host.pool.borrowed() as campaign:
            view = View.of(campaign)
            if hero := hero_of(view, holder):
                usual = view.state.roster[hero].player or view.name(hero)
            elif holder in OTHER_SEATS:
                usual = OTHER_SEATS[holder][1]
            else:
                raise Refusal("That hero is not in play.", "Choose one of those below.")
        name = persons_name(name, usual)
        token = self.invitations.make(device, name, seat=Seat(self.key, holder), nonce=nonce)
        return made(self.public, name, token)

    def _page(self, new: Made | None = None, fault: list[str] | None = None) -> Response:
        seated, waiting = self.register.seated(self.key), self.invitations.waiting(self.key)
        player_dice = self.host.player_dice
        with self.host.pool.borrowed() as campaign:
            view = View.of(campaign)
            labels = {holder: label for holder, label in holders(view).items() if holder not in OTHER_SEATS}
            labels |= {holder: label for holder, (label, _) in OTHER_SEATS.items()}
            taken = [holder for holder, _ in seated] + [sent.seat.holder for sent in waiting if sent.seat]
            cards = [
                Card(
                    holder,
                    hero_of(view, holder),
                    labels.get(holder, ""),
                    anchor_of(holder),
                    [person for held, person in seated if held == holder],
                    [sent for sent in waiting if sent.seat == (self.key, holder)],
                )
                for holder in dict.fromkeys([*labels, *taken])
            ]
            body = render(
                "hosting/invite",
                view=view,
                cards=cards,
                new=new,
                nonce=new_nonce(),
                fault=fault,
                player_dice=player_dice,
                when=when_at,
            )
            # Drawn again, the page would lose an invitation that it alone can show.
            page, follows = Page("Invite", "invite", body), not (new or fault)
            return self.host.judges_page(campaign, page, 422 if fault else 200, follows)
