from pathlib import Path
from typing import Annotated

from cli.application.files.merging import merge_copy
from cli.terminal.shell import Shell, campaigns_here
from cli.verbs.verb import Tool
from ledger.campaign import Campaign
from ledger.grammar import arg, opt
from projections.document import Report


class Merge(Tool):
    """Bring in what was played on another copy of this campaign.

    OTHER is a file or a PostgreSQL URL, and is only read. Its later entries are decided again here with the
    dice that were rolled. All are stored or none, one undo takes them back, and merging again doubles nothing.
    """

    verb = "merge"
    section = "Files"
    example = "merge from-the-laptop.karma --dry-run"

    other: Annotated[str, arg("OTHER", refers="file")]
    dry_run: Annotated[bool, opt("Show what would come in, and what is in conflict. Store nothing.")] = False
    skip_bad: Annotated[bool, opt("Merge the rest, and keep what is in conflict as skipped.")] = False

    def run(self, shell: Shell) -> Report:
        # A sync conflict leaves both copies in one folder, and then the one that is not named is meant.
        rest = [name for name in campaigns_here() if Path(name).resolve() != Path(self.other).resolve()]
        location = rest[0] if len(rest) == 1 and not shell.given else shell.location
        with Campaign.open(location) as campaign:
            return merge_copy(campaign, location, self.other, dry_run=self.dry_run, skip_bad=self.skip_bad)
