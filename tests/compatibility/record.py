"""Records what programs and stored campaigns may rely on: `python -m tests.compatibility.record`.

It only ever adds. If something recorded has changed, it says what, and writes nothing.
"""

import gzip
import json
import shutil
import sys
import tempfile
from pathlib import Path

from cli.verbs.lines import quoted
from ledger import Campaign
from ledger.model.state import CHARACTER, PERSON
from tests.compatibility.interface import interface
from tests.table import Table

HERE = Path(__file__).parent
INTERFACE = HERE / "interface.json"
CAMPAIGNS = sorted(HERE.glob("format-*/*.karma"))
# Wording may improve, and these keys hold nothing else.
PROSE = ("text", "meanings", "help")
# What is recorded of a campaign when it is added. One that is already frozen keeps the reports that it has.
REPORTS = (
    *("status", "status --players", "status --as-of session:1", "status --as-of 2025-03-14"),
    *("log --all", "log --players", "entry 3", "replay", "diff before-the-heist", "recap --session 2"),
    *("rules", "audit", "stats", "verify", "recap --session 1"),
    *("threads", "threads --all", "threads --players", "standings", "briefing", "requests", "pending"),
)
OWN_REPORTS = {
    "faserip": (
        *("stunt list", "advancement", "why Ada karma.earned"),
        *("fight", "fight --as-of mid-fight", "fight --as-of mid-fight --players"),
    ),
    "gurps": ("stunts", "combine Hoist Ada Telekinesis", "statement Ada --of FP", "why Ada fp"),
    "storypath": ("stunt list", "stunt list Ada", "fight", "action list", "why Ada xp"),
}


def copies(folder):
    """Even reading a campaign may write its caches, so the frozen files are never opened."""
    return [shutil.copy(it, Path(folder, f"{it.parent.name}-{it.name}")) for it in CAMPAIGNS]


def reports(path):
    """The JSON of every report on a campaign, by the line that asks for it."""
    with Campaign.open(path) as campaign:
        state = campaign.history().state
        lines = [*REPORTS, *OWN_REPORTS[campaign.system.name]]
    for it in state.roster.values():
        verbs = {CHARACTER: ("show", "statement", "dossier"), PERSON: ("show", "dossier")}
        lines += [f"{verb} {quoted(it.name)}" for verb in verbs.get(it.sort, ("show", "statement"))]
    return {line: Table(path)(line) for line in lines}


def breaks(old, new, path=""):
    """Where `new` takes away or changes something in `old`, or demands something that `old` did not."""
    if _is_widened(old, new, path):
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            if key not in new:
                yield f"{path}/{key} is gone"
            elif not _is_prose(key, value):
                yield from breaks(value, new[key], f"{path}/{key}")
        for key in new.keys() - old.keys():
            if isinstance(new[key], dict) and new[key].get("default") == "required":
                yield f"{path}/{key} is new and required"
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from breaks(*pair, f"{path}/{index}")
    elif old != new:
        yield f"{path} was {old!r:.80}, and is {new!r:.80}"


def _is_widened(old, new, path):
    """A field may become optional, or take further types beside the one that it had. Each of those may grow."""
    if path.endswith("/any of"):
        kept = (any(not any(breaks(json.loads(was), json.loads(now))) for now in new) for was in old)
        return all(kept)
    if path.endswith("/default"):
        return old == "required"
    if path.endswith("/type") and isinstance(new, dict):
        return json.dumps(old, sort_keys=True) in new.get("any of", ())
    return False


def _is_prose(key, value):
    """`why` words its `rules`. A field or key that is merely called `text` still has a type to keep."""
    if isinstance(value, dict) and value.keys() & {"default", "<str>", "[]"}:
        return False
    return key in PROSE or (key == "rules" and isinstance(value, list))


def expected_reports(campaign):
    return campaign.with_suffix(".json.gz")


def main():
    with tempfile.TemporaryDirectory() as folder:
        paths = copies(folder)
        now = interface(paths)
        if INTERFACE.exists() and (faults := list(breaks(json.loads(INTERFACE.read_text()), now))):
            sys.exit("\n".join(faults))
        rows = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in now.items())
        INTERFACE.write_text("{\n" + ",\n".join(rows) + "\n}\n")
        for campaign, path in zip(CAMPAIGNS, paths, strict=True):
            if not expected_reports(campaign).exists():
                text = json.dumps(reports(path), indent=1)
                expected_reports(campaign).write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    main()
