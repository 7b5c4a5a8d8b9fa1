"""One campaign's table on Discord, without Discord. Its methods wait for the store, so each runs in a thread."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress

from cli.application import Actor, Application, Forbidden
from cli.application.files.access import hero_of, holder_of
from cli.application.files.campaign_pool import CampaignPool
from cli.application.files.file_watch import watch_on
from cli.application.files.session_backups import finish_backups, take_warning
from cli.discord import slash
from cli.discord.answers import Answer, Responder
from cli.discord.bindings import Bindings, Missed
from cli.discord.help import for_members
from cli.discord.messages import MOST_MESSAGES, Message, mention, messages, said
from cli.discord.news import News
from cli.discord.offers import Offer, Offers
from cli.discord.posts import Post, holds, number_of
from cli.discord.slash import Slash
from cli.discord.suggestions import suggestions
from cli.verbs.catalog import Catalog, Tools
from cli.verbs.verb import Values
from ledger.campaign import Campaign
from ledger.errors import LedgerError, Refusal, StoreError
from ledger.grammar import Param
from ledger.model.state import CHARACTER
from projections.view import View


class DiscordTable:
    """`warn` speaks to whoever runs the bot. `key` tells it from the other tables of a host."""

    def __init__(
        self,
        pool: CampaignPool,
        bindings: Bindings,
        offers: Offers,
        warn: Callable[[str], None],
        tools: Tools | None = None,
        key: str = "",
    ) -> None:
        self.pool = pool
        self.bindings = bindings
        self.offers = offers
        self.warn = warn
        self.key = key
        self.player_dice = False
        self.is_replaced = False
        self.may_have_changed = watch_on(pool)
        with pool.borrowed() as campaign:
            self.catalog = Catalog(campaign.system, tools)
            self._campaign_id = campaign.log.entry(1).campaign

    @property
    def commands(self) -> list[Slash]:
        return slash.slash_commands(self.catalog.system, self.player_dice)

    def command(self, member: int, key: str, command: Slash, values: Values) -> Answer:
        def respond(responder: Responder) -> Answer:
            responder.labels = command.labels()
            if command in (slash.JUDGE, slash.GIVE) and not responder.actor.judge:
                raise Forbidden("That is for the Judge.", "Use /sheet to see what you can do.")
            if command is slash.JUDGE:
                return responder.line(values["line"])
            if command is slash.GIVE:
                return self._give(responder.application.view(), values["hero"], values.get("member"))
            if command is slash.SHEET:
                return responder.sheet(values.get("name"))
            if command is slash.CHOICES:
                return responder.choices()
            if command is slash.HELP:
                return Answer(messages(for_members(self.commands, responder.actor.judge)))
            return responder.command(command.verb or values.pop("which"), values, command.public)

        return self._answer(member, key, respond, command.public)

    def press(self, member: int, key: str, offer: Offer, typed: Mapping[str, str]) -> Answer:
        return self._answer(member, key, lambda responder: responder.pressed(offer, typed))

    def suggest(self, member: int, param: Param, text: str, whose: str | None) -> list[str]:
        """`whose` is the name that another option holds. A fault is left for the command itself to report."""
        with suppress(LedgerError), self._seated(member) as (application, hero):
            if application.actor.judge or param.refers not in ("line", "hero"):
                view = application.view()
                return suggestions(view, param, text, view.find(whose) if whose else hero)
        return []

    def late_warning(self) -> str:
        """For the Judge, once a backup that outlasted its answer is done: why it failed, if it did."""
        finish_backups()
        return take_warning(self.pool.location)

    def missed_by(self, member: int) -> dict[Missed, Message | None]:
        """The earliest direct messages that a player would not take, or for the Judge the word of that."""
        binding = self.bindings.now
        found: dict[Missed, Message | None] = dict.fromkeys(binding.owed_to(member)[:MOST_MESSAGES])
        with self._borrowed() as campaign:
            direct = News(campaign).direct
            for missed in (it for it in found if holds(campaign, it.seal)):
                if not binding.plays(member, missed.hero):
                    found[missed] = direct.undelivered(missed.hero, missed.seal)
                elif missed.is_decision:
                    found[missed] = Message("Something waits for you alone, in /choices.")
                elif post := direct.whisper(missed.hero, number_of(missed.seal)):
                    found[missed] = post.message
        return found

    def seal(self) -> str:
        with self._borrowed() as campaign:
            return campaign.log.seal()

    def news(self) -> tuple[str, dict[int, Post | None], list[Post], dict[str, Message], Message]:
        """The campaign's seal, and as of that the earlier posts to mend, the new ones, the prompts and the summary."""
        with self._borrowed() as campaign:
            news = News(campaign, self.player_dice)
            retellings = news.retellings(self.bindings.now)
            posts, prompts, summary = news.posts(self.bindings.now), news.prompts(), news.summary()
        unsent = [prompt for digest, prompt in prompts.items() if digest not in self.bindings.now.prompts]
        self._keep([*(post.message for post in posts), *unsent])
        return news.seal, retellings, posts, prompts, summary

    def _answer(
        self, member: int, key: str, respond: Callable[[Responder], Answer], public: bool = False
    ) -> Answer:
        try:
            with self._seated(member) as (application, hero):
                if public:
                    application = Application(application.campaign, Actor.onlooker())
                responder = Responder(application, self.catalog, key, hero)
                try:
                    answer = respond(responder)
                except StoreError:
                    raise
                except LedgerError as error:
                    answer = responder.refusal(error)
            self._keep(answer.messages)
        except StoreError as error:
            # It may name a path or a server, which is not for players, nor for a host's Judges.
            self.warn(str(error))
            if member == self.bindings.now.judge and not (public or self.key):
                return Answer(said(*str(error).splitlines()))
            advice = "Try again in a moment." if self.key else "Tell the Judge."
            return Answer(said(f"The campaign cannot be reached just now. {advice}"))
        return answer

    def _keep(self, messages: list[Message]) -> None:
        self.offers.keep(button.offer for message in messages for button in message.buttons())

    @contextmanager
    def _seated(self, member: int) -> Iterator[tuple[Application, str | None]]:
        """The member's application and hero. One whose hero has left play can still read."""
        binding = self.bindings.now
        with self._borrowed() as campaign:
            holder = binding.heroes.get(member)
            hero = hero_of(View.of(campaign, players=True), holder) if holder else None
            actor = Actor.the_judge() if member == binding.judge else Actor.player(hero, self.player_dice)
            yield Application(campaign, actor), hero

    def _give(self, view: View, name: str, member: int | None) -> Answer:
        """The channel is told, so that whoever gains or loses a hero is mentioned."""
        who, table = view.find(name, CHARACTER), view.for_players()
        if who not in view.player_characters():
            raise Refusal(f"{view.name(who)} is not a player's character in play.", "Give one of the heroes.")
        before = {other: hero_of(view, holder) for other, holder in self.bindings.now.heroes.items()}
        self.bindings.give(holder_of(view, who), member)
        sentences = [
            f"{view.name(who)} is theirs now." if member else f"Nobody plays {view.name(who)} here now."
        ]
        news = {other: f"no longer plays {table.name(who)}." for other, hero in before.items() if hero == who}
        if member:
            instead = ""
            if (earlier := before.get(member)) and earlier != who:
                instead = f", in place of {table.name(earlier)}"
                sentences.append(f"A member plays one hero, so nobody plays {view.name(earlier)} here now.")
            news[member] = f"plays {table.name(who)}{instead}. Begin with /sheet, or read /help."
        announcement = Message("")
        for told, words in news.items():
            announcement = announcement.calling(f"{mention(told)} {said(words)[0].text}", told)
        return Answer(said(*sentences), announcement=announcement if news else None)

    @contextmanager
    def _borrowed(self) -> Iterator[Campaign]:
        with self.pool.borrowed() as campaign:
            self.is_replaced = campaign.log.entry(1).campaign != self._campaign_id
            if self.is_replaced:
                again = "Try again in a moment." if self.key else "Stop the bot, and start it again."
                raise StoreError("Another campaign has taken this one's place.", again)
            yield campaign
