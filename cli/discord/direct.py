"""Direct messages: requests for the Judge, and for each player what is whispered to their hero."""

from collections.abc import Iterator, Mapping
from itertools import islice

from cli.application import Actor, Application
from cli.application.controls.buttons import Buttons
from cli.application.controls.table import with_a_reason
from cli.discord.bindings import Binding, Telling
from cli.discord.calls import begun, decisions, is_their_own
from cli.discord.messages import Content, Message, one_message
from cli.discord.posts import Post, fingerprint, number_of
from cli.discord.rows import Offering
from cli.discord.steps import Drawing
from ledger.advice import Advice
from ledger.campaign import Campaign
from ledger.common.amending.secrecy import EntryRevealed
from ledger.common.amending.strikes import EntriesRestored
from ledger.entry import SECRETS, UNPLAYED, Entry
from projections.document import Line
from projections.story.requests import waiting_requests
from projections.verdicts import verdicts
from projections.view import View
from projections.wording.narration import told
from projections.wording.news import is_news, what_follows

# The entries that can be news to one player and not to the table.
_TAGS = (SECRETS, f"kind:{EntryRevealed.kind}", f"kind:{EntriesRestored.kind}")
# So many of a hero's latest entries are looked through for the one that began a wait.
_MOST_READ = 20


class Direct:
    """`view` is the table's."""

    def __init__(self, campaign: Campaign, view: View, player_dice: bool = False) -> None:
        self._campaign = campaign
        self._table = view
        self._judges = View(view.history)
        self._player_dice = player_dice

    def posts(self, binding: Binding, members: Mapping[str, int]) -> Iterator[Post]:
        """What follows the last entry told. `members` are by hero."""
        after, history = number_of(binding.told_directly), self._table.history
        yield from self._requests(after, binding.judge)
        private = {entry.number: entry for tag in _TAGS for entry in history.entries(after, tag=tag)}
        waited_for = {call.hero for call in decisions(self._judges)}
        for hero, member in members.items():
            found = [self.whisper(hero, number) for number in private if self._is_due(private[number], hero)]
            found.append(self._decisions(hero, after) if hero in waited_for else None)
            for post in filter(None, found):
                notice = self.undelivered(hero, post.seal)
                yield post._replace(member=member, name=f"{member}/{post.name}", undelivered=notice)

    def whisper(self, hero: str, number: int) -> Post | None:
        """An entry as the hero's player may read it now, if that is anything."""
        own = self._view_of(hero)
        if not is_news(own, entry := own.entry(number)):
            return None
        message = one_message([*told(own, entry), *what_follows(own, entry)])
        telling = Telling(after=number - 1, seal=entry.seal, words=fingerprint(message.text), hero=hero)
        return Post(entry.seal, message, telling=telling, name=entry.seal, hero=hero)

    def undelivered(self, hero: str, seal: str) -> Message:
        cause = f"{self._judges.name(hero)}'s player takes no direct messages, and has not had this entry."
        mend = "They get it in private when they next use the bot. Ask them to type /choices."
        return one_message([Line(f"{cause} {mend}", entry=number_of(seal))])

    def _is_due(self, entry: Entry, hero: str) -> bool:
        table = self._table
        is_known = entry.verb in UNPLAYED or is_their_own(table, entry, hero)
        return not (is_known or is_news(table, table.shown(entry)))

    def _decisions(self, hero: str, after: int) -> Post | None:
        """What the hero has newly to settle, where no post in the channel calls them: a secret blow has none."""
        own, table = self._view_of(hero), self._table
        latest = list(islice(own.history.entries(after, tag=f"who:{hero}", newest_first=True), _MOST_READ))
        if latest and is_their_own(own, latest[0], hero):
            return None
        called = set(decisions(table))
        for number in (entry.number for entry in latest if not is_news(table, table.shown(entry))):
            called -= begun(own, number - 1, number)
        uncalled = begun(own, after, own.number) - called
        if not (
            fresh := [it for call, it in decisions(own).items() if call.hero == hero and call in uncalled]
        ):
            return None
        drawing = Drawing(Buttons(Application(self._campaign, Actor.player(hero, self._player_dice)), own))
        # The number tells it from an earlier message in the same words.
        parts: list[Content] = [Line("This waits for you:", entry=own.number)]
        parts += (
            Offering(it.advice.text, drawing.row(drawing.buttons.keys(it.advice.suggestions))) for it in fresh
        )
        name = fingerprint(repr([pending.advice.text for pending in fresh]))
        return Post(own.history.seal, one_message(parts), name=name, hero=hero)

    def _requests(self, after: int, member: int) -> Iterator[Post]:
        view = self._judges
        judge = Buttons(Application(self._campaign, Actor.the_judge()), view)
        for request in waiting_requests(view):
            if request["entry"] > after:
                ways = with_a_reason(Advice("", verdicts(view, request["entry"], request["price"])))
                parts: list[Content] = [
                    Line(request["text"], entry=request["entry"]),
                    *(Line(text, indented=True) for text in (request["note"], request["terms"]) if text),
                ]
                buttons = Offering("", Drawing(judge).row(judge.keys(ways.suggestions)))
                seal = view.entry(request["entry"]).seal
                yield Post(seal, one_message(parts)._replace(rows=buttons.rows()), member, name=seal)

    def _view_of(self, hero: str) -> View:
        return View(self._table.history, players=True, hero=hero)
