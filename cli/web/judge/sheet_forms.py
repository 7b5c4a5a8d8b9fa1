"""An imported sheet as the form of `character add`, beside its source with what was not used marked."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

from markupsafe import Markup

from cli.application import Actor, Application
from cli.application.controls.buttons import Buttons
from cli.application.controls.menus import form
from cli.application.controls.presses import Press
from cli.application.controls.steps import FormStep
from cli.web.controls.forms import PREFIX, Posted, form_html, posted_for, values_sent, values_typed
from cli.web.judge.uploads import Upload
from ledger.campaign import Campaign
from ledger.errors import Malformed
from ledger.importers import Finding, ImportReport
from ledger.importers.completing import ADD
from ledger.importers.origins import digest
from ledger.importers.report import SheetForm
from projections.view import View

# They are for copies of a sheet, and an import brings one.
_NOT_ASKED = ("count", "like", "untag")
_NOTE = "completed"
MOST_LINES = 2000


class Piece(NamedTuple):
    """A line of the source. Only its `marked` part was not used."""

    before: str
    marked: str = ""
    after: str = ""


def completed_in(upload: Upload) -> dict[str, Mapping[str, Any]]:
    """The values of each form that the Judge has changed, by its key."""
    return {key: kept["values"] for key, kept in (upload.noted(_NOTE) or {}).items()}


class SheetForms:
    """Those of one upload. What the Judge changes in one is noted with the upload, until all is stored."""

    def __init__(self, campaign: Campaign, upload: Upload) -> None:
        self.upload = upload
        self.buttons = Buttons(Application(campaign, Actor.the_judge()), View.of(campaign))
        self.changed: dict[str, Any] = upload.noted(_NOTE) or {}

    def keep(self, posted: Posted) -> None:
        """Does nothing unless a form's inputs were posted. Raises `Malformed` if they make no command."""
        if not any(name.startswith(PREFIX) for name, _ in posted):
            return
        sent, values = dict(posted), values_sent(self.buttons, Press(ADD), posted)
        self.buttons.view.system.commands[ADD].of(values)
        self.changed.pop(key := sent.get("key", ""), None)
        if digest(values) != sent.get("as_read"):
            self.changed[key] = {"values": values, "posted": posted}
        self.upload.note(_NOTE, self.changed)

    def html(
        self,
        report: ImportReport | None,
        empty: SheetForm | None,
        answers: Mapping[str, str],
        posted: Posted,
        back: str,
    ) -> Markup:
        """The form that the address names, or else the only one. It is empty if there is none."""
        files = report.files if report else []
        forms = [empty] if empty else [sheet for file in files for sheet in file.forms]
        named = [sheet for sheet in forms if sheet.key == answers.get("form")]
        if len(named or forms) != 1:
            return Markup()
        (sheet,) = named or forms
        own = [file for file in files if file.file == sheet.file]
        bad = [found.text for file in own for found in file.bad if found.where == sheet.where]
        warnings = [found.text for file in own for found in file.warnings if found.where == sheet.where]
        # Nothing is stored from here unless all that would be is in view, and could be stored.
        others_bad = sum(len(file.bad) for file in files) > len(bad) and "skip_bad" not in answers
        is_open = report.as_json()["in_doubt"] if report else len(self.upload.files) > 1
        stores = len(forms) == 1 and not (others_bad or is_open)
        step = self._step()
        as_read = posted_for(self.buttons.view, step, sheet.values)
        posted = posted or self.changed.get(sheet.key, {}).get("posted") or as_read
        unread = [*sheet.unread, *(found for file in own for found in file.unread)]
        pieces = list(islice(sheet.source(), MOST_LINES))
        return form_html(
            self.buttons,
            step,
            values_typed(step.verb, posted),
            posted,
            "judge/sheet_form",
            sheet=sheet,
            pieces=list(_marked(pieces, unread)),
            elsewhere=[found for found in sheet.unread if not any(_split(it, found) for it in pieces)],
            bad=bad,
            checks=list(dict.fromkeys([*sheet.checks, *warnings])),
            hidden={**answers, "form": "", "key": sheet.key, "as_read": self._digest(as_read)},
            seal=self.buttons.view.history.seal if stores else "",
            back=back if len(forms) > 1 else "",
        )

    def _step(self) -> FormStep:
        step = form(self.buttons, Press(ADD))
        asked = step.verb.command.model_fields.keys() - set(_NOT_ASKED)
        return step._replace(fields=[field for field in step.fields if field.param.name in asked])

    def _digest(self, posted: Posted) -> str:
        """By which a form that comes back untouched is known."""
        try:
            return digest(values_sent(self.buttons, Press(ADD), posted))
        except Malformed:
            return ""


def _marked(pieces: Iterable[Finding], unread: list[Finding]) -> Iterator[Piece]:
    for piece in pieces:
        splits = {split for found in unread if (split := _split(piece, found))}
        yield Piece("", piece.text) if len(splits) > 1 else next(iter(splits), Piece(piece.text))


def _split(piece: Finding, unread: Finding) -> Piece | None:
    """None unless the piece holds some of what was not read."""
    if not unread.where or not f"{piece.where}.".startswith(f"{unread.where}."):
        return None
    text = piece.text
    # A line or a cell is one piece, and a key has a piece for each value under it.
    is_whole = unread.where.startswith(("line ", "column "))
    if is_whole and unread.text in text:
        return Piece(*text.rpartition(unread.text))
    words = text.strip().removeprefix("- ")
    if is_whole or (words != "-" and words.partition(": ")[2] in unread.text and words[-1] != ":"):
        return Piece(*text.partition(text.strip()))
    return None
