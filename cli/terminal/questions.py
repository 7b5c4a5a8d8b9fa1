"""Putting the application's questions to a person at a terminal: real dice, and choices."""

from collections.abc import Sequence

from cli.application import Application, Asked, DieNeeded, Outcome, Previewed, Refused, Request, Stored
from cli.terminal.console import Console
from cli.verbs.verb import write_verb
from cli.verbs.wording import option_words
from ledger.advice import Advice, Named, Question, Suggestion
from ledger.errors import LedgerError, Refusal
from ledger.model.dice import check_face, parse_faces
from ledger.names import key, listed

YES, NO = ("y", "yes"), ("n", "no")
_NOTHING = Suggestion("", {}, "No")


class Unanswered(Refusal):
    """A question was left. `words` are the answers so far, to be added to the line."""

    def __init__(self, words: Sequence[str]) -> None:
        again = f" To go on from there, repeat it with {' '.join(words)}." if words else ""
        super().__init__(f"Stopped, and nothing was stored.{again}")
        self.words = words


def see_through(console: Console, application: Application, first: Request) -> Stored | Previewed:
    """Submits a request, and again after each answer, until it is decided. A refusal is raised."""
    request, declared, quoted = first, [], set()
    while True:
        outcome: Outcome = application.submit(request)
        if isinstance(outcome, Refused):
            raise outcome.error
        if isinstance(outcome, Stored | Previewed):
            return outcome
        for text in outcome.quotes:
            if text not in quoted:
                quoted.add(text)
                console.say(text)
        try:
            if isinstance(outcome, DieNeeded):
                request = request._replace(dice=request.dice + _faces(console, outcome))
            elif answer := _declared(console, outcome):
                declared += option_words(write_verb(type(request.command)), answer, request.command)
                request = request.changed(answer)
            else:
                request = request._replace(declined=True)
        except (KeyboardInterrupt, EOFError):
            entered = ["-d", ",".join(map(str, request.dice))] if request.dice != first.dice else []
            raise Unanswered([*declared, *entered]) from None


def choose(console: Console, question: Question) -> Suggestion:
    """Asks until the reply picks one of the answers."""
    if question.yes_or_no:
        prompt, hint = f"{question.text} [y/n]", "y or n"
        meanings = dict.fromkeys(YES, question.expected or question.answers[0])
        meanings |= dict.fromkeys(() if question.may_give_up else NO, question.answers[-1])
    else:
        prompt, hint = question.text, listed(map(_short_name, question.answers), "or")
        meanings = _spellings(question)
    while (reply := key(console.ask(prompt))) not in meanings:
        if question.may_give_up and reply in NO:
            raise EOFError
        console.say(f"Answer {hint}, or leave it with Ctrl-C.")
    return meanings[reply]


def pick_or_none(console: Console, offer: Advice, none: str) -> Suggestion | None:
    """Asks for one of an offer's ways by its number or its first word. The last choice is `none`."""
    labels = [*(way.label for way in offer.suggestions), none]
    firsts = [key(label).split()[0] for label in labels]
    places = {word: place for place, word in enumerate(firsts) if firsts.count(word) == 1}
    places |= {str(place + 1): place for place in range(len(labels))}
    prompt = f"{offer.text}. " + " ".join(f"[{place}] {label}" for place, label in enumerate(labels, 1)) + ":"
    while (reply := key(console.ask(prompt))) not in places:
        console.say(f"Answer with a number from 1 to {len(labels)}, or leave it with Ctrl-C.")
    return (*offer.suggestions, None)[places[reply]]


def _declared(console: Console, asked: Asked) -> Suggestion | None:
    if asked.question.by_name:
        answer = choose(console, asked.question._replace(answers=(*asked.question.answers, _NOTHING)))
        return None if answer is _NOTHING else answer
    if len(asked.question.answers) > 1 or asked.question.may_give_up:
        return choose(console, asked.question)
    # A number is never taken as a yes: it is far more likely to be the die, typed too soon.
    while (reply := console.ask(f"{asked.question.text} [y/N]").lower()) not in (*YES, *NO, ""):
        console.say("Answer y or n. The die comes next.")
    return asked.question.answers[0] if reply in YES else None


def _short_name(answer: Suggestion) -> str:
    """The word that sets an answer apart: the value that it chooses, or else its verb."""
    values = (value[-1] if type(value) is tuple and value else value for value in answer.fields.values())
    words = (value for value in values if isinstance(value, str))
    return key(next(words, answer.verb or answer.label))


def _spellings(question: Question) -> dict[str, Suggestion]:
    """An answer is given by its word, its price or its verb. Yes is the expected or first one, and no the last."""
    yes, no = question.expected or question.answers[0], question.answers[-1]
    spellings: dict[str, Suggestion] = {}
    for answer in (*reversed(question.answers), yes):
        spellings[_short_name(answer)] = spellings[_short_name(answer).replace("-", " ")] = answer
        if answer.price is not None and not question.by_name:
            spellings[str(answer.price)] = answer
        if answer.verb:
            names = [named.name for named in answer.fields.values() if isinstance(named, Named)]
            spellings[answer.verb] = spellings[key(" ".join([answer.verb, *names]))] = answer
    for letter in {word[0] for word in spellings if word[0].isalpha()}:
        meant = [answer for word, answer in spellings.items() if word[0] == letter and len(word) > 1]
        if all(answer == meant[0] for answer in meant):
            spellings[letter] = meant[0]
    if question.by_name:
        spellings.pop("y", None)
        return spellings | dict.fromkeys((*NO, ""), no)
    if question.may_give_up:
        spellings.pop("n", None)
        return spellings | dict.fromkeys(YES if question.expected else (), yes)
    if question.expected is None and spellings.get("y", yes) != yes:
        del spellings["y"]  # Yes to green, or yellow?
    else:
        spellings["y"] = yes
    return spellings | {"yes": yes} | dict.fromkeys(NO, no)


def _faces(console: Console, needed: DieNeeded) -> tuple[int, ...]:
    """Several dice that were thrown together may be given in one answer."""
    while True:
        if answer := console.ask(f"{needed.label}:"):
            try:
                faces = parse_faces(answer)
                check_face(faces[0], needed.wanted)
            except LedgerError as error:
                console.err.message(error.summary, "bad")
            else:
                return faces
