from tests.ledger.gurps.conftest import choir, lumen, ring  # noqa: F401
