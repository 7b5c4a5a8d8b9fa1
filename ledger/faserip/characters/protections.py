"""Reading which kinds of damage a trait protects against (F15)."""

from collections.abc import Collection, Iterable

from ledger.errors import Refusal
from ledger.faserip.forms import read_kind
from ledger.faserip.state import Faserip
from ledger.faserip.traits import pick_trait
from ledger.names import key

MOST_KINDS = 30


def read_protections(
    state: Faserip, texts: Iterable[str], traits: Collection[str]
) -> dict[str, tuple[str, ...]]:
    """All that each trait named is to protect against. After `none` alone, that is nothing."""
    found: dict[str, tuple[str, ...]] = {}
    for text in texts:
        name, _, rest = (part.strip() for part in text.rpartition("="))
        words = [word.strip() for word in rest.split(",")]
        if not (name and all(words)):
            raise Refusal(
                f'"{text}" is not a protection.',
                'Name a power or gear, and what it stops: "Asbestos=fire", or "Hide=energy,cold".',
                field="protection",
            )
        trait = pick_trait(name, traits, "power or ranked gear", "protection")
        kinds = (read_kind(state, word) for word in words if key(word) != "none")
        found[trait] = tuple(dict.fromkeys((*found.get(trait, ()), *kinds)))
        if len(found[trait]) > MOST_KINDS:
            raise Refusal(
                f"One trait protects against at most {MOST_KINDS} kinds.", "Name fewer.", field="protection"
            )
    return found
