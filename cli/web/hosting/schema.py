"""The register's tables. A release that changes them adds a step, and never edits one that was released."""

from cli.web.hosting.database import Database
from ledger.errors import StoreError

# Times are seconds since 1970. A `secret` is the SHA-256 of a cookie, or of an invitation's token.
_FIRST = (
    "CREATE TABLE people (id text PRIMARY KEY, name text NOT NULL, role text NOT NULL, made bigint NOT NULL)",
    """CREATE TABLE devices (
        id text PRIMARY KEY, secret text NOT NULL UNIQUE,
        person text NOT NULL REFERENCES people ON DELETE CASCADE,
        label text NOT NULL, made bigint NOT NULL, used bigint NOT NULL)""",
    "CREATE INDEX devices_by_person ON devices (person)",
    """CREATE TABLE campaigns (
        key text PRIMARY KEY, judge text NOT NULL REFERENCES people,
        away integer NOT NULL DEFAULT 0, made bigint NOT NULL)""",
    "CREATE INDEX campaigns_by_judge ON campaigns (judge)",
    """CREATE TABLE seats (
        person text NOT NULL REFERENCES people ON DELETE CASCADE,
        campaign text NOT NULL REFERENCES campaigns ON DELETE CASCADE,
        holder text NOT NULL, PRIMARY KEY (person, campaign, holder))""",
    "CREATE INDEX seats_by_campaign ON seats (campaign)",
    """CREATE TABLE invitations (
        id text PRIMARY KEY, secret text NOT NULL UNIQUE, name text NOT NULL, role text NOT NULL,
        person text REFERENCES people ON DELETE CASCADE,
        campaign text REFERENCES campaigns ON DELETE CASCADE, holder text,
        sender text REFERENCES people ON DELETE CASCADE, sent_from text, expires bigint NOT NULL,
        claimant text REFERENCES people ON DELETE CASCADE, claimed bigint, salt text NOT NULL)""",
    """CREATE TABLE switches (
        campaign text NOT NULL REFERENCES campaigns ON DELETE CASCADE,
        name text NOT NULL, value text NOT NULL, PRIMARY KEY (campaign, name))""",
)
STEPS: tuple[tuple[str, ...], ...] = (_FIRST,)


def migrate(database: Database) -> None:
    """Takes the steps that the register lacks, all or none."""
    with database.transaction() as sql:
        sql("CREATE TABLE IF NOT EXISTS steps (number integer PRIMARY KEY)")
        [(taken,)] = sql("SELECT count(*) FROM steps")
        if taken > len(STEPS):
            raise StoreError("The register was written by a later release.", "Upgrade karmaledger.")
        for number, step in enumerate(STEPS[taken:], taken + 1):
            for statement in step:
                sql(statement)
            sql("INSERT INTO steps VALUES (?)", number)
