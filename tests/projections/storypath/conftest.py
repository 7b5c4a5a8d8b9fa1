from tests.ledger.storypath.conftest import band

__all__ = ["band"]
