"""All that a command can state outright, as facts: reading them, wording them, and stating them again."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ledger.audience import JUDGE_ALONE, Audience
from ledger.common.amending.corrections import AmountCorrected
from ledger.common.amending.secrecy import EntryHidden, EntryRevealed
from ledger.common.amending.shares import shares_in
from ledger.common.founding import CampaignRenamed, HouseRuleMade
from ledger.common.sessions import (
    AttendanceMended,
    SessionEdited,
    SessionStarted,
    attendance,
    heading,
    heading_tag,
)
from ledger.entry import Entry, events_in
from ledger.log.history import History
from ledger.model.facts import Fact, Facts, Fields, items_in
from ledger.model.settings import NONE, Rules, assignment, spelled
from ledger.model.state import CHARACTER, PERSON
from ledger.names import created_in, creation_order, listed
from ledger.spans import Date, EntryLink, SettingName, joined, say
from ledger.story.wording import Reworded, latest_wording, wording_of
from ledger.system import System
from ledger.telling import plain_sentences

NAME, PLAYER, ROLE, RETIRED, GOAL = map(Fact, ("name", "player", "role", "retirement", "goal"))
AUDIENCE, WORDS, TITLE, DATE = map(Fact, ("secrecy", "wording", "title", "date"))
AMOUNT, PRESENT = Fact("amount"), Fact("attendance")
# What is said of anyone, with its option. The description is the sheet's, in a game whose sheets hold one.
_SAID = {Fact("whereabouts"): "whereabouts", Fact("introduction"): "about"}
SETTING = "setting"
_ROLES = {"a player character": "pc", "an NPC": "npc", "a minion": "minion"}
_YES_AND_NO = {RETIRED: ("retired", "in play"), PRESENT: ("was there", "was absent")}
_STATING = (
    *("rules set", "campaign rename", "session edit", "hide", "reveal", "reword", "correct", "goal"),
    *("character edit", "character rename", "character retire", "character return"),
)


class Subject(NamedTuple):
    """What facts are about: the campaign, a character, an entry, or a character's part in an entry."""

    entry: int = 0
    who: str = ""

    @property
    def since(self) -> int:
        """The entry from which on it exists."""
        return max(self.entry, created_in(self.who) if self.who else 0)


def states(system: System[Any], verb: str) -> bool:
    """Whether a verb says what a value is. Play only moves one on from where it stands, so two plays add up."""
    return verb in _STATING or verb in system.facts.verbs


def subjects_in(entry: Entry) -> list[Subject]:
    """Those whose facts the entry may change."""
    found = [Subject(who=who) for who in entry.names]
    for event in entry.events:
        if isinstance(event, HouseRuleMade | CampaignRenamed):
            found.append(Subject())
        elif isinstance(event, EntryHidden | EntryRevealed | Reworded | SessionEdited):
            found.append(Subject(event.entry))
        elif isinstance(event, AmountCorrected | AttendanceMended) and "entry" in entry.command:
            found.append(Subject(entry.command["entry"], event.who))
    return list(dict.fromkeys(found))


def read(history: History, subject: Subject) -> Facts:
    """A subject's facts, without the amounts. One that is not in the campaign has none."""
    state, (number, who) = history.state, subject
    if number > history.number or (who and who not in state.roster):
        return {}
    if number:
        return _of_entry(history, history.entry(number), who)
    if not who:
        return {NAME: state.name} | {Fact(SETTING, key): value for key, value in state.rules.items()}
    if (listing := state.roster[who]).sort not in (CHARACTER, PERSON):
        return {}
    goal = state.careers[who].goal if who in state.careers else None
    return {
        NAME: listing.name,
        PLAYER: listing.player or None,
        ROLE: list(_ROLES)[listing.npc + listing.minion],
        RETIRED: listing.retired,
        GOAL: goal and (goal.what, goal.to, goal.price),
        **{fact: getattr(listing, field) or None for fact, field in _SAID.items()},
        **(history.system.facts.read(state, who) if listing.sort == CHARACTER else {}),
    }


