"""The way in: open a campaign, execute commands, look at its history."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Any, Self

from ledger.advice import advise, suggest
from ledger.command import Command
from ledger.common.remarks import Remarks
from ledger.errors import Malformed, Refusal, Unavailable
from ledger.event import Event
from ledger.log.append import append_once, retries
from ledger.log.entries import Log
from ledger.log.head import Head
from ledger.log.history import History
from ledger.log.idempotency import earlier_receipt
from ledger.log.transaction import Receipt, Transaction
from ledger.log.working_state import copy_of
from ledger.model.dice import Ask, Dice, TableDice
from ledger.names import nearest
from ledger.store import Location, check_vacant, create_store, open_store
from ledger.store.base import Store, overtaken
from ledger.store.staging import StagedStore
from ledger.system import System, load_system

if TYPE_CHECKING:
    from ledger.common.founding import Init

__all__ = ["Campaign", "Receipt"]


class Campaign:
    """Any number of processes may write to one campaign. One object serves one thread at a time."""

    def __init__(self, store: Store, system: System[Any] | None = None) -> None:
        self.store = store
        # Where `open` found it. A draft has none.
        self.location: Location | None = None
        self.log = Log(store, system)
        self.system = self.log.system
        self._head = Head(self.log)

    @classmethod
    def open(cls, location: Location) -> Self:
        """The campaign in a file or at a PostgreSQL URL, which must exist."""
        store = open_store(location)
        try:
            campaign = cls(store)
        except BaseException:
            store.close()
            raise
        campaign.location = location
        return campaign

    @classmethod
    def create(cls, location: Location, init: "Init") -> Self:
        """A new campaign. Nothing that is already at `location` is overwritten."""
        with cls.founding(location, init.system) as draft:
            draft.execute(init)
        return cls.open(location)

    @classmethod
    @contextmanager
    def founding(cls, location: Location, system: str) -> Iterator[Self]:
        """An empty campaign, to be begun with `Init`. It appears at `location` if the block ends well."""
        check_vacant(location)
        with closing(StagedStore(None)) as store:
            yield cls(store, load_system(system))
            if store.last():
                create_store(location, store.commit)

    @contextmanager
    def staged(self, dry_run: bool = False) -> Iterator[Self]:
        """A draft of this campaign. Its entries are stored together if the block ends well, or not at all."""
        with self.store.connected():
            self._head.catch_up()
            number, digest = self._head.number, self._head.hash
            with closing(StagedStore(self.store, number)) as store:
                draft = type(self)(store, self.system)
                yield draft
                if dry_run:
                    return

                def write() -> None:
                    self.log.check_holds(number, digest)
                    store.commit(self.store)

                if not append_once(self.log, write, store.last(), draft._head.hash):
                    raise overtaken()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self.log.forget()
        self.store.close()

    def command(self, verb: str, **fields: object) -> Command:
        """A command of this campaign's system, from its verb and the values of its fields."""
        if verb not in self.system.commands:
            raise Malformed(f'There is no verb "{verb}" that writes.{nearest(verb, self.system.commands)}')
        return self.system.commands[verb].of(fields)

    def history(self, as_of: int | str | None = None) -> History:
        """The campaign as it is now, or as it was at a point."""
        with self.store.connected():
            self._head.catch_up()
            now = History(self.log, self._head.number, copy_of(self._head.working.state))
            return now if as_of is None else now.at(as_of)

    def execute(
        self,
        command: Command,
        *,
        dice: Sequence[int] | Dice = (),
        ask: Ask | None = None,
        dry_run: bool = False,
        provided: Callable[[History], object] | None = None,
        **remarks: Any,
    ) -> Receipt:
        """Decide a command and store its entry, or raise a `LedgerError` and store nothing.

        `dice` are faces from real dice, and `ask` is called for more under `dice=ask`.
        `provided` sees the history that the command is about to be decided on, and may refuse.
        The remarks are `note`, `by`, `secret`, `whisper` and `key`, which makes a repeat harmless.
        """
        checked = Remarks.of(remarks)
        supply = dice if isinstance(dice, Dice) else TableDice(dice, ask, dry_run)
        planned: tuple[Event, ...] | None = None
        with self.store.connected():
            for _ in retries():
                with Transaction(self._head) as transaction:
                    if repeated := earlier_receipt(transaction.past, command, supply, checked):
                        return repeated
                    if provided:
                        provided(transaction.past)
                    receipt = transaction.decide(command, supply, checked)
                    if dry_run:
                        return receipt._replace(dry_run=True)
                    if receipt.entry.amends:
                        # On a retry, an undo must not take back what the other writer has just stored.
                        planned = planned or receipt.entry.events
                        if planned != receipt.entry.events:
                            raise Refusal(
                                "Someone else wrote meanwhile.",
                                advise(
                                    f"Look at the latest entries before you {command.verb} again",
                                    suggest("log"),
                                ),
                            )
                    if stored := transaction.commit(receipt):
                        return stored
        raise Unavailable(f"Other writers kept {self.store.label} busy.", "Nothing was stored: try again.")
