from cli.terminal.shell import Shell
from cli.tools.completion_scripts import SCRIPTS, offered
from cli.verbs.verb import needed, tool
from ledger.grammar import opt
from projections.document import Report, Verbatim

SHELL = needed("dialect", "bash|zsh|fish", choices=tuple(SCRIPTS))


@tool(
    "completion",
    "Files",
    "completion bash",
    SHELL,
    opt("", "TEXT", name="line"),
    opt("", "TEXT", name="word"),
)
def completion(shell: Shell, dialect: str, line: str | None = None, word: str = "") -> Report | None:
    """Print the script that makes Tab complete verbs and names in your shell.

    \b
    In ~/.bashrc:                 eval "$(karmaledger completion bash)"
    In ~/.zshrc, after compinit:  eval "$(karmaledger completion zsh)"
    In fish's config.fish:        karmaledger completion fish | source
    """
    if line is None:
        return Report({"script": SCRIPTS[dialect]}, [Verbatim(SCRIPTS[dialect].rstrip())])
    shell.out.write("".join(f"{offer}\n" for offer in offered(shell, dialect, line, word)))
    return None


VERB = completion
