"""The same play under other rules: each command is decided again with the dice that were rolled for it."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import takewhile
from typing import Any, NamedTuple

from ledger import progress
from ledger.campaign import Campaign
from ledger.command import Command, params
from ledger.common.amending.skips import CommandSkipped
from ledger.common.characters import CharacterEdit, NewCharacter
from ledger.common.founding import Init, SetRules, beginning
from ledger.common.remarks import heard_in, remarks_of
from ledger.common.sessions import EndSession
from ledger.entry import Entry
from ledger.errors import Malformed, Refusal
from ledger.event import Event, left_waiting
from ledger.log.history import History
from ledger.model.dice import SEEDED, Dice, Die, Wanted, seeded_face
from ledger.model.presets import keys_in_file, load_rules
from ledger.model.settings import spelled
from ledger.model.state import State
from ledger.release import RELEASE
from ledger.store.staging import StagedStore

DECIDING = "Deciding again"
NO_HELP = "help on the roll"


def opening(history: History) -> Init:
    """The campaign's `init` with its whole table spelled out, so that it does not depend on today's preset."""
    began = beginning(history)
    return Init(
        name=began.name,
        system=began.system,
        rules=began.preset,
        settings=tuple(f"{key}={spelled(value)}" for key, value in began.rules.items()),
        release=RELEASE,
        seed=began.seed,
    ).model_copy(update={"parent": began.parent})


class ReusedDice(Dice):
    """An entry's dice, each for the purpose that it served. One that was never rolled is seeded."""

    def __init__(self, dice: Sequence[Die], seed: int, waited: Collection[str] = ()) -> None:
        """`waited` holds those whose die the entry left to a later one."""
        self.waited = waited
        self.rolled = len(dice)
        self.seed = seed
        self.unused: dict[Wanted, list[Die]] = {}
        for die in reversed(dice):
            self.unused.setdefault(Wanted(die.sides, die.purpose, die.who), []).append(die)

    def draw(self, index: int, wanted: Wanted, number: int, seed: int | None) -> tuple[int, str]:
        if matching := self.unused.get(wanted):
            die = matching.pop()
            return die.face, die.source
        # Counted on from the recorded dice, so that it repeats none of them.
        return seeded_face(self.seed, number, self.rolled + index, wanted.sides), SEEDED

    def has_face(self, index: int, wanted: Wanted) -> bool:
        return wanted.who not in self.waited or bool(self.unused.get(wanted))


class LeftOut(NamedTuple):
    """What a character goes on without under the fork's rules, such as a part of a sheet or a use."""

    entry: int
    name: str
    value: str
    reason: str


