"""`open`: the home page, for those who never use a terminal again."""

from typing import Annotated

from cli.terminal.shell import Shell
from cli.tools.serve import Port
from cli.verbs.verb import Tool
from ledger.grammar import arg, opt


class OpenHome(Tool):
    """Open the home page in a browser: your campaigns, a new one, the demo, or an import.

    Everything can be done from there, and Quit stops it. If it is already running, that one is shown. New
    campaigns go in your documents folder, and those in this folder or at -f are listed too. With a FILE,
    the browser goes straight to that campaign.
    """

    verb = "open"
    section = "Campaign"
    at_prompt = False

    file: Annotated[str | None, arg("FILE", refers="file")] = None
    port: Annotated[Port, opt("The port, if not 8420. If it is taken, any free one is used.", "P")] = 8420
    no_browser: Annotated[bool, opt("Only print the address.")] = False

    def run(self, shell: Shell) -> None:
        from cli.tools.open.running import run_home

        run_home(shell, self.port, not self.no_browser, self.file)
