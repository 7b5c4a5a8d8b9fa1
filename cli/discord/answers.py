"""The answer to one member's command or button. It reads the campaign, so it runs in a thread."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from cli.application import (
    Application,
    Asked,
    DieNeeded,
    Forbidden,
    Presence,
    Previewed,
    Refused,
    Request,
    Stale,
    Stored,
)
from cli.application.controls.presses import Press
from cli.discord.controls import Controls, offering
from cli.discord.messages import Button, Message, Offering, Part, messages
from cli.discord.news import News, holds, is_public
from cli.discord.offers import Blank, Offer
from cli.discord.slash import hero_field
from cli.verbs.catalog import Catalog
from cli.verbs.controls import CHARACTER_MENU
from cli.verbs.forms import fields_of, worded
from cli.verbs.lines import split
from cli.verbs.parsing import HelpWanted
from cli.verbs.verb import ReportVerb, Tool, Values, Verb, WriteVerb
from cli.verbs.wording import LineWording
from ledger.advice import Advice
from ledger.command import Command
from ledger.errors import LedgerError, Malformed, Refusal
from projections.document import Block, Line, Report, Verbatim

# How many lines a list has, unless the reader asks for more.
USUAL_LAST = "20"
MOST_MESSAGES_OF_A_SHEET = 10


class Answer(NamedTuple):
    """If the channel's post of entry `echoes` says all that the messages say, they need not be sent."""

    messages: list[Message]
    echoes: int | None = None
    stored: bool = False


