"""A command as a line of text, with a shell's quoting."""

import re
from collections.abc import Iterable

from ledger.errors import Malformed

# The words that end a prompt.
LEAVING = ("quit", "exit")
# Not compiled here, since a line from the shell comes already split.
_PIECE = r"""(?xs) (?P<gap>\s+)
    | \$'(?P<escaped>(?:[^'\\]|\\.)*+)'
    | '(?P<single>[^']*)'
    | "(?P<double>(?:[^"\\]|\\.)*+)"
    | \\(?P<literal>.)
    | (?P<bare>[^\s'"\\$]+|\$(?!'))"""
# Word processors and phones curl the quotes around a phrase.
_CURLY = re.compile("\u201c([^\u201d]*)\u201d")
_CASUAL = re.compile(r"(?<=\w)'|#\d")
_ESCAPE = re.compile(
    r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U000[0-9a-fA-F]{5}|U0010[0-9a-fA-F]{4}|.)", re.DOTALL
)
_LETTERS = {"n": "\n", "r": "\r", "t": "\t"}
_PLAIN = re.compile(r"[\w@%+=:,./-]+")


class Escaped(str):
    """A word that was typed with a backslash, which may have been part of a Windows path and no escape."""

    # The word without its quotes, and with every backslash.
    typed: str
    # Whether a backslash kept a space from ending it.
    joins: bool


def split(line: str, casual: bool = False) -> list[str]:
    """A `#` at the start of a word begins a comment. `$'a\\nb'` holds a line break.

    On a `casual` line, typed at the table, `Ada's` and `#12` are plain words.
    """
    pieces = re.compile(_PIECE)
    words: list[str] = []
    position, fresh = 0, True
    typed, joins = "", False
    while position < len(line):
        if casual and (found := _CASUAL.match(line, position)):
            piece = found[0]
        elif fresh and line[position] == "#":
            break
        elif fresh and (found := _CURLY.match(line, position)):
            piece = found[1]
        elif found := pieces.match(line, position):
            piece = _unquoted(found)
        else:
            raise _unfinished(line[position:])
        if (kind := found.lastgroup) == "gap":
            typed, joins = "", False
        else:
            word = piece if fresh else words.pop() + piece
            typed += found[0] if kind == "literal" else found[0][1:-1] if kind == "double" else piece
            joins = joins or (kind == "literal" and piece.isspace())
            if len(typed) != len(word):
                word = Escaped(word)
                word.typed, word.joins = typed, joins
            words.append(word)
        position, fresh = found.end(), kind == "gap"
    return words


def _unfinished(rest: str) -> Malformed:
    if rest == "\\":
        return Malformed("The line ends with a backslash. After a folder's name, leave it out.")
    if rest.startswith('"') and '\\"' in rest:
        return Malformed("A quote is never closed. After a folder's name, leave out the last backslash.")
    return Malformed('A quote is never closed. Put text with an apostrophe in double quotes: "Ada\'s plan".')


def _unquoted(found: re.Match[str]) -> str:
    text = found[found.lastgroup or 0]
    if found.lastgroup == "double":
        return re.sub(r'\\(["\\$`])', r"\1", text)
    if found.lastgroup == "escaped":
        return _ESCAPE.sub(
            lambda it: chr(int(it[1][1:], 16)) if it[1][1:] else _LETTERS.get(it[1], it[1]), text
        )
    return text


def quoted(word: str) -> str:
    if _PLAIN.fullmatch(word):
        return word
    if not word.isprintable():
        letters = (
            letter if letter.isprintable() and letter != "\\" else ascii(letter)[1:-1] for letter in word
        )
        return "$'" + "".join(letters).replace("'", "\\'") + "'"
    return '"' + re.sub(r'(["\\$`])', r"\\\1", word) + '"'


def joined(words: Iterable[str]) -> str:
    return " ".join(map(quoted, words))