def figures(history: History, subject: Subject) -> Mapping[Fact, int]:
    """See `SheetFacts.figures`. Only a character has any."""
    listing = None if subject.entry else history.state.roster.get(subject.who)
    is_character = listing and listing.sort == CHARACTER
    return history.system.facts.figures(history.state, subject.who) if is_character else {}


def _of_entry(history: History, entry: Entry, who: str) -> Facts:
    session = _session_of(history, entry)
    if who and session is not None:
        return {PRESENT: who in attendance(history, session)}
    if who:
        corrections = events_in(
            history.entries(entry.number, tag=f"corrects:{entry.number}"), AmountCorrected
        )
        amounts = [share.was for share in shares_in(history, entry) if share.who == who]
        amounts += [event.amount for _, event in corrections if event.who == who]
        return {AMOUNT: amounts[-1]} if amounts else {}
    facts: dict[Fact, Any] = {AUDIENCE: in_order(history.audience(entry))}
    if session is not None:
        started = heading(history.entries(tag=heading_tag(session)))
        return facts | {TITLE: started.title or None, DATE: started.date}
    rewordings = map(history.entry, history.state.reworded.get(entry.number, ()))
    return facts | {WORDS: latest_wording(rewordings) or wording_of(entry)[1]}


def in_order(audience: Audience) -> Audience:
    """So that two of the same heroes are equal."""
    return audience._replace(heroes=tuple(sorted(audience.heroes, key=creation_order)))


def _session_of(history: History, entry: Entry) -> int | None:
    """The session that an entry starts, if it stands."""
    starts = entry.events_of(SessionStarted) if history.stands(entry.number) else []
    return history.state.session_now(starts[0].number, entry.number) if starts else None


def added(system: System[Any], entry: Entry, who: str) -> Facts:
    """What a character's first sheet, or an edit of it, adds to each amount."""
    totals: dict[Fact, int] = {}
    if entry.verb in ("character add", "character edit"):
        for event in entry.events:
            for fact, amount in system.facts.added(event, who):
                totals[fact] = totals.get(fact, 0) + amount
    return totals


def value_of(history: History, subject: Subject, fact: Fact) -> Any:
    if fact not in history.system.facts.amounts:
        return read(history, subject).get(fact)
    entries = history.entries(tag=f"who:{subject.who}")
    return sum(added(history.system, entry, subject.who).get(fact, 0) for entry in entries)


def statements(history: History, subject: Subject, wanted: Facts) -> Iterator[Fields]:
    """The commands that give a subject these facts. An amount is to be added. A `reveal` may have a `whisper`."""
    number, who = subject
    if number:
        yield from _for_entry(history, history.entry(number), who, wanted)
    elif who:
        yield from _for_character(history, who, wanted)
    else:
        if NAME in wanted:
            yield {"verb": "campaign rename", "name": wanted[NAME]}
        if settings := _assignments(history, {item.name: wanted[item] for item in items_in(wanted, SETTING)}):
            yield {"verb": "rules set", "settings": settings}


def _assignments(history: History, wanted: Rules) -> list[str]:
    """A row of the table's own is dropped only once none of its keys is wanted. Until then each takes its default."""
    rules, settings = history.state.rules, history.system.settings
    left = {key.rpartition(".")[0] for key, value in (rules | wanted).items() if value is not None}
    stated = {key: value for key, value in wanted.items() if value is not None}
    for key in wanted:
        if (
            key in rules
            and key not in stated
            and (setting := settings.find(key))
            and setting.default is not None
        ):
            row = key.rpartition(".")[0]
            stated |= {key: setting.default} if row in left else {row: NONE}
    return [f"{key}={spelled(value)}" for key, value in stated.items()]


