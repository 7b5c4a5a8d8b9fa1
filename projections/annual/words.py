"""The annual as people read it: in full, or in brief for a chat."""

from collections.abc import Iterator

from ledger.common.career import rate
from ledger.names import capitalized, counted, listed
from ledger.spans import ARROW, Date, joined, say
from projections.annual.heroes import HeroJson, TraitJson
from projections.annual.report import AnnualJson, FoeJson, HighlightJson
from projections.annual.story import IssueJson
from projections.document import Block, Cell, Heading, Line, Table, Verbatim, figure, section

# The most lines under a heading of the brief, and the most rows in the table of earnings.
IN_BRIEF, MOST_POINTS = 3, 12
NOTHING, UNDATED = "There is nothing to tell.", "Undated"


def in_full(data: AnnualJson) -> Iterator[Block]:
    yield from _opening(data)
    yield from section("The story in brief", (line for issue in data["sessions"] for line in _issue(issue)))
    yield from section(
        "The heroes, then and now", (line for it in data["heroes"] for line in _hero(data, it))
    )
    if data["caveat"]:
        yield Line(data["caveat"], "warn")
    for heading, moments in data["highlights"].items():
        yield from section(heading, map(_highlight, moments))
    yield from section(
        "Foes met most", (Line(f"{_fought(foe)}. {meetings(foe)}".strip()) for foe in data["foes"])
    )
    if data["luck"]:
        yield Heading("Whom the dice loved")
        rows = [[it["name"], f"{it['rolls']:,}", f"{it['luck']:.0f}%"] for it in data["luck"]]
        yield Table(["Hero", "Rolls", "Luck"], rows, (1, 2))
    if data["earned"] and len(data["points"]) > 1:
        yield Heading(f"{capitalized(data['unit'])} over time")
        yield _over_time(data)
    yield from section("Whispered to you", (Line(it["text"], entry=it["entry"]) for it in data["whispers"]))
    yield Verbatim(f"\nSeal {data['seal']}")


def in_brief(data: AnnualJson) -> Iterator[Block]:
    yield from _opening(data)
    if begun := [name for issue in data["sessions"] for name in issue["adventures"]]:
        yield Line(f"Adventures: {listed(begun)}")
    for hero in data["heroes"]:
        changed = [_change(trait) for trait in hero["traits"] if trait["then"] != trait["now"]]
        growth = say(". ", joined("; ", changed[:IN_BRIEF])) if changed else ""
        fate = f" ({hero['fate']})" if hero["fate"] else ""
        yield Line(say(f"{hero['name']}{fate} earned {hero['earned']:,} {data['unit']}", growth))
    for heading, moments in data["highlights"].items():
        lines = [Line(moment["text"]) for moment in moments[-IN_BRIEF:]]
        yield from section(
            heading if len(moments) == len(lines) else f"{heading}, the last of {len(moments)}", lines
        )
    yield from section("Foes met most", (Line(_fought(foe)) for foe in data["foes"][:IN_BRIEF]))


def blurbs(data: AnnualJson) -> list[str]:
    """The period in figures. Those of which nothing is known are left out."""
    sessions = sum(issue["session"] is not None for issue in data["sessions"])
    counts = {"session": sessions, "fight": data["fights"], "roll": sum(it["rolls"] for it in data["luck"])}
    found = [counted(number, noun) for noun, number in counts.items() if number]
    earned = sum(hero["earned"] for hero in data["heroes"])
    return [*found, f"{earned:,} {data['unit']} earned"] if earned > 0 else found


def billing(hero: HeroJson) -> str:
    """What stands under a hero's name."""
    parts = (
        hero["player"] and f"played by {hero['player']}",
        hero["once_called"] and f"once called {hero['once_called']}",
        hero["fate"],
    )
    return ", ".join(filter(None, parts))


def figures(hero: HeroJson) -> list[tuple[str, int]]:
    amounts = (hero["sessions"], hero["earned"], hero["spent"], hero["unexplained"])
    pairs = zip(("Sessions", "Earned", "Spent", "Unexplained"), amounts, strict=True)
    return [(label, amount) for label, amount in pairs if amount or label == "Earned"]


def meetings(foe: FoeJson) -> str:
    if not (sessions := foe["sessions"]):
        return ""
    return (
        f"First in session {sessions[0]}, last in {sessions[-1]}"
        if sessions[1:]
        else f"In session {sessions[0]}"
    )


def _opening(data: AnnualJson) -> Iterator[Block]:
    yield Heading(f"{data['campaign']} annual: {data['title']}")
    if data["dates"]:
        yield Line(joined(" to ", map(Date, dict.fromkeys(data["dates"]))), "dim")
    yield Line(", ".join(blurbs(data)) or ("" if data["sessions"] or data["heroes"] else NOTHING))


def _issue(issue: IssueJson) -> Iterator[Line]:
    yield from (Line(f"A new adventure: {name}", "strong") for name in issue["adventures"])
    number = "" if issue["session"] is None else f"Session {issue['session']}"
    when = joined(", ", filter(None, (number, issue["date"] and Date(issue["date"]))))
    yield Line(say(when or UNDATED, f": {issue['title']}" if issue["title"] else ""), "strong")
    for line in issue["story"]:
        yield Line(say("Top award: " * (line["kind"] == "award"), line["text"]), entry=line["entry"])
    if issue["more"]:
        yield Line(f"And {issue['more']:,} more", "dim", indented=True)


def _hero(data: AnnualJson, hero: HeroJson) -> Iterator[Line]:
    amounts = ", ".join(f"{label.lower()} {amount:,}" for label, amount in figures(hero))
    pace = f", {rate(hero['per_session'])} {data['unit']} a session" if hero["sessions"] else ""
    yield Line(f"{hero['name']}{f' ({billing(hero)})' if billing(hero) else ''}: {amounts}{pace}", "strong")
    for label, held in zip(("Held", "Banked"), hero["held"], strict=False):
        yield Line(say(f"{label}: {held['then']:,}", ARROW, f"{held['now']:,}"), indented=True)
    if changed := [_change(trait) for trait in hero["traits"] if trait["then"] != trait["now"]]:
        since = "" if hero["since"] is None else f"Since session {hero['since']}: "
        yield Line(say(since, joined("; ", changed)), indented=True)
    if award := hero["biggest_award"]:
        yield Line(say(f"Biggest award, {award['amount']:,}: ", award["reason"]), indented=True)


def _change(trait: TraitJson) -> str:
    name, then, now = trait["name"], trait["then"], trait["now"]
    if then is None or now is None:
        return f"{'gained' if then is None else 'lost'} {name} {now or ''}".rstrip()
    return say(f"{name} {then}", ARROW, now)


def _highlight(moment: HighlightJson) -> Line:
    session = "" if moment["session"] is None else f"Session {moment['session']}: "
    return Line(say(session, moment["text"]), entry=moment["entry"])


def _fought(foe: FoeJson) -> str:
    return f"{foe['name']}: {counted(foe['fights'], 'fight')}"


def _over_time(data: AnnualJson) -> Table:
    points = data["points"]
    shown = min(MOST_POINTS, len(points))
    rows: list[list[str | Cell]] = []
    for place in (len(points) * (step + 1) // shown - 1 for step in range(shown)):
        session, date = points[place]["session"], points[place]["date"]
        label = (Date(date) if date else UNDATED) if session is None else f"Session {session}"
        rows.append([label, *(figure(series[place]) for series in data["earned"].values())])
    return Table(["Earned by", *data["earned"]], rows, range(1, len(data["earned"]) + 1))
