"""A real `host` on loopback, in a thread of this process, and browsers that visit it as through a proxy."""

import re
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from threading import Thread

import httpx

from cli.tools import TOOLS
from cli.tools.hosting import hosting_at
from cli.web.hosting.joining import invitation_link
from cli.web.hosting.seats import Seat
from cli.web.server.links import JUDGE, holders
from cli.web.server.listening import Server, listen
from cli.web.server.public import PublicAddress
from ledger.campaign import Campaign
from ledger.copies.backup import backup
from projections.view import View


class Proxy(httpx.HTTPTransport):
    """Whatever the address, it leads to the back end on loopback, with the path and `Host` as they were."""

    def __init__(self, port):
        super().__init__(verify=False)
        self.port = port

    def handle_request(self, request):
        url = request.url.copy_with(scheme="http", host="127.0.0.1", port=self.port)
        passed = httpx.Request(
            request.method, url, headers=request.headers, stream=request.stream, extensions=request.extensions
        )
        return super().handle_request(passed)


def invitation_in(page):
    return re.search(r'https?://[^\s"<]+/join/[0-9a-f]{32}', page)[0]


class Hosted:
    """Each browser is an `httpx.Client`. It takes addresses such as "home/", after the public one."""

    def __init__(self, hosting, port, stack):
        self.hosting = hosting
        self.register = hosting.register
        self.port = port
        self.url = f"{hosting.public}/"
        self._stack = stack
        self.owner = self.join(invitation_link(hosting.public, hosting.invitations.for_owner(again=True)))

    def browser(self):
        client = httpx.Client(base_url=self.url, transport=Proxy(self.port), trust_env=False, timeout=60)
        return self._stack.enter_context(client)

    def join(self, link, browser=None):
        browser = browser or self.browser()
        assert browser.post(link).status_code == 303
        return browser

    def device(self, browser):
        return self.register.device(browser.cookies[self.hosting.door.cookie.name])

    def judge(self, name="Jo"):
        token = self.hosting.invitations.make(self.device(self.owner), name, JUDGE)
        return self.join(invitation_link(self.hosting.public, token))

    def campaign(self, judge, path):
        """Puts a copy of a campaign's file in that Judge's hands, and returns its key."""
        with Campaign.open(path) as campaign:
            return self.hosting.stacks.add(self.device(judge).person, partial(backup, campaign.store))

    def seat(self, key, label):
        """By the start of its label: Judge, Players, or a hero's name."""
        with self.hosting.campaigns.pages_of(key).pool.borrowed() as campaign:
            found = holders(View.of(campaign))
        return next(Seat(key, holder) for holder, it in found.items() if it.startswith(label))

    def at(self, key, label, page=""):
        return f"{self.url}{self.seat(key, label).address}/{page}"

    def invitation(self, key, label, by=None):
        token = self.hosting.invitations.make(
            self.device(by or self.owner), label, seat=self.seat(key, label)
        )
        return invitation_link(self.hosting.public, token)

    def player(self, key, label, browser=None):
        return self.join(self.invitation(key, label), browser)


@contextmanager
def hosted(data=None, url="https://games.example.org/karma", database=None):
    """For a real browser, give a `url` such as "http://127.0.0.1:{port}/karma"."""
    with listen("127.0.0.1", 0) as listener, ExitStack() as stack:
        port = listener.getsockname()[1]
        hosting = hosting_at(PublicAddress.parse(url.format(port=port)), data, database, TOOLS)
        stack.enter_context(closing(hosting))
        server = Server(hosting.app)
        thread = Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield Hosted(hosting, port, stack)
        finally:
            server.should_exit = True
            thread.join(30)
