"""The lossless export: each entry's stored bytes on a line. `ledger.copies.from_jsonl` reads it back."""

from collections.abc import Iterator

from ledger.log.history import History


def jsonl(history: History) -> Iterator[str]:
    """Secrets and struck entries are all there, so it is for the Judge alone."""
    return (entry.raw.decode() + "\n" for entry in history.log.read(0, history.number, ""))
