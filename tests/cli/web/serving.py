"""A real server on loopback, in a thread of this process."""

import json
from contextlib import contextmanager
from threading import Thread

import httpx

from cli.tools import TOOLS
from cli.tools.files.export import save_export
from cli.web.server.app import Web
from cli.web.server.links import Keyring, holders
from cli.web.server.listening import Server, listen
from projections.view import View


class Served:
    """Links are asked for by the start of their label: Judge, Players, or a character's name."""

    def __init__(self, web, client):
        self.web = web
        self.client = client

    def link(self, label):
        with self.web.pool.borrowed() as campaign:
            found = holders(View.of(campaign))
        return next(self.web.link(holder) for holder, it in found.items() if it.startswith(label))

    def get(self, label, address="", **options):
        return self.client.get(self.link(label) + address, **options)

    def post(self, label, headers=None, **fields):
        headers = {"X-Answer-Only": "1"} if headers is None else headers
        return self.client.post(self.link(label) + "do", data=fields, headers=headers)

    @contextmanager
    def events(self, label, query="", **options):
        with self.client.stream("GET", f"{self.link(label)}events{query}", **options) as response:
            lines = response.iter_lines()
            assert next(lines).startswith("retry:")
            yield (json.loads(line[5:]) for line in lines if line.startswith("data:"))


@contextmanager
def serving(location, links, **options):
    with listen("127.0.0.1", 0) as listener:
        web = Web(
            str(location),
            Keyring(links),
            f"http://127.0.0.1:{listener.getsockname()[1]}",
            tools=TOOLS,
            save_export=save_export,
            **options,
        )
        server = Server(web.app)
        thread = Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            with httpx.Client(trust_env=False, verify=False, timeout=60) as client:
                yield Served(web, client)
        finally:
            server.should_exit = True
            thread.join(30)
            web.pool.close()
