"""What the channel is told: entries, what waits to be decided, and the summary. All of it is the players' view."""

import hashlib
from collections.abc import Iterator
from itertools import groupby, islice
from typing import NamedTuple

from cli.application import Actor, Application
from cli.application.controls.buttons import Buttons, Key
from cli.application.controls.table import with_a_reason
from cli.application.files.access import hero_of
from cli.discord.bindings import Binding, Telling
from cli.discord.messages import Button, Content, Message, messages, one_message, shortened
from cli.discord.steps import Drawing, offering
from cli.verbs.catalog import Catalog
from cli.verbs.verb import ReportVerb
from ledger.advice import Advice, Suggestion
from ledger.campaign import Campaign
from ledger.common.amending.secrecy import EntryHidden
from ledger.common.amending.strikes import Amended
from ledger.common.sessions import EndSession
from ledger.entry import Entry
from ledger.names import counted
from ledger.story.wording import Reworded
from projections.document import Block, Line, Verbatim, without_suggestions
from projections.pending import offered
from projections.sheets import lazy_status
from projections.story.requests import waiting_requests
from projections.verdicts import verdicts
from projections.view import View
from projections.wording.narration import headline_in, told
from projections.wording.news import is_told, revealed_by

# More public entries than this at once become one summary, which quotes the last few.
LONGEST_BACKLOG = 20
QUOTED = 3


class Post(NamedTuple):
    """It tells of the entries up to `seal`. With a `member`, it is a direct message."""

    seal: str
    message: Message
    member: int = 0
    telling: Telling | None = None