class WhatIf:
    """`rules` replaces the opening table. `settings` hold throughout, even against a later house rule.

    Settings that are newer than the campaign stay out, unless `settings` or a file of rules names them.
    """

    def __init__(self, parent: History, rules: str | None, settings: Sequence[str]) -> None:
        self.parent = parent
        self.pinned = set(map(_key, settings))
        init = opening(parent)
        if rules is not None:
            system = parent.system
            load_rules(system, rules)  # It refuses an unknown preset, before that is taken for a file.
            newer = system.settings.lacking(beginning(parent).rules).keys() - keys_in_file(system, rules)
            init = init.model_copy(
                update={"rules": rules, "settings": (), "without": tuple(newer), "release": None}
            )
        self.init = init.model_copy(update={"settings": (*init.settings, *settings)})
        # Asking the same question of the same campaign gives the same answer.
        self.seed = int(parent.entry(1).hash[:15], 16) if init.seed is None else init.seed
        # How many entries turned out differently, the skipped ones apart, and the first of them.
        self.changed = 0
        self.first_changed: int | None = None
        self.left_out: list[LeftOut] = []
        # By entry, why a command that the parent carried out is refused here.
        self.refusals: dict[int, str] = {}

    def entries(self) -> Iterator[Entry]:
        """One for each of the parent's, struck ones included, under the same number."""
        with closing(StagedStore(None)) as store:
            yield from self._play(Campaign(store, self.parent.system))

    @contextmanager
    def played(self) -> Iterator[Campaign]:
        """The whole of it as a campaign to read, which is kept nowhere."""
        with closing(StagedStore(None)) as store:
            draft = Campaign(store, self.parent.system)
            for _ in self._play(draft):
                pass
            yield draft

    def _play(self, draft: Campaign) -> Iterator[Entry]:
        for old in self.parent.log.read(0, self.parent.number, ""):
            new = self._decided(draft, old, self.init) if old.number == 1 else self._replayed(draft, old)
            if old.number > 1 and new.events != old.events and not new.skipped:
                self.changed += 1
                self.first_changed = self.first_changed or old.number
            progress.report(DECIDING, old.number, self.parent.number)
            yield new._replace(time=old.time, key=old.key)

    def _replayed(self, draft: Campaign, old: Entry) -> Entry:
        command = old.parsed_command(draft.system)
        if old.skipped and old.merged_from:
            # Other rules do not change what the Judge left out of a merge.
            return _appended(draft, old, command, old.events[0])
        if old.batch:
            command = as_ticked(command, old, self.parent, draft.history().state)
        try:
            return self._decided(draft, old, self._settled(draft, old, self._unpinned(command)))
        except (Refusal, Malformed) as refusal:
            reason = refusal.heading
        if isinstance(command, NewCharacter | CharacterEdit) and (new := self._trimmed(draft, old, command)):
            return new
        past = draft.history()
        if (fewer := _without_the_dead(command, past)) is not None:
            try:
                return self._decided(draft, old, self._settled(draft, old, fewer))
            except (Refusal, Malformed) as refusal:
                reason = refusal.heading
        if not old.skipped:
            self.refusals[old.number] = reason
            standing = ((plain, who, NO_HELP) for who, plain in _owed(past, old).items())
            for plainer, who, without in (*command.making_do(past.state), *standing):
                with suppress(Refusal, Malformed):
                    new = self._decided(draft, old, self._settled(draft, old, plainer))
                    self.left_out.append(LeftOut(old.number, past.state.name_of(who), without, reason))
                    return new
        return _appended(draft, old, command, CommandSkipped(verb=old.verb, reason=str(reason)))

    def _settled(self, draft: Campaign, old: Entry, command: Command) -> Command:
        """A decision that the parent never faced has no entry to make it, so it would hold up all later play."""
        past = draft.history()
        unattended, owed = command.unattended(past), _owed(past, old)
        if unattended is command and not owed:
            return command
        events = self._decided(draft, old, command, dry_run=True).events
        if not owed.keys() <= {who for event in events for who in event.holds()}:
            raise Refusal("Under these rules that does nothing for a roll.")
        return command if set(left_waiting(events)) <= set(left_waiting(old.events)) else unattended

    def _trimmed(self, draft: Campaign, old: Entry, command: NewCharacter | CharacterEdit) -> Entry | None:
        """The sheet without the details that are refused, since skipping it would drop all the character's play."""
        name, left_out = old.names_then.get(command.name, command.name), []
        while refusal := self._refusal(draft, old, command):
            field = type(command).model_fields.get(refusal.field)
            if (
                not field
                or field.is_required()
                or (value := getattr(command, refusal.field)) == field.default
            ):
                return None
            kept: Any = field.default
            if isinstance(value, tuple):
                kept = ()
                for item in value:
                    fault = self._refusal(
                        draft, old, command.model_copy(update={refusal.field: (*kept, item)})
                    )
                    if fault and fault.field == refusal.field:
                        left_out.append(LeftOut(old.number, name, str(item), fault.summary))
                    else:
                        kept = (*kept, item)
            else:
                detail = f"{refusal.field.replace('_', ' ')} {spelled(value)}"
                left_out.append(LeftOut(old.number, name, detail, refusal.summary))
            if kept == value:
                return None
            command = command.model_copy(update={refusal.field: kept})
        self.left_out += left_out
        return self._decided(draft, old, command)

    def _refusal(self, draft: Campaign, old: Entry, command: Command) -> Refusal | Malformed | None:
        try:
            self._decided(draft, old, command, dry_run=True)
        except (Refusal, Malformed) as refusal:
            return refusal
        return None

    def _decided(self, draft: Campaign, old: Entry, command: Command, dry_run: bool = False) -> Entry:
        heard = heard_in(draft.history().state, old) if old.whisper else old
        remarks = remarks_of(heard._replace(key=""))

        def provided(past: History) -> None:
            for who in command.mentions():
                if who not in past.state.roster:
                    raise Refusal(f"{old.names_then[who]} is not in this campaign.")

        dice = ReusedDice(old.dice, self.seed, left_waiting(old.events))
        return draft.execute(command, dice=dice, provided=provided, dry_run=dry_run, **remarks).entry

    def _unpinned(self, command: Command) -> Command:
        """The command without any house rule that would change one of the fork's own settings."""
        if not isinstance(command, SetRules):
            return command
        kept = tuple(setting for setting in command.settings if not self._is_pinned(_key(setting)))
        if not kept:
            raise Refusal("The fork's own setting holds instead.")
        return command.model_copy(update={"settings": kept})

    def _is_pinned(self, key: str) -> bool:
        """The key of a whole row, which drops it, goes with each key in that row."""
        return any(f"{key}.".startswith(f"{own}.") or own.startswith(f"{key}.") for own in self.pinned)


