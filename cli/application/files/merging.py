"""A merge as every front end makes it: with a backup first, and answered with a report."""

from collections.abc import Mapping, Sequence

from cli.application.files.backups import keep_backup
from cli.application.files.session_backups import back_up_if_ended
from ledger.campaign import Campaign
from ledger.copies.merge import Unmerged, merge
from ledger.errors import LedgerError
from ledger.store import Location
from ledger.store.base import overtaken
from projections.document import Report
from projections.history.merges import MergeJson, merged, unmerged


def merge_copy(
    campaign: Campaign,
    location: Location,
    other: Location,
    *,
    dry_run: bool = False,
    skip_bad: bool = False,
    answers: Mapping[str, str] = {},
    usual: Sequence[str] = (),
    name: str = "",
    seen: str = "",
) -> Report[MergeJson]:
    """`location` is the campaign's own. `answers` has an option's key for each question's id.

    If the seal that was `seen` in a preview is given, nothing is stored on any other.
    A dry run that meets conflicts or open questions gives a report with a `failure`.
    """
    backup: str | None = None
    warning = ""

    def back_up() -> None:
        nonlocal backup, warning
        if seen not in ("", campaign.log.seal()):
            raise overtaken()
        try:
            backup = str(keep_backup(location))
        except LedgerError as error:
            warning = f"No backup was made before the merge. {error.summary}"

    try:
        result = merge(
            campaign,
            other,
            dry_run=dry_run,
            skip_bad=skip_bad,
            answers=answers,
            usual=usual,
            name=name,
            before_storing=back_up,
        )
    except Unmerged as refusal:
        if not dry_run:
            raise
        return unmerged(refusal)
    if result.entries and not dry_run:
        warning = back_up_if_ended(campaign, result.entries[0] - 1) or warning
    return merged(result, backup, warning)
