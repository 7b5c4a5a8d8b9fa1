"""The address at which people reach the server, when a proxy stands between."""

import re
from contextlib import suppress
from ipaddress import ip_address
from typing import NamedTuple, Self
from urllib.parse import urlsplit

from ledger.errors import Refusal

_USUAL_PORTS = {"https": 443, "http": 80}
_NAME = re.compile(r"([a-z0-9_-]+\.)*[a-z][a-z0-9_-]*")
# Browsers and proxies pass such a path on as it is. They would resolve a part that is only dots.
_PATH = re.compile(r"(/\.*[\w~-][\w.~-]*)*", re.ASCII)


class PublicAddress(NamedTuple):
    """Its parts are spelled as a browser sends them. `path` is empty, or begins with a slash and ends without."""

    origin: str
    hostname: str
    path: str

    @classmethod
    def parse(cls, text: str) -> Self:
        try:
            parts = urlsplit(text.strip())
            if parts.scheme not in _USUAL_PORTS:
                raise _refusal("must begin with https://")
            hostname, port, path = _spelled(parts.hostname or ""), parts.port, parts.path.rstrip("/")
        except ValueError:
            raise _refusal("has no valid name or port") from None
        if port == 0 or hostname in ("0.0.0.0", "::"):
            raise _refusal("names no place that a browser can open")
        if "@" in parts.netloc or "?" in text or "#" in text:
            raise _refusal("cannot hold a user's name, a ? or a #")
        if not _PATH.fullmatch(path):
            raise _refusal("can have only letters, digits and - _ . ~ between the slashes of its path")
        if parts.scheme == "http" and not _is_loopback(hostname):
            raise _refusal("must begin with https://, or anyone on the way could read the links")
        host = f"[{hostname}]" if ":" in hostname else hostname
        ending = "" if port in (None, _USUAL_PORTS[parts.scheme]) else f":{port}"
        return cls(f"{parts.scheme}://{host}{ending}", hostname, path)

    def __str__(self) -> str:
        return self.origin + self.path

    def inner(self, path: str) -> str:
        """A request's path without ours, which a proxy may have taken off already."""
        return path.removeprefix(self.path) if path.startswith(f"{self.path}/") else path


def _spelled(hostname: str) -> str:
    with suppress(ValueError):
        return str(ip_address(hostname))
    # Python and browsers turn some letters, such as ß, into different names, so the xn-- form is asked for.
    if not hostname.isascii():
        raise _refusal("must give its name in ASCII, in the form that begins with xn--")
    if not _NAME.fullmatch(hostname):
        raise ValueError(hostname)
    return hostname


def _is_loopback(hostname: str) -> bool:
    with suppress(ValueError):
        return ip_address(hostname).is_loopback
    return hostname == "localhost"


def _refusal(fault: str) -> Refusal:
    """It does not repeat the address, which might hold a password."""
    return Refusal(
        f"--url {fault}.", "Give the address that players open, such as https://games.example.org."
    )
