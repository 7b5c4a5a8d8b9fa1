from typing import Annotated

from cli.terminal.shell import Shell
from cli.tools.serve import Port
from cli.verbs.verb import Tool
from ledger.grammar import opt


class Host(Tool):
    """Keep every campaign open on a server, for those who are invited.

    It listens on this computer only, behind a proxy such as Caddy, which does HTTPS. The first start prints the
    owner's invitation. The owner invites Judges, and they invite their players.
    """

    verb = "host"
    section = "Campaign"
    example = "host --url https://games.example.org"
    at_prompt = False

    url: Annotated[str, opt("The address that people open. It may have a path.", "URL")]
    port: Annotated[Port, opt("The port that the proxy leads to, if not 8420.", "P")] = 8420
    data: Annotated[str | None, opt("The folder for campaigns, people and backups.", "DIR")] = None
    database: Annotated[str | None, opt("Keep them all on PostgreSQL instead.", "URL")] = None
    new_owner: Annotated[bool, opt("Print another invitation for the owner.")] = False

    def run(self, shell: Shell) -> None:
        from cli.tools.hosting import run_host

        run_host(shell, self.url, self.port, self.data, self.database, self.new_owner)
