"""The cookie by which a device is known."""

from starlette.requests import HTTPConnection
from starlette.responses import Response
from starlette.types import Scope

from cli.web.hosting.register import DEVICE_LIFE
from cli.web.server.public import PublicAddress


class DeviceCookie:
    def __init__(self, public: PublicAddress) -> None:
        self._path = f"{public.path}/"
        # Plain http is only ever loopback, where some browsers would drop a Secure cookie.
        self._secure = public.origin.startswith("https:")
        # With these prefixes a browser lets no plain page, and with the first no other name, plant one.
        prefix = "" if not self._secure else "__Secure-" if public.path else "__Host-"
        self.name = f"{prefix}karmaledger"

    def of(self, scope: Scope) -> str:
        return HTTPConnection(scope).cookies.get(self.name, "")

    def header(self, value: str) -> str:
        """That of `Set-Cookie`. An empty value deletes it. It is Lax, since people arrive by links in a chat."""
        carrier, life = Response(), DEVICE_LIFE if value else 0
        carrier.set_cookie(
            self.name, value, life, path=self._path, secure=self._secure, httponly=True, samesite="lax"
        )
        return carrier.headers["set-cookie"]
