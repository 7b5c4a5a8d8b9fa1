"""The rules through the Python API, where a refusal is data."""

import pytest

from ledger import Campaign
from ledger.advice import Named
from ledger.errors import Refusal


def execute(table, verb, fields):
    with Campaign.open(table.path) as campaign:
        return campaign.execute(campaign.command(verb, **fields))


def refusal(table, verb, fields, because):
    seal = table("status")["seal"]
    with pytest.raises(Refusal, match=because) as caught:
        execute(table, verb, fields)
    assert table("status")["seal"] == seal
    return caught.value


def typed(value):
    if isinstance(value, Named):
        return value.name
    return tuple(map(typed, value)) if isinstance(value, tuple) else value


def follow(table, suggestion, verb="", fields=None):
    """Executes a suggestion, as pressing its button would. A retry changes the `verb` and `fields` given."""
    merged = {**({} if suggestion.verb else fields), **suggestion.fields}
    given = {name: typed(value) for name, value in merged.items() if value is not None}
    return execute(table, suggestion.verb or verb, given)


LASER = {"name": "Lumen", "ability": "Laser"}


@pytest.mark.parametrize(
    ("verb", "fields", "because", "field", "mend"),
    [
        ("effort", {"percent": 120, "mod": 20}, "at most 100%", "percent", {"percent": 100}),
        ("enhance", {"percent": 30, "fp": 5}, "only cancel the penalty", "fp", {"fp": 3}),
        ("enhance", {"percent": 150}, "cannot roll against 1", "fp", {"fp": 2}),
        (
            "enhance",
            {"percent": 20, "enhancements": ("Reduced Time",)},
            "advice",
            "enhancements",
            {"allowed": True},
        ),
        ("improvise", {"new": "Nova", "points": 41}, "worth more", "points", {"points": 40}),
        ("use", {"split": "equal"}, "split is for a group", "split", {"split": None}),
    ],
)
def test_a_refused_stunt_suggests_the_change_that_is_allowed(lumen, verb, fields, because, field, mend):
    error = refusal(lumen, verb, LASER | fields, because)
    suggestion = error.advice[0].suggestions[-1]
    assert (error.field, suggestion.verb, suggestion.fields) == (field, "", mend)
    assert follow(lumen, suggestion, verb, LASER | fields).entry.verb == verb


def test_extra_fp_are_not_suggested_when_they_cannot_bring_the_target_into_reach(lumen):
    error = refusal(lumen, "enhance", LASER | {"percent": 10, "mod": -20}, "cannot roll against")
    assert [advice.suggestions for advice in error.advice] == [()]


@pytest.mark.parametrize(
    ("line", "because", "verb"),
    [
        ("enhance Lumen Laser --percent 10 --dice 6,6,6,4", "offline for 4 seconds", "wait"),
        ("cripple Lumen Light --permanent", "crippled for good", "cripple"),
        ("fatigue Lumen 40", "unconscious", "wait"),
    ],
)
def test_an_ability_that_cannot_be_used_suggests_what_restores_it(lumen, line, because, verb):
    lumen(line)
    error = refusal(lumen, "use", LASER, because)
    [suggestion] = error.advice[0].suggestions
    assert suggestion.verb == verb
    follow(lumen, suggestion)
    assert execute(lumen, "use", LASER).entry.verb == "use"


def test_a_spent_ability_at_default_suggests_the_same_stunt_again(lumen):
    lumen("improvise Lumen Laser --as Flash --points 10 --type sense --dice 3,3,3")
    lumen("use Lumen Flash")
    [suggestion] = refusal(lumen, "use", LASER | {"ability": "Flash"}, "run out").advice[0].suggestions
    assert [suggestion.fields[name] for name in ("ability", "new", "points", "type")] == [
        "Laser",
        "Flash",
        10,
        "sense",
    ]
    assert follow(lumen, suggestion).entry.verb == "improvise"


def test_a_refusal_about_a_link_names_its_members(ring):
    ring("unlink Ring Cho")
    error = refusal(ring, "use", {"name": "Cho", "ability": "Telekinesis", "link": "Ring"}, "not linked")
    assert all(name in error.summary for name in ("Ring", "Ana", "Ben", "Cho", "Dev"))
