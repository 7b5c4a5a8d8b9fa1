"""A campaign's place on a server: `postgresql://user@host:port/database#campaign`."""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import unquote

from ledger.errors import StoreError

FORM = "postgresql://user@host:port/database#campaign"
LONGEST_SCHEMA = 63
# As far as the last @, so that a password with an unescaped @, / or # is still taken out whole.
_PASSWORD = re.compile(r"(?<=://)([^:/]*):(.*)@", re.DOTALL)
_PASSWORD_OPTION = re.compile(r"(?<=[?&])((?:ssl)?password)=([^&]*?)(?:&|(?=#[^#&]*\Z)|\Z)", re.IGNORECASE)


def without_passwords(url: str) -> tuple[str, dict[str, str]]:
    """The address as it may be printed, and its passwords by the driver's name for each."""
    passwords = {name.lower(): unquote(value) for name, value in _PASSWORD_OPTION.findall(url)}
    url = _PASSWORD_OPTION.sub("", url)
    if found := _PASSWORD.search(url):
        passwords["password"] = unquote(found[2])
        url = f"{url[: found.start()]}{found[1]}@{url[found.end() :]}"
    return re.sub(r"[?&](?=#|\Z)", "", url), passwords


@dataclass(frozen=True)
class Address:
    """The passwords are kept apart, so that no message, ours or the driver's, can repeat one."""

    label: str
    server: str
    schema: str
    passwords: dict[str, str] = field(repr=False)

    @property
    def login(self) -> tuple[object, ...]:
        """The same for addresses that can share a connection."""
        return self.server, *sorted(self.passwords.items())

    @classmethod
    def of(cls, url: str) -> Self:
        label, passwords = without_passwords(url)
        server, _, name = label.partition("#")
        scheme, _, rest = server.partition("://")
        if scheme.lower() not in ("postgresql", "postgres"):
            raise StoreError(f"{label} is not a PostgreSQL address.", f"Name a file, or write {FORM}.")
        schema = unicodedata.normalize("NFC", unquote(name)).strip().lower()
        if not schema:
            raise StoreError(f"{label} names no campaign.", f"End it with # and a name, in quotes: '{FORM}'.")
        if (
            not re.fullmatch(r"\w[\w .-]*", schema)
            or schema.startswith("pg_")
            or len(schema.encode()) > LONGEST_SCHEMA
        ):
            raise StoreError(
                f'"{name}" cannot name a campaign on a server.',
                f"Use up to {LONGEST_SCHEMA} letters, digits, dashes and underscores, not beginning with pg_.",
            )
        return cls(label, f"postgresql://{rest}", schema, passwords)
