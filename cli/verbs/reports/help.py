from cli.terminal.shell import Shell
from cli.verbs.catalog import overview
from cli.verbs.verb import Values, Verb, optional
from projections.document import Report, Verbatim


def explain(shell: Shell, values: Values) -> Report | None:
    if words := values.get("words"):
        return shell.answer([*words, "--help"])[0]
    text = overview(shell.system)
    return Report({"help": text}, [Verbatim(text)])


_WORDS = optional("words", "VERB", many=True, refers="verb")
VERB = Verb("help", "List the verbs, or explain one.", "Campaign", "help roll", [_WORDS], explain)
