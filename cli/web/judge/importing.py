"""Importing sheets and logs from the page: what was understood is shown before anything is stored."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from threading import Lock
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode

from anyio import CapacityLimiter, to_thread
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from cli.application.actors import default_author
from cli.application.files.reading import ImportOptions
from cli.application.slips import SLIPS
from cli.web.controls.forms import Posted
from cli.web.judge.host import Host
from cli.web.judge.log_preview import IN_VIEW, LogPreview, keep_answers, with_answers
from cli.web.judge.merging import Merging, may_be_a_copy
from cli.web.judge.messages import plain_lines, worded
from cli.web.judge.sheet_forms import SheetForms, completed_in
from cli.web.judge.uploads import Upload, Uploads, is_upload, received, uploads_of
from cli.web.pages.markup import render
from cli.web.pages.renderer import Page
from cli.web.server.forms import posted_pairs
from ledger.advice import TO_FILL, Advice, Suggestion
from ledger.campaign import Campaign
from ledger.copies.from_jsonl import is_export
from ledger.errors import Malformed, Refusal
from ledger.importers import ImportReport, Source, import_files, limits
from ledger.importers.completing import Unrecognised
from ledger.importers.report import HeldUp
from ledger.store.disk import DATABASE_MARK
from projections.view import View

# What the Judge has said about the files, as the address holds it. A column's role follows `COLUMN`.
Answers = Mapping[str, str]
ANSWERS = (
    "upload",
    "character",
    "npc",
    "opening",
    "encoding",
    "sheet",
    "date_format",
    "update",
    "skip_bad",
    "form",
    *IN_VIEW,
)
COLUMN = "column."
# A merge has a field for each of its questions.
MOST_ANSWERS = 5000
USUAL_ROLES = ("amount", "reason", "date", "character")
JOURNAL = b"# karmaledger journal"


class Question(NamedTuple):
    """`choices` maps each button's label to its address. Without any, the answer goes in the form of options."""

    text: str
    choices: dict[str, str]


def holds_campaign(start: bytes) -> bool:
    """Whether a file that begins so is a whole campaign, and not something to add to one."""
    return start.startswith(DATABASE_MARK) or is_export(start) or JOURNAL in start[:40].replace(b"\0", b"")


class Importing:
    def __init__(self, host: Host, uploads: Uploads) -> None:
        self.host = host
        self.uploads = uploads
        self._queue = CapacityLimiter(2)
        # A second tap waits, and finds what the first did. Between processes, the seal keeps it from storing.
        self._acting = Lock()

    async def answer(self, request: Request) -> Response:
        uploads = uploads_of(request, self.uploads)
        try:
            if request.method != "POST":
                answers = _answers(request.query_params)
                return await to_thread.run_sync(self._show, uploads, answers, limiter=self._queue)
            if not is_upload(request):
                return await to_thread.run_sync(
                    self._act, uploads, await posted_pairs(request, MOST_ANSWERS, True), limiter=self._queue
                )
            async with received(request) as sent:
                key = await to_thread.run_sync(uploads.hold, sent)
            return RedirectResponse(_address({**request.query_params, "upload": key}), 303)
        except (Refusal, Malformed) as error:
            return await to_thread.run_sync(self._show, uploads, {}, plain_lines(error))

    def _act(self, uploads: Uploads, posted: Posted) -> Response:
        typed = {name: text for name, text in posted if text}
        answers = _answers(typed)
        with self._acting, self.host.pool.borrowed() as campaign:
            upload = uploads.find(answers.get("upload", ""), campaign)
            stored = upload.noted("stored")
            if may_be_a_copy(upload):
                if refused := Merging(self.host, campaign, upload, answers["upload"]).act(typed):
                    return refused
            elif "undo" in typed:
                late = "More has been recorded since, so the import was not taken back."
                if stored:
                    upload.undo(campaign, stored["entry"], Refusal(late, "Strike it in the log."))
            elif not stored:
                try:
                    SheetForms(campaign, upload).keep(posted)
                    place = keep_answers(upload, typed)
                except Malformed as error:
                    shown = {**answers, "form": typed.get("key", "")}
                    return self._preview(campaign, upload, shown, plain_lines(error), posted)
                if "seal" not in typed:
                    return RedirectResponse(_address(answers) + (place and f"#{quote(place)}"), 303)
                if typed["seal"] != campaign.history().seal:
                    changed = (
                        "The campaign has changed since you looked, so nothing was stored yet. Look again."
                    )
                    return self._preview(campaign, upload, answers, [changed])
                try:
                    report = _import(campaign, upload, answers, dry_run=False)
                except (Refusal, Malformed):
                    return self._preview(campaign, upload, answers, ["Nothing was stored."])
                upload.note("stored", report.as_json() | {"files": []})
        return RedirectResponse(_address(answers), 303)

    def _show(self, uploads: Uploads, answers: Answers, fault: list[str] | None = None) -> Response:
        with self.host.pool.borrowed() as campaign:
            if "upload" not in answers:
                formats = [form.name for form in (*campaign.system.import_formats, SLIPS)]
                return self._page(campaign, "import", fault, formats=formats, largest=limits.LARGEST_FILE)
            upload = uploads.find(answers["upload"], campaign)
            if may_be_a_copy(upload):
                return Merging(self.host, campaign, upload, answers["upload"]).show()
            if stored := upload.noted("stored"):
                undone = upload.noted("undone")
                return self._page(
                    campaign, "imported", None, totals=stored, undone=undone, key=answers["upload"]
                )
            for name, data in upload.files:
                if holds_campaign(data[:200]):
                    raise Refusal(
                        f"{name} is a whole campaign, so it cannot be added to this one.",
                        "Import, on the home page, makes a campaign of it.",
                    )
            return self._preview(campaign, upload, answers, [])

    def _preview(
        self, campaign: Campaign, upload: Upload, answers: Answers, fault: list[str], posted: Posted = ()
    ) -> Response:
        view, report, ready, empty_form = View.of(campaign), None, False, None
        unread: list[str] = []
        try:
            report, ready = _import(campaign, upload, answers, dry_run=True), True
        except HeldUp as held_up:
            report = held_up.report
        except (Refusal, Malformed) as error:
            empty_form = error.form if isinstance(error, Unrecognised) else None
            unread, advice = plain_lines(error), [way for way in error.advice if way.suggestions]
        if report:
            advice = [way for file in report.files for way in file.advice]
        characters = list(map(view.name, view.in_play()))
        forms = SheetForms(campaign, upload)
        form = forms.html(report, empty_form, answers, posted, _address({**answers, "form": ""}))
        roles = [name.removeprefix(COLUMN) for name in answers if name.startswith(COLUMN)]

        def again(**changes: str) -> str:
            return _address({**answers, **changes})

        return self._page(
            campaign,
            "preview",
            fault,
            report=report,
            totals=report.as_json() if report else None,
            ready=ready,
            unread=unread,
            form=form,
            changed=forms.changed,
            form_keys=[{it.where: it.key for it in file.forms} for file in (report.files if report else ())],
            answers=answers,
            name=upload.files[0][0],
            text=upload.text(answers.get("encoding", "")),
            questions=list(_questions(advice, answers, characters)),
            roles=dict.fromkeys([*USUAL_ROLES, *roles, *_roles_to_name(advice)]),
            characters=characters,
            seal=view.history.seal,
            again=again,
            log=LogPreview(upload, report, answers, again),
        )

    def _page(self, campaign: Campaign, template: str, fault: list[str] | None, **values: Any) -> Response:
        body = render(f"judge/{template}", fault=fault, **values)
        status = 422 if fault or values.get("unread") else 200
        return self.host.judges_page(campaign, Page("Import", "import", body), status)