def _for_entry(history: History, entry: Entry, who: str, wanted: Facts) -> Iterator[Fields]:
    session: Fields = {fact.sort: wanted[fact] for fact in (TITLE, DATE) if wanted.get(fact)}
    if PRESENT in wanted:
        session["present" if wanted[PRESENT] else "absent"] = [who]
    if session:
        yield {"verb": "session edit", "number": _session_of(history, entry), **session}
    if wanted.get(WORDS):
        yield {"verb": "reword", "entry": entry.number, "text": wanted[WORDS]}
    if wanted.get(AMOUNT) is not None:
        yield {"verb": "correct", "entry": entry.number, "amount": wanted[AMOUNT], "name": who}
    if audience := wanted.get(AUDIENCE):
        if (now := history.audience(entry)).within(audience) != now:
            yield {"verb": "hide", "entry": entry.number}
        if audience != JUDGE_ALONE:
            yield {"verb": "reveal", "entry": entry.number, "whisper": audience.heroes}


def _for_character(history: History, who: str, wanted: Facts) -> Iterator[Fields]:
    if NAME in wanted:
        yield {"verb": "character rename", "old": who, "new": wanted[NAME]}
    if RETIRED in wanted:
        yield {"verb": "character retire" if wanted[RETIRED] else "character return", "who": [who]}
    listing: Fields = {_ROLES[wanted[ROLE]]: True} if ROLE in wanted else {}
    if wanted.get(PLAYER):
        listing["player"] = wanted[PLAYER]
    listing |= {field: wanted[fact] or "" for fact, field in _SAID.items() if fact in wanted}
    edits = []
    if any(wanted[fact] is not None for fact in wanted.keys() - {NAME, RETIRED, ROLE, PLAYER, *_SAID}):
        history.state.check_has_stats(who)
    if history.state.has_sheet(who):
        edits = list(history.system.facts.edits(history.state, who, wanted))
    if listing:
        edit = edits.pop(0) if edits and edits[0]["verb"] == "character edit" else {}
        yield {"verb": "character edit", "name": who, **edit, **listing}
    yield from edits
    if goal := wanted.get(GOAL):
        what, to, price = goal
        yield {
            "verb": "goal",
            "name": who,
            "what": what,
            **({"price": price} if to is None else {"to": str(to)}),
        }
    elif GOAL in wanted:
        yield {"verb": "goal", "name": who, "drop": True}


def named(history: History, subject: Subject, fact: Fact) -> str:
    """What a fact is, as part of a sentence."""
    number, who = subject
    if fact.sort == SETTING:
        return say("the house rule ", SettingName(fact.name))
    what = f"{history.state.name_of(who)}'s {fact}" if who else f"the {fact}"
    if not number:
        return what if who else "the campaign's name"
    entry = history.entry(number)
    if (session := _session_of(history, entry)) is not None and fact != AUDIENCE:
        return f"{what} {'in' if who else 'of'} session {session}"
    return say(what, " in " if who else " of ", EntryLink(number), " (", told(entry), ")")


def in_words(history: History, subject: Subject, fact: Fact, value: Any) -> str:
    if value is None:
        return "none"
    if fact.sort == SETTING:
        return assignment(fact.name, value)
    if isinstance(value, Audience):
        heroes = listed(map(history.state.name_of, value.heroes))
        return f"whispered to {heroes}" if heroes else "secret" if value.secret else "public"
    if isinstance(value, bool):
        return _YES_AND_NO.get(fact, ("yes", "no"))[not value]
    if fact in history.system.facts.amounts:
        return f"{figures(history, subject).get(fact, 0) + value - value_of(history, subject, fact):,}"
    if fact == GOAL:
        return f"{value[0]}, at {value[2]:,}" if value[1] is None else f"{value[0]} {value[1]}"
    if subject.entry or not subject.who:
        return Date(value) if fact == DATE else str(value)
    if history.state.is_person(subject.who):
        return str(value)
    return history.system.facts.in_words(history.state, subject.who, fact, value) or str(value)


def told(entry: Entry) -> str:
    """What an entry did, in one line."""
    sentences = plain_sentences(entry) or [entry.verb]
    return joined("; ", sentences)