class News:
    """Of a campaign as it is now."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.view = Application(campaign, Actor.onlooker()).view()
        self.seal = self.view.history.seal
        self._judge = Application(campaign, Actor.the_judge())

    def posts(self, binding: Binding) -> list[Post]:
        """What follows the last entry told, in order."""
        if not holds(self.campaign, binding.told):
            notice = f"The campaign was put back to another copy. Its last entry is {self.view.number}."
            return [Post(self.seal, one_message([Line(notice)]))]
        after = number_of(binding.told)
        public = list(islice(filter(is_told, self.view.entries(after, struck=True)), LONGEST_BACKLOG + 1))
        too_many = len(public) > LONGEST_BACKLOG
        posts = [self._digest(after, self.view.number)] if too_many else list(self._each(public))
        return [*posts, *sorted(self._direct(binding), key=lambda it: number_of(it.seal))]

    def retellings(self, binding: Binding) -> dict[int, Post | None]:
        """By message, what a post has to become since an entry was hidden, struck or reworded. None is nothing."""
        if not holds(self.campaign, binding.told):
            return {}
        news = self.view.history.entries(number_of(binding.told), struck=True)
        earliest = min((number for entry in news for number in _taken_back(entry)), default=None)
        found: dict[int, Post | None] = {}
        # A later post may repeat the words, or name someone whom only that entry revealed.
        for message, telling in binding.posted.items():
            upto = number_of(telling.seal)
            if earliest is None or upto < earliest or not holds(self.campaign, telling.seal):
                continue
            if upto - telling.after > 1:
                if (digest := self._digest(telling.after, upto)).telling != telling:
                    found[message] = digest
            elif not is_told(entry := self.view.entry(upto)):
                found[message] = None
            elif self._telling(entry) != telling:
                found[message] = self._post(entry)
        return found

    def lines(self, entry: Entry) -> list[Line]:
        """An entry that the view has shown, with the numbers that it changed and any entry that it reveals."""
        steps = self.view.replay(entry.number - 1, entry.number)
        lines = list(told(self.view, entry, next((step.changes for step in steps), ())))
        return [*lines, *revealed_by(self.view, entry)]

    def choices(self) -> Iterator[tuple[str, Advice]]:
        """What the heroes must or may decide, as far as everyone may know it."""
        found = list(offered(self.view))
        helped = (pending.who for pending in found if self._keys_of_players(pending.advice.suggestions))
        for who in dict.fromkeys([*self.view.player_characters(), *helped]):
            yield from ((who, pending.advice) for pending in found if pending.who == who)

    def prompts(self) -> dict[str, Message]:
        """Each under a digest, which changes with what it offers and with any entry about its hero."""
        found = {}
        for who, own in groupby(self.choices(), lambda it: it[0]):
            parts = [offering(advice.text, self._buttons(advice.suggestions)) for _, advice in own]
            latest = next(self.view.entries(tag=f"who:{who}", newest_first=True, struck=True), None)
            # What is offered may not name its hero, as with a list of stunts.
            lead: list[Content] = [Line(f"{self.view.name(who)} can choose:")] if len(parts) > 1 else []
            for message in messages([*lead, *parts]):
                what = [who, latest and latest.hash, message.text, *(it.label for it in message.buttons())]
                found[_fingerprint(repr(what))] = message
        return found

    def summary(self) -> Message:
        """The party, and the fight if there is one."""
        blocks: list[Block] = [it for it in lazy_status(self.view).blocks if not isinstance(it, Verbatim)]
        fight = Catalog(self.view.system).get("fight")
        if isinstance(fight, ReportVerb) and self._judge.game.controls().lineup(self.view):
            blocks += [block for block in fight.query().read(self.view).blocks if block not in blocks]
        return one_message(without_suggestions(blocks))

    def _buttons(self, suggestions: tuple[Suggestion, ...]) -> list[Button]:
        """What no player may do is there too, for the Judge."""
        judge, offers = Buttons(self._judge, self.view), self._keys_of_players(suggestions)
        theirs = [key.press for _, key in offers if not key.asks]
        others = [
            key._replace(label=f"Judge: {key.label}")
            for key in judge.keys(suggestions)
            if key.press not in theirs
        ]
        own = (button for player, key in offers for button in Drawing(player).row([key]))
        return [*own, *Drawing(judge).row(others)]

    def _keys_of_players(self, suggestions: tuple[Suggestion, ...]) -> list[tuple[Buttons, Key]]:
        """Each with the buttons of the player who may press it."""
        named = {named.id for way in suggestions for named in way.names()}
        heroes = (hero for hero in self.view.player_characters() if hero in named)
        players = (Buttons(Application(self.campaign, Actor.player(hero)), self.view) for hero in heroes)
        return [(player, key) for player in players for key in player.keys(suggestions)]

    def _each(self, public: list[Entry]) -> Iterator[Post]:
        for batch, run in groupby(public, lambda entry: entry.batch):
            entries = list(run)
            ends_session = entries[-1].verb == EndSession.verb and not entries[-1].merged_from
            if batch is not None and len(entries) > 1 and not ends_session:
                yield self._digest(entries[0].number - 1, entries[-1].number)
            else:
                yield from map(self._post, entries)

    def _post(self, entry: Entry) -> Post:
        return Post(entry.seal, one_message(self.lines(entry)), telling=self._telling(entry))

    def _telling(self, entry: Entry) -> Telling:
        """Without the numbers that it changed, or one strike would have every later post edited."""
        words = one_message([*told(self.view, entry), *revealed_by(self.view, entry)]).text
        return Telling(after=entry.number - 1, seal=entry.seal, words=_fingerprint(words))

    def _digest(self, after: int, upto: int) -> Post:
        newest = filter(is_told, self.view.entries(after, upto, newest_first=True, struck=True))
        quoted = [
            Line(shortened(headline_in(self.view, it), 200), entry=it.number) for it in islice(newest, QUOTED)
        ]
        many = counted(upto - after, "entry", "entries")
        lead = Line(
            f"{many} were recorded, from {after + 1:,} to {upto:,}. The log has them all. The latest:"
        )
        seal, message = self.view.entry(upto).seal, one_message([lead, *reversed(quoted)])
        return Post(seal, message, telling=Telling(after=after, seal=seal, words=_fingerprint(message.text)))

    def _direct(self, binding: Binding) -> Iterator[Post]:
        """A request that still waits goes to the Judge, and a whispered answer to the player who asked."""
        view, after = View(self.view.history), number_of(binding.told_directly)
        judge = Buttons(self._judge, view)
        for request in waiting_requests(view):
            if request["entry"] > after:
                ways = with_a_reason(
                    Advice("", verdicts(view, request["entry"], request["price"]))
                ).suggestions
                buttons = Drawing(judge).row(judge.keys(ways))
                lines = [
                    Line(request["text"], entry=request["entry"]),
                    *(Line(text, indented=True) for text in (request["note"], request["terms"]) if text),
                ]
                message = one_message(lines)._replace(rows=[buttons])
                yield Post(view.entry(request["entry"]).seal, message, binding.judge)
        for member, holder in binding.heroes.items():
            if hero := hero_of(self.view, holder):
                own = View(self.view.history, players=True, hero=hero)
                for entry in own.entries(after, tag=f"answers:{hero}"):
                    if entry.whisper:
                        lines = [*told(own, entry), Line(entry.note, indented=True)]
                        yield Post(entry.seal, one_message(lines), member=member)


def _taken_back(entry: Entry) -> Iterator[int]:
    """The first of the entries that each of its events hides, strikes, restores or rewords."""
    for event in entry.events:
        if isinstance(event, Amended):
            yield event.first
        elif isinstance(event, EntryHidden | Reworded):
            yield event.entry


def _fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def number_of(seal: str) -> int:
    return int(seal.partition(":")[0])


def holds(campaign: Campaign, seal: str) -> bool:
    return campaign.log.seal(number_of(seal)) == seal
