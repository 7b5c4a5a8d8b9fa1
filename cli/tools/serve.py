from typing import Annotated

from pydantic import Field

from cli.terminal.shell import Shell
from cli.verbs.verb import Tool
from ledger.grammar import GROUPED, opt

Port = Annotated[int, Field(ge=0, le=65_535), GROUPED]


class Serve(Tool):
    """Show the campaign on a live web page.

    It prints the Judge's link, the players' read-only link, then a link for each player's character. The links
    stay the same from one evening to the next.
    """

    verb = "serve"
    section = "Campaign"
    example = "serve --host 0.0.0.0"

    host: Annotated[str, opt("The address to listen on. 0.0.0.0 lets phones on this network in.", "H")] = ""
    port: Annotated[Port, opt("The port, if not 8420. 0 takes any free one.", "P")] = 8420
    names: Annotated[
        tuple[str, ...],
        opt("A name by which other devices reach this computer.", "NAME", flag="--name", many=True),
    ] = ()
    url: Annotated[
        str | None, opt("The address that players open, behind an HTTPS proxy. It may have a path.", "URL")
    ] = None
    new_links: Annotated[bool, opt("Replace every link. The old ones stop working.")] = False
    player_dice: Annotated[bool, opt("Let players enter the faces of real dice.")] = False

    def run(self, shell: Shell) -> None:
        from cli.tools.serving import run_server

        host = self.host.strip("[] ") or "127.0.0.1"
        run_server(shell, host, self.port, self.names, self.url, self.new_links, self.player_dice)
