"""The answer to one member's command or button. It reads the campaign, so it runs in a thread."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import NamedTuple

from cli.application import Application, Forbidden, Stale
from cli.application.controls.conversation import Conversation
from cli.application.controls.menus import named_menu
from cli.application.controls.presses import Inputs, Press
from cli.application.controls.results import refusal
from cli.application.controls.steps import KeyedAdvice, RefusalStep, ResultStep, Step
from cli.application.controls.table import amending_key, keyed, table_keys, turn_keys, waiting
from cli.discord.messages import Content, Message, Offering, messages
from cli.discord.news import News, holds
from cli.discord.offers import Offer
from cli.discord.slash import hero_field
from cli.discord.steps import Drawing, offering
from cli.verbs.catalog import Catalog
from cli.verbs.controls import CHARACTER_MENU
from cli.verbs.lines import split
from cli.verbs.parsing import HelpWanted
from cli.verbs.verb import ReportVerb, ToolVerb, Values, Verb, WriteVerb
from cli.verbs.wording import LineWording
from ledger.advice import Advice
from ledger.common.amending.amendments import Redo, Undo
from ledger.errors import LedgerError, Malformed, Refusal
from projections.document import Block, Line, Verbatim, advice_line
from projections.pending import latest_drafts
from projections.wording.news import is_told

# How many lines a list has, unless the reader asks for more.
USUAL_LAST = "20"
MOST_MESSAGES_OF_A_SHEET = 10


class Answer(NamedTuple):
    """If the channel's post of entry `echoes` says all that the messages say, they need not be sent."""

    messages: list[Message]
    echoes: int | None = None
    stored: bool = False


