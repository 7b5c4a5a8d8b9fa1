from typing import Annotated

from cli.terminal.shell import Shell
from cli.tools.completion_scripts import SCRIPTS, offered
from cli.verbs.verb import Tool
from ledger.grammar import arg, opt
from projections.document import Report, Verbatim


class Completion(Tool):
    """Print the script that makes Tab complete verbs and names in your shell.

    \b
    In ~/.bashrc:                 eval "$(karmaledger completion bash)"
    In ~/.zshrc, after compinit:  eval "$(karmaledger completion zsh)"
    In fish's config.fish:        karmaledger completion fish | source
    """

    verb = "completion"
    section = "Files"
    example = "completion bash"

    dialect: Annotated[str, arg("bash|zsh|fish", choices=tuple(SCRIPTS))]
    line: Annotated[str | None, opt("", "TEXT")] = None
    word: Annotated[str, opt("", "TEXT")] = ""

    def run(self, shell: Shell) -> Report | None:
        if self.line is None:
            return Report({"script": SCRIPTS[self.dialect]}, [Verbatim(SCRIPTS[self.dialect].rstrip())])
        shell.out.write("".join(f"{offer}\n" for offer in offered(shell, self.dialect, self.line, self.word)))
        return None