class Conversation:
    """`key` is the interaction's own, and `hero` is the member's, whom the Judge may have too."""

    def __init__(self, application: Application, catalog: Catalog, key: str, hero: str | None) -> None:
        self.application = application
        self.actor = application.actor
        self.catalog = catalog
        self.key = key
        self.hero = hero
        # How a refusal is worded: what its verb calls each field, and the command that advice may change.
        self.labels: Mapping[str, str] = {}
        self._verb: Verb | None = None
        self._press: Press | None = None
        self._typed_line = False

    @cached_property
    def controls(self) -> Controls:
        """Drawn on first use, which is after anything has been stored."""
        return Controls(self.application, self.application.view())

    def line(self, line: str) -> Answer:
        """The Judge's."""
        self._typed_line = True
        words = split(line.strip().removeprefix("karmaledger "), casual=True)
        try:
            verb, values, as_json = self.catalog.parse(words or ["help"], casual=True)
        except HelpWanted as wanted:
            return Answer(messages([Verbatim(wanted.text)]))
        self._verb = verb
        if isinstance(verb, Tool):
            raise Refusal(f"`{verb.use(values)}` works on the bot's computer.", "Run it in a terminal there.")
        if as_json:
            raise Malformed("--json is for programs.", "Leave it out.")
        if isinstance(verb, ReportVerb):
            return self._read(verb, values)
        return self._write(Press(verb.name, values))

    def command(self, name: str, values: Values) -> Answer:
        """A verb, for the member's own hero."""
        verb = self.catalog.get(name)
        if isinstance(verb, WriteVerb):
            own = self._own_hero()
            return self._write(Press(name, values | ({it: own} if (it := hero_field(verb.command)) else {})))
        verb = Catalog(self.catalog.system).get(name)
        assert isinstance(verb, ReportVerb)
        params = {it.name: it for it in verb.params}
        if "name" in values and "name" not in params:
            about = values.pop("name")
            values |= {"character": about} if "character" in params else {}
        elif "name" in params and "name" not in values and (self.hero or params["name"].required):
            values["name"] = self._own_hero()
        if "last" in params:
            values.setdefault("last", USUAL_LAST)
        return self._read(verb, {name: str(it) for name, it in values.items()})

    def sheet(self, name: str | None) -> Answer:
        view = self.controls.view
        who = view.find(name or self._own_hero())
        show = self.catalog.get("show")
        assert isinstance(show, ReportVerb)
        parts = list(self._parts(self.application.read(show, {"name": who}).blocks))
        if who in view.in_play() and (self.actor.judge or who == self.actor.hero):
            parts += self.controls.menu(Press(menu=CHARACTER_MENU, who=who))
            parts += (it._replace(apart=True) for it in self._choices(who))
        return Answer(messages(parts, MOST_MESSAGES_OF_A_SHEET))

    def choices(self) -> Answer:
        drafts = self.controls.game.drafts(self.controls.view) if self.actor.judge else ()
        parts = [*self._choices(), *map(self._advice, drafts)]
        return Answer(messages(parts or [Line("Nothing is waiting for you.")]))

    def pressed(self, offer: Offer, typed: Mapping[str, str]) -> Answer:
        """`typed` are the texts of the button's form, if it has one."""
        if not (self.actor.judge or offer.owner == self.actor.hero):
            view = self.controls.view
            whose = f"{view.name(offer.owner)}'s player and the Judge" if offer.owner else "the Judge"
            raise Forbidden(f"That button is for {whose}.")
        if not holds(self.application.campaign, offer.anchor):
            raise Stale
        press = Press.decoded(offer.press)
        if press.menu:
            in_play = not press.who or press.who in self.controls.view.in_play()
            parts = list(self.controls.menu(press)) if in_play else []
            return Answer(messages(parts or [Line("There is nothing to do here now.")]))
        if offer.once and "key" not in press.values:
            press = press.filled({"key": f"discord-{offer.id}"})
        press = self._with_typed(press, typed)
        if press.blanks and (menu := self.controls.ways_to_fill(press)):
            return Answer(messages(self.controls.filling(press, menu)))
        return self._write(press)

    def refusal(self, error: LedgerError) -> Answer:
        if self._typed_line:
            cause = LineWording(self.catalog, self._verb).sentence(error.cause)
        else:
            cause = worded(error.cause, self.labels)
            cause = cause[:1].upper() + cause[1:]
        parts: list[Part] = [*map(Line, cause.splitlines()), *map(self._advice, error.advice)]
        if isinstance(error, Stale):
            parts += self._choices()
        return Answer(messages(parts))

    def _own_hero(self) -> str:
        if self.hero:
            return self.hero
        if self.actor.judge:
            raise Refusal("You have no hero of your own.", "Give a name, or use /judge to act for anyone.")
        raise Forbidden("Your character is no longer in play.", "Ask the Judge for another.")

    def _with_typed(self, press: Press, typed: Mapping[str, str]) -> Press:
        verb = self.catalog.get(press.verb)
        many = {it.name for it in verb.params if it.many} if verb else set()
        values: Values = {name: (it,) if name in many else it for name, it in typed.items() if it.strip()}
        if "dice" in values:
            values["dice"] = f"{press.values.get('dice', '')} {values['dice']}".strip()
        return replace(press.filled(values), form=False)

    def _read(self, verb: ReportVerb, values: Values) -> Answer:
        return Answer(messages(self._report(self.application.read(verb, values))))

    def _report(self, report: Report) -> Iterator[Part]:
        yield from self._parts(report.blocks)
        yield Line(report.failure)
        yield from map(self._advice, report.advice)

    def _write(self, press: Press) -> Answer:
        self._verb = verb = self.catalog.get(press.verb)
        if not isinstance(verb, WriteVerb):
            raise Stale
        self.labels = self.labels or {
            it.param.name: it.label for it in fields_of(verb, self.application.game.controls().fields)
        }
        # Every answer to a question shares the key, so only one of them can be stored.
        press = press.filled({"key": press.values.get("key", f"discord-{self.key}")})
        if not any(isinstance(it, Command) for it in press.values.values()):
            # A way out of a refusal is a new decision, so it is not bound to the first button's moment.
            self._press = replace(press, seen=None)
        request = Request.of(verb.command, dict(press.values), Presence.TABLE)
        if self.actor.hero and self.actor.may_request(verb.command):
            request = self.application.put_to_judge(request, self.actor.hero)
        outcome = self.application.submit(request._replace(declined=press.declined, seen=press.seen))
        match outcome:
            case Refused(error) if error.field == "key" and not self._typed_line:
                raise Refusal("That has been answered already.", "Nothing more was recorded.")
            case Refused(error):
                raise error
            case Asked():
                return Answer(messages(self._question(outcome, press)))
            case DieNeeded():
                return Answer(messages(self._die(outcome, press)))
            case Previewed(reply):
                return Answer(messages(self._parts(reply.blocks)))
        return self._stored(outcome)

    def _question(self, asked: Asked, press: Press) -> Iterator[Part]:
        buttons = self.controls.advice(asked.question.answers, press)
        if not asked.question.may_give_up:
            buttons.append(self.controls.button("No", replace(press, declined=True), once=True))
        yield from map(Line, asked.quotes)
        yield offering(asked.question.text, buttons)

    def _die(self, needed: DieNeeded, press: Press) -> Iterator[Part]:
        offer = self.controls.button("", press, once=True).offer
        blank = Blank(name="dice", label=needed.label, hint="What the die shows. 00 is 100.")
        form = offer.model_copy(update={"title": "Real dice", "blanks": (blank,)})
        yield from map(Line, needed.quotes)
        yield offering(f"Roll a {needed.label}.", [Button("Enter the die", form)])

    def _stored(self, stored: Stored) -> Answer:
        number = stored.entry.number
        if stored.repeated:
            again = Line(f"That was recorded already, as entry {number}. Nothing new was stored.")
            return Answer(messages([again, *self._choices()]))
        news = News(self.application.campaign)
        in_channel = [advice.suggestions for _, advice in news.choices() if advice.suggestions]
        blocks = [
            it for it in stored.reply.blocks if not (isinstance(it, Line) and it.suggestions in in_channel)
        ]
        said = [*in_channel, *(it.suggestions for it in blocks if isinstance(it, Line))]
        # The channel does not offer what follows a secret roll, or a foe's.
        private = [
            self._advice(advice)
            for who, advice in self.application.choices(self.controls.view)
            if who.id in stored.entry.names and advice.suggestions and advice.suggestions not in said
        ]
        shown = news.view.entry(number)
        posted = {it.text for it in news.lines(shown)} if is_public(shown) else set()
        echoed = posted and not private and all(isinstance(it, Line) and it.text in posted for it in blocks)
        return Answer(messages([*self._parts(blocks), *private]), number if echoed else None, stored=True)

    def _choices(self, only: str | None = None) -> list[Offering]:
        choices = self.application.choices(self.controls.view)
        return [self._advice(advice) for who, advice in choices if only in (None, who.id)]

    def _parts(self, blocks: Iterable[Block]) -> Iterator[Part]:
        for block in blocks:
            if isinstance(block, Line) and block.suggestions:
                yield self._advice(Advice(block.text, block.suggestions))
            else:
                yield block

    def _advice(self, advice: Advice) -> Offering:
        """With buttons. The Judge, who types lines, is also told those that no button can follow."""
        buttons = self.controls.advice(advice.suggestions, self._press)
        if self._typed_line or (self.actor.judge and len(buttons) < len(advice.suggestions)):
            return offering(LineWording(self.catalog, self._verb).advice(advice), buttons)
        return offering(worded(advice.text, self.labels), buttons)
