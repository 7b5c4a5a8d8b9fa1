"""The steps that ask for more: a menu by its name, and the menu or form for the rest of a command."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from cli.application.actors import Forbidden
from cli.application.controls.blanks import menu_to_fill, names_for, sample_for, subjects
from cli.application.controls.buttons import Buttons, Key
from cli.application.controls.presses import NO_INPUTS, Inputs, Press
from cli.application.controls.steps import FormStep, KeyGroup, MenuStep, Pick, PickGroup
from cli.common.counters import counter_buttons, counter_menu, is_counter_menu
from cli.common.sheets import bring_back
from cli.verbs.catalog import sections
from cli.verbs.controls import CHARACTER_MENU, Button, Group, Menu, Opens, Option
from cli.verbs.forms import FormField
from cli.verbs.verb import WRITE_OPTIONS, WriteVerb, write_verb
from cli.verbs.words import in_words
from ledger.advice import Suggestion
from ledger.command import Command
from ledger.common.cast import NEEDING_NO_STATS
from ledger.common.founding import Init, SetRules
from ledger.errors import Refusal
from ledger.model.counters import COUNTER, counters
from ledger.names import capitalized

# The menu that every game has, with a form for each verb.
EVERY_VERB = "every verb"


def named_menu(buttons: Buttons, press: Press, inputs: Inputs = NO_INPUTS) -> MenuStep:
    view, controls, who = buttons.view, buttons.controls, press.who or buttons.actor.hero or ""
    if who and who not in view.in_play():
        raise Refusal("That character is no longer in play.")
    if not buttons.may_open(who):
        raise Forbidden("That is for the Judge.")
    menu = controls.menu(view, press.menu, who) if who else controls.table_menu(view, press.menu)
    if who and is_counter_menu(press.menu):
        menu = counter_menu(view, press.menu, who)
    if press.menu == EVERY_VERB or (menu is None and press.menu == CHARACTER_MENU):
        menu, press = _every_verb(buttons, who), replace(press, menu=EVERY_VERB)
    if menu is None:
        raise Refusal("Those controls are no longer offered.", "Look at the table again.")
    if press.menu == CHARACTER_MENU:
        menu = menu._replace(groups=[*menu.groups, counter_buttons(view, who)])
    if press.menu == CHARACTER_MENU and (back := bring_back(view, who)):
        menu = menu._replace(groups=[Group("Absent", back), *menu.groups])
    return _offered(buttons, menu, press, inputs)


def other_keys(buttons: Buttons, who: str = "") -> list[Key]:
    """The way to every verb that has no button of its own."""
    return buttons.keys([Button(Opens(EVERY_VERB, who, "Other…"))])


def rest_of(buttons: Buttons, press: Press, inputs: Inputs = NO_INPUTS) -> MenuStep | FormStep:
    """Asks for the first blank, or with a form for all of them if one has to be typed."""
    blanks = {field.param.name: field for field in buttons.fields(press.verb)}
    if choice := _what_to_edit(buttons, press, blanks):
        return _offered(buttons, choice, replace(press, blanks=()), inputs)
    menus = [
        menu_to_fill(buttons.view, press, blanks[name])
        for name in press.blanks
        if name in blanks and not press.form
    ]
    if menus and all(menus) and (first := menus[0]):
        step = _offered(buttons, first, press, inputs)
        if not step.groups and (obstacle := buttons.obstacle(press)):
            raise obstacle
        return step
    return form(buttons, press)


def _what_to_edit(buttons: Buttons, press: Press, fields: Mapping[str, FormField]) -> Menu | None:
    """A form can open on the present values only once it is known whose they are."""
    present = buttons.controls.present.get(press.verb)
    unknown = [name for name in present.about if name not in press.values] if present else []
    if not (menu := unknown and menu_to_fill(buttons.view, press, fields[unknown[0]])):
        return None
    groups = [
        group._replace(buttons=[button._replace(form=True) for button in group.buttons if not button.form])
        for group in menu.groups
    ]
    return menu._replace(groups=groups)


def form(buttons: Buttons, press: Press) -> FormStep:
    """It asks for whatever the press has not settled."""
    command, title = buttons.view.system.commands[press.verb], buttons.title(press.verb)
    hints = buttons.controls.hints(buttons.view, press.verb, press.values)
    unused = buttons.controls.unused(buttons.view, press.verb, press.values)
    for_people = NEEDING_NO_STATS if press.values.get("no_stats") else ()
    fields = [
        field._replace(
            usual=field.usual or field.param.name in (*press.blanks, *hints, *for_people),
            hint=hints.get(field.param.name, field.hint),
        )
        for field in buttons.fields(press.verb)
        if field.param.name not in (*press.values, *unused)
        and (field.param.required or len(field.param.choices) != 1)
        and (field.param.refers != COUNTER or field.param.required or counters(buttons.view.state))
        and not (field.param.name == "player" and press.values.get("npc"))
        and not (for_people and _is_of_a_sheet(command, field.param.name))
    ]
    return FormStep(
        title,
        [words for words in trail_of(buttons, press) if words != title],
        replace(press, blanks=(), form=False),
        write_verb(command),
        fields,
        press.blanks,
        buttons.actor.must_ask(command, press.values),
    )


def _is_of_a_sheet(command: type[Command], field: str) -> bool:
    return field in command.model_fields and field not in NEEDING_NO_STATS


def trail_of(buttons: Buttons, press: Press) -> list[str]:
    """All that a press carries, in words, so that no choice goes along unseen."""
    view = buttons.view
    command = view.system.commands.get(press.verb)
    asks = ["Asking the Judge"] if command and buttons.actor.must_ask(command, press.values) else []
    dice = [f"Real dice: {press.dice}"] if press.dice else []
    about = [*map(view.name, subjects(view, press.values)), *_numbers_named(buttons, press)]
    return list(dict.fromkeys([*asks, *about, *press.trail, *dice]))


def _numbers_named(buttons: Buttons, press: Press) -> Iterator[str]:
    """The press holds only the number of a request, or of what is edited."""
    edited = buttons.controls.present.get(press.verb)
    for field in buttons.fields(press.verb) if press.verb in buttons.view.system.commands else ():
        number = press.values.get(field.param.name)
        if number and field.param.refers == "request":
            yield from (
                text for value, text in names_for(buttons.view, field.param) or () if value == str(number)
            )
        elif number and field.number and edited and field.param.name in edited.about:
            yield f"{field.label} {number}"


def _offered(buttons: Buttons, menu: Menu, press: Press, inputs: Inputs) -> MenuStep:
    """A game's menu as this reader is offered it. Picks and dice from the menu before stay in plain view."""
    dice = press.dice if menu.rolls and buttons.actor.real_dice else None
    if dice:
        press = press.without("dice")
    groups, hindrances = [], []
    picks = [Press().then(change) for option in menu.options for change in option.picked]
    for group in menu.groups:
        drawn = [key for button in group.buttons if (key := buttons.drawn(button, press))]
        obstacles = [buttons.obstacle(key.press, picks, bool(group.keypad)) for key in drawn]
        keys = [key for key, obstacle in zip(drawn, obstacles, strict=True) if not obstacle]
        if drawn and not keys:
            hindrances.append(_hindrance(group, [obstacle.cause for obstacle in obstacles if obstacle]))
        if menu.rolls:
            keys = [key._replace(press=replace(key.press, declined=not key.press.menu)) for key in keys]
        if keys:
            groups.append(KeyGroup(group.title, keys, group.keypad))
    verbs = {key.press.verb for group in groups for key in group.keys if key.press.verb}
    takes = {verb: {field.param.name for field in buttons.fields(verb)} for verb in verbs if menu.options}
    options = [_option(option, takes, inputs) for option in menu.options]
    own = [pick.press for option in options for pick in option.picks]
    earlier = [Pick(pick, ", ".join(pick.trail), picked=True) for pick in inputs.picks if pick not in own]
    options.append(PickGroup("Picked before", earlier, several=True))
    shown = [option for option in options if option.picks]
    causes = list(dict.fromkeys([*map(in_words, menu.notes), *hindrances]))
    return MenuStep(menu.title, trail_of(buttons, press), press, groups, shown, dice, menu.rolls, causes)


