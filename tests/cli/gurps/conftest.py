from tests.ledger.gurps.conftest import choir, ring  # noqa: F401
