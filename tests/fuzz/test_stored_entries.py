"""Whatever a campaign's file holds, a report gives a result or a clear refusal."""

import hashlib
import json
import shutil
import sqlite3
from contextlib import closing

from tests.fuzz.chance import cases, garbled, misshapen, prompt

REPORTS = [
    "status",
    "status --players",
    "log --all",
    "log --players --json",
    "replay",
    "audit",
    "stats",
    "recap",
    "rules",
    "diff 1",
    "undo",
    "session end",
    "turn",
    *(f"export --format {form}" for form in ("journal", "jsonl", "csv", "markdown", "hledger")),
]


def rehashed(bodies):
    """A whole chain, as someone who holds the file could write it."""
    prev = ""
    for body in bodies:
        fields = {**body, "prev": prev} if isinstance(body, dict) else {"x": body}
        fields.pop("hash", None)
        start = json.dumps(fields, separators=(",", ":")).encode()[:-1]
        prev = hashlib.sha256(start).hexdigest()
        yield start + b',"hash":"' + prev.encode() + b'"}'


def replace_entries(original, table, rows):
    shutil.copy(original.path, table.path)
    with closing(sqlite3.connect(table.path)) as database, database:
        sql = "UPDATE stored_events SET state = ? WHERE originator_version = ?"
        database.executemany(sql, [(row, number) for number, row in enumerate(rows, 1)])


def read_every_way(chance, taken, number, names):
    """Whether each report was given."""
    given = {taken(line.split()) for line in chance.sample(REPORTS, 4)}
    taken([chance.choice(["entry", "revert"]), str(number)])
    taken([chance.choice(["show", "statement"]), chance.choice(names)])
    return given


def test_any_changed_byte_fails_verify(original, table):
    rows = original.text("export --format jsonl").encode().splitlines()
    replace_entries(original, table, rows)
    assert table("verify")["ok"]
    for chance in cases(6):
        place = chance.randrange(len(rows))
        spoiled = chance.choice([garbled(chance, rows[place])] * 5 + [b"", "text", 7, None])
        replace_entries(original, table, [*rows[:place], spoiled])
        with prompt(table) as taken:
            assert taken(["verify"]) == (spoiled == rows[place])
            read_every_way(chance, taken, place + 1, ["@2"])


def test_rehashed_entry_of_any_shape_is_read_or_refused(original, table):
    bodies = [json.loads(row) for row in original.text("export --format jsonl").encode().splitlines()]
    names = [sheet["name"] for sheet in original("status")["characters"]]
    verdicts, given = set(), set()
    for chance in cases(15):
        place = chance.randrange(len(bodies)) if chance.random() < 0.85 else 0
        body = bodies[place]
        if chance.random() < 0.6:
            part = chance.choice(["events", "events", "command"])
            body = body | {part: misshapen(chance, body[part])}
        else:
            body = misshapen(chance, body)
        replace_entries(original, table, rehashed([*bodies[:place], body, *bodies[place + 1 :]]))
        with prompt(table) as taken:
            verdicts.add(taken(["verify"]))
            given |= read_every_way(chance, taken, place + 1, names)
    assert False in verdicts
    assert given == {True, False}
