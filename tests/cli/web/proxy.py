"""A proxy on loopback, in front of one test server, that fails as networks do."""

import re
import socket
from contextlib import contextmanager, suppress
from threading import Thread
from urllib.parse import urlsplit

BAD_GATEWAY = b"HTTP/1.1 502 Bad Gateway\r\nContent-Type: text/html\r\nContent-Length: 12\r\n\r\n<h1>502</h1>"


def kind_of(request):
    if request.startswith(b"POST"):
        return "send"
    return "stream" if re.match(rb"\w+ /\w+/events", request) else "page"


class Proxy:
    """`faults` maps a kind of request (stream, page or send) to what befalls it from now on.

    "drop" hangs up, "502" answers so, and "stall" passes the request on and swallows its answer.
    """

    def __init__(self, listener, port):
        self.listener = listener
        self.port = port
        self.faults = {}
        self.befallen = []
        self._open = []

    def link(self, link):
        return f"http://127.0.0.1:{self.listener.getsockname()[1]}{urlsplit(link).path}"

    def cut(self):
        """Hangs up on every connection that is open."""
        while self._open:
            with suppress(OSError):
                self._open.pop().shutdown(socket.SHUT_RDWR)

    def accept(self):
        with suppress(OSError):
            while True:
                Thread(target=self._carry, args=(self.listener.accept()[0],), daemon=True).start()

    def _carry(self, browser):
        self._open.append(browser)
        with browser, suppress(OSError):
            request = browser.recv(65_536)
            kind = kind_of(request)
            if fault := self.faults.get(kind):
                self.befallen.append(kind)
            if fault == "502":
                browser.sendall(BAD_GATEWAY)
            if fault in ("502", "drop") or not request:
                return
            with socket.create_connection(("127.0.0.1", self.port)) as server:
                # One request for each connection, so that a fault meets only the kind that it is meant for.
                server.sendall(request.replace(b"Connection: keep-alive", b"Connection: close"))
                Thread(target=self._pass_on, args=(browser, server), daemon=True).start()
                stalled = False
                while answer := server.recv(65_536):
                    stalled = stalled or self.faults.get(kind) == "stall"
                    if not stalled:
                        browser.sendall(answer)
                while stalled and browser.recv(1):
                    pass
            browser.shutdown(socket.SHUT_RDWR)

    def _pass_on(self, browser, server):
        with suppress(OSError):
            while more := browser.recv(65_536):
                server.sendall(more)
        with suppress(OSError):
            server.shutdown(socket.SHUT_RDWR)


@contextmanager
def proxy_for(served):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        proxy = Proxy(listener, urlsplit(served.web.origin).port)
        Thread(target=proxy.accept, daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.cut()
            with suppress(OSError):
                listener.shutdown(socket.SHUT_RDWR)
