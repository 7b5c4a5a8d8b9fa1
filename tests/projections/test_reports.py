"""What holds for every common report, through the Python API."""

import json
import re
import shutil

import pytest

from ledger import Campaign, Refusal
from ledger.advice import suggest
from projections import View, session_log, sheet, statement, status
from projections.audit import audit
from projections.document import Heading, Lazy, Line, Table
from projections.exports import chat
from projections.exports.markdown import table_lines
from projections.history.diff import diff
from projections.history.why import why
from projections.log import entry_in_full, replay, streamed_log
from projections.periods import period
from projections.rulebook import rulebook
from projections.stats import stats
from projections.story.recap import recap
from tests.compatibility.released import SYSTEMS, frozen_campaign

REPORTS = {
    "status": status,
    "sheet": lambda view: sheet(view, "Ada"),
    "statement": lambda view: statement(view, "Ada"),
    "log": session_log,
    "streamed log": streamed_log,
    "last of the log": lambda view: streamed_log(view, last=3),
    "replay": lambda view: replay(period(view)),
    "entry": lambda view: entry_in_full(view, 3),
    "rules": rulebook,
    "audit": audit,
    "stats": stats,
    "recap": recap,
    "diff": lambda view: diff(view, 3),
    "why": lambda view: why(view, "Ada", "name"),
}


@pytest.fixture(scope="module", params=SYSTEMS)
def view(request, tmp_path_factory):
    path = shutil.copy(frozen_campaign(request.param), tmp_path_factory.mktemp("reports"))
    with Campaign.open(path) as campaign:
        yield View.of(campaign)


@pytest.mark.parametrize("name", REPORTS)
def test_a_report_reads_the_same_the_second_time(view, name):
    report = REPORTS[name](view)
    blocks, data = list(report.blocks), json.dumps(report.data, default=list)
    assert blocks
    assert (list(report.blocks), json.dumps(report.data, default=list)) == (blocks, data)


@pytest.mark.parametrize("name", [it for it in REPORTS if "log" not in it and it != "replay"])
def test_no_line_of_a_report_holds_a_flag_or_a_command_to_type(view, name):
    """The log and the replay quote stored text, such as why an old fork skipped a command."""
    lines = [it.text for it in REPORTS[name](view).blocks if isinstance(it, Line)]
    assert [text for text in lines if re.search(r"`|(?<!\S)--[a-z]", text)] == []


def test_blocks_are_not_made_until_they_are_read():
    made = []
    blocks = Lazy(lambda: made.append(1) or [Line("Hello")])
    assert made == []
    assert list(blocks) == [Line("Hello")]


def test_a_streamed_log_refuses_a_bad_filter_before_it_is_read(view):
    with pytest.raises(Refusal, match="no kind") as refused:
        streamed_log(view, kind="zzz")
    assert refused.value.field == "kind"


def test_a_misspelt_filter_is_not_ignored(view):
    with pytest.raises(TypeError, match="charcter"):
        session_log(view, charcter="Ada")


def test_a_double_award_suggests_how_to_mend_it(heroes):
    heroes.script("award Ada 20 dam\naward Ada 20 dam")
    with Campaign.open(heroes.path) as campaign:
        lines = [it for it in audit(View.of(campaign), "Ada").blocks if isinstance(it, Line)]
    offered = [(it.verb, it.fields) for line in lines for it in line.suggestions]
    assert offered == [("revert", {"entry": 5}), ("correct", {"entry": 5, "amount": 0})]
    assert "`revert 5` or `correct 5 --amount 0`" in heroes.text("audit")


def test_a_message_leaves_out_advice_that_leads_to_a_command():
    blocks = [Heading("Tonight"), Line("Take it back", suggestions=(suggest("undo"),)), Line("All is well")]
    assert chat.markdown(blocks) == "# Tonight\n\nAll is well"
    assert chat.discord(blocks) == ["**Tonight**\nAll is well"]


def test_a_markdown_table_escapes_text_in_any_column_but_not_a_number():
    table = Table(["Name", "Net"], [["*Ada*", "+1,200"], ["Bo", "a|b"]], numeric=(1,))
    assert list(table_lines(table)) == [
        "| Name | Net |",
        "|---|--:|",
        r"| \*Ada\* | +1,200 |",
        r"| Bo | a\|b |",
    ]
