"""A report's or a tool's fields are checked as a command's are."""

import pytest

from cli.tools import TOOLS
from cli.verbs.catalog import Catalog
from cli.verbs.verb import REPORT_OPTIONS, ReportVerb
from ledger.system import load_system, system_names


@pytest.mark.parametrize(
    ("line", "status", "said"),
    [
        ("log --last few", 2, '--last must be a whole number, not "few".'),
        ("log --last 0", 1, "--last must be at least 1, not 0."),
        ("entry twelve", 2, 'N must be a whole number, not "twelve".'),
        ("recap --session -1", 1, "--session must be at least 0, not -1."),
        ("export --format csv --last 0", 1, "--last must be at least 1, not 0."),
        ("statement Ada --sheet Karma", 2, "--sheet goes with --against FILE."),
        ("demo --entries 10,000,001", 1, "--entries can be at most 10,000,000, not 10000001."),
    ],
)
def test_a_bad_value_is_named_by_its_flag_with_an_example(table, line, status, said):
    table("init Harbor")
    table.refused(line, status, because=f"{said}\nFor example: {line.split()[0]}")


@pytest.mark.parametrize("system", system_names())
def test_every_report_takes_the_options_of_every_report(system):
    verbs = [verb.given({}) for verb in Catalog(load_system(system), TOOLS).verbs()]
    reports = {verb.name: verb for verb in verbs if isinstance(verb, ReportVerb)}
    assert {"show", "statement", "replay"} < reports.keys()
    for report in reports.values():
        assert tuple(report.params[-len(REPORT_OPTIONS) :]) == REPORT_OPTIONS
