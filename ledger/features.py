"""The words and names on a sheet, such as a power or a real name, and what an event does with them.

The index lists entries by these, so that the redaction can tell which of them players know.
"""

from typing import NamedTuple

# A use is somebody's choice, and makes the feature known to whoever sees it. The clock or a rule only touches one.
WRITES, USES, TOUCHES, DROPS = ACTS = ("writing", "using", "touching", "dropping")
# The kind of what ties one character to another, such as a hold. Its name holds the other's id.
BOND = "bond"


class Feature(NamedTuple):
    """One of `ACTS`, done with the thing of this kind and name on a sheet."""

    act: str
    kind: str
    name: str

    def tags(self, who: str) -> tuple[str, ...]:
        if self.act in (WRITES, DROPS):
            return written_tag(who), written_tag(who, self.kind), written_tag(who, self.kind, self.name)
        return (used_tag(who, self.kind, self.name),) if self.act == USES else ()


def written_tag(who: str, *feature: str) -> str:
    """Of the entries that put a feature on a sheet, reword it or take it off: any, any of a kind, or one by name."""
    return ":".join((WRITES, who, *feature))


def used_tag(who: str, kind: str, name: str) -> str:
    return f"{USES}:{who}:{kind}:{name}"
