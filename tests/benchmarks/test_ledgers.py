from tests.benchmarks.campaigns import HEROES, movements, script
from tests.benchmarks.timing import Cost, Row, median_pair


def test_the_campaign_holds_the_movements_that_the_peers_are_given(table):
    table.text("run -", "".join(script(60)))
    earned = sum(
        amount if verb == "award" else -amount for verb, hero, amount, _ in movements(60) if hero == "Ada"
    )
    assert table.show("Ada", "karma.earned") == earned
    assert table("status")["entries"] == 1 + len(HEROES) + 60


def test_a_row_is_missed_on_time_or_on_memory():
    rows = [Row("", cost, Cost(1, 0), 12, 150) for cost in (Cost(12, 150), Cost(13, 1), Cost(1, 151))]
    assert [row.missed for row in rows] == [False, True, True]


def test_the_pair_that_counts_is_the_one_with_the_median_ratio():
    pairs = [(Cost(1, 90), Cost(10, 0)), (Cost(9, 40), Cost(3, 0)), (Cost(2, 40), Cost(1, 0))]
    assert median_pair(pairs) == (Cost(2, 90), Cost(1, 0))
