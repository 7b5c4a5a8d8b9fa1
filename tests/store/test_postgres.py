import socket
import sys
import uuid
from urllib.parse import urlsplit

import pytest

from ledger import StoreError
from ledger.log.head import INTERVAL
from ledger.store import create_store, label
from tests.store.places import FOUNDING, award_many, connection_to, sql, verdict
from tests.table import Table, karmaledger


@pytest.fixture
def shared(url):
    table = Table(url)
    table.script(FOUNDING)
    return table


def refusal(location, line="status"):
    result = Table(location).call(line)
    assert (result.status, result.out) == (1, "")
    return result.err


def with_login(url, login):
    return f"postgresql://{login}@{url.rpartition('@')[2]}"


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ("postgresql://sam:sesame@h:1/db#c", "postgresql://sam@h:1/db#c"),
        ("postgresql://sam:se@sa/me#1?@h/db#c", "postgresql://sam@h/db#c"),
        ("postgresql://sam@h:1/db?password=ses@me#c", "postgresql://sam@h:1/db#c"),
        ("postgresql://h/db?password=se#same&sslmode=require#c", "postgresql://h/db?sslmode=require#c"),
        ("postgresql://sam@h:1/db#c", "postgresql://sam@h:1/db#c"),
        ("mysql://sam:sesame@h/db", "mysql://sam@h/db"),
    ],
)
def test_a_label_holds_no_password(given, shown):
    assert label(given) == shown


@pytest.mark.parametrize(
    ("form", "words"),
    [
        ("mysql://{}/db#c", "not a PostgreSQL address"),
        ("postgresql://{}/db", "names no campaign"),
        ('postgresql://{}/db#a";b', "cannot name"),
        ("postgresql://{}/db#pg_catalog", "cannot name"),
        ("postgresql://{}/db#" + "x" * 64, "cannot name"),
        ("postgresql://{}/db?color=red#c", "not a valid address"),
        ("postgresql://{}/db#c", "server is running"),
    ],
)
def test_a_bad_address_or_a_server_that_is_down_is_explained(form, words):
    if words in ("not a valid address", "server is running"):
        pytest.importorskip("psycopg")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        message = refusal(form.format(f"sam:sesame@127.0.0.1:{deaf.getsockname()[1]}"))
    assert words in message
    assert "sesame" not in message


@pytest.mark.parametrize("before", [[], ["status"]])
def test_an_address_in_the_wrong_place_is_quoted_without_its_password(before):
    assert '"postgresql://sam@h/db#c"' in karmaledger(*before, "postgresql://sam:sesame@h/db#c").err


def test_a_missing_driver_names_the_extra(monkeypatch):
    monkeypatch.delitem(sys.modules, "ledger.store.postgres", raising=False)
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert "karmaledger[postgres]" in refusal(f"postgresql://127.0.0.1:{deaf.getsockname()[1]}/db#c")


def test_a_wrong_password_is_named_as_the_cause(url):
    message = refusal(with_login(url, "judge:sesame"))
    assert "password is wrong" in message
    assert "sesame" not in message


def test_the_password_may_come_from_the_environment(shared, monkeypatch):
    monkeypatch.setenv("PGPASSWORD", urlsplit(shared.path).password)
    assert Table(with_login(shared.path, "judge"))("status")["entries"] == 3


def test_init_does_not_print_the_password(url):
    assert urlsplit(url).password not in Table(url).text("init Test")


def test_a_missing_database_is_named(url):
    assert 'database "nowhere" does not exist' in refusal(url.replace("/postgres#", "/nowhere#"))


def test_only_init_makes_a_schema(url):
    assert "no campaign at" in refusal(url, "note hello")
    assert 'called "Nobody"' in Table(url).call("run -", FOUNDING + "award Nobody 1 x").err
    assert sql(url, "SELECT current_schema()") == [(None,)]


def test_a_failed_creation_leaves_nothing(url):
    def fail(store):
        raise StoreError("The filling failed.")

    with pytest.raises(StoreError, match="The filling failed"):
        create_store(url, fail)
    assert sql(url, "SELECT current_schema()") == [(None,)]


