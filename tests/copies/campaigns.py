"""Campaigns to copy, and ways to look inside them."""

import sqlite3
from contextlib import closing

from cli.verbs.lines import quoted
from ledger import Campaign
from tests.table import Table

REASONS = [
    "=1+1",
    "@SUM(A1)",
    "--secret",
    "she said \"no\"; he said, 'yes' # twice",
    "two\nlines\n2026-01-01 forged\n    characters:Ada:earned  9 Karma",
    "<r><t>rich</t></r>",
    "<script>alert(1)</script> *bold* [link](x) a|b `code` &amp;",
    "1. $HOME \\ d\u00e9j\u00e0 \u9f8d",
]
ODD_NAME = '-Dr. "X": a=b; #1'
PLAIN = '--stats "Ty Ty Ty Ty Ty Ty Ty"'
AWKWARD_PLAY = "\n".join(
    [
        'init "Harbor City" --seed 987654321',
        'character add Ada --stats "Ex Rm Gd Ex Ty Gd Ex" --power Flight=Rm --player Sam',
        f"character add {PLAIN} -- {quoted(ODD_NAME)}",
        f"character add Mastermind --npc {PLAIN}",
        'session start "The Docks" --date 2026-03-14',
        *(f"award Ada,@3 10 -- {quoted(reason)}" for reason in REASONS),
        'award Ada 7 "sold out the team" --secret --note "hush now" --by Jo --id bribe',
        'award Mastermind 55 "the hidden lair"',
        'award Ada 999 "a slip of the pen"',
        "undo",
        "redo",
        "undo",
        "pool create Watch Ada,@3",
        "pool give Watch Ada 20",
        "roll Ada agility --karma 10",
        'character rename Ada "Lady Volt"',
        'award Lady 3 "struck later"',
        "note $'bell\\x07 and escape\\x1b[2J'",
        "revert 24",
        "session end",
        'dice "3d6!" --for Lady',
    ]
)
SECRETS = ("sold out", "hush now", "hidden lair", "987654321")


def played(path, script):
    table = Table(path)
    table.text("run -", script)
    return table


def entries(table):
    with Campaign.open(table.path) as campaign:
        return list(campaign.history().entries(struck=True))


def state(table):
    with Campaign.open(table.path) as campaign:
        return campaign.history().state


def sheets(table, options=""):
    return table(f"status {options}")["characters"]


def tamper(table, number):
    with closing(sqlite3.connect(table.path)) as database, database:
        database.execute(
            "UPDATE stored_events SET state = CAST(replace(state, '\"day\"', '\"Day\"') AS BLOB) "
            "WHERE originator_version = ?",
            [number],
        )


def check_sound(table, folder):
    """It verifies, is decided the same way again, and comes through each kind of copy unchanged."""
    folder.mkdir()
    assert table("verify")["ok"]
    audit = table("audit")
    assert audit["balanced"]
    assert not [it for it in audit["findings"] if it["kind"] == "decided-differently"]
    replayed, restored, forked = (Table(folder / name) for name in ("replayed", "restored", "forked"))
    replayed.text("run -", table.text("export --format journal"))
    restored.text("import -", table.text("export --format jsonl"))
    assert restored("status")["seal"] == table("status")["seal"]
    assert table(f"fork {forked.path} --set dice=roll")["changed"] == 0
    for copy in (replayed, forked):
        assert sheets(copy) == sheets(table)
        assert _filing(copy) == _filing(table)


def _filing(table):
    return [(it.session, it.day, it.secret, it.batch, it.origin) for it in entries(table)]
