"""What a merge cannot know, and asks the Judge. Each answer is stored as a secret note, which travels on."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ledger.copies.lineage import Branch
from ledger.entry import ANSWER, Entry
from ledger.errors import Malformed
from ledger.names import listed

HERE, THERE, ONCE, BOTH = KEYS = ("here", "there", "once", "both")


class Option(NamedTuple):
    """One possible answer. `key` is one of `KEYS`."""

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


def digest(*parts: str) -> str:
    """Of identities and names, in any order, so that both copies come to the same."""
    return hashlib.sha256(repr(sorted(parts)).encode()).hexdigest()[:12]


def answers_in(branch: Branch) -> Iterator[tuple[str, str, Entry]]:
    """The topic and the option's key of each standing answer, with its entry."""
    for entry in branch.history.entries(branch.start):
        if entry.is_answer:
            topic, key, _ = entry.merged_from.removeprefix(ANSWER).split(".")
            yield topic, key, entry


class Questions:
    """Those of one merge, with its `answers` by id. Any other question gets the first of the `usual` that it takes."""

    def __init__(self, answers: Mapping[str, str], usual: Sequence[str]) -> None:
        self._answers = answers
        self._usual = usual
        self.asked: list[Question] = []
        # By question, what its answer is filed under: a fact of a subject, or two entries that are alike.
        self._topics: dict[str, str] = {}

    def ask(self, topic: str, question: Question) -> str:
        """The answer. For an open question it is the first option, so that the merge can go on to find the rest."""
        keys = [option.key for option in question.options]
        answer = self._answers.get(question.id) or next((key for key in self._usual if key in keys), "")
        if answer and answer not in keys:
            raise Malformed(f'Question {question.id} is answered with {listed(keys, "or")}, not "{answer}".')
        self.asked.append(question._replace(answer=answer))
        self._topics[question.id] = topic
        return answer or keys[0]

    def relabel(self, asked: str, endings: Mapping[str, str]) -> None:
        """Adds to the labels of the question with this id, by their keys."""
        for place, question in enumerate(self.asked):
            if question.id == asked:
                options = tuple(Option(key, label + endings[key]) for key, label in question.options)
                self.asked[place] = question._replace(options=options)

    def notes(self, seal: str) -> Iterator[tuple[str, str]]:
        """The identity and the text of the entry for each answer. `seal` is this copy's before the merge."""
        for question in self.asked:
            if label := dict(question.options).get(question.answer):
                values = f"(here: {question.here}; there: {question.there})"
                identity = f"{ANSWER}{self._topics[question.id]}.{question.answer}.{digest(seal)}"
                yield identity, f"A merge asked: {question.about} {values} Answer: {label}."
