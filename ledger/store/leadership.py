"""Which of the processes that share a PostgreSQL schema does the work that only one may do."""

import hashlib

import psycopg

from ledger.errors import StoreError
from ledger.store.address import Address
from ledger.store.connections import Connection, connect, is_alive

# The server gives up on a silent leader only after that leader has given up on the server.
_KEEPALIVES = "SET tcp_keepalives_idle = 20; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3"


class Leadership:
    """An advisory lock on a connection of its own, which the server frees when the process dies."""

    def __init__(self, location: str) -> None:
        self._address = Address.of(location)
        digest = hashlib.sha256(f"karmaledger leader {self._address.schema}".encode()).digest()
        self._key = int.from_bytes(digest[:8], signed=True)
        self._connection: Connection | None = None
        self._leads = False

    def is_ours(self) -> bool:
        """It takes the lead if nobody has it. The leader asks the server nothing.

        After a lost connection it says no once, since another may have led meanwhile.
        """
        if self._connection and not is_alive(self._connection):
            self.resign()
        elif not self._leads:
            try:
                self._leads = self._try()
            except (StoreError, psycopg.Error):
                self.resign()
        return self._leads

    def resign(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection, self._leads = None, False

    def _try(self) -> bool:
        if not self._connection:
            self._connection = connect(self._address)
            self._connection.execute(_KEEPALIVES)
        row = self._connection.execute("SELECT pg_try_advisory_lock(%s) AS won", [self._key]).fetchone()
        return bool(row and row["won"])
