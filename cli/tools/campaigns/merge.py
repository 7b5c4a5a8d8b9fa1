from dataclasses import replace

from cli.terminal.shell import Shell
from cli.verbs.verb import DRY_RUN, needed, tool
from ledger.copies.merge import MergeConflicts, merge
from ledger.grammar import opt
from projections.document import Report
from projections.history.merges import merged, unmerged

PARAMS = (
    needed("other", "OTHER", refers="file"),
    replace(DRY_RUN, help="Show what would come in, and what is in conflict. Store nothing."),
    opt("Merge the rest, and keep what is in conflict as skipped.", name="skip_bad"),
)


@tool("merge", "Files", "merge from-the-laptop.karma --dry-run", *PARAMS)
def merge_copy(shell: Shell, other: str, dry_run: bool = False, skip_bad: bool = False) -> Report:
    """Bring in what was played on another copy of this campaign.

    OTHER is a file or a PostgreSQL URL, and is only read. Its later entries are decided again here with the
    dice that were rolled. All are stored or none, one undo takes them back, and merging again doubles nothing.
    """
    try:
        return merged(merge(shell.campaign, other, dry_run=dry_run, skip_bad=skip_bad))
    except MergeConflicts as refusal:
        if not dry_run:
            raise
        return unmerged(refusal)


VERB = merge_copy
