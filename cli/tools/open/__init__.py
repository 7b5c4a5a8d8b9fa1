"""`open`: the home page, for those who never use a terminal again."""

from cli.terminal.shell import Shell
from cli.verbs.verb import parse_int, tool
from ledger.grammar import opt

PORT = opt("The port, if not 8420. If it is taken, any free one is used.", "P", name="port")
NO_BROWSER = opt("Only print the address.", name="no_browser")


@tool("open", "Campaign", "open", PORT, NO_BROWSER, at_prompt=False)
def open_home(shell: Shell, port: str = "8420", no_browser: bool = False) -> None:
    """Open the home page in a browser: your campaigns, a new one, the demo, or an import.

    Everything can be done from there, and Quit stops it. If it is already running, that one is shown. New
    campaigns go in your documents folder, and those in this folder or at -f are listed too.
    """
    from cli.tools.open.running import run_home

    run_home(shell, parse_int(port, "--port", 0, 65_535) or 0, not no_browser)


VERB = open_home
