"""Hearing of changes on a PostgreSQL server, without asking it."""

import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from threading import Event, Lock, Thread

import psycopg

from ledger.errors import StoreError
from ledger.store.address import Address
from ledger.store.connections import connect
from ledger.store.server import CHANNEL

# A restored dump announces nothing, and nor does a release before 1.2.0.
LOOK_ANYWAY_SECONDS = 30
RECONNECT_SECONDS = 0.25


class _Listener:
    """One connection and one thread for all the schemas of a database, for as long as any is watched."""

    def __init__(self, address: Address) -> None:
        self._address = address
        self.watches = weakref.WeakSet[ServerWatch]()
        self.is_listening = False
        self.has_tried = Event()
        Thread(target=self._run, name="listener", daemon=True).start()

    def _run(self) -> None:
        while self._is_wanted():
            with suppress(StoreError, psycopg.Error), connect(self._address) as connection:
                connection.execute(f"LISTEN {CHANNEL}")
                self._tell(None)  # Whatever was announced before this moment has been missed.
                self.is_listening = True
                self.has_tried.set()
                while self._is_wanted():
                    for notice in connection.notifies(timeout=1):
                        self._tell(notice.payload)
            self.is_listening = False
            self.has_tried.set()
            time.sleep(RECONNECT_SECONDS)

    def _tell(self, schema: str | None) -> None:
        with _listening:
            watches = [watch for watch in self.watches if schema in (None, watch.schema)]
        for watch in watches:
            watch.tell()

    def _is_wanted(self) -> bool:
        with _listening:
            if not self.watches and _listeners.get(self._address.login) is self:
                del _listeners[self._address.login]
            return bool(self.watches)


_listeners: dict[object, _Listener] = {}
_listening = Lock()


class ServerWatch:
    """It listens from its first question on.

    If it has someone to `tell`, it does that at once, in the listener's thread, in place of answering later.
    """

    def __init__(self, location: str, tell: Callable[[], object] | None = None) -> None:
        self._address = Address.of(location)
        self.schema = self._address.schema
        self._tell = tell
        self._listener: _Listener | None = None
        self._looked: float | None = None

    def tell(self) -> None:
        if self._tell:
            self._tell()
        else:
            self._looked = None

    def may_have_changed(self) -> bool:
        """Since the last time that it said so. It is always so while the server cannot be heard."""
        listener = self._listener or self._listen()
        # All the watches together cause about one needless look a second.
        patience, looked = max(LOOK_ANYWAY_SECONDS, len(listener.watches)), self._looked
        if listener.is_listening and looked is not None and time.monotonic() - looked < patience:
            return False
        self._looked = time.monotonic()
        return True

    def _listen(self) -> _Listener:
        with _listening:
            login = self._address.login
            listener = _listeners[login] = _listeners.get(login) or _Listener(self._address)
            listener.watches.add(self)
        listener.has_tried.wait()
        self._listener = listener
        return listener
