"""Fixtures that put a campaign in each store, and ways to tamper with it there."""

import hashlib
import json
import os
import sqlite3
import uuid
from contextlib import closing, contextmanager

import pytest

from tests.table import Table

FOUNDING = """
    init Test --seed 1
    character add Ada --stats "Ex Rm Gd Ex Ty Gd Ex" --power Flight=Rm
    character add Bo --stats "Ty Ty Ty Ty Ty Ty Ty"
"""


def on_server(location):
    return "://" in str(location)


def needs_postgres():
    if not (url := os.environ.get("KARMALEDGER_TEST_POSTGRES")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no server: run `. .ci/postgres` first")
    return url


@pytest.fixture
def url():
    """A vacant place on the tests' server."""
    location = f"{needs_postgres()}#test-{uuid.uuid4().hex}"
    yield location
    drop(location)


def drop(location):
    sql(location, f'DROP SCHEMA IF EXISTS "{location.partition("#")[2]}" CASCADE')


@pytest.fixture(params=["sqlite", "postgres"])
def anywhere(request, tmp_path):
    """Ada and Bo, in each store in turn."""
    table = Table(request.getfixturevalue("url") if request.param == "postgres" else tmp_path / "test.karma")
    table.script(FOUNDING)
    return table


def award_many(table, times, who="Ada"):
    table.text("run -", "".join(f"award {who} 1 deed-{number}\n" for number in range(times)))


@contextmanager
def connection_to(location):
    """Another program's connection."""
    if on_server(location):
        import psycopg

        server, _, schema = location.partition("#")
        with psycopg.connect(server, autocommit=True, options=f'-c search_path="{schema}"') as connection:
            yield connection
    else:
        with closing(sqlite3.connect(location, isolation_level=None)) as connection:
            yield connection


def sql(location, statement, *values):
    with connection_to(location) as connection:
        cursor = connection.execute(
            statement.replace("?", "%s") if on_server(location) else statement, values
        )
        return cursor.fetchall() if cursor.description else []


def stored(location, number):
    return sql(location, "SELECT state FROM stored_events WHERE originator_version = ?", number)[0][0]


def overwrite(location, number, raw):
    sql(location, "UPDATE stored_events SET state = ? WHERE originator_version = ?", raw, number)


def forge(location, number, change, upto=None):
    """Changes an entry's fields and mends its hash, and the chain as far as entry `upto`."""
    digest = None
    for at in range(number, (upto or number) + 1):
        fields = json.loads(stored(location, at))
        del fields["hash"]
        if digest:
            fields["prev"] = digest
        else:
            change(fields)
        body = json.dumps(fields, separators=(",", ":")).encode()[:-1]
        digest = hashlib.sha256(body).hexdigest()
        overwrite(location, at, body + f',"hash":"{digest}"}}'.encode())


def verdict(table, options=""):
    result = table.call(f"verify {options} --json")
    answer = json.loads(result.out)
    assert result.status == (0 if answer["ok"] else 1)
    return answer