def test_a_campaigns_name_matches_in_any_case_and_is_never_overwritten(shared):
    server, _, name = shared.path.partition("#")
    assert Table(f"{server}#{name.upper()}")("status")["entries"] == 3
    assert "already exists" in refusal(f"{server}#{name.upper()}", "init Again")


def test_an_empty_schema_may_be_used_but_a_foreign_one_is_left_alone(url):
    sql(url, f'CREATE SCHEMA "{url.partition("#")[2]}"')
    sql(url, "CREATE TABLE recipes (name text)")
    assert "not a karmaledger campaign" in refusal(url)
    assert "already exists" in refusal(url, "init Test")
    sql(url, "DROP TABLE recipes")
    assert Table(url)("init Test")["entry"] == 1


def test_a_newer_campaign_asks_for_an_upgrade(shared):
    sql(shared.path, "UPDATE karmaledger SET format = 2")
    assert "Upgrade" in refusal(shared.path)


def test_a_rolled_back_write_leaves_no_gap(shared):
    with connection_to(shared.path) as other:
        other.execute("BEGIN; INSERT INTO stored_events VALUES ('campaign', 4, 'entry', ''); ROLLBACK")
    assert shared("note next")["entry"] == 4


def test_waiting_for_a_lock_ends(shared, monkeypatch):
    from ledger.store import connections

    monkeypatch.setattr(connections, "SETTINGS", connections.SETTINGS.replace("'5s'", "'50ms'"))
    monkeypatch.setattr("ledger.log.append.RETRY_SECONDS", 0.1)
    with connection_to(shared.path) as other:
        other.execute("BEGIN; LOCK stored_events IN EXCLUSIVE MODE")
        # Under a name of its own, it shares no connection that was made before.
        impatient = Table(shared.path.replace("#", "?application_name=impatient#"))
        impatient.refused("note hello", because="locked by another program")


def test_other_users_can_do_what_they_were_granted(shared):
    role, schema = f"guest_{uuid.uuid4().hex}", shared.path.partition("#")[2]
    guest = Table(with_login(shared.path, f"{role}:s%40me"))
    sql(shared.path, f"CREATE ROLE {role} LOGIN PASSWORD 's@me'")
    try:
        assert "does not allow" in refusal(guest.path)
        sql(shared.path, f'GRANT USAGE ON SCHEMA "{schema}" TO {role}')
        sql(shared.path, f'GRANT SELECT ON ALL TABLES IN SCHEMA "{schema}" TO {role}')
        guest.refused("note hello", because="does not allow")
        sql(shared.path, f"GRANT INSERT ON stored_events TO {role}")
        sql(
            shared.path,
            f"GRANT ALL ON karmaledger, cache_snapshots, cache_read_models, cache_contents, tracking TO {role}",
        )
        award_many(guest, INTERVAL)
        assert verdict(guest, "--rebuild")["ok"]
        assert sql(shared.path, "SELECT number FROM cache_snapshots") == [(INTERVAL,)]
    finally:
        sql(shared.path, f"DROP OWNED BY {role}")
        sql(shared.path, f"DROP ROLE {role}")


def test_both_stores_give_the_same_reports(shared, heroes):
    for table in (shared, heroes):
        table("session start --date 2026-03-14")
        table("award Bo 3 'ünï %s ? 100%' --id 'kéy %s ?'")
        award_many(table, INTERVAL)
        table.script("award Bo 3 'ünï %s ? 100%' --id 'kéy %s ?'\nroll Ada agility\nrevert 9\nsession end")
    for line in ("show Ada", "statement Bo", "statement Ada --session 1", "show Ada --as-of 2026-03-14"):
        assert shared(line) == heroes(line)


def test_a_backup_keeps_the_seal_in_both_directions(heroes, url, tmp_path):
    award_many(heroes, INTERVAL)
    heroes("undo")
    heroes(f"backup '{url}'")
    Table(url)(f"backup {tmp_path / 'back.karma'}")
    for copy in (Table(url), Table(tmp_path / "back.karma")):
        assert verdict(copy) == verdict(heroes)
        assert copy("status") == heroes("status")
    heroes.refused(f"backup '{url}'", because="already exists")
