"""YAML as plain lists, dicts and text. No tag builds an object, and aliases cannot blow a file up."""

from typing import Any

import yaml

from ledger.errors import Refusal
from ledger.importers import limits
from ledger.importers.files.cells import quoted
from ledger.importers.files.documents import without_repeats

_STANDARD = "tag:yaml.org,2002:"
_PLAIN_TAGS = {
    _STANDARD + it for it in ("str", "int", "float", "bool", "null", "timestamp", "seq", "map", "value")
}


class NotYaml(Refusal):
    """The text breaks YAML's grammar."""


def yaml_documents(text: str) -> list[Any]:
    """Every scalar stays as it was typed, so that `No` is not false and `010` is not 8."""
    if len(text) > limits.LONGEST_YAML:
        raise Refusal(
            f"It is longer than YAML's limit of {limits.LONGEST_YAML:,} characters.",
            "Split it up, or use JSON.",
        )
    expansion = _Expansion()
    try:
        return [expansion.value(node, 0) for node in yaml.compose_all(text, yaml.SafeLoader)]
    except RecursionError:
        raise limits.too_deep() from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise NotYaml(f"Its YAML breaks off at line {line} ({error.problem}).", "Mend that line.") from None
    except (yaml.YAMLError, ValueError, OverflowError):
        raise NotYaml(
            "Its YAML holds a character that YAML does not allow.", "Save it as plain text."
        ) from None


class _Expansion:
    """Writes out aliases, counting what they come to."""

    def __init__(self) -> None:
        self._values = self._characters = 0

    def value(self, node: yaml.Node, depth: int) -> Any:
        self._count(node, depth)
        if isinstance(node, yaml.SequenceNode):
            return [self.value(item, depth + 1) for item in node.value]
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, depth + 1)
        return None if node.tag == _STANDARD + "null" else node.value

    def _mapping(self, node: yaml.MappingNode, depth: int) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        pairs = []
        for key, item in node.value:
            value = self.value(item, depth)
            sources = value if isinstance(value, list) else [value]
            if key.tag == _STANDARD + "merge" and all(isinstance(it, dict) for it in sources):
                for source in reversed(sources):
                    merged |= source
            elif isinstance(key, yaml.ScalarNode):
                self._count(key, depth)
                pairs.append((key.value, value))
            else:
                raise NotYaml(f"Line {key.start_mark.line + 1} has a list for a key.", "Put it in quotes.")
        return merged | without_repeats(pairs)

    def _count(self, node: yaml.Node, depth: int) -> None:
        if depth > limits.DEEPEST:
            raise limits.too_deep()
        if node.tag not in _PLAIN_TAGS:
            raise Refusal(
                f"Line {node.start_mark.line + 1} has the YAML tag {quoted(node.tag)}, and only plain data is read.",
                "Take the tag out.",
            )
        self._values += 1
        self._characters += len(node.value) if isinstance(node, yaml.ScalarNode) else 0
        if self._values > limits.MOST_YAML_VALUES or self._characters > limits.LONGEST_EXPANDED:
            raise Refusal(
                f"With its aliases written out, it is over the limit of {limits.MOST_YAML_VALUES:,} values "
                f"or {limits.LONGEST_EXPANDED:,} characters.",
                "Split it up, or use fewer aliases.",
            )
