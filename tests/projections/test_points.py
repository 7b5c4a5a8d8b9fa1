import pytest


@pytest.fixture
def played(heroes):
    heroes.script("""
        session start --date 2020-03-14
        award Ada 10 one
        mark "The Heist"
        award Ada 20 two
        session end
        session start --date 2020-03-21
        award Ada 40 three
        character add Cy --stats "Ty Ty Ty Ty Ty Ty Ty"
        character rename Bo Bob
    """)
    return heroes


@pytest.mark.parametrize(
    ("point", "entry", "earned"),
    [
        ("5", 5, 10),
        ("'#5'", 5, 10),
        ("'the heist'", 6, 10),
        ("The", 6, 10),
        ("session:1", 8, 30),
        ("session:2", 12, 70),
        ("2020-03-14", 8, 30),
        ("2020-03-20", 8, 30),
        ("2020-03-21", 12, 70),
    ],
)
def test_every_form_of_point_means_its_end(played, point, entry, earned):
    assert played(f"show Ada --as-of {point}")["karma"]["earned"] == earned
    assert played(f"diff {point}")["from"] == entry
    assert played(f"replay --to {point}")["entries"][-1]["entry"] == entry


@pytest.mark.parametrize(
    ("point", "cause"),
    [
        ("0", "no entry 0"),
        ("-1", "no entry -1"),
        ("99", "no entry 99"),
        ("session:3", "no session 3"),
        ("session:x", "no mark called"),
        ("2020-02-30", "is not a date"),
        ("1999-01-01", "Nothing was recorded"),
        ("nope", "no mark called"),
    ],
)
def test_a_point_that_does_not_exist_is_refused(played, point, cause):
    played.refused(f"diff {point}", because=cause)


def test_a_struck_or_secret_mark_is_no_point(played):
    played.plays("""
        mark ambush --secret
        diff ambush => from=13
        diff ambush --players => refused mark
        undo
        diff ambush => refused mark
    """)


def test_diff_lists_what_changed_and_follows_a_rename(played):
    report = played("diff session:1")
    assert report["added"] == ["Cy"]
    assert report["changes"] == [
        {"name": "Ada", "path": "karma.earned", "before": 30, "after": 70},
        {"name": "Bob", "path": "name", "before": "Bo", "after": "Bob"},
    ]


def test_diff_runs_backward_too(played):
    played.plays("diff 12 5 => removed.0=Cy changes.0.before=70 changes.0.after=10")
    assert "Nothing on the sheets differs" in played.text("diff 5 6")
    assert "means its end" in played.text("diff 5 5")


def test_diff_shows_an_undo_and_a_house_rule(played):
    played.script("award Ada 1 slip\nundo\nrules set karma.defeat=1")
    played.plays("diff 13 => changes.0.before=71 changes.0.after=70 table.0.path=rules.karma.defeat")
