"""Hearing of writes to a PostgreSQL server, without asking it."""

import time
import weakref
from collections import Counter
from threading import Lock

from ledger.errors import StoreError
from ledger.store.address import Address
from ledger.store.postgres import CHANNEL
from ledger.store.server import Connection, Server

# A restored dump announces nothing, and nor does a release before 1.2.0.
LOOK_ANYWAY_SECONDS = 30


class _Listener:
    """One connection for all the campaigns of a database."""

    def __init__(self, address: Address) -> None:
        self._server = Server(address)
        self._listening: Connection | None = None
        self._connections = 0
        self._writes = Counter[str]()
        self._lock = Lock()
        weakref.finalize(self, self._server.close)

    def heard(self, schema: str) -> tuple[int, int]:
        """It differs after a write, and after a break in which one may have been missed."""
        with self._lock, self._server.get_connection() as connection:
            if connection is not self._listening:
                connection.execute(f"LISTEN {CHANNEL}")
                self._listening, self._connections = connection, self._connections + 1
            self._writes.update(notice.payload for notice in connection.notifies(timeout=0))
            return self._connections, self._writes[schema]


_listeners = weakref.WeakValueDictionary[str, _Listener]()


class ServerWatch:
    def __init__(self, location: str) -> None:
        address = Address.of(location)
        self._schema = address.schema
        self._listener = _listeners.setdefault(address.server, _Listener(address))
        self._heard: tuple[int, int] | None = None
        self._looked = 0.0

    def may_have_changed(self) -> bool:
        """Since the last call. It is always so while the server cannot be reached."""
        try:
            heard = self._listener.heard(self._schema)
        except StoreError:
            return True
        if heard == self._heard and time.monotonic() - self._looked < LOOK_ANYWAY_SECONDS:
            return False
        self._heard, self._looked = heard, time.monotonic()
        return True
