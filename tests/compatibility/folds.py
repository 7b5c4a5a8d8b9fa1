"""Digests of what the caches hold, so that a change to it cannot be made without raising `FOLD`.

After a change to the state, to an `apply` or to an entry's tags:

    python -m tests.compatibility.folds
"""

import hashlib
import json
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from ledger import Campaign
from ledger.log.fold import evolve
from ledger.release import FOLD
from tests.compatibility.released import HERE, SYSTEMS, frozen_campaign
from tests.store.states import serialized

RECORD = HERE / "folds.json"
# Users have caches made by this fold and by every earlier one. Set it to `FOLD` at each release.
LAST_RELEASED_FOLD = 7


def shape(schema, definitions):
    """A JSON schema without class names or docstrings, which a snapshot does not hold."""
    if isinstance(schema, list):
        return [shape(it, definitions) for it in schema]
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]] | schema
    return {
        key: shape(value, definitions)
        for key, value in schema.items()
        if key not in ("$defs", "$ref") and not (key in ("title", "description") and isinstance(value, str))
    }


def digests(system):
    """Of the state's schema, and of the state and the tags at every entry of the frozen campaign."""
    states, tags = hashlib.sha256(), hashlib.sha256()
    with TemporaryDirectory() as folder:
        path = shutil.copy(frozen_campaign(system), Path(folder))
        with Campaign.open(path) as campaign:
            history, state = campaign.history(), campaign.system.state_type()
            for entry in history.entries(struck=True):
                tags.update(json.dumps(sorted(entry.tags())).encode())
                if history.stands(entry.number):
                    evolve(campaign.system, state, entry)
                    states.update(serialized(state))
    schema = msgspec.json.schema(type(state))
    outline = hashlib.sha256(json.dumps(shape(schema, schema.get("$defs")), sort_keys=True).encode())
    parts = {"schema": outline, "states": states, "tags": tags}
    return {name: it.hexdigest()[:16] for name, it in parts.items()}


def recorded():
    return json.loads(RECORD.read_text(encoding="utf-8"))


def record():
    folds, now = recorded(), {system: digests(system) for system in SYSTEMS}
    if FOLD <= LAST_RELEASED_FOLD and folds.get(str(FOLD)) != now:
        sys.exit(f"Fold {FOLD} was released. Raise FOLD in ledger/release.py, then run this again.")
    RECORD.write_text(json.dumps(folds | {str(FOLD): now}, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    record()
