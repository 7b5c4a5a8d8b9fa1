"""Files that were sent from a page, held while the Judge looks at what was understood."""

import json
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from io import BytesIO
from typing import Any, BinaryIO, NamedTuple

import msgspec
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

from cli.application import Actor, Application, Stored
from cli.application.files.records import InMemory, Keeper
from cli.web.server.forms import NOT_A_FORM
from ledger.advice import suggest
from ledger.campaign import Campaign
from ledger.errors import Refusal
from ledger.importers import limits
from ledger.text import decode

MOST_FILES = 200
MOST_HELD = 4
# The kinds of record.
FILES, NOTES = "upload", "upload note"
PASTED = "Pasted text"
LONGEST_EDITED = 200_000


class Sent(NamedTuple):
    name: str
    stream: BinaryIO


class Upload:
    """Its files, and notes of what became of them in one campaign, which the next request may read elsewhere.

    The notes are `stored` for an import, `shown` and `merged` for a merge, and `undone` for either.
    """

    def __init__(self, keeper: Keeper, name: str, files: list[tuple[str, bytes]]) -> None:
        self._keeper = keeper
        self._name = name
        self.files = files

    def noted(self, what: str) -> Any:
        return json.loads(self._keeper.get(NOTES, f"{self._name} {what}") or "null")

    def note(self, what: str, value: object) -> None:
        self._keeper.put(NOTES, {f"{self._name} {what}": json.dumps(value).encode()}, 8 * MOST_HELD)

    def text(self, encoding: str) -> str:
        """That of its one file, if that is plain text and short enough to edit on a page."""
        if len(self.files) != 1 or len(data := self.files[0][1]) > LONGEST_EDITED:
            return ""
        try:
            text = decode(data, encoding)
        except Refusal:
            return ""
        return "" if "\0" in text else text

    def undo(self, campaign: Campaign, last: int | None, otherwise: Refusal) -> None:
        """Takes back what it stored, up to entry `last`, unless more has been recorded since."""
        if last and not self.noted("undone"):
            application = Application(campaign, Actor.the_judge())
            if not isinstance(application.submit(application.following(suggest("undo"), last)), Stored):
                raise otherwise
            self.note("undone", True)


class Uploads:
    """Only the latest few are held."""

    def __init__(self, keeper: Keeper | None = None) -> None:
        self._keeper = keeper or InMemory()

    def hold(self, sent: list[Sent]) -> str:
        """Returns the key by which to find them again."""
        files, room = [], limits.LARGEST_FILE
        for name, stream in sent:
            files.append((name.encode(errors="replace").decode(), stream.read(room + 1)))
            if (room := room - len(files[-1][1])) < 0:
                most = limits.LARGEST_FILE // 1_000_000
                raise Refusal(
                    f"Sheets and logs can be at most {most} MB at a time.", "Send fewer, or split them up."
                )
        self._keeper.put(FILES, {(key := secrets.token_hex(8)): msgspec.msgpack.encode(files)}, MOST_HELD)
        return key

    def find(self, key: str, campaign: Campaign) -> Upload:
        if held := self._keeper.get(FILES, key):
            files = msgspec.msgpack.decode(held, type=list[tuple[str, bytes]])
            return Upload(self._keeper, f"{key} {campaign.log.hash_at(1)}", files)
        raise Refusal(
            "That file is no longer at hand.", "Choose it again. Importing it twice doubles nothing."
        )


def uploads_of(request: Request, otherwise: Uploads) -> Uploads:
    """On a host, each person has their own."""
    uploads: Uploads = request.scope.get("uploads", otherwise)
    return uploads


def is_upload(request: Request) -> bool:
    return request.headers.get("content-type", "").startswith("multipart/form-data")


@asynccontextmanager
async def received(request: Request) -> AsyncIterator[list[Sent]]:
    """The chosen files, then any pasted text. The guard has checked the stated length, so one must be stated."""
    if "transfer-encoding" in request.headers:
        raise HTTPException(411, "An upload must state its length.")
    try:
        form = await request.form(max_files=MOST_FILES, max_fields=4, max_part_size=limits.LARGEST_FILE)
    except (ValueError, ClientDisconnect):
        raise HTTPException(400, NOT_A_FORM) from None
    try:
        sent = [
            Sent(file.filename.replace("\\", "/").rpartition("/")[2][-120:], file.file)
            for file in form.getlist("files")
            if isinstance(file, UploadFile) and file.filename
        ]
        if isinstance(text := form.get("text"), str) and text.strip():
            # Text that was edited keeps its file's name, which says what format it is in.
            sent.append(Sent(str(form.get("name") or PASTED)[-120:], BytesIO(text.encode(errors="replace"))))
        if not sent:
            raise Refusal("Choose a file, or paste some text, first.")
        yield sent
    finally:
        await form.close()
