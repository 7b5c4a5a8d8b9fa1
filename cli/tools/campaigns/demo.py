import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import closing
from typing import Annotated

from pydantic import Field

from cli.application.demo import play_demo
from cli.terminal.shell import DEFAULT_SYSTEM, Shell, campaigns_here
from cli.verbs.games import Demo, game_of
from cli.verbs.lines import quoted, split
from cli.verbs.verb import Tool
from cli.verbs.wording import LineWording
from ledger import Campaign, LedgerError, Refusal
from ledger.common.founding import Seed
from ledger.grammar import GROUPED, opt
from ledger.store import label
from ledger.system import load_system
from projections.document import Block, Heading, Line, Report, Verbatim


class PlayDemo(Tool):
    """Play a short campaign through the real rules, and tour its reports.

    The file stays, at -f or in this folder, for you to try things on. If it is already there it is left as it is.
    """

    verb = "demo"
    section = "Campaign"
    at_prompt = False

    system: Annotated[str, opt("The game system. Default: faserip.", "SYSTEM", refers="system")] = (
        DEFAULT_SYSTEM
    )
    entries: Annotated[
        int | None, Field(ge=1, le=10_000_000), GROUPED, opt("Play on until there are so many entries.", "N")
    ] = None
    seed: Annotated[Seed, opt("Seed for the further play.", "N")] = 1

    def run(self, shell: Shell) -> Report:
        system = load_system(self.system.lower()).name
        location = shell.given or ("demo.karma" if system == DEFAULT_SYSTEM else f"demo-{system}.karma")
        demo = game_of(system).demo()
        if played := not _holds(location, demo):
            play_demo(location, system, self.entries, self.seed)
        with closing(Shell(location, shell.out, shell.err, shell.tools)) as guide:
            history = guide.campaign.history()
            data = {
                "file": label(location),
                "entries": history.number,
                "seal": history.seal,
                "played": played,
            }
            return Report(data, [] if shell.json else list(_tour(guide, demo, played)))


def _holds(location: str, demo: Demo) -> bool:
    try:
        with Campaign.open(location) as campaign:
            return campaign.history().state.name == demo.name
    except LedgerError:
        return False


def _tour(guide: Shell, demo: Demo, played: bool) -> Iterator[Block]:
    file = label(guide.location)
    yield Line(
        f'Played "{demo.name}" into {file}.' if played else f"{file} is already here, and is left as it is."
    )
    for remark, line in demo.tour:
        try:
            report = guide.answer(guide.catalog.parse(split(line)))
        except Refusal:
            continue  # The campaign was cut short by --entries, or has been played on since.
        yield Heading(f"=== {remark} ===")
        yield Line(f"$ karmaledger {line}", "dim")
        yield from map(LineWording(guide.catalog).block, report.blocks if report else ())
    yield Heading("What to type next")
    alone = campaigns_here() == [file] and not os.environ.get("KARMALEDGER_CAMPAIGN")
    program = "karmaledger" if shutil.which("karmaledger") else _as_started()
    for line in demo.next_steps:
        yield Verbatim(f"  {program} {'' if alone else f'-f {quoted(file)} '}{line}")
    yield Line(f'For a campaign of your own, in a folder of its own: {program} init "Its Name"')


def _as_started() -> str:
    """The program's path, as this system's shell would have it typed."""
    if sys.platform == "win32":
        from subprocess import list2cmdline

        return list2cmdline(sys.argv[:1])
    return quoted(sys.argv[0])
