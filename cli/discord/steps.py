"""The steps of a conversation, drawn as sentences, buttons, lists and forms."""

from collections.abc import Iterable, Iterator, Sequence

from cli.application.controls.buttons import Buttons, Key
from cli.application.controls.conversation import completed
from cli.application.controls.menus import form, rest_of
from cli.application.controls.presses import Press
from cli.application.controls.steps import DieStep, FormStep, GridStep, MenuStep, QuestionStep
from cli.discord.messages import (
    LONGEST_LABEL,
    MOST_CHOICES,
    Button,
    Content,
    Offering,
    Picker,
    rows_of,
    shortened,
)
from cli.discord.offers import Blank, Offer
from cli.discord.slash import hint_of
from ledger.names import ID, created_in
from projections.document import Line

MOST_BLANKS = 5
REAL_DICE = "Real dice"


def offering(text: str, buttons: Sequence[Button], apart: bool = False) -> Offering:
    return Offering(text, rows_of(buttons), apart)


class Drawing:
    """For one reader, at the entry where their `buttons` are drawn."""

    def __init__(self, buttons: Buttons) -> None:
        self.buttons = buttons
        self.view = buttons.view

    def row(self, keys: Iterable[Key], once: bool = True) -> list[Button]:
        """A button stays in the chat, so one that answers something acts only `once`."""
        return [self._button(key, self._offer(key.press, once=once)) for key in keys]

    def step(self, step: MenuStep | FormStep | QuestionStep | DieStep | GridStep) -> Iterator[Content]:
        title = " · ".join([*step.trail, step.title])
        match step:
            case MenuStep():
                yield Line(title)
                yield from map(Line, step.hindrances)
                yield from self.menu(step) if step.groups else [Line("There is nothing to do here now.")]
            case FormStep():
                yield offering(title, [Button("Fill it in", self._form(step))])
            case QuestionStep():
                yield from map(Line, step.quotes)
                yield offering(step.title, self.row(step.keys))
            case DieStep():
                die = Blank(name="dice", label=step.title, hint="What the die shows. 00 is 100.")
                yield from map(Line, step.quotes)
                offer = self._offer(step.press, once=True, title=REAL_DICE, blanks=(die,))
                yield offering(f"{step.title}.", [Button("Enter the die", offer)])
            case GridStep():
                for advice in (*step.lapsing, *step.drafts):
                    yield offering(advice.text, self.row(advice.keys), apart=True)
                for who, keys in step.awards.items():
                    yield offering(self.view.name(who), self.row(keys), apart=True)
                ending = [*step.fight, Key(step.press, step.title)]
                yield offering("When the awards are given:", self.row(ending), apart=True)

    def menu(self, step: MenuStep) -> Iterator[Offering]:
        """A message holds no inputs, so each of its buttons holds what stands picked."""
        picks, dice = tuple(pick.press.encoded() for pick in step.picked), step.dice or ""
        if pickers := list(self._pickers(step, picks, dice)):
            chosen = [*(pick.label for pick in step.picked), *([f"dice {dice}"] if dice else [])]
            yield Offering(f"With: {', '.join(chosen)}" if chosen else "", pickers)
        for group in step.groups:
            offers = ((key, self._offer(key.press, picks=picks, dice=dice)) for key in group.keys)
            yield offering(
                group.title, [self._button(key, offer, bool(group.keypad)) for key, offer in offers], True
            )

    def _pickers(self, step: MenuStep, picks: tuple[str, ...], dice: str) -> Iterator[Picker]:
        """Each item draws the menu again, with one option put on or taken off."""
        items: list[tuple[str, Button]] = []
        for option in sorted(step.options, key=lambda option: option.rare):
            for pick in option.picks:
                own = pick.press.encoded()
                gone = [own] if option.several else [other.press.encoded() for other in option.picks]
                kept = (*(other for other in picks if other not in gone), *([] if pick.picked else [own]))
                label = f"{'Take off' if pick.picked else option.title}: {pick.label}"
                key = Key(step.press, label, price=pick.price)
                offer = self._offer(step.press, picks=kept, dice=dice, redraws=True)
                items.append((option.title, Button(_label(key), offer)))
        if step.dice is not None:
            faces = Blank(name="dice", label=REAL_DICE, hint=self.buttons.controls.faces, required=False)
            offer = self._offer(step.press, picks=picks, redraws=True, title=REAL_DICE, blanks=(faces,))
            items.append((REAL_DICE, Button(f"{REAL_DICE}…", offer)))
        for start in range(0, len(items), MOST_CHOICES):
            titles, buttons = zip(*items[start : start + MOST_CHOICES], strict=True)
            yield Picker(shortened(f"First pick: {', '.join(dict.fromkeys(titles))}", LONGEST_LABEL), buttons)

    def _button(self, key: Key, offer: Offer, keypad: bool = False) -> Button:
        """Discord leaves no time to read the campaign before a form opens, so a button brings its form along."""
        press, unused = completed(self.view.system, key.press, offer.inputs())
        if press.verb and (press.form or press.blanks) and not unused:
            asking = form(self.buttons, press) if keypad else rest_of(self.buttons, press)
            if isinstance(asking, FormStep) or _is_only_a_keypad(asking):
                offer = self._form(form(self.buttons, press), offer.once, press.form)
        return Button(_label(key), offer)

    def _form(self, step: FormStep, once: bool = False, whole: bool = False) -> Offer:
        """The fields that are needed, and if the `whole` form was asked for as many others as fit."""
        fields = sorted(step.fields, key=lambda field: (field.param.name not in step.needed, not field.usual))
        blanks = [
            Blank(
                name=param.name,
                label=field.label,
                hint=hint_of(field) if param.many else field.hint,
                required=needed,
                many=param.many,
            )
            for field in fields
            if (needed := (param := field.param).name in step.needed) or (whole and not param.switch)
        ]
        return self._offer(step.press, once=once, title=step.title, blanks=blanks[:MOST_BLANKS])

    def _offer(self, press: Press, **details: object) -> Offer:
        """It is anchored at the present if it names it, or else where the last thing that it names was made."""
        created = [created_in(found[0]) for found in ID.finditer(f"{press.encoded()} {details.get('picks')}")]
        now = self.view.number
        anchor = now if details.get("once") or press.seen else min(max([1, *created]), now)
        seal = self.view.history.log.seal(anchor)
        return Offer.model_validate(
            {"press": press.encoded(), "anchor": seal, "owner": self.buttons.actor.hero or "", **details}
        )


def _is_only_a_keypad(step: MenuStep) -> bool:
    groups = step.groups
    is_bare = not (step.options or step.hindrances)
    return is_bare and len(groups) == 1 and bool(groups[0].keypad) and len(groups[0].keys) == 1


def _label(key: Key) -> str:
    """The price is never the part that is cut."""
    price = "" if key.price is None else f" ({key.price:,})"
    words = " · ".join(filter(None, [f"Ask: {key.label}" if key.asks else key.label, key.detail]))
    return shortened(words, LONGEST_LABEL - len(price)) + price
