"""Completion in bash, zsh and fish. Each script hands the line back to us, and offers what we print.

The first line printed is `files` or `words`. Names are only ever data to the scripts, never code.
"""

import os
import re
from collections.abc import Iterator
from contextlib import closing, suppress

from cli.terminal.shell import Shell
from cli.verbs.completion import Candidate, Completer, FileWanted, Typed, beginning, typed
from ledger.errors import LedgerError
from projections.view import View

SCRIPTS = {
    "bash": r"""_karmaledger() {
    local line found=()
    while IFS= read -r line; do found+=("$line"); done < <(
        "${1/#\~/$HOME}" completion bash --line="${COMP_LINE:0:COMP_POINT}" --word="$2" 2>/dev/null)
    COMPREPLY=("${found[@]:1}")
    if [[ ${found[0]} == files ]]; then
        compopt -o default
    elif [[ ${COMPREPLY[0]} == *[=:] ]]; then
        compopt -o nospace
    fi
}
complete -F _karmaledger karmaledger
""",
    "zsh": r"""#compdef karmaledger
_karmaledger() {
    local -a found
    local line="${(j: :)words[1,CURRENT-1]} $QIPREFIX$PREFIX" anycase='m:{[:lower:][:upper:]}={[:upper:][:lower:]}'
    found=(${(f)"$(${${(Q)words[1]}/#\~/$HOME} completion zsh --line="$line" 2>/dev/null)"})
    if [[ $found[1] == files ]]; then
        _files
    else
        found=($found[2,-1])
        compadd -M $anycase -- ${found:#*[=:]}
        compadd -M $anycase -S '' -- ${(M)found:#*[=:]}
        (( $#found ))
    fi
}
if [[ $funcstack[1] == _karmaledger ]]; then _karmaledger; else compdef _karmaledger karmaledger; fi
""",
    "fish": r"""function __karmaledger
    set -l program (commandline -opc)[1]
    set program (string replace -r '^~' $HOME -- $program)
    set -l line (commandline -cp | string collect)
    set -l found ($program completion fish --line="$line" 2>/dev/null)
    if test "$found[1]" = files
        __fish_complete_path (commandline -ct)
    else
        string join \n -- $found[2..-1]
    end
end
complete -c karmaledger -f -a '(__karmaledger)'
""",
}
_PROGRAM_OPTIONS = (
    Candidate("--file", "The campaign."),
    Candidate("--version", "Show the release."),
    Candidate("--help", "List the verbs."),
)
_FILE_OPTION = re.compile(r"(?:--file=|-f)(.+)")


def offered(shell: Shell, dialect: str, line: str, replaced: str) -> Iterator[str]:
    """`replaced` is the end of the line that bash will replace, which may be only part of a word."""
    try:
        so_far = typed(line)
        found = [it for it in _candidates(shell, so_far) if it.text.isprintable()]
    except FileWanted:
        yield "files"
        return
    except LedgerError:
        return
    yield "words"
    for it in found:
        if dialect == "bash":
            yield _for_bash(it.text, line[so_far.start : len(line) - len(replaced)])
        else:
            yield f"{it.text}\t{it.about}" if dialect == "fish" and it.about else it.text


def _candidates(shell: Shell, so_far: Typed) -> list[Candidate]:
    words, location = so_far.words[1:], None
    if words[:1] in (["-f"], ["--file"]):
        if len(words) == 1:
            raise FileWanted
        location, words = words[1], words[2:]
    elif words and (attached := _FILE_OPTION.fullmatch(words[0])):
        location, words = attached[1], words[1:]
    if not words and so_far.word.startswith("-"):
        return beginning(so_far.word, _PROGRAM_OPTIONS)
    location = location and os.path.expandvars(os.path.expanduser(location))  # noqa: PTH111 (it may be a URL)
    with closing(Shell(location, shell.out, shell.err, shell.tools)) as named:
        view = None
        with suppress(LedgerError):
            view = View.of(named.campaign)
        return Completer(named.catalog, view).candidates(words, so_far.word)


def _for_bash(text: str, kept: str) -> str:
    """Bash inserts it as it is, after the `kept` start of the word, so it is quoted to suit that."""
    text, quote = text[len(typed(kept).word) :], kept[-1:]
    if quote == "'":
        text = text.replace("'", "'\\''")
    elif quote == '"':
        text = re.sub(r'(["\\$`])', r"\\\1", text).replace("!", '"\\!"')
    else:
        return re.sub(r"([^\w@%+=:,./-])", r"\\\1", text)
    # Bash closes the quote itself, unless the text seems to have done so.
    return text + quote * text.endswith(quote)
