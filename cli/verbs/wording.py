"""Refusals and advice for someone who types lines: fields as flags, and suggestions as lines to type."""

from collections.abc import Callable

from cli.verbs.lines import quoted
from cli.verbs.verb import Verb
from ledger.advice import TO_FILL, Advice, FieldName, Named, Sentence, Suggestion, parts
from ledger.errors import LedgerError
from ledger.grammar import Param
from ledger.names import listed
from projections.document import Block, Line


class LineWording:
    """`verb_of` finds a verb by its name, and the verb at hand by an empty one."""

    def __init__(self, verb_of: Callable[[str], Verb]) -> None:
        self.verb_of = verb_of

    def error(self, error: LedgerError) -> str:
        return "\n".join([self.sentence(error.cause), *map(self.advice, error.advice)])

    def block(self, block: Block) -> Block:
        if isinstance(block, Line) and block.suggestions:
            return block._replace(text=self.advice(Advice(block.text, block.suggestions)), suggestions=())
        return block

    def advice(self, advice: Advice) -> str:
        text = self.sentence(advice.text)
        if not advice.suggestions:
            return text
        return f"{text}: {listed(map(self.suggestion, advice.suggestions), 'or')}."

    def sentence(self, sentence: Sentence) -> str:
        return "".join(self._label(it) if isinstance(it, FieldName) else it for it in parts(sentence))

    def suggestion(self, suggestion: Suggestion) -> str:
        params = {param.name: param for param in self.verb_of(suggestion.verb).params}
        price = "" if suggestion.price is None else f" ({suggestion.price:,})"
        given = [(params[name], value) for name, value in suggestion.fields.items()]
        if not suggestion.verb:
            return listed(_change(param, value) for param, value in given) + price
        given.sort(key=lambda it: (not it[0].positional, list(params).index(it[0].name)))
        words = [_spelled(param, value) for param, value in given if value is not None]
        return f"`{' '.join([suggestion.verb, *words])}`{price}"

    def _label(self, field: FieldName) -> str:
        return next((it.label for it in self.verb_of("").params if it.name == field.name), field.name)


def _change(param: Param, value: object) -> str:
    if value is None:
        return f"leave out {param.label}"
    if not param.positional:
        return f"add {_spelled(param, value)}"
    return f"give {param.label}" + ("" if value is TO_FILL else f" as {_spelled(param, value)}")


def _spelled(param: Param, value: object) -> str:
    if param.switch:
        return param.option
    values = value if param.many and type(value) is tuple else (value,)
    lead = "" if param.positional else f"{param.option} "
    return " ".join(lead + _word(param, it) for it in values)


def _word(param: Param, value: object) -> str:
    if value is TO_FILL:
        return param.metavar or "|".join(param.choices) or param.name.upper()
    items = value if type(value) is tuple else (value,)
    return quoted(",".join(it.name if isinstance(it, Named) else str(it) for it in items))
