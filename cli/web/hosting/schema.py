"""The register's tables. A release that changes them adds a step, and never edits one that was released."""

from cli.application.files.database import Database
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
    # Switches, uploads and what the bot remembers. `kept` is in nanoseconds.
    """CREATE TABLE records (
        owner text NOT NULL, kind text NOT NULL, name text NOT NULL, value bytea NOT NULL,
        kept bigint NOT NULL, PRIMARY KEY (owner, kind, name))""",
    "CREATE INDEX records_by_name ON records (kind, name)",
)
_LIBRARY = (
    # How a campaign came here, and how its last backup went.
    """CREATE TABLE shelved (
        campaign text PRIMARY KEY REFERENCES campaigns ON DELETE CASCADE, remark text NOT NULL DEFAULT '',
        failure text NOT NULL DEFAULT '', damaged integer NOT NULL DEFAULT 0, tried bigint NOT NULL DEFAULT 0)""",
    """CREATE TABLE summaries (
        campaign text NOT NULL REFERENCES campaigns ON DELETE CASCADE, holder text NOT NULL,
        stamp text NOT NULL, summary text NOT NULL, PRIMARY KEY (campaign, holder))""",
    """CREATE TABLE backups (
        campaign text NOT NULL REFERENCES campaigns ON DELETE CASCADE, name text NOT NULL, title text NOT NULL,
        made bigint NOT NULL, entries bigint NOT NULL, digest text NOT NULL, PRIMARY KEY (campaign, name))""",
    """CREATE TABLE backup_parts (
        campaign text NOT NULL REFERENCES campaigns ON DELETE CASCADE, name text NOT NULL,
        number integer NOT NULL, data bytea NOT NULL, PRIMARY KEY (campaign, name, number))""",
    """CREATE TABLE whispers_read (
        person text NOT NULL, campaign text NOT NULL, holder text NOT NULL, entry bigint NOT NULL,
        PRIMARY KEY (person, campaign, holder),
        FOREIGN KEY (person, campaign, holder) REFERENCES seats ON DELETE CASCADE)""",
)
_UPKEEP = (
    # The copy to which its players went when it was replaced, however often that one has been since.
    "ALTER TABLE campaigns ADD COLUMN heir text REFERENCES campaigns ON DELETE SET NULL",
    # Campaigns that are being made or erased. From `due` on, whatever lies under the key is to be erased.
    "CREATE TABLE unlisted (key text PRIMARY KEY, due bigint NOT NULL)",
)
STEPS: tuple[tuple[str, ...], ...] = (
    _FIRST,
    _LIBRARY,
    _UPKEEP,
)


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
