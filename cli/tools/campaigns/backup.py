from cli.terminal.shell import Shell
from cli.verbs.verb import needed, tool
from ledger.copies.backup import backup
from ledger.names import counted
from ledger.store import label
from projections.document import Line, Report, Verbatim


@tool("backup", "Files", "backup harbor-city.bak", needed("target", "FILE|URL", refers="file"))
def back_up(shell: Shell, target: str) -> Report:
    """Make a verified copy with the same seal, even while others write.

    The copy is a campaign like any other: open it with -f. It never overwrites anything.
    """
    seal = backup(shell.campaign.store, target)
    entries = int(seal.partition(":")[0])
    said = f"Copied {counted(entries, 'entry', 'entries')} to {label(target)}, and verified the copy."
    return Report(
        {"file": label(target), "entries": entries, "seal": seal},
        [Line(said, "good"), Verbatim(f"Seal {seal}")],
    )


VERB = back_up
