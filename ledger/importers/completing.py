"""A sheet that a person finishes by hand, on the form of `character add`."""

from ledger.command import Command
from ledger.common.lists import with_lists_split
from ledger.errors import Refusal
from ledger.importers.files.source import Source
from ledger.importers.intake import Intake
from ledger.importers.origins import digest
from ledger.importers.report import Finding, SheetForm

ADD = "character add"
LONGEST_TEXT_SHOWN = 200_000


class Unrecognised(Refusal):
    """No format knows the text. It may still be a sheet, which a person can type into the empty `form`."""

    form: SheetForm | None = None


def form_key(intake: Intake, where: str, reading: str) -> str:
    """It changes with what was read, so that a person's values never land on another sheet."""
    mark = digest(intake.report.file, where, reading)
    intake.occurrences[mark, ""] += 1
    return f"{mark}-{intake.occurrences[mark, '']}"


def completed(intake: Intake, key: str) -> Command | None:
    """The command that a person made of the form, if they changed it."""
    if (values := (intake.options.completed or {}).get(key)) is None:
        return None
    return with_lists_split(intake.system.commands[ADD].of(values), intake.state)


def read_by_hand(refusal: Unrecognised, source: Source, intake: Intake) -> None:
    """A text that no format knows is refused, unless a person has made a character of it, now or before."""
    text, options = source.text.strip("\n"), intake.options
    if not 0 < len(text) <= LONGEST_TEXT_SHOWN or "\0" in text:
        raise refusal
    key = form_key(intake, "", digest(text.split()))
    values = {"name": options.character, "npc": options.npc}
    refusal.form = SheetForm(key, source.name, "", values, lambda: [Finding("", text)], [], [])
    with intake.row("") as row:
        if not row.is_new("text", text.split()):
            return
        if key in (options.completed or {}):
            intake.report.forms.append(refusal.form)
        if command := completed(intake, key):
            row.execute(command)
    if not intake.report.forms:
        raise refusal
