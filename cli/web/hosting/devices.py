"""The page of people and their devices, its forms, and signing out."""

from collections.abc import Mapping
from typing import NamedTuple

from anyio import to_thread
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from cli.web.hosting.cookie import DeviceCookie
from cli.web.hosting.door import ANYONE, HOME
from cli.web.hosting.invitations import Invitation, Invitations, new_nonce
from cli.web.hosting.invite import Made, made
from cli.web.hosting.register import Register
from cli.web.hosting.seats import Device, Person, persons_name
from cli.web.judge.messages import plain_lines, when_at
from cli.web.pages.markup import render
from cli.web.server.forms import NOT_A_FORM, posted
from cli.web.server.links import JUDGE
from cli.web.server.notices import notice
from cli.web.server.public import PublicAddress
from ledger.errors import Refusal


class Listed(NamedTuple):
    person: Person
    devices: list[Device]


class Devices:
    """Everyone sees to their own, a Judge to those of people who play only with them, and the owner to all."""

    def __init__(self, register: Register, public: PublicAddress) -> None:
        self.register = register
        self.public = public
        self.invitations = Invitations(register)
        self.routes = [
            Route(f"/{HOME}/devices", self.answer, methods=["GET", "POST"]),
            Route(f"/{HOME}/sign-out", self.sign_out, methods=["POST"]),
        ]

    async def answer(self, request: Request) -> Response:
        if request.method != "POST":
            return await to_thread.run_sync(self._page, request.scope["device"])
        return await to_thread.run_sync(self._change, request, await posted(request))

    def sign_out(self, request: Request) -> Response:
        self.register.sign_out(request.scope["device"].id)
        request.scope["holder"] = ANYONE  # Or the door would hold back this answer too.
        line = "To come back, ask your Judge for an invitation, or make one on another device of yours."
        answer = notice(request, 200, "You are signed out", line, screen="hosting")
        answer.headers["Set-Cookie"] = DeviceCookie(self.public).header("")
        # Not "cookies", which would clear those of every site under the same domain.
        answer.headers["Clear-Site-Data"] = '"cache", "storage"'
        return answer

    def _change(self, request: Request, typed: Mapping[str, str]) -> Response:
        device: Device = request.scope["device"]
        me, nonce = device.person, typed.get("nonce", "")
        try:
            match typed:
                case {"remove": removed} if removed == device.id:
                    return self.sign_out(request)
                case {"remove": removed}:
                    self._remove(me, removed)
                case {"withdraw": withdrawn}:
                    self.invitations.withdraw(withdrawn, self._waiting(me))
                case {"next": person}:
                    return self._page(device, self._invite_device(device, person, nonce))
                case {"judge": _}:
                    _check_owner(me)
                    name = persons_name(typed.get("name", ""))
                    token = self.invitations.make(device, name, JUDGE, nonce=nonce)
                    return self._page(device, made(self.public, name, token))
                case {"rename": _}:
                    self.register.rename(me.id, persons_name(typed.get("name", "")))
                case {"dismiss": person}:
                    _check_owner(me)
                    if person == me.id:
                        raise Refusal("You cannot remove yourself.", "Sign out instead.")
                    self.register.remove_person(self._person(me, person).id, me.id)
                case _:
                    raise HTTPException(400, NOT_A_FORM)
        except Refusal as refusal:
            return self._page(device, fault=plain_lines(refusal))
        return RedirectResponse("devices", 303)

    def _invite_device(self, device: Device, person_id: str, nonce: str) -> Made:
        """It gives all that the person has or will have, so a Judge cannot make one for a player."""
        if person_id != device.person.id:
            _check_owner(device.person)
        person = self._person(device.person, person_id)
        name = f"a device of {person.name}"
        return made(self.public, name, self.invitations.make(device, name, person=person.id, nonce=nonce))

    def _remove(self, me: Person, removed: str) -> None:
        if removed not in (device.id for listed in self._listed(me) for device in listed.devices):
            raise Refusal(
                "That device is removed already, or is not yours to remove.",
                "To shut a player out of your campaign, take their seat back, under Invite.",
            )
        self.register.remove_device(removed)

    def _person(self, me: Person, person_id: str) -> Person:
        for person in self.register.people_under(me):
            if person.id == person_id:
                return person
        raise Refusal("That person has been removed.")

    def _listed(self, me: Person) -> list[Listed]:
        return [Listed(*pair) for pair in self.register.devices_of(self.register.people_under(me)).items()]

    def _waiting(self, me: Person) -> list[Invitation]:
        return [
            sent for sent in self.invitations.waiting() if me.is_owner or me.id in (sent.sender, sent.person)
        ]

    def _page(self, device: Device, new: Made | None = None, fault: list[str] | None = None) -> Response:
        me = device.person
        page = render(
            "hosting/devices",
            me=me,
            here=device,
            people=sorted(self._listed(me), key=lambda listed: listed.person.id != me.id),
            waiting=self._waiting(me),
            new=new,
            nonce=new_nonce(),
            fault=fault,
            when=when_at,
        )
        return HTMLResponse(page, 422 if fault else 200)


def _check_owner(person: Person) -> None:
    if not person.is_owner:
        raise HTTPException(403, "Only the server's owner can do that.")
