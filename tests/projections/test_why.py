import pytest

from ledger.model.sheets import leaves

PLAY = """
    award Ada 900 heist
    award Bo 5 other
    stunt add Ada "Mach 1.5" --power Flight
    stunt try Ada Mach -d 99
    stunt try Ada Mach -d 1
    advance Ada agility --to 31
    pool create Watch Ada,Bo
    pool give Watch Ada 10
    damage Ada 20
    wait 1 hour
"""


@pytest.mark.parametrize(
    ("path", "entries"),
    [
        ("karma.earned", [2, 4, 7, 8, 9, 11]),
        ("EARNED", [2, 4, 7, 8, 9, 11]),
        ("health", [2, 9, 12, 13]),
        ("agility", [2, 9]),
        ("abilities.agility.rank", [2]),
        ("'stunts.Mach 1.5.successes'", [6, 7]),
        ("mach", [6, 7, 8]),
        ("pools.0", [2, 10]),
    ],
)
def test_a_number_is_traced_to_the_entries_that_changed_it(heroes, path, entries):
    heroes.script(PLAY)
    assert heroes(f"why Ada {path}")["entries"] == entries


def test_every_value_on_a_sheet_ends_where_the_sheet_stands(heroes):
    heroes.script(PLAY)
    for name in ("Ada", "Watch"):
        values = {path: it for path, it in leaves(heroes(f"show {name}")) if it is not None}
        traces = heroes.script("\n".join(f"why {name} '{path}'" for path in values))
        assert {it["path"]: it["steps"][-1]["after"] for it in traces} == values


def test_the_changes_add_up_and_leave_out_what_is_struck(heroes):
    heroes.script("award Ada 9 slip\naward Ada 50 dam\nrevert 4\nspend Ada 20 taxi")
    assert [it["change"] for it in heroes("why Ada earned")["steps"]] == [0, 50, -20]
    assert heroes("why Ada earned --as-of 5")["value"] == 59
    heroes.plays("why Ada earned --last 1 => entries=[7] earlier=2")


def test_the_rules_quoted_are_those_in_force(heroes):
    heroes.script("rules set stunts.cost=75\nstunt add Ada Boom --power Flight")
    assert "costs 75 Karma" in heroes.text("why Ada boom")
    assert "Fighting 20 + Agility 30 + Strength 10 + Endurance 20 = 80" in heroes.text("why Ada health")


def test_an_unknown_or_unclear_path_is_refused_with_candidates(heroes):
    heroes.refused("why Ada karma.erned", because="karma.earned")
    heroes.refused("why Ada rank", because="abilities.agility.rank")
    heroes.refused("why Ada ''", because="show Ada --json")