def as_ticked(command: Command, old: Entry, source: History, state: State) -> Command:
    """The command of an entry of `source`, to be decided again in `state`. End session may have given it."""
    if not old.batch or (ticked := command.at_session_end(state)) is command:
        return command
    if old.merged_from:
        # A merge is one batch, so only its key still tells: the end's, and its place before it.
        last = source.keyed(old.key.rpartition(".")[0])
        return ticked if last and last.verb == EndSession.verb else command
    batch = takewhile(lambda entry: entry.batch == old.batch, source.entries(old.number, struck=True))
    return ticked if any(entry.verb == EndSession.verb for entry in batch) else command


def _owed(past: History, old: Entry) -> dict[str, Command]:
    """Those whose decision the entry made and who wait here too, each with the plainest way to make it."""
    made = (who for event in old.events for who, waits in event.holds().items() if not waits)
    return {who: plain for who in made if (plain := past.system.letting_stand(past.state, who))}


def _key(setting: str) -> str:
    return setting.partition("=")[0].strip().lower()


def _without_the_dead(command: Command, past: History) -> Command | None:
    """The command without those of its `WHO` who are dead or missing here, as `party` would have left them out."""
    state, fewer = past.state, {}
    for param in params(type(command)):
        named = getattr(command, param.name)
        if param.refers == "who" and named and isinstance(named, tuple) and not param.many:
            dead = [who for who in named if state.has_sheet(who) and past.system.is_dead(state, who)]
            left = tuple(who for who in named if who in state.roster and who not in dead)
            if left != named and (left or not param.required):
                fewer[param.name] = left
    return command.model_copy(update=fewer) if fewer else None


def _appended(draft: Campaign, old: Entry, command: Command, event: Event) -> Entry:
    past = draft.history()
    entry = not_carried_out(
        old if old.merged_from else old._replace(session=past.state.open_session), command, past, event
    )
    draft.log.append(entry)
    return entry


def not_carried_out(old: Entry, command: Command, past: History, event: Event) -> Entry:
    """The entry that follows `past` and keeps the command, with only an event that says why it did nothing."""
    roster, previous = past.state.roster, past.entry(past.number)
    return old._replace(
        campaign=previous.campaign,
        number=previous.number + 1,
        prev=previous.hash,
        release=RELEASE,
        events=(event,),
        dice=(),
        names={who: roster[who].name for who in command.mentions() if who in roster},
        # Players are not shown a skipped command, so its hash must not confirm a guess at it.
        salt=old.salt or old.hash[:24],
    ).sealed()