def _answers(given: Mapping[str, str]) -> Answers:
    known = (name for name in given if name in ANSWERS or name.startswith(COLUMN))
    return {name: text for name in known if (text := given[name].strip())}


def _address(answers: Answers) -> str:
    return f"import?{urlencode(_answers(answers))}"


def _import(campaign: Campaign, upload: Upload, answers: Answers, dry_run: bool) -> ImportReport:
    columns = [
        f"{name.removeprefix(COLUMN)}={text}" for name, text in answers.items() if name.startswith(COLUMN)
    ]
    given = {name: text for name, text in answers.items() if name in ImportOptions.model_fields}
    asked = ImportOptions.of({**given, "column": columns})
    options = with_answers(replace(asked.options(), completed=completed_in(upload)), upload)
    sources = [Source(name, data, options) for name, data in upload.files]
    return import_files(
        campaign, sources, dry_run=dry_run, skip_bad=asked.skip_bad, remarks=default_author(), also=[SLIPS]
    )


def _questions(advice: list[Advice], answers: Answers, characters: list[str]) -> Iterator[Question]:
    """The advice that trying again would follow, with a button for each way."""
    for question in advice:
        text = worded(question.text)
        choices: dict[str, str] = {}
        retries = [suggestion for suggestion in question.suggestions if not suggestion.verb]
        for retry in retries:
            if retry.fields.get("character") is TO_FILL:
                choices |= {name: _address({**answers, "character": name}) for name in characters}
            elif changes := _changes(retry):
                choices[retry.label or text] = _address({**answers, **changes})
        if retries:
            yield Question("" if text in choices else text, choices)


def _columns(retry: Suggestion) -> dict[str, str]:
    given = retry.fields.get("column", ())
    pairs = (str(pair).partition("=") for pair in (given if isinstance(given, tuple) else (given,)))
    return {role: header for role, _, header in pairs}


def _roles_to_name(advice: list[Advice]) -> list[str]:
    return [role for way in advice for retry in way.suggestions if not retry.verb for role in _columns(retry)]


def _changes(retry: Suggestion) -> Answers:
    """Empty if it leaves something for the Judge to fill in."""
    columns = {COLUMN + role: header for role, header in _columns(retry).items()}
    if TO_FILL in retry.fields.values() or "HEADER" in columns.values():
        return {}
    others = {name: "" if value is None else str(value) for name, value in retry.fields.items()}
    return {name: value for name, value in others.items() if name in ANSWERS} | columns
