"""Another copy of this campaign, sent to the import page: what would come in is shown before it is merged."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from markupsafe import Markup
from starlette.responses import Response

from cli.application.files.merging import merge_copy
from cli.web.judge.host import Host
from cli.web.judge.messages import plain_lines
from cli.web.judge.uploads import Upload
from cli.web.pages.addresses import Addresses, Query
from cli.web.pages.markup import Typesetter, render
from cli.web.pages.renderer import Page
from ledger.campaign import Campaign
from ledger.copies.from_jsonl import campaign_from_export, is_export
from ledger.errors import LedgerError, Refusal, StoreError
from ledger.store.disk import DATABASE_MARK
from projections.document import Block, Heading, Report
from projections.history.merges import IN_CONFLICT, MergeJson, QuestionJson


def may_be_a_copy(upload: Upload) -> bool:
    """Whether it is one campaign's file, backup or raw record. A journal begins a new campaign, so it is not."""
    start = upload.files[0][1][:200]
    return len(upload.files) == 1 and (start.startswith(DATABASE_MARK) or is_export(start))


class _Nowhere(Addresses):
    """The report's entry numbers are not links: some are the other copy's, and a preview's do not exist yet."""

    def __call__(self, page: str, **query: Query) -> str:
        return ""


class Merging:
    """One upload, under its `key`, and the borrowed campaign that it may be merged into."""

    def __init__(self, host: Host, campaign: Campaign, upload: Upload, key: str) -> None:
        self.host = host
        self.campaign = campaign
        self.upload = upload
        self.key = key

    def show(self, fault: list[str] | None = None) -> Response:
        drawing = Typesetter(_Nowhere())
        conflicts: list[Block] = []
        if merged := self.upload.noted("merged"):
            data, cards = merged["data"], Markup(merged["cards"])
        else:
            report = self._preview((self.upload.noted("shown") or {}).get("questions", []))
            conflicts, rest = _conflicts_apart(report.blocks)
            data, cards = report.data, drawing.cards(rest)
            self.upload.note("shown", {"seal": data["seal"], "questions": data["questions"]})
        body = render(
            "judge/merge",
            fault=fault,
            key=self.key,
            merge=data,
            shown=_fingerprint(data),
            undone=self.upload.noted("undone"),
            has_home=bool(self.host.home),
            prose=drawing.prose,
            conflicts=drawing.blocks(conflicts),
            cards=cards,
        )
        page = Page("Merge", "import", body, screen="merge")
        return self.host.judges_page(self.campaign, page, 422 if fault else 200)

    def act(self, typed: Mapping[str, str]) -> Response | None:
        """Takes answers, merges, or undoes the merge. If that cannot be done, it gives the page that says why."""
        merged = self.upload.noted("merged")
        try:
            if "undo" in typed:
                late = Refusal(
                    "More has been recorded since, so the merge was not taken back.", "Undo that first."
                )
                if merged and merged["data"]["outcome"] == "merged":
                    self.upload.undo(self.campaign, merged["data"]["last"], late)
            elif not merged:
                self._go_on(typed)
        except Refusal as refusal:
            return self.show(plain_lines(refusal))
        return None

    def _go_on(self, typed: Mapping[str, str]) -> None:
        """Only what was shown is merged, so new answers lead to a new preview."""
        changed = Refusal(
            "The campaign has changed since you looked, so nothing was merged yet.", "Look again."
        )
        if not (shown := self.upload.noted("shown")) or typed.get("seal") != _fingerprint(shown):
            raise changed
        answered = [
            _with_answer(question, typed.get(f"answer-{place}"))
            for place, question in enumerate(shown["questions"])
        ]
        if answered != shown["questions"]:
            self.upload.note("shown", shown | {"questions": answered})
        elif len(_answers(answered)) < len(answered):
            raise Refusal("Choose an answer to each question first.")
        elif not self._is_current(shown):
            raise changed
        else:
            report = self._merge(_answers(answered), shown["seal"], "skip_bad" in typed)
            self.upload.note(
                "merged", {"data": report.data, "cards": Typesetter(_Nowhere()).cards(report.blocks)}
            )

    def _is_current(self, shown: MergeJson) -> bool:
        return shown["seal"] == self.campaign.history().seal

    def _preview(self, answered: Sequence[QuestionJson]) -> Report[MergeJson]:
        """An answer lasts only while its question has the two values that it was given for."""
        report = self._merge(_answers(answered))
        if any(asked["answer"] and asked not in answered for asked in report.data["questions"]):
            report = self._merge(_answers([asked for asked in report.data["questions"] if asked in answered]))
        return report

    def _merge(self, answers: Mapping[str, str], seen: str = "", skip_bad: bool = False) -> Report[MergeJson]:
        """It is stored only if the seal that was `seen` is given."""
        name, data = self.upload.files[0]
        try:
            with TemporaryDirectory(prefix="karmaledger-") as folder:
                other = Path(folder, "upload.karma")
                if data.startswith(DATABASE_MARK):
                    other.write_bytes(data)
                else:
                    campaign_from_export(BytesIO(data), other)
                return merge_copy(
                    self.campaign,
                    self.host.pool.location,
                    other,
                    dry_run=not seen,
                    skip_bad=skip_bad,
                    answers=answers,
                    name=name,
                    seen=seen,
                )
        except OSError as error:
            raise Refusal(f"{name} cannot be put in a temporary folder: {error.strerror}.") from None
        except StoreError as error:
            # The server would take a fault in the upload for damage to the campaign that it serves.
            raise Refusal(error.cause, *error.advice) from None
        except LedgerError as error:
            if error.field == "other":
                raise Refusal(error.cause, "Import, on the home page, makes a campaign of it.") from None
            raise


def _conflicts_apart(blocks: Iterable[Block]) -> tuple[list[Block], list[Block]]:
    """The report's section of conflicts, which must be read before the button that skips them, and the rest."""
    conflicts: list[Block] = []
    section = rest = list[Block]()
    for block in blocks:
        if isinstance(block, Heading):
            section = conflicts if block.text == IN_CONFLICT else rest
        section.append(block)
    return conflicts, rest


def _with_answer(question: QuestionJson, key: str | None) -> QuestionJson:
    is_offered = any(option["key"] == key for option in question["options"])
    return {**question, "answer": key if is_offered else None}


def _answers(questions: Sequence[QuestionJson]) -> dict[str, str]:
    return {question["id"]: question["answer"] for question in questions if question["answer"]}


def _fingerprint(shown: MergeJson) -> str:
    """Of the campaign, the questions and their answers, as a page shows them."""
    return hashlib.sha256(json.dumps([shown["seal"], shown["questions"]]).encode()).hexdigest()
