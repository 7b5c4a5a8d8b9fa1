from dataclasses import replace
from pathlib import Path

from cli.application.files.merging import merge_copy
from cli.terminal.shell import Shell, campaigns_here
from cli.verbs.verb import DRY_RUN, needed, tool
from ledger.campaign import Campaign
from ledger.grammar import opt
from projections.document import Report

PARAMS = (
    needed("other", "OTHER", refers="file"),
    replace(DRY_RUN, help="Show what would come in, and what is in conflict. Store nothing."),
    opt("Merge the rest, and keep what is in conflict as skipped.", name="skip_bad"),
)


@tool("merge", "Files", "merge from-the-laptop.karma --dry-run", *PARAMS)
def merge(shell: Shell, other: str, dry_run: bool = False, skip_bad: bool = False) -> Report:
    """Bring in what was played on another copy of this campaign.

    OTHER is a file or a PostgreSQL URL, and is only read. Its later entries are decided again here with the
    dice that were rolled. All are stored or none, one undo takes them back, and merging again doubles nothing.
    """
    # A sync conflict leaves both copies in one folder, and then the one that is not named is meant.
    rest = [name for name in campaigns_here() if Path(name).resolve() != Path(other).resolve()]
    location = rest[0] if len(rest) == 1 and not shell.given else shell.location
    with Campaign.open(location) as campaign:
        return merge_copy(campaign, location, other, dry_run=dry_run, skip_bad=skip_bad)


VERB = merge