class Responder:
    """`nonce` is the interaction's id, and `hero` is the member's, whom the Judge may have too."""

    def __init__(self, application: Application, catalog: Catalog, nonce: str, hero: str | None) -> None:
        self.application = application
        self.actor = application.actor
        self.conversation = Conversation(application)
        self.catalog = catalog
        self.nonce = nonce
        self.hero = hero
        # What a slash command calls each field.
        self.labels: Mapping[str, str] = {}
        # A typed line is answered in a terminal's words, which depend on its verb.
        self._typed_line = False
        self._verb: Verb | None = None

    @property
    def drawing(self) -> Drawing:
        return Drawing(self.conversation.buttons)

    def line(self, line: str) -> Answer:
        """The Judge's."""
        self._typed_line = True
        words = split(line.strip().removeprefix("karmaledger "), casual=True)
        try:
            verb, values, as_json = self.catalog.parse(words or ["help"], casual=True)
        except HelpWanted as wanted:
            return Answer(messages([Verbatim(str(wanted))]))
        self._verb = verb
        if isinstance(verb, ToolVerb):
            raise Refusal(f"`{verb.use(values)}` works on the bot's computer.", "Run it in a terminal there.")
        if as_json:
            raise Malformed("--json is for programs.", "Leave it out.")
        if isinstance(verb, ReportVerb):
            return self._read(verb, values)
        return self._step(Press(verb.name, values), Inputs(self.nonce))

    def command(self, name: str, values: Values) -> Answer:
        """A verb, for the member's own hero."""
        verb = self.catalog.get(name)
        if isinstance(verb, WriteVerb):
            own = self._own_hero()
            subject = {field: own} if (field := hero_field(verb.command)) else {}
            return self._step(Press(name, values | subject), Inputs(self.nonce))
        verb = Catalog(self.catalog.system).get(name)
        assert isinstance(verb, ReportVerb)
        params = {param.name: param for param in verb.params}
        if "name" in values and "name" not in params:
            about = values.pop("name")
            values |= {"character": about} if "character" in params else {}
        elif "name" in params and "name" not in values and (self.hero or params["name"].required):
            values["name"] = self._own_hero()
        if "last" in params:
            values.setdefault("last", USUAL_LAST)
        texts: Values = {name: str(value) for name, value in values.items()}
        return self._read(verb, texts | ({"brief": True} if "brief" in params else {}))

    def sheet(self, name: str | None) -> Answer:
        """The Judge, who has no hero, is given the table's buttons."""
        if self.actor.judge and not (name or self.hero):
            return Answer(messages(self._table()))
        buttons = self.conversation.buttons
        who = buttons.view.find_shown(name or self._own_hero())
        show = self.catalog.get("show")
        assert isinstance(show, ReportVerb)
        parts = list(self._parts(self.application.read(show, {"name": who}).blocks))
        if who in buttons.view.in_play() and (self.actor.judge or who == self.actor.hero):
            parts += self.drawing.menu(named_menu(buttons, Press(menu=CHARACTER_MENU, who=who)))
            own = (advice for named, advice in self.application.choices(buttons.view) if named.id == who)
            parts += (self._advice(keyed(buttons, advice))._replace(apart=True) for advice in own)
        return Answer(messages(parts, MOST_MESSAGES_OF_A_SHEET))

    def choices(self) -> Answer:
        buttons = self.conversation.buttons
        lines = [*waiting(buttons), *map(advice_line, latest_drafts(buttons.view))]
        return Answer(messages(self._parts(lines or [Line("Nothing is waiting for you.")])))

    def pressed(self, offer: Offer, typed: Mapping[str, str]) -> Answer:
        """`typed` are the texts of the button's form, if it has one."""
        if not (self.actor.judge or offer.owner == self.actor.hero):
            view = self.conversation.buttons.view
            whose = f"{view.name(offer.owner)}'s player and the Judge" if offer.owner else "the Judge"
            raise Forbidden(f"That button is for {whose}.")
        if not holds(self.application.campaign, offer.anchor):
            raise Stale
        press = Press.decoded(offer.press)
        # A menu stays in the chat to be used again, so a conversation begins only with its buttons.
        nonce = "" if press.menu else offer.id if offer.once else self.nonce
        return self._step(press, offer.inputs(nonce, typed))

    def refusal(self, error: LedgerError) -> Answer:
        return self._drawn(refusal(self.conversation.buttons, error, Press(), self.labels))

    def _own_hero(self) -> str:
        if self.hero:
            return self.hero
        if self.actor.judge:
            raise Refusal("You have no hero of your own.", "Give a name, or use /judge to act for anyone.")
        raise Forbidden("Your character is no longer in play.", "Ask the Judge for another.")

    def _table(self) -> Iterator[Offering]:
        buttons = self.conversation.buttons
        lineup = buttons.controls.lineup(buttons.view)
        fight = buttons.keys(lineup.buttons) if lineup else []
        yield offering(
            "The table", self.drawing.row([*turn_keys(buttons), *fight, *table_keys(buttons)], once=False)
        )
        amending = (amending_key(buttons, command) for command in (Undo(), Redo()))
        yield offering(
            "Give /sheet a name for anyone's own buttons.", self.drawing.row(filter(None, amending))
        )

    def _read(self, verb: ReportVerb, values: Values) -> Answer:
        report = self.application.read(verb, values)
        blocks = chain(report.blocks, [Line(report.failure)], map(advice_line, report.advice))
        return Answer(messages(self._parts(blocks)))

    def _step(self, press: Press, inputs: Inputs) -> Answer:
        return self._drawn(self.conversation.step(press, inputs))

    def _drawn(self, step: Step) -> Answer:
        match step:
            case RefusalStep():
                return Answer(messages(self._refused(step)))
            case ResultStep():
                return self._result(step)
        return Answer(messages(self.drawing.step(step), MOST_MESSAGES_OF_A_SHEET))

    def _refused(self, step: RefusalStep) -> Iterator[Content]:
        as_typed = LineWording(self.catalog, self._verb).sentence(step.error.cause)
        yield from map(Line, (as_typed if self._typed_line else step.cause).splitlines())
        ways = (way for way in step.ways_out if self.actor.judge or way.keys or not way.advice.suggestions)
        yield from map(self._advice, ways)
        if isinstance(step.error, Stale):
            yield from self._parts(waiting(self.conversation.buttons))

    def _result(self, step: ResultStep) -> Answer:
        """What the channel is about to say and offer is not said again in private."""
        parts = list(self._parts(step.blocks))
        if step.entry is None or step.repeated:
            return Answer(messages([*parts, *map(self._advice, step.reminders)]))
        news = News(self.application.campaign)
        in_channel = [way for _, advice in news.choices() for way in advice.suggestions]
        for reminder in step.reminders:
            if any(way not in in_channel for way in reminder.advice.suggestions):
                parts.append(self._advice(reminder))
        shown = news.view.entry(step.entry.number)
        posted = news.lines(shown) if is_told(shown) else []
        echoed = posted and not step.keys and all(part in posted for part in parts)
        undo = amending_key(self.conversation.buttons, Undo()) if not step.entry.amends else None
        if keys := [*step.keys, *([undo] if undo else [])]:
            parts.append(offering("", self.drawing.row(keys)))
        return Answer(messages(parts), step.entry.number if echoed else None, stored=True)

    def _parts(self, blocks: Iterable[Block]) -> Iterator[Content]:
        for block in blocks:
            if isinstance(block, Line) and block.suggestions:
                advice = self._advice(keyed(self.conversation.buttons, Advice(block.text, block.suggestions)))
                # Every draft has the same buttons, so each needs a message of its own.
                yield advice._replace(apart=any("drafts" in way.fields for way in block.suggestions))
            else:
                yield block

    def _advice(self, way: KeyedAdvice) -> Offering:
        """The Judge, who types lines, is also told the suggestions that no button can follow."""
        as_lines = self._typed_line or (self.actor.judge and len(way.keys) < len(way.advice.suggestions))
        text = LineWording(self.catalog, self._verb).advice(way.advice) if as_lines else way.text
        return offering(text, self.drawing.row(way.keys))