def _hindrance(group: Group, causes: Sequence[str]) -> str:
    """Why none of a group's buttons is offered. What stops just one of them would read as a choice that was made."""
    [(cause, times)] = Counter(causes).most_common(1)
    if group.title and 2 * times <= len(causes):
        return f"{group.title}: nothing is within reach now."
    return capitalized(in_words(cause))


def _option(option: Option, takes: Mapping[str, set[str]], inputs: Inputs) -> PickGroup:
    """Without the changes that fit no verb of the menu. `takes` has the fields that this reader may give to each."""
    changes = [
        (change, Press().then(change))
        for change in option.changes
        if any(change.verb in ("", verb) and names.issuperset(change.fields) for verb, names in takes.items())
    ]
    kept = [change for change, press in changes if press in inputs.picks]
    picked = kept if kept or inputs.redraws else option.picked
    picks = [
        Pick(press, change.label, change.price, change in picked, [named.id for named in change.names()])
        for change, press in changes
    ]
    return PickGroup(option.title, picks, option.several, option.rare and not kept)


def _every_verb(buttons: Buttons, who: str) -> Menu:
    """With `who`, only the verbs that can be about that character, who is filled in."""
    commands = buttons.view.system.commands.values()
    # House rules have a page of their own.
    verbs = {
        command.verb: write_verb(command) for command in commands if not issubclass(command, Init | SetRules)
    }
    groups = [
        Group(title, [button for verb in members if (button := _opening(buttons, verbs[verb.name], who))])
        for title, members in sections(list(verbs.values())).items()
    ]
    return Menu(f"More for {buttons.view.name(who)}" if who else "Everything else", groups)


def _opening(buttons: Buttons, verb: WriteVerb, who: str) -> Button | None:
    fields: dict[str, object] = {}
    if who:
        subject = next((param for param in verb.params if param.positional), None)
        if subject and subject.refers in ("who", "character"):
            named = buttons.view.state.named(who)
            fields[subject.name] = (named,) if subject.refers == "who" else named
        elif not buttons.actor.may_request(verb.command):
            return None
    # An answer has its own button to dismiss it.
    if verb.name == "acknowledge" or (verb.name == "request" and not buttons.actor.judge):
        return None
    button = Button(Suggestion(verb.name, fields, buttons.title(verb.name)), form=True)
    key = buttons.drawn(button)
    return button if key and not _is_hopeless(buttons, replace(key.press, form=False)) else None


def _is_hopeless(buttons: Buttons, press: Press) -> bool:
    """Whether a form meets one and the same refusal, bare and with each of its optional fields filled in."""
    if not (obstacle := buttons.obstacle(press := press.filled({"note": "words"}))):
        return False
    view, fields = buttons.view, buttons.fields(press.verb)
    settled = {*press.values, *press.blanks, *(param.name for param in WRITE_OPTIONS)}
    # A blank number has been tried only by example, so its refusal must hold for another too.
    settled -= {field.param.name for field in fields if field.number and names_for(view, field.param) is None}
    tries = (
        buttons.obstacle(press.filled({field.param.name: sample_for(view, press, field.param)}))
        for field in fields
        if field.param.name not in settled and names_for(view, field.param) != []
    )
    return all(met and met.cause == obstacle.cause for met in tries)
