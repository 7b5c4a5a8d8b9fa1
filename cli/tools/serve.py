from cli.terminal.shell import Shell
from cli.verbs.verb import parse_int, tool
from ledger.grammar import opt

HOST = opt("The address to listen on. 0.0.0.0 lets phones on this network in.", "H", name="host")
PORT = opt("The port, if not 8420. 0 takes any free one.", "P", name="port")
NAME = opt(
    "A name by which other devices reach this computer.", "NAME", name="names", flag="--name", many=True
)
NEW_LINKS = opt("Replace every link. The old ones stop working.", name="new_links")
PLAYER_DICE = opt("Let players enter the faces of real dice.", name="player_dice")


@tool("serve", "Campaign", "serve --host 0.0.0.0", HOST, PORT, NAME, NEW_LINKS, PLAYER_DICE)
def serve(
    shell: Shell,
    host: str = "",
    port: str = "8420",
    names: tuple[str, ...] = (),
    new_links: bool = False,
    player_dice: bool = False,
) -> None:
    """Show the campaign on a live web page.

    It prints the Judge's link, the players' read-only link, then a link for each player's character. The links
    stay the same from one evening to the next.
    """
    from cli.tools.serving import run_server

    number = parse_int(port, "--port", 0, 65_535) or 0
    run_server(shell, host.strip("[] ") or "127.0.0.1", number, names, new_links, player_dice)


VERB = serve
