"""Switches, uploads and Discord's records, in the register, so that no process has any of its own."""

from cli.application.files.channels import BINDING, CODE
from cli.application.files.records import StoredRecords
from cli.web.hosting.register import DAY, Register
from cli.web.judge.uploads import FILES, NOTES

# The owner of the records that are no campaign's and no person's.
HOST = ""


class RegisterRecords(StoredRecords):
    """`owner` is a campaign's key, a person's id or `HOST`."""

    def __init__(self, register: Register, owner: str) -> None:
        def announce() -> None:
            with register.changing():
                pass

        super().__init__(register.database, owner, announce)


def campaigns_holding(register: Register, kind: str, name: str, away: bool = False) -> list[str]:
    """The keys of those that are in play, or else of those that are put away."""
    rows = register.query(
        "SELECT key FROM records JOIN campaigns ON key = owner WHERE kind = ? AND name = ? AND (away <> 0) = ?",
        *(kind, name, away),
    )
    return [key for (key,) in rows]


def prune(register: Register) -> None:
    """Uploads and codes last a day. A campaign that is put away gives up its channel, which another may claim."""
    yesterday = int((register.clock() - DAY) * 1e9)
    register.query("DELETE FROM records WHERE kind IN (?, ?, ?) AND kept < ?", FILES, NOTES, CODE, yesterday)
    register.query(
        "DELETE FROM records WHERE kind = ? AND owner IN (SELECT key FROM campaigns WHERE away <> 0)", BINDING
    )
    register.query(
        "DELETE FROM records WHERE owner NOT IN (SELECT key FROM campaigns UNION SELECT id FROM people) AND owner <> ?",
        HOST,
    )
