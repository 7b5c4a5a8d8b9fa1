import random

import pytest

from tests.faults.soak import BATCH, KINDS, kill, race
from tests.store.places import award_many


def test_eight_writers_never_overspend_a_pool(anywhere):
    assert race(anywhere, writers=8, commands=20) == 120


@pytest.mark.parametrize("kind", KINDS)
def test_a_killed_process_loses_doubles_and_halves_nothing(anywhere, kind, tmp_path):
    award_many(anywhere, BATCH)
    kill(anywhere, kind, random.Random(kind), tmp_path)
    assert anywhere("note 'play goes on'")["entry"] > BATCH
