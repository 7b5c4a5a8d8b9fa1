"""Who is acting, and what each may do."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

from cli.application.requests import Request
from ledger.advice import advise, suggest
from ledger.command import Command, params
from ledger.errors import Refusal
from ledger.grammar import Param
from ledger.names import listed
from ledger.spans import FieldName, say
from ledger.system import System
from projections.view import View

# The options of every write that a player may give too. Real dice are the Judge's to allow.
EVERY_PLAYER = ("note", "key", "dry_run")


class Forbidden(Refusal):
    """This actor may not do it, whatever the rules say."""


class Actor(NamedTuple):
    """The Judge, the player of one `hero`, or an onlooker, who only reads."""

    role: Literal["judge", "player", "onlooker"]
    hero: str | None = None
    real_dice: bool = False

    @classmethod
    def the_judge(cls) -> "Actor":
        return cls("judge", real_dice=True)

    @classmethod
    def player(cls, hero: str | None, real_dice: bool = False) -> "Actor":
        """Without a hero, they look on."""
        return cls("player", hero, real_dice) if hero else cls.onlooker()

    @classmethod
    def onlooker(cls) -> "Actor":
        return cls("onlooker")

    @property
    def judge(self) -> bool:
        return self.role == "judge"

    def may_use(self, command: type[Command]) -> bool:
        return self.judge or (self.hero is not None and command.player_options is not None)

    def may_request(self, command: type[Command]) -> bool:
        """Whether it is for the Judge, but this player can ask for it."""
        return self.hero is not None and bool(command.requested_as) and not self.may_use(command)

    def must_ask(self, command: type[Command], values: Mapping[str, Any]) -> bool:
        """Whether it becomes a request, as help for a player's own hero does too. `values` hold ids."""
        if self.hero and helper_of(command) and subject_of(command, values) != helper_of(command):
            return values.get(subject_of(command).name) in (self.hero, (self.hero,))
        return self.may_request(command)

    def may_give(self, command: type[Command], name: str) -> bool:
        """Whether the actor may fill in a field of a command, or an option of every write."""
        if self.judge or name in EVERY_PLAYER or name in (command.player_options or ()):
            return True
        if name == "dice":
            return self.real_dice
        return any(param.positional and param.name == name for param in params(command))


def helper_of(command: type[Command]) -> Param | None:
    return next((param for param in params(command) if param.helper), None)


def subject_of(command: type[Command], values: Mapping[str, Any] = {}) -> Param:
    """The field that says who acts: the helper if `values` name one, or else the first argument."""
    if (helper := helper_of(command)) and values.get(helper.name):
        return helper
    return next(param for param in params(command) if param.positional)


def check_allowed(actor: Actor, system: System[Any], command: type[Command], given: Iterable[str]) -> None:
    """`given` names the fields and options that are filled in."""
    if actor.role == "onlooker":
        raise Forbidden("You can read this campaign, but not act in it.", "Ask the Judge for a character.")
    if not actor.may_use(command):
        if actor.may_request(command):
            raise Forbidden("That is for the Judge.", "You can ask for it, as a request.")
        allowed = listed(verb for verb, other in system.commands.items() if actor.may_use(other))
        raise Forbidden("That is for the Judge.", f"A player can use {allowed}.")
    for name in given:
        if actor.may_give(command, name):
            continue
        if name == "dice":
            raise Forbidden(
                "The Judge has not allowed dice entered by hand.", "Leave them blank.", field=name
            )
        raise Forbidden(say(FieldName(name), " is for the Judge."), "Leave it out.")


def default_author() -> dict[str, Any]:
    """The remark that signs what the Judge records, unless it names someone else."""
    author = os.environ.get("KARMALEDGER_BY")
    return {"by": author} if author else {}


def as_player(request: Request, hero: str, view: View) -> Request:
    """A player's request, for their own hero and under their name. `view` is the players'."""
    command, helper = request.command, helper_of(type(request.command))
    if helper and not getattr(command, helper.name):
        command = command.model_copy(update={helper.name: hero})
    subject = subject_of(type(command), vars(command))
    if hero not in view.player_characters():
        raise Forbidden("Your character is no longer in play.", "Ask the Judge for another.")
    own = view.state.name_of(hero)
    named = getattr(command, subject.name)
    texts = named if isinstance(named, tuple) else (named,)
    if [view.resolver.exactly(text) for text in texts] != [hero]:
        raise Forbidden(f"You act for {own} alone.", field=subject.name)
    from ledger.story.requests import Ask

    # Names are looked up among what players know, so that the true state never sees a typed name.
    command = command.with_groups_read(view.resolver)
    ids = {
        param.name: view.resolver.with_people(param.people).resolve(param.refers, value)
        for param in params(type(command))
        if param.refers and (value := getattr(command, param.name))
    }
    command = command.model_copy(update=ids)
    if helper and hero in getattr(command, helped := subject_of(type(command)).name):
        ask = suggest(command.verb, **{helped: (view.state.named(hero),)}).labelled(command.titled())
        raise Forbidden(f"Someone else must do that for {own}.", advise("Send the Judge a request", ask))
    as_they_know = view.with_state(view.state)
    command.check_for_player(as_they_know)
    command = command.from_player(view.state)
    if isinstance(command, Ask):
        known = command.resolved(as_they_know, "")
        command = command.model_copy(update={"asked": known.asked})
    remarks = {**request.remarks, "by": view.state.roster[hero].player or own}
    # What only this player was told of must not come out by their hand.
    if not all(map(view.for_players().knows, command.mentions())):
        remarks["whisper"] = (hero,)
    return request._replace(command=command, remarks=remarks)
