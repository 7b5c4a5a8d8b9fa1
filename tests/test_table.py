"""The tests' own driver must not let a test accept any refusal."""

import pytest


@pytest.mark.parametrize(
    ("expected", "complaint"), [("refused", "name the cause"), ("refused dead", "No session is open")]
)
def test_a_refusal_with_no_cause_or_another_cause_fails(heroes, expected, complaint):
    with pytest.raises(AssertionError, match=complaint):
        heroes.plays(f"session end => {expected}")
