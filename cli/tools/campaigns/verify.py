from typing import Annotated

from cli.application.files.backups import offer_of_backup
from cli.terminal.script import ScriptShell
from cli.terminal.shell import Shell
from cli.verbs.verb import Tool
from ledger.advice import TO_FILL, Advice, advise, suggest
from ledger.grammar import opt
from ledger.integrity.damage import open_and_verify
from ledger.integrity.verifier import Verdict
from ledger.integrity.verify import mending_fork, merged_seal, rescue_fork, verify
from ledger.names import counted
from projections.document import Block, Line, Report, Verbatim


class Verify(Tool):
    """Prove that no entry was edited, removed or reordered, and that the books balance.

    The chain has no key, so whoever holds the file could rewrite or shorten all of it. A kept seal catches that.
    """

    verb = "verify"
    section = "History"
    example = "verify --seal 41:9f2c61d07be4"
    in_script = True

    seal: Annotated[
        str | None, opt("A seal kept from an earlier day, which the log must still hold.", "SEAL")
    ] = None
    rebuild: Annotated[bool, opt("Make the snapshots and the read models again from the entries.")] = False

    def run(self, shell: Shell) -> Report:
        if isinstance(shell, ScriptShell):  # A script sees the lines before, which are not stored yet.
            return _report(verify(shell.campaign.store, self.seal, self.rebuild), self.seal, self.rebuild)
        if self.rebuild:
            shell.close()  # A prompt's state may have come from a cache that is about to be replaced.
        with open_and_verify(shell.location, self.seal, self.rebuild) as (verdict, _):
            report = _report(verdict, self.seal, self.rebuild)
        if verdict.damaged:
            return report._replace(advice=(*report.advice, *offer_of_backup(shell.location)))
        return report


def _report(verdict: Verdict, seal: str | None, rebuild: bool) -> Report:
    data = {
        "ok": verdict.ok,
        "entries": verdict.entries,
        "intact": verdict.intact,
        "first_bad": verdict.first_bad,
        "seal": verdict.seal,
        "faults": verdict.faults + verdict.cache_faults,
        "seal_merged_as": verdict.seal_merged_as,
    }
    entries = counted(verdict.entries, "entry", "entries")
    sound = f"Verified {entries}: the chain is whole and the books balance."
    if verdict.seal_merged_as and not data["faults"]:
        # It fails, since whoever rewrites a log could also write that an entry was merged.
        proof = advise("To prove that, verify the other copy with this seal.")
        return Report(data, [Line(sound, "good")], merged_seal(verdict), (proof,))
    if not verdict.ok:
        return Report(data, (), "\n".join(verdict.faults or verdict.cache_faults[:5]), (_advice(verdict),))
    blocks: list[Block] = [Line(sound, "good")]
    if seal:
        blocks.append(Line("The log still holds the seal that you gave."))
    if rebuild:
        blocks.append(Line("The caches were rebuilt from the entries."))
    return Report(data, [*blocks, Verbatim(f"Seal {verdict.seal}")])


def _advice(verdict: Verdict) -> Advice:
    if not verdict.faults:
        return advise("The entries are sound. Replace the caches", suggest("verify", rebuild=True))
    if verdict.only_misfiled:
        return mending_fork()
    if verdict.damaged and verdict.intact:
        intact = f"Entries 1 to {verdict.intact} are intact. Go back to a backup, or rescue them"
        return advise(intact, rescue_fork(verdict.intact))
    if verdict.seal_broken and len(verdict.faults) == 1:
        return advise(
            "Compare it with a backup before you go on. If the seal is from another copy that was played on, "
            "bring that in",
            suggest("merge", other=TO_FILL),
        )
    return advise("Compare it with a backup before you go on.")
