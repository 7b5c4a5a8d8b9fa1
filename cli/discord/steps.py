"""The steps of a conversation, drawn as sentences, buttons, lists and forms."""

from collections.abc import Iterable, Iterator, Sequence

from cli.application.controls.buttons import Buttons, Key
from cli.application.controls.conversation import completed
from cli.application.controls.menus import form, rest_of
from cli.application.controls.presses import Press
from cli.application.controls.steps import DieStep, FormStep, GridStep, MenuStep, QuestionStep
from cli.discord.messages import LONGEST_LABEL, Content, shortened
from cli.discord.offers import Blank, Offer
from cli.discord.rows import MOST_CHOICES, Button, Offering, chunks
from cli.discord.slash import hint_of
from ledger.names import ID, created_in
from projections.document import Line

MOST_BLANKS = 5
REAL_DICE = "Real dice"


class Drawing:
    """For one reader, at the entry where their `buttons` are drawn."""

    def __init__(self, buttons: Buttons) -> None:
        self.buttons = buttons
        self.view = buttons.view

    def row(self, keys: Iterable[Key], once: bool = True) -> list[Button]:
        """A button stays in the chat, so one that answers something acts only `once`."""
        keys = list(self._with_secret_approval(list(keys)))
        plain = [self._button(key, self.offer(key.press, once=once)) for key in keys]
        return [*plain, *self.with_real_dice(keys)]

    def with_real_dice(self, keys: Iterable[Key]) -> Iterator[Button]:
        """A second button for each way to make a due check, unless this table is asked for its dice anyway."""
        if self.buttons.actor.real_dice and self.view.state.rules["dice"] != "ask":
            faces = Blank(name="dice", label=REAL_DICE, hint=self.buttons.controls.faces)
            for key in keys:
                if key.press.verb in self.buttons.controls.checks and not key.press.dice:
                    offer = self.offer(key.press, once=True, title=REAL_DICE, blanks=(faces,))
                    yield Button(_label(key._replace(label=f"{REAL_DICE}: {key.label}")), offer)

    def _with_secret_approval(self, keys: Sequence[Key]) -> Iterator[Key]:
        """It is whispered to the hero who asked. A note, which can be told to everyone, is so already."""
        approvals = [key for key in keys if key.press.verb == "approve"]
        for key in keys:
            yield key
            if approvals == [key] and key.press.values.keys() == {"entry"}:
                hero = self.view.state.requests[int(str(key.press.values["entry"]))]
                yield key._replace(press=key.press.filled({"whisper": (hero,)}), label="Approve in secret")

    def step(self, step: MenuStep | FormStep | QuestionStep | DieStep | GridStep) -> Iterator[Content]:
        title = " · ".join([*step.trail, step.title])
        match step:
            case MenuStep():
                yield Line(title)
                yield from map(Line, step.hindrances)
                yield from self.menu(step) if step.groups else [Line("There is nothing to do here now.")]
            case FormStep():
                yield Offering(title, [Button("Fill it in", self._form(step))])
            case QuestionStep():
                yield from map(Line, step.quotes)
                yield Offering(step.title, self.row(step.keys))
            case DieStep():
                die = Blank(name="dice", label=step.title, hint="What the die shows. 00 is 100.")
                yield from map(Line, step.quotes)
                offer = self.offer(step.press, once=True, title=REAL_DICE, blanks=(die,))
                yield Offering(f"{step.title}.", [Button("Enter the die", offer)])
            case GridStep():
                for advice in (*step.lapsing, *step.drafts):
                    yield Offering(advice.text, self.row(advice.keys))
                for who, keys in step.awards.items():
                    yield Offering(self.view.name(who), self.row(keys), is_title=True)
                ending = [*step.fight, Key(step.press, step.title)]
                yield Offering("Give the awards first, then end the session.", self.row(ending))

    def menu(self, step: MenuStep) -> Iterator[Content]:
        """A message holds no inputs, so each of its buttons holds what stands picked."""
        picks, dice = _picks(step), step.dice or ""
        if chosen := [*(pick.label for pick in step.picked), *([f"dice {dice}"] if dice else [])]:
            yield Line(f"Picked: {', '.join(chosen)}")
        pickers = list(self._pickers(step, picks, dice))
        above = 0 if step.options and all(option.rare for option in step.options) else 1
        yield from pickers[:above]
        for group in step.groups:
            offers = ((key, self.offer(key.press, picks=picks, dice=dice)) for key in group.keys)
            buttons = [self._button(key, offer, bool(group.keypad)) for key, offer in offers]
            yield Offering(group.title, buttons, is_title=True, name=step.title)
        yield from pickers[above:]

    def again(self, step: MenuStep, page: int = 0) -> Offer:
        """The offer that draws a menu as it stands."""
        return self.offer(step.press, picks=_picks(step), dice=step.dice or "", redraws=True, page=page)

    def _pickers(self, step: MenuStep, picks: tuple[str, ...], dice: str) -> Iterator[Offering]:
        """Each item draws the menu again, with one option put on or taken off."""
        items: list[tuple[str, Button]] = []
        for option in sorted(step.options, key=lambda option: option.rare):
            for pick in option.picks:
                own = pick.press.encoded()
                gone = [own] if option.several else [other.press.encoded() for other in option.picks]
                kept = (*(other for other in picks if other not in gone), *([] if pick.picked else [own]))
                lead = "Take off" if pick.picked else option.title
                label = pick.label if pick.label.startswith(lead) else f"{lead}: {pick.label}"
                key = Key(step.press, label, price=pick.price)
                offer = self.offer(step.press, picks=kept, dice=dice, redraws=True)
                items.append((option.title, Button(_label(key), offer)))
        if step.dice is not None:
            faces = Blank(name="dice", label=REAL_DICE, hint=self.buttons.controls.faces, required=False)
            offer = self.offer(step.press, picks=picks, redraws=True, title=REAL_DICE, blanks=(faces,))
            items.append((REAL_DICE, Button(f"{REAL_DICE}…", offer)))
        for some in chunks(items, MOST_CHOICES):
            titles, buttons = zip(*some, strict=True)
            yield Offering(
                f"First pick: {', '.join(dict.fromkeys(titles))}", buttons, is_title=True, as_list=True
            )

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
        return self.offer(step.press, once=once, title=step.title, blanks=blanks[:MOST_BLANKS])

    def offer(self, press: Press, **details: object) -> Offer:
        """It is anchored at the present if it names it, or else where the last thing that it names was made."""
        created = [created_in(found[0]) for found in ID.finditer(f"{press.encoded()} {details.get('picks')}")]
        now = self.view.number
        anchor = now if details.get("once") or press.seen else min(max([1, *created]), now)
        seal = self.view.history.log.seal(anchor)
        return Offer.model_validate(
            {"press": press.encoded(), "anchor": seal, "owner": self.buttons.actor.hero or "", **details}
        )


def _picks(step: MenuStep) -> tuple[str, ...]:
    return tuple(pick.press.encoded() for pick in step.picked)


def _is_only_a_keypad(step: MenuStep) -> bool:
    groups = step.groups
    is_bare = not (step.options or step.hindrances)
    return is_bare and len(groups) == 1 and bool(groups[0].keypad) and len(groups[0].keys) == 1


def _label(key: Key) -> str:
    """The price is never the part that is cut."""
    price = "" if key.price is None else f" ({key.price:,})"
    words = " · ".join(filter(None, [f"Ask: {key.label}" if key.asks else key.label, key.detail]))
    return shortened(words, LONGEST_LABEL - len(price)) + price
