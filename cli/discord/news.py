"""What the channel is told: entries, what waits to be decided, and the summary. All of it is the players' view."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby, islice

from cli.application import Actor, Application
from cli.application.controls.buttons import Buttons, Key
from cli.application.files.access import hero_of
from cli.discord.bindings import Binding, Telling
from cli.discord.calls import Caller
from cli.discord.direct import Direct
from cli.discord.messages import LONGEST_LABEL, Content, Message, messages, one_message, shortened
from cli.discord.posts import Post, fingerprint, holds, number_of
from cli.discord.rows import Button, Offering
from cli.discord.steps import Drawing
from cli.discord.summary import summary
from cli.verbs.catalog import Catalog
from cli.verbs.verb import ReportVerb, Values
from ledger.advice import Advice, Suggestion
from ledger.campaign import Campaign
from ledger.common.amending.secrecy import EntryHidden
from ledger.common.amending.strikes import Amended, EntriesRestored
from ledger.common.sessions import EndSession, SessionEnded
from ledger.entry import Entry
from ledger.errors import Refusal
from ledger.names import counted
from ledger.story.wording import Reworded
from projections.document import Line, without_suggestions
from projections.pending import offered
from projections.wording.narration import headline_in, told
from projections.wording.news import is_news, what_follows

# More public entries than this at once become one summary, which quotes the last few.
LONGEST_BACKLOG = 20
QUOTED = 3


class News:
    """Of a campaign as it is now."""

    def __init__(self, campaign: Campaign, player_dice: bool = False) -> None:
        self.player_dice = player_dice
        self.campaign = campaign
        self.view = Application(campaign, Actor.onlooker()).view()
        self.seal = self.view.history.seal
        self.direct = Direct(campaign, self.view, player_dice)
        self._judge = Application(campaign, Actor.the_judge())

    def posts(self, binding: Binding) -> list[Post]:
        """What follows the last entry told, in order."""
        if not holds(self.campaign, binding.told):
            notice = f"The campaign was put back to another copy. Its last entry is {self.view.number}."
            return [Post(self.seal, one_message([Line(notice)]))]
        after = number_of(binding.told)
        public = list(islice(filter(self.tells, self.view.entries(after, struck=True)), LONGEST_BACKLOG + 1))
        too_many = len(public) > LONGEST_BACKLOG
        posts = [self._digest(after, self.view.number)] if too_many else list(self._each(public))
        members = {
            hero: member for member, holder in binding.heroes.items() if (hero := hero_of(self.view, holder))
        }
        caller = Caller(self.view, members)
        for place, post in reversed([*enumerate(posts)]):
            assert post.telling
            called = caller.calling(post.message, post.telling.after, number_of(post.seal))
            posts[place] = post._replace(message=called)
        recaps = self._latest_recap(number_of(binding.told_directly))
        direct = self.direct.posts(binding, members)
        in_order = [*sorted([*posts, *recaps], key=_number), *sorted(direct, key=_number)]
        return [post for post in in_order if post.name not in binding.sent]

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
            retold = self._retold(telling)
            if not (retold and retold.telling and retold.telling.words == telling.words):
                found[message] = retold
        return found

    def _retold(self, telling: Telling) -> Post | None:
        upto = number_of(telling.seal)
        if telling.hero:
            return self.direct.whisper(telling.hero, upto)
        if telling.report:
            return self._report_retold(telling)
        if upto - telling.after > 1:
            return self._digest(telling.after, upto)
        entry = self.view.entry(upto)
        if not self.tells(entry):
            return None
        # A post's numbers take a replay, which is spared where its words have not changed.
        now = self._telling(entry)
        return Post(entry.seal, Message(""), telling=now) if now == telling else self._post(entry)

    def tells(self, entry: Entry) -> bool:
        """Whether an entry that the view has shown is posted."""
        return is_news(self.view, entry)

    def lines(self, entry: Entry) -> list[Line]:
        """An entry that the view has shown, with the numbers that it changed and any entry that it reveals."""
        steps = self.view.replay(entry.number - 1, entry.number)
        lines = list(told(self.view, entry, next((step.changes for step in steps), ())))
        return [*lines, *what_follows(self.view, entry)]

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
            parts = [Offering(advice.text, self._buttons(advice.suggestions)) for _, advice in own]
            latest = next(self.view.entries(tag=f"who:{who}", newest_first=True, struck=True), None)
            # What is offered may not name its hero, as with a list of stunts.
            lead: list[Content] = [Line(f"{self.view.name(who)} can choose:")] if len(parts) > 1 else []
            for message in messages([*lead, *parts]):
                what = [who, latest and latest.hash, message.text, *(it.label for it in message.buttons())]
                found[fingerprint(repr(what))] = message
        return found

    def summary(self) -> Message:
        return summary(self.view, self._judge.game.controls().lineup(self.view))

    def _buttons(self, suggestions: tuple[Suggestion, ...]) -> list[Button]:
        """What no player may do is there too, for the Judge."""
        judge, offers = Buttons(self._judge, self.view), self._keys_of_players(suggestions)
        theirs = [key.press for _, key in offers if not key.asks]
        others = [
            key._replace(label=f"Judge: {key.label}")
            for key in judge.keys(suggestions)
            if key.press not in theirs
        ]
        players = groupby(offers, lambda offer: offer[0])
        own = [button for player, run in players for button in Drawing(player).row(key for _, key in run)]
        by_hand = Drawing(judge).with_real_dice(key for _, key in offers if not self.player_dice)
        for_the_judge = (
            button._replace(label=shortened(f"Judge: {button.label}", LONGEST_LABEL)) for button in by_hand
        )
        return [*own, *Drawing(judge).row(others), *for_the_judge]

    def _keys_of_players(self, suggestions: tuple[Suggestion, ...]) -> list[tuple[Buttons, Key]]:
        """Each with the buttons of the player who may press it."""
        named = {named.id for way in suggestions for named in way.names()}
        heroes = (hero for hero in self.view.player_characters() if hero in named)
        players = (
            Buttons(Application(self.campaign, Actor.player(hero, self.player_dice)), self.view)
            for hero in heroes
        )
        return [(player, key) for player in players for key in player.keys(suggestions)]

    def _each(self, public: list[Entry]) -> Iterator[Post]:
        for batch, run in groupby(public, lambda entry: entry.batch):
            entries = list(run)
            if batch is not None and len(entries) > 1 and not self._ends_an_evening(entries[-1]):
                yield self._digest(entries[0].number - 1, entries[-1].number)
            else:
                yield from map(self._post, entries)

    def _post(self, entry: Entry) -> Post:
        return Post(entry.seal, one_message(self.lines(entry)), telling=self._telling(entry))

    def _telling(self, entry: Entry) -> Telling:
        """Without the numbers that it changed, or one strike would have every later post edited."""
        words = one_message([*told(self.view, entry), *what_follows(self.view, entry)]).text
        return Telling(after=entry.number - 1, seal=entry.seal, words=fingerprint(words))

    def _digest(self, after: int, upto: int) -> Post:
        newest = filter(self.tells, self.view.entries(after, upto, newest_first=True, struck=True))
        quoted = [
            Line(shortened(headline_in(self.view, it), 200), entry=it.number) for it in islice(newest, QUOTED)
        ]
        many = counted(upto - after, "entry", "entries")
        lead = Line(
            f"{many} were recorded, from {after + 1:,} to {upto:,}. The log has them all. The latest:"
        )
        seal, message = self.view.entry(upto).seal, one_message([lead, *reversed(quoted)])
        return Post(seal, message, telling=Telling(after=after, seal=seal, words=fingerprint(message.text)))

    def _ends_an_evening(self, shown: Entry) -> bool:
        """One that was played here, and not one that a merge or an import brings. Players are not shown which."""
        return shown.verb == EndSession.verb and not self.view.history.entry(shown.number).origin

    def _latest_recap(self, after: int) -> Iterator[Post]:
        ended = next(self.view.entries(tag=f"kind:{SessionEnded.kind}", newest_first=True), None)
        if not (ended and self._ends_an_evening(ended)):
            return
        redone = self.view.history.entries(after, tag=f"kind:{EntriesRestored.kind}")
        restored = (event for entry in redone for event in entry.events_of(EntriesRestored))
        if ended.number > after or any(it.first <= ended.number <= it.last for it in restored):
            for part, post in enumerate(self.report("recap", {"session": str(ended.session)}, ended.number)):
                yield post._replace(name=f"recap {ended.seal}/{part}")

    def report(self, name: str, values: Values, upto: int) -> list[Post]:
        """For the whole channel, as of an entry, so that it can be told again without what is taken back later."""
        verb, view = Catalog(self.view.system).get(name), self.view.as_recorded(upto)
        assert isinstance(verb, ReportVerb)
        blocks = without_suggestions(verb.query.of(values).read(view).blocks)
        about = Telling(after=upto - 1, seal=view.history.seal, words="", report=name, values=values)
        return [
            Post(
                about.seal, it, telling=about.model_copy(update={"words": fingerprint(it.text), "part": part})
            )
            for part, it in enumerate(messages(blocks))
        ]

    def _report_retold(self, telling: Telling) -> Post | None:
        """The recap of a session goes if its end does, and so does a report on something that is no longer known."""
        last = self.view.history.entry(number_of(telling.seal))
        if last.verb == EndSession.verb and self.view.conceals(last.number):
            return None
        with suppress(Refusal, IndexError):
            return self.report(telling.report, telling.values, last.number)[telling.part]
        return None


def _number(post: Post) -> int:
    return number_of(post.seal)


def _taken_back(entry: Entry) -> Iterator[int]:
    """The first of the entries that each of its events hides, strikes, restores or rewords."""
    for event in entry.events:
        if isinstance(event, Amended):
            yield event.first
        elif isinstance(event, EntryHidden | Reworded):
            yield event.entry
