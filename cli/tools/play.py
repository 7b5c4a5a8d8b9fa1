from cli.terminal.shell import Shell
from cli.verbs.verb import Tool


class Play(Tool):
    """Open a prompt for the table: the same verbs, at once, with completion.

    Each line is stored as it is entered. Tab completes, the arrow keys recall earlier lines, and a refused line
    stays for editing. Ctrl-C clears the line, and `quit` or Ctrl-D leaves.
    """

    verb = "play"
    section = "Campaign"

    def run(self, shell: Shell) -> None:
        from cli.terminal.prompt.loop import play_at

        play_at(shell)
