"""How a command's fields are typed on a line. The shell, the prompt, scripts and the page all read this."""

import datetime
import re
import unicodedata
from typing import Annotated, Any, Literal

from msgspec import Struct
from pydantic import AfterValidator, BeforeValidator, Field

MOST = 1_000_000
LONGEST_NAME = 100
LONGEST_TEXT = 10_000
# Where a form opens on an imported command, it holds the place of a value that could not be read.
UNREAD = "?"
# What a parameter `refers` to if it holds a whole command. On a line, that is a line in quotes.
COMMAND = "command"


class Items(Struct, frozen=True):
    """Declares that one value of a repeatable option may hold several items, with commas between."""

    # The keys that may follow an item, as in "Flight=Rm,cost=2".
    details: tuple[str, ...] = ()
    # Every item has an `=`, so a comma before that is part of its name.
    valued: bool = False
    # After the `=` comes a list of its own, as in "Sword=lethal,grapple".
    tagged: bool = False
    # Where the setting `rule` is on, these keys follow an item too, and so do these `switches`, which need no `=`.
    rule: str = ""
    reserved: tuple[str, ...] = ()
    switches: tuple[str, ...] = ()


class Wording(Struct, frozen=True):
    """How a form asks for a field, where the field's name and help will not do. It goes in its annotation."""

    label: str = ""
    hint: str | None = None
    # A form folds an option away unless it is usual.
    usual: bool = False
    # Whether it comes before the other options.
    first: bool = False
    # Whom a field of names offers. Anyone, which includes the retired, is too many to list, so the name is typed.
    among: Literal["those in play", "the party", "those away", "anyone"] = "those in play"
    # One of the field's many values.
    example: str = ""
    # Names the game's `Parts`, which spare a form's reader the field's syntax.
    parts: str = ""


USUAL = Wording(usual=True)
# For the note of a verb that needs one.
WHY = Wording("Why", usual=True)


class Param(Struct, frozen=True):
    """An argument or option.

    `refers` says what it names. `who`, `any` and the sorts of named things (`character`, `pool`) are stored
    as ids, also on either side of `=` (`character=`). Any other word only guides completion.
    """

    name: str = ""
    metavar: str = ""
    help: str = ""
    positional: bool = False
    flag: str = ""
    short: str = ""
    refers: str = ""
    many: bool = False
    required: bool = False
    choices: tuple[str, ...] = ()
    items: Items | None = None
    # Whether it binds a button to what it was drawn for. It has no help, and people do not type it.
    binds: bool = False
    # Whether it names who acts, where the first argument does not, as with aid. A player's hero fills it.
    helper: bool = False
    # Whether it may name someone who has no stats.
    people: bool = False
    # `params` takes it from the field's annotation.
    wording: Wording = Wording()

    @property
    def option(self) -> str:
        return self.flag or "--" + self.name.replace("_", "-")

    @property
    def switch(self) -> bool:
        return not (self.positional or self.metavar or self.choices)

    @property
    def placeholder(self) -> str:
        """What stands for its value in help."""
        return self.metavar or "|".join(self.choices)

    @property
    def spelling(self) -> str:
        """What a line or its help calls it."""
        return (self.metavar or self.name.upper()) if self.positional else self.option


def arg(metavar: str = "", **details: Any) -> Param:
    return Param(metavar=metavar, positional=True, **details)


def opt(help: str, metavar: str = "", **details: Any) -> Param:
    """An option. Without a metavar or choices it is a switch."""
    return Param(metavar=metavar, help=help, **details)


def tidy_label(text: str) -> str:
    if any(unicodedata.category(letter) in ("Cc", "Zl", "Zp") for letter in text):
        raise ValueError("cannot hold line breaks or control characters")
    if not (tidy := " ".join(unicodedata.normalize("NFC", text).split())):
        raise ValueError("cannot be empty")
    return tidy


def _said(text: str) -> str:
    if not text.strip():
        raise ValueError("cannot be empty")
    return text


def _split(value: object) -> object:
    return (
        tuple(part.strip() for part in value.split(",") if part.strip()) if isinstance(value, str) else value
    )


_GROUPED = re.compile(r"(?<![\d,])[1-9]\d{0,2}(?:,\d{3})+(?!,?\d)")


def ungrouped(text: str) -> str:
    """The text with 1000 for 1,000, which is how replies print it. Any other comma stays."""
    return _GROUPED.sub(lambda found: found[0].replace(",", ""), text)


def _typed_number(value: object) -> object:
    return ungrouped(value) if isinstance(value, str) else value


def _unmarked(value: object) -> object:
    """Replies call an entry #12."""
    return ungrouped(value.removeprefix("#")) if isinstance(value, str) else value


def _day(text: str) -> str:
    try:
        return datetime.date.fromisoformat(text).isoformat()
    except ValueError:
        raise ValueError("must be a date such as 2026-03-14") from None


# Lets a field of whole numbers take 1,000.
GROUPED = BeforeValidator(_typed_number)
# Lets a field take #12, and tells a merge that it holds an entry's number.
NUMBERS_AN_ENTRY = BeforeValidator(_unmarked)

Amount = Annotated[int, Field(ge=1, le=MOST), GROUPED]
Count = Annotated[int, Field(ge=0, le=MOST), GROUPED]
Signed = Annotated[int, Field(ge=-MOST, le=MOST), GROUPED]
Number = Annotated[int, Field(ge=0, le=10**12), GROUPED]
Positive = Annotated[int, Field(ge=1, le=10**12), GROUPED]
EntryNumber = Annotated[int, Field(ge=1, le=10**12), NUMBERS_AN_ENTRY]
Label = Annotated[str, Field(max_length=LONGEST_NAME), AfterValidator(tidy_label)]
Text = Annotated[str, Field(max_length=LONGEST_TEXT), AfterValidator(_said)]
Day = Annotated[str, AfterValidator(_day)]
Who = Annotated[tuple[str, ...], BeforeValidator(_split)]

WhoArg = Annotated[Who, Field(min_length=1), arg("WHO", refers="who")]
NameArg = Annotated[str, arg("NAME", refers="character"), Wording("Who")]
AmountArg = Annotated[Amount, arg("N")]
ReasonArg = Annotated[Text, arg("REASON")]
