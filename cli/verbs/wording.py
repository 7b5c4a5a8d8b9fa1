"""Refusals and advice for someone who types lines: fields as flags, and suggestions as lines to type."""

from collections.abc import Container

from cli.verbs.catalog import Catalog
from cli.verbs.lines import quoted
from cli.verbs.verb import Verb
from ledger.advice import TO_FILL, Advice, Named, Suggestion
from ledger.errors import LedgerError
from ledger.grammar import Param
from ledger.names import listed
from ledger.spans import FieldName, spans_of
from projections.document import Block, Line


class LineWording:
    """`at_hand` is the verb of the line being answered, and `given` names the fields that the line had."""

    def __init__(self, catalog: Catalog, at_hand: Verb | None = None, given: Container[str] = ()) -> None:
        self.catalog = catalog
        self.at_hand = at_hand
        self.given = given

    def error(self, error: LedgerError) -> str:
        lines = [self.sentence(error.cause), *map(self.advice, error.advice)]
        if self.at_hand and error.field and not error.advice:
            lines.append(f"For example: {self.at_hand.example}")
        return "\n".join(lines)

    def reword(self, error: LedgerError) -> None:
        """Settles an error's words, for when it is passed on to where its verb is no longer known."""
        error.cause, error.advice, error.field = self.error(error), (), ""

    def block(self, block: Block) -> Block:
        if isinstance(block, Line) and block.suggestions:
            return block._replace(text=self.advice(Advice(block.text, block.suggestions)), suggestions=())
        return block

    def advice(self, advice: Advice) -> str:
        text = self.sentence(advice.text)
        if not advice.suggestions:
            return text
        spelled = [words for offered in advice.suggestions if (words := self.suggestion(offered))]
        return f"{text}: {listed(spelled, 'or')}." if spelled else f"{text}."

    def sentence(self, sentence: str) -> str:
        return "".join(
            self._label(span) if isinstance(span, FieldName) else span for span in spans_of(sentence)
        )

    def suggestion(self, suggestion: Suggestion) -> str:
        """Empty if no line here could follow it, as when a journal's rule is met during an import."""
        verb = self.catalog.get(suggestion.verb) if suggestion.verb else self.at_hand
        params = {param.name: param for param in verb.params} if verb else {}
        if not (verb and suggestion.fields.keys() <= params.keys()):
            return ""
        price = "" if suggestion.price is None else f" ({suggestion.price:,})"
        given = [(params[name], value) for name, value in suggestion.fields.items() if not params[name].binds]
        if not suggestion.verb:
            changes = listed(_change(param, value, param.name in self.given) for param, value in given)
            # The price goes without saying where it is the very number to type.
            return changes if suggestion.price in suggestion.fields.values() else changes + price
        given.sort(key=lambda pair: (not pair[0].positional, list(params).index(pair[0].name)))
        words = [_spelled(param, value) for param, value in given if value is not None]
        if suggestion.fields.get("count") == 1 and (unit := suggestion.fields.get("unit")):
            words[words.index(str(unit))] = str(unit).removesuffix("s")
        return f"`{' '.join([suggestion.verb, *words])}`{price}"

    def _label(self, field: FieldName) -> str:
        params = self.at_hand.params if self.at_hand else ()
        return next((param.spelling for param in params if param.name == field), field)


def option_words(verb: Verb, change: Suggestion, command: object) -> list[str]:
    """The words that make a change to the command at hand, when they are added to its line."""
    words = []
    for param in verb.params:
        value, flag = change.fields.get(param.name, False), param.short or param.option
        if param.many and type(value) is tuple:
            added = (item for item in value if item not in getattr(command, param.name))
            words += [word for item in added for word in (flag, str(item))]
        elif value is not False:
            words += [flag] if param.switch else [flag, str(value)]
    return words


def _change(param: Param, value: object, was_given: bool) -> str:
    if value is None:
        return f"leave out {param.spelling}"
    if not param.positional:
        return f"{'use' if was_given else 'add'} {_spelled(param, value)}"
    return f"give {param.spelling}" + ("" if value is TO_FILL else f" as {_spelled(param, value)}")


def _spelled(param: Param, value: object) -> str:
    if param.switch:
        return param.option
    values = value if param.many and type(value) is tuple else (value,)
    lead = "" if param.positional else f"{param.option} "
    return " ".join(lead + _word(param, one) for one in values)


def _word(param: Param, value: object) -> str:
    if value is TO_FILL:
        return param.placeholder or param.name.upper()
    items = value if type(value) is tuple else (value,)
    return quoted(",".join(item.name if isinstance(item, Named) else str(item) for item in items))
