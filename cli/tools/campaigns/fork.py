from dataclasses import replace

from cli.terminal.shell import Shell
from cli.verbs.verb import AS_OF, needed, tool
from ledger.campaign import Campaign
from ledger.copies.fork import fork, with_intact_history
from ledger.grammar import opt
from ledger.integrity.redecision import WhatIf
from ledger.log.history import History
from ledger.names import counted
from ledger.store import check_vacant, label
from projections.document import Line, Report, Verbatim
from projections.history.forks import comparison
from projections.view import View

PARAMS = (
    needed("target", "FILE|URL", refers="file"),
    replace(AS_OF, help="Copy only up to an entry, session:N, a date or a mark."),
    opt("Decide it all again under a preset, or a file of rules.", "PRESET|FILE.toml", name="rules"),
    opt(
        "Decide it all again with this setting.",
        "KEY=VALUE",
        name="settings",
        flag="--set",
        many=True,
        refers="setting",
    ),
)


@tool("fork", "History", "fork before-the-heist.karma --as-of session:3", *PARAMS)
def fork_campaign(
    shell: Shell,
    target: str,
    as_of: str | None = None,
    rules: str | None = None,
    settings: tuple[str, ...] = (),
) -> Report:
    """Make a new campaign from this one: from any point, or under other rules.

    Under other rules each command is decided again with the same dice, and the report says who would have
    gained, lost, lived or died. With --as-of it also rescues the intact part of a damaged file.
    """
    check_vacant(target)
    return with_intact_history(shell.location, as_of, lambda parent: _fork(parent, target, rules, settings))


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


VERB = fork_campaign
