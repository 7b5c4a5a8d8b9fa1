"""What a merge cannot know, and asks the Judge."""

from typing import NamedTuple


class Option(NamedTuple):
    """One possible answer. `key` is here or there for what both changed, and once or both for a likely double."""

    key: str
    label: str


class Question(NamedTuple):
    """`about` asks it, and `here` and `there` are the two copies' values in words. All three are sentences.

    `id` stays the same for as long as the question does, in both copies. `answer` is empty while it is open.
    """

    id: str
    about: str
    here: str
    there: str
    options: tuple[Option, ...]
    answer: str = ""
