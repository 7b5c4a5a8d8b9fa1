"""The answer to one member's command or button. It reads the campaign, so it runs in a thread."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from cli.application import Application, Forbidden, Stale
from cli.application.controls.conversation import Conversation
from cli.application.controls.menus import named_menu
from cli.application.controls.presses import Inputs, Press
from cli.application.controls.results import refusal
from cli.application.controls.steps import GridStep, KeyedAdvice, MenuStep, RefusalStep, ResultStep, Step
from cli.application.controls.table import amending_key, keyed, table_keys, turn_keys, waiting
from cli.discord.bindings import Telling
from cli.discord.help import for_a_terminal, for_the_judge
from cli.discord.messages import MOST_MESSAGES, Content, Message, messages
from cli.discord.news import News
from cli.discord.offers import Offer
from cli.discord.posts import holds
from cli.discord.rows import Button, Offering
from cli.discord.slash import hero_field
from cli.discord.steps import Drawing
from cli.verbs.catalog import Catalog
from cli.verbs.controls import CHARACTER_MENU
from cli.verbs.lines import split
from cli.verbs.parsing import HelpWanted
from cli.verbs.verb import ReportVerb, ToolVerb, Values, Verb, WriteVerb
from cli.verbs.wording import LineWording
from ledger.advice import Advice
from ledger.common.amending.amendments import Redo, Undo
from ledger.errors import LedgerError, Malformed, Refusal
from projections.document import Block, Cell, Line, Table, advice_line
from projections.pending import latest_drafts
from projections.sheets import side_by_side

# How many lines a list has, unless the reader asks for more.
USUAL_LAST = "20"
MOST_MESSAGES_OF_A_SHEET = 10
# The home of the Judge's buttons that concern no one character.
_TABLE = Press(menu="the table")


class Answer(NamedTuple):
    """If the channel's post of entry `echoes` says all that the messages say, they need not be sent.

    After a tap, one that `moves_on` takes the place of the button's message. Any other is a footnote to it.
    """

    messages: list[Message]
    echoes: int | None = None
    stored: bool = False
    moves_on: bool = False
    # For the channel, although no entry was stored.
    announcement: Message | None = None
    # What each message tells, if the whole channel sees it.
    tellings: Sequence[Telling] = ()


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
        # The sheet or the table at which the conversation began, and the page of a menu that was asked for.
        self._home: Press | None = None
        self._page = 0

    @property
    def drawing(self) -> Drawing:
        return Drawing(self.conversation.buttons)

    def line(self, line: str) -> Answer:
        """The Judge's."""
        self._typed_line = True
        words = split(line.strip().removeprefix("karmaledger "), casual=True)
        try:
            verb, values, as_json = self.catalog.parse(words or ["help"], casual=True)
        except HelpWanted:
            about = [word for word in words if word.lower() not in ("help", "--help")]
            return Answer(messages(for_the_judge(self.catalog, about)))
        self._verb = verb
        if isinstance(verb, ToolVerb):
            raise for_a_terminal(verb.use(values))
        if as_json:
            raise Malformed("--json is for programs.", "Leave it out.")
        if isinstance(verb, ReportVerb):
            return self._read(verb, values)
        return self._step(Press(verb.name, values), Inputs(self.nonce))

    def command(self, name: str, values: Values, public: bool = False) -> Answer:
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
        texts |= {"brief": True} if "brief" in params else {}
        if not public:
            return self._read(verb, texts)
        news = News(self.application.campaign)
        posts = news.report(name, texts, news.view.number)
        return Answer([post.message for post in posts], tellings=[it.telling for it in posts if it.telling])

    def sheet(self, name: str | None) -> Answer:
        """The Judge, who has no hero, is given the table's buttons."""
        if self.actor.judge and not (name or self.hero):
            self._home = _TABLE
            return self._at_home([])
        view = self.conversation.buttons.view
        who = view.find_shown(name or self._own_hero())
        show = self.catalog.get("show")
        assert isinstance(show, ReportVerb)
        parts = list(self._parts(self.application.read(show, {"name": who}).blocks))
        if who in view.in_play() and (self.actor.judge or who == self.actor.hero):
            self._home = Press(menu=CHARACTER_MENU, who=who)
            return self._at_home(parts, titled=False)
        return Answer(messages(parts, MOST_MESSAGES_OF_A_SHEET))

    def choices(self) -> Answer:
        buttons = self.conversation.buttons
        lines = [*waiting(buttons), *map(advice_line, latest_drafts(buttons.view))]
        return self._answer(_each_apart(self._parts(lines or [Line("Nothing is waiting for you.")])))

    def pressed(self, offer: Offer, typed: Mapping[str, str]) -> Answer:
        """`typed` are the texts of the button's form, if it has one."""
        if not (self.actor.judge or offer.owner == self.actor.hero):
            view = self.conversation.buttons.view
            whose = f"{view.name(offer.owner)}'s player and the Judge" if offer.owner else "the Judge"
            raise Forbidden(f"That button is for {whose}.")
        if not holds(self.application.campaign, offer.anchor):
            raise Stale
        press = Press.decoded(offer.press)
        self._home, self._page = (
            Press.decoded(offer.home) if offer.home and not offer.apart else None,
            offer.page,
        )
        if press == self._home and not offer.redraws:
            return self._at_home([])
        # A menu can be used again, so a conversation begins only with its buttons.
        nonce = "" if press.menu else offer.deed if offer.once else self.nonce
        return self._step(press, offer.inputs(nonce, typed))

    def refusal(self, error: LedgerError) -> Answer:
        return self._drawn(refusal(self.conversation.buttons, error, Press(), self.labels))

    def _own_hero(self) -> str:
        if self.hero:
            return self.hero
        if self.actor.judge:
            raise Refusal("You have no hero of your own.", "Give a name, or use /judge to act for anyone.")
        raise Forbidden("Your character is no longer in play.", "Ask the Judge for another.")

    def _answer(self, parts: Iterable[Content], menu: MenuStep | None = None) -> Answer:
        """Each button carries the conversation's home along."""
        home = {"home": self._home.encoded()} if self._home else {}
        again = self.drawing.again(menu, self._page).model_copy(update=home) if menu else None
        parts = (_with(part, **home) if isinstance(part, Offering) else part for part in parts)
        most = MOST_MESSAGES_OF_A_SHEET if menu else MOST_MESSAGES
        return Answer(messages(parts, most, again), moves_on=True)

    def _at_home(self, above: list[Content], menu: MenuStep | None = None, titled: bool = True) -> Answer:
        """The sheet's or the table's buttons, where a conversation began and where it ends."""
        assert self._home
        buttons, who = self.conversation.buttons, self._home.who
        if self._home == _TABLE:
            return self._answer([*above, *_not_among(above, self._table())])
        menu = menu or named_menu(buttons, self._home)
        headers, rows = side_by_side(buttons.view, {who: Cell(buttons.view.name(who))})
        glance = [Table(["Name", *headers], rows)] if titled else []
        own = (advice for named, advice in self.application.choices(buttons.view) if named.id == who)
        choices = [self._advice(keyed(buttons, advice)) for advice in own]
        said = {part.text for part in above if isinstance(part, Offering)}
        parts = [*above, *glance, *(choice for choice in choices if choice.text not in said)]
        hindrances = map(Line, () if choices else menu.hindrances)
        return self._answer([*parts, *hindrances, *_not_among(parts, self.drawing.menu(menu))], menu)

    def _table(self) -> Iterator[Offering]:
        buttons = self.conversation.buttons
        lineup = buttons.controls.lineup(buttons.view)
        keys = [*turn_keys(buttons), *(buttons.keys(lineup.buttons) if lineup else []), *table_keys(buttons)]
        yield Offering("The table", self.drawing.row(keys, once=False))
        amending = filter(None, (amending_key(buttons, command) for command in (Undo(), Redo())))
        yield Offering("Give /sheet a name for anyone's own buttons.", self.drawing.row(amending))

    def _back(self) -> Iterator[Offering]:
        if self._home:
            yield Offering("", [Button("Back", self.drawing.offer(self._home))])

    def _read(self, verb: ReportVerb, values: Values) -> Answer:
        report = self.application.read(verb, values)
        blocks = chain(report.blocks, [Line(report.failure)], map(advice_line, report.advice))
        parts = (_with(it, apart=True) if isinstance(it, Offering) else it for it in self._parts(blocks))
        return Answer(messages(parts))

    def _step(self, press: Press, inputs: Inputs) -> Answer:
        return self._drawn(self.conversation.step(press, inputs))

    def _drawn(self, step: Step) -> Answer:
        match step:
            case RefusalStep():
                parts = list(self._refused(step))
                if any(isinstance(part, Offering) and part.buttons for part in parts):
                    return self._answer([*parts, *self._back()])
                return Answer(messages(parts))
            case ResultStep():
                return self._result(step)
            case MenuStep() if step.press == self._home:
                return self._at_home([], step)
            case MenuStep():
                return self._answer([*self.drawing.step(step), *self._back()], step)
            case GridStep():
                *awards, ending = _each_apart(self.drawing.step(step))
                assert isinstance(ending, Offering)
                return self._answer([*awards, _with(ending, apart=False), *self._back()])
        return self._answer([*self.drawing.step(step), *self._back()])

    def _refused(self, step: RefusalStep) -> Iterator[Content]:
        as_typed = LineWording(self.catalog, self._verb).sentence(step.error.cause)
        yield from map(Line, (as_typed if self._typed_line else step.cause).splitlines())
        ways = (way for way in step.ways_out if self.actor.judge or way.keys or not way.advice.suggestions)
        yield from map(self._advice, ways)
        if isinstance(step.error, Stale):
            yield from self._parts(waiting(self.conversation.buttons))

    def _result(self, step: ResultStep) -> Answer:
        """What the channel is about to say and offer is not said again in private, unless above a sheet."""
        parts = list(self._parts(step.blocks))
        if step.entry is None or step.repeated:
            return self._ending([*parts, *map(self._advice, step.reminders)])
        news = News(self.application.campaign)
        in_channel = [] if self._home else [way for _, advice in news.choices() for way in advice.suggestions]
        for reminder in step.reminders:
            if any(way not in in_channel for way in reminder.advice.suggestions):
                parts.append(self._advice(reminder))
        shown = news.view.entry(step.entry.number)
        posted = news.lines(shown) if news.tells(shown) and not self._home else []
        echoed = posted and not step.keys and all(part in posted for part in parts)
        undo = amending_key(self.conversation.buttons, Undo()) if not step.entry.amends else None
        if keys := [*step.keys, *([undo] if undo else [])]:
            parts.append(Offering("", self.drawing.row(keys)))
        return self._ending(parts)._replace(echoes=step.entry.number if echoed else None, stored=True)

    def _ending(self, parts: list[Content]) -> Answer:
        parts = _each_apart(parts)
        if self._home:
            with suppress(Refusal):  # Its character may have left play.
                return self._at_home(parts)
        self._home = None
        return self._answer(parts)

    def _parts(self, blocks: Iterable[Block]) -> Iterator[Content]:
        for block in blocks:
            if isinstance(block, Line) and block.suggestions:
                yield self._advice(keyed(self.conversation.buttons, Advice(block.text, block.suggestions)))
            else:
                yield block

    def _advice(self, way: KeyedAdvice) -> Offering:
        """The Judge, who types lines, is also told the suggestions that no button can follow."""
        as_lines = self._typed_line or (self.actor.judge and len(way.keys) < len(way.advice.suggestions))
        text = LineWording(self.catalog, self._verb).advice(way.advice) if as_lines else way.text
        return Offering(text, self.drawing.row(way.keys))


def _with(offering: Offering, **changes: object) -> Offering:
    """With the same changes to each of its offers."""
    buttons = [button._replace(offer=button.offer.model_copy(update=changes)) for button in offering.buttons]
    return offering._replace(buttons=buttons)


def _not_among(shown: Iterable[Content], parts: Iterable[Content]) -> Iterator[Content]:
    """The parts, without the buttons that are shown already."""
    labels = {button.label for part in shown if isinstance(part, Offering) for button in part.buttons}
    for part in parts:
        if not isinstance(part, Offering):
            yield part
        elif buttons := [button for button in part.buttons if button.label not in labels]:
            yield part._replace(buttons=buttons)


def _each_apart(parts: Iterable[Content]) -> list[Content]:
    """Where several things wait in one message, an answer to one must not take the others away."""
    parts = list(parts)
    waiting = [part for part in parts if isinstance(part, Offering) and part.text and part.buttons]
    apart = waiting if len(waiting) > 1 else []
    return [
        _with(part, apart=True) if isinstance(part, Offering) and part in apart else part for part in parts
    ]
