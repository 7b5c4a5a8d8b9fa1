"""The details that may follow an item's name, as in "Blast=Rm,cost=2,note=only by day" (E8)."""

from collections.abc import Collection

from ledger.common.lists import NOTE, detail_named, details_of, in_force
from ledger.errors import Refusal
from ledger.faserip.state import Faserip
from ledger.grammar import LONGEST_NAME, Items
from ledger.names import listed, same

LONGEST_NOTE = 300
SWITCHES = ("mental", "area")
ATTACK_PARTS = ("damage", "trait", "kind", "material", "resisted_by", *SWITCHES)
# By the field that lists them: what one item is called, and the details that it takes.
_TAKES = {
    "power": ("a power", ("cost", NOTE)),
    "talent": ("a talent", ("tier", "helps", NOTE)),
    "gear": ("gear", (NOTE,)),
    "attack": ("an attack", ATTACK_PARTS),
    "contact": ("a contact", ()),
    "quirk": ("a quirk", ()),
}
_RESERVED = ("count", "cost", "tier", "helps", NOTE, *ATTACK_PARTS)


def _shape(*details: str, valued: bool = False) -> Items:
    return Items(details, valued, rule="sheets.details", reserved=_RESERVED, switches=SWITCHES)


SHAPES = {
    "power": _shape("cost", valued=True),
    "talent": _shape("tier", "helps"),
    "gear": _shape(),
    "attack": _shape("damage", "trait", valued=True),
    "contact": _shape(),
    "quirk": _shape(),
}


def read_item(state: Faserip, field: str, text: str) -> tuple[str, dict[str, str]]:
    """What comes before the details, and each of those. One that does not apply is refused."""
    head, details = details_of(text, in_force(SHAPES[field], state))
    what, takes = _TAKES[field]
    if stray := next((word for word in details if word not in takes), None):
        raise Refusal(
            f'"{stray}" does not apply to {what}, in "{text}".', _instead(stray, field), field=field
        )
    if len(head) > LONGEST_NAME:
        raise Refusal(
            f'"{head[:40]}..." is too long for {what}.', f"Keep it to {LONGEST_NAME} characters.", field=field
        )
    if len(details.get(NOTE, "")) > LONGEST_NOTE:
        raise Refusal(
            f'The note on "{head}" is too long.', f"Keep it to {LONGEST_NOTE} characters.", field=field
        )
    return head, details


def check_item(state: Faserip, field: str, text: str, known: Collection[str]) -> None:
    """Refuses a detail with no item before it. A sheet keeps an item that it already has by such a name."""
    head = read_item(state, field, text)[0]
    if (
        state.rules["sheets.details"]
        and (word := detail_named(head, SHAPES[field]))
        and not same(word, known)
    ):
        raise Refusal(
            f'"{word}" is a detail, and cannot name {_TAKES[field][0]}.',
            "Write it after the item that it belongs to, or choose another name.",
            field=field,
        )


def _instead(stray: str, field: str) -> str:
    what, takes = _TAKES[field]
    if stray == "count" and NOTE in takes:
        return 'Say how many in a note, as in "Smoke bombs=Gd,note=6 left".'
    if stray in ATTACK_PARTS:
        return "It is a part of an attack, so list the attack too."
    return f"{what.capitalize()} takes {listed(takes, whole=True) if takes else 'only a name'}."
