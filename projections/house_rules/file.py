"""A table's rules as the file that a new campaign can begin from."""

import json

from ledger.common.founding import beginning
from projections.house_rules.sentences import HouseRules
from projections.view import View


def rules_file(view: View) -> str:
    """It holds what differs from the preset. JSON spells each kind of value as TOML does."""
    table = HouseRules(view)
    differing = {key: value for key, value in table.rules.items() if table.book.get(key) != value}
    without = [key for key in table.book if key not in table.rules]
    stated = {
        "preset": beginning(view.history).preset,
        **({"without": without} if without else {}),
        **differing,
    }
    lines = [
        f"# The house rules of {view.state.name}",
        *(f"# {rule.sentence}" for rule in table.listed()),
        "",
    ]
    lines += (
        # An item on each line, since a line may hold only so many dots.
        f"{key} = {json.dumps(value, ensure_ascii=False, indent=4 if key == 'without' else None)}"
        for key, value in stated.items()
    )
    return "\n".join(lines) + "\n"
