from contextlib import suppress
from typing import Annotated

from cli.terminal.shell import Shell
from cli.verbs.verb import Tool
from ledger.campaign import Campaign
from ledger.copies.fork import fork, with_intact_history
from ledger.errors import LedgerError
from ledger.grammar import arg, opt
from ledger.integrity.redecision import WhatIf
from ledger.log.history import History
from ledger.model.points import is_timed
from ledger.names import counted
from ledger.store import check_vacant, label
from projections.document import Line, Report, Verbatim
from projections.history.forks import comparison
from projections.view import View


class Fork(Tool):
    """Make a new campaign from this one: from any point, or under other rules.

    Under other rules each command is decided again with the same dice, and the report says who would have
    gained, lost, lived or died. With --as-of it also rescues the intact part of a damaged file.
    """

    verb = "fork"
    section = "History"
    example = "fork before-the-heist.karma --as-of session:3"

    target: Annotated[str, arg("FILE|URL", refers="file")]
    as_of: Annotated[
        str | None, opt("Copy only up to an entry, session:N, a date or a mark.", "POINT", refers="point")
    ] = None
    rules: Annotated[
        str | None, opt("Decide it all again under a preset, or a file of rules.", "PRESET|FILE.toml")
    ] = None
    settings: Annotated[
        tuple[str, ...],
        opt("Decide it all again with this setting.", "KEY=VALUE", flag="--set", many=True, refers="setting"),
    ] = ()

    def run(self, shell: Shell) -> Report:
        check_vacant(self.target)
        report = with_intact_history(
            shell.location, self.as_of, lambda parent: _fork(parent, self.target, self.rules, self.settings)
        )
        # It may have been cut from a damaged file, which cannot be asked.
        with suppress(LedgerError):
            cut = View.of(shell.campaign, self.as_of).cut if is_timed(self.as_of) else None
            if cut and (caveat := cut.caveat_of_copy(report.data["entries"])):
                shell.say(caveat)
        return report


def _fork(parent: History, target: str, rules: str | None, settings: tuple[str, ...]) -> Report:
    what_if = WhatIf(parent, rules, settings) if rules is not None or settings else None
    seal = fork(parent, target, what_if.entries() if what_if else None)
    data = {"file": label(target), "entries": parent.number, "parent": parent.seal, "seal": seal}
    made = Line(f"Forked {counted(parent.number, 'entry', 'entries')} to {label(target)}.", "good")
    sealed = Verbatim(f"\nSeal {seal}")
    if what_if is None:
        return Report(data, [made, sealed])
    with Campaign.open(target) as forked:
        outcome = comparison(View(parent), View.of(forked), what_if.left_out)
    changed = f"{counted(what_if.changed, 'entry', 'entries')} turned out differently"
    since = f", first #{what_if.first_changed}." if what_if.changed else "."
    return Report(
        {**data, "changed": what_if.changed, "first_changed": what_if.first_changed, **outcome.data},
        [*outcome.blocks, made, Line(changed + since), sealed],
    )
