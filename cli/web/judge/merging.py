"""Another copy of this campaign, sent to the import page: what would come in is shown before it is merged."""

from collections.abc import Mapping
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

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
from projections.document import Report
from projections.history.merges import MergeJson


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
        report = self.upload.merged or self._merge(dry_run=True, skip_bad=False)
        body = render(
            "judge/merge",
            fault=fault,
            key=self.key,
            merge=report.data,
            undone=self.upload.undone,
            cards=Typesetter(_Nowhere()).cards(report.blocks),
        )
        return self.host.judges_page(self.campaign, Page("Merge", "import", body), 422 if fault else 200)

    def act(self, typed: Mapping[str, str]) -> Response | None:
        """Merges, or undoes the merge. If that cannot be done, it gives the page that says why."""
        merged = self.upload.merged
        try:
            if "undo" in typed:
                late = Refusal(
                    "More has been recorded since, so the merge was not taken back.", "Undo that first."
                )
                if merged and merged.data["outcome"] == "merged":
                    self.upload.undo(self.campaign, merged.data["last"], late)
            elif not merged:
                if typed.get("seal") != self.campaign.history().seal:
                    raise Refusal(
                        "The campaign has changed since you looked, so nothing was merged yet.", "Look again."
                    )
                self.upload.merged = self._merge(dry_run=False, skip_bad="skip_bad" in typed)
        except Refusal as refusal:
            return self.show(plain_lines(refusal))
        return None

    def _merge(self, dry_run: bool, skip_bad: bool) -> Report[MergeJson]:
        name, data = self.upload.files[0]
        try:
            with TemporaryDirectory(prefix="karmaledger-") as folder:
                other = Path(folder, "upload.karma")
                if data.startswith(DATABASE_MARK):
                    other.write_bytes(data)
                else:
                    campaign_from_export(BytesIO(data), other)
                location = self.host.pool.location
                return merge_copy(
                    self.campaign, location, other, dry_run=dry_run, skip_bad=skip_bad, name=name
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
