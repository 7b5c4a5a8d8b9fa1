import pytest

from ledger.log.head import INTERVAL
from tests.store.places import award_many, sql


@pytest.mark.parametrize("indexed", [True, False])
def test_a_date_means_the_last_entry_on_or_before_it(anywhere, indexed):
    days = ["2001-01-05", "2001-01-09", "2001-01-02", "2001-01-20"]
    anywhere.script("".join(f"award Bo 1 x --recorded-on {day}\n" for day in days))
    award_many(anywhere, INTERVAL)
    if not indexed:
        sql(anywhere.path, "DROP TABLE cache_index")
    ends = [anywhere(f"status --as-of 2001-01-{day}")["entries"] for day in ("02", "09", "19", "20", "31")]
    assert ends == [6, 6, 6, 7, 7]
    anywhere.refused("status --as-of 2001-01-01", because="Nothing was recorded")
