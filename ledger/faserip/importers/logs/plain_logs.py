"""A Karma log in lines of text: alone, or under a heading on its hero's sheet."""

import re
from dataclasses import replace

from ledger.errors import Refusal
from ledger.faserip.importers.logs.karma_logs import bring_log
from ledger.faserip.importers.stat_blocks import STAT_BLOCKS
from ledger.importers import Format, Intake, Source
from ledger.importers.logs.accounts import by_character
from ledger.importers.logs.plain import Section, is_entry, is_plain_log, numbered, read_plain, sections
from ledger.model.state import CHARACTER


def _without_logs(source: Source, logs: list[Section]) -> Source:
    """The logs' lines are left blank, so the others keep their numbers."""
    lines = source.text.split("\n")
    for log in logs:
        for number in (log.start, *(number for number, _ in log.lines)):
            lines[number - 1] = ""
    return Source(source.name, "\n".join(lines).encode(), replace(source.options, encoding="utf-8"))


def _is_sheet_with_log(source: Source) -> bool:
    logs = [] if source.documents else sections(source.text)
    return bool(logs) and STAT_BLOCKS.recognises(_without_logs(source, logs))


def _read_sheet_with_log(source: Source, intake: Intake) -> None:
    logs = sections(source.text)
    STAT_BLOCKS.read(_without_logs(source, logs), intake)
    for section in logs:
        if who := _owner(section, source, intake):
            log = read_plain(section.lines, source.options.date_format)
            bring_log(intake, log, {who: log.lines})
        else:
            intake.reject("it cannot be told whose Karma log this is", f"line {section.start}")


def _owner(section: Section, source: Source, intake: Intake) -> str | None:
    """Whose sheet is the last to begin above the log. None if that may be one that was left out."""
    sheets = intake.report.sheets
    above = [it for it in sheets if _line_of(it.where) < section.start]
    left_out = any(_line_of(it.where) < section.start for it in intake.report.bad)
    one_of_several = source.options.character and len(sections(source.text)) > 1
    if not above or left_out or one_of_several:
        return None
    return intake.resolver.exactly(above[-1].name, CHARACTER)


def _line_of(where: str) -> int:
    found = re.search(r"\blines? (\d+)", where)
    return int(found[1]) if found else 0


def _is_log(source: Source) -> bool:
    return not source.documents and (bool(sections(source.text)) or is_plain_log(source.text))


def _read_log(source: Source, intake: Intake) -> None:
    lines = [(number, line) for number, line in numbered(source.text) if line.strip("-=_* ")]
    headed = sections(source.text)
    if len(headed) > 1:
        raise Refusal(
            "It holds several logs, and no sheets that say whose they are.", "Put each in its own file."
        )
    inside = headed[0].lines if headed else lines
    taken = {number for number, _ in inside} | {it.start for it in headed}
    for number, line in lines:
        if number not in taken:
            intake.not_read(line, f"line {number}")
    log = read_plain(inside, source.options.date_format)
    title = "" if is_entry(lines[0][1]) else lines[0][1]
    bring_log(intake, log, by_character(log, source, title, intake.resolver))


SHEET_WITH_LOG = Format("Stat blocks with a Karma log", _is_sheet_with_log, _read_sheet_with_log)
PLAIN_LOG = Format("Karma log in plain lines", _is_log, _read_log)
