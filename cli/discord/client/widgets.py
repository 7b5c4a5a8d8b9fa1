"""Messages and forms as discord.py takes them, and what comes back from a form."""

from typing import Any

import discord
from discord import ui

from cli.discord.messages import LONGEST_CHOICE, Message, shortened
from cli.discord.offers import Offer
from cli.discord.rows import Picker

# Of a form, and of each of its fields.
LONGEST_TITLE = 45
LONGEST_PLACEHOLDER = 150


def contents(message: Message, table: str = "") -> dict[str, Any]:
    """The keywords that send a message. In a direct one, no channel says whose its buttons are, so `table` does."""
    keywords: dict[str, Any] = {"content": message.text or None, "suppress_embeds": True}
    if message.rows:
        keywords["view"] = _view(message, table)
    if message.calls:
        keywords["allowed_mentions"] = discord.AllowedMentions(
            everyone=False, roles=False, replied_user=False, users=[*map(discord.Object, message.calls)]
        )
    return keywords


def replacement(message: Message, table: str = "") -> dict[str, Any]:
    """The keywords that put a message in another's place."""
    return {"content": message.text, "view": _view(message, table) if message.rows else None}


def form(offer: Offer, table: str) -> ui.Modal:
    modal = ui.Modal(title=shortened(offer.title, LONGEST_TITLE), custom_id=_id(offer, table))
    for blank in offer.blanks:
        text, hint = shortened(blank.label, LONGEST_TITLE), shortened(blank.hint, LONGEST_CHOICE)
        box: ui.TextInput[ui.Modal] = ui.TextInput(custom_id=blank.name, required=blank.required)
        modal.add_item(ui.Label(text=text, description=hint or None, component=box))
    modal.stop()
    return modal


def typed_into(components: list[Any]) -> dict[str, str]:
    """The text of each field of a form that was sent, by its name."""
    return {label["component"]["custom_id"]: label["component"].get("value") or "" for label in components}


def named_by(data: dict[str, Any]) -> tuple[str, str]:
    """The offer and the table, if any, of the button, option or form that an interaction came from."""
    offer, _, table = next(iter(data.get("values", ())), data["custom_id"]).partition(":")
    return offer, table


def _id(offer: Offer, table: str) -> str:
    return f"{offer.id}:{table}" if table else offer.id


def _view(message: Message, table: str) -> ui.View:
    view = ui.View(timeout=None)
    # Discord refuses a message in which two buttons have one id.
    drawn: set[str] = set()
    for place, row in enumerate(message.rows):
        if isinstance(row, Picker):
            items = {_id(item.offer, table): item for item in row.items}
            options = [
                discord.SelectOption(
                    label=item.label, value=name, description=shortened(item.group, LONGEST_CHOICE) or None
                )
                for name, item in items.items()
            ]
            title = shortened(row.placeholder, LONGEST_PLACEHOLDER)
            view.add_item(
                ui.Select(custom_id=f"picker-{place}", placeholder=title, options=options, row=place)
            )
            continue
        for label, offer, _ in row:
            if offer.id not in drawn:
                drawn.add(offer.id)
                style = discord.ButtonStyle.primary if offer.once else discord.ButtonStyle.secondary
                view.add_item(ui.Button(label=label, custom_id=_id(offer, table), style=style, row=place))
    # The bot finds every button by its id, so discord.py need not keep the view to listen for it.
    view.stop()
    return view
