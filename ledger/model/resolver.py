"""Finding characters and other named things."""

from collections.abc import Callable, Iterable
from typing import Any

from ledger.errors import Refusal
from ledger.model.game import GameModel
from ledger.model.state import CHARACTER, PERSON, State
from ledger.names import ID, RESERVED, key, pick, same

ANY = "any"
# As many as a label can hold.
MOST_WORDS = 50


class NameResolver:
    """Turns typed names into ids. Whatever is not `visible` is treated as if it did not exist.

    Someone without stats is refused, unless it takes `people`. They then count as characters.
    """

    def __init__(
        self,
        system: GameModel[Any],
        state: State,
        visible: Callable[[str], bool] = bool,
        people: bool = False,
    ) -> None:
        self.system = system
        self.state = state
        self.visible = visible
        self.people = people

    def with_people(self, people: bool = True) -> "NameResolver":
        return NameResolver(self.system, self.state, self.visible, people)

    def names(self, sort: str = ANY) -> dict[str, str]:
        """Ids by name. A retired minion whose name was taken again is left out."""
        roster = self.state.roster
        return {roster[who].name: who for who in self.state.ids.values() if self._fits(who, sort)}

    def current_names(self, sort: str = ANY) -> dict[str, str]:
        """`names` without the retired, whose archive it does not read."""
        ids = self.state.ids
        return {
            listing.name: who
            for who, listing in self.state.current().items()
            if ids.get(key(listing.name)) == who and self._fits(who, sort)
        }

    def exactly(self, text: str, sort: str = ANY) -> str | None:
        """The id for a whole name or an id, if there is one."""
        who = text if text in self.state.roster else self.state.ids.get(key(text)) or self._numbered(text)
        return who if who and self._fits(who, sort) else None

    def find(self, text: str, sort: str = ANY) -> str:
        """The id for a name or its unique beginning, or a refusal. Those in play come first."""
        if not self.people:
            self.state.check_has_stats(found := self.with_people().find(text, sort))
            return found
        if who := self.exactly(text, sort):
            return who
        if other := self.exactly(text):
            cause = f'"{self.state.name_of(other)}" is a {self.state.roster[other].sort}.'
            raise Refusal(cause, f"Name a {sort} here.")
        names = self.current_names(sort)
        if not _begins_any(text, names):
            names = self.names(sort)
        return names[pick(text, names, " or ".join(self.system.sorts) if sort == ANY else sort)]

    def named_in(self, text: str) -> str | None:
        """The character whose whole name the text holds, as "Aunt Ro (nurse)" does. The longest name wins."""
        words = text.split()[:MOST_WORDS]
        runs = (
            " ".join(words[start : start + length])
            for length in range(len(words), 0, -1)
            for start in range(len(words) - length + 1)
        )
        found = (self.exactly(name, CHARACTER) for run in runs for name in (run, run.strip(',:;()[]"')))
        return next(filter(None, found), None)

    def party(self) -> list[str]:
        return [who for who in self._in_play() if not self.state.roster[who].npc]

    def groups(self) -> dict[str, list[str]]:
        groups: dict[str, list[str]] = {}
        for who in self._in_play():
            if group := self.state.roster[who].group:
                groups.setdefault(group, []).append(who)
        return groups

    def members(self, group: str) -> list[str]:
        """Everyone who was added under a group's name, in play or not."""
        wanted, roster = key(group), self.state.roster
        return [who for who in self.names(CHARACTER).values() if wanted and key(roster[who].group) == wanted]

    def newest_member(self, group: str) -> str | None:
        """The last character added under a group's name, in play or not."""
        wanted, roster = key(group), self.state.roster
        # A group is known by its first name or by someone in play, so any other word leaves the archive unread.
        if key(f"{group} 1") not in self.state.ids and not same(group, self.groups()):
            return None
        return next((who for who in reversed(list(roster)) if key(roster[who].group) == wanted), None)

    def who(self, texts: tuple[str, ...]) -> tuple[str, ...]:
        """Names, groups and `party`, as ids in the order given, each once."""
        found = tuple(dict.fromkeys(who for text in texts for who in self.with_people()._several(text)))
        for who in () if self.people else found:
            self.state.check_has_stats(who)
        return found

    def resolve(self, refers: str, value: Any) -> Any:
        """The value of a command's field, with ids for the names in it."""
        if refers == "who" and isinstance(value[0], str):
            return self.who(value)
        if isinstance(value, tuple):
            return tuple(self.resolve(refers, item) for item in value)
        if "=" in refers:
            sides = zip(refers.split("="), value.rsplit("=", 1), strict=False)
            return "=".join(self.resolve(sort, side) for sort, side in sides)
        return self.find(value, refers) if refers == ANY or refers in self.system.sorts else value

    def check_new(self, name: str, renaming: str = "") -> None:
        """Refuse a name that is reserved, or taken by anything but the id `renaming`."""
        if "," in name or key(name) in RESERVED or ID.search(name):
            raise Refusal(
                f'"{name}" cannot be a name: a name holds no comma, no @ before a digit, '
                'and is not "party" or "list".',
                "Choose another.",
            )
        holder = self.state.ids.get(key(name), renaming)
        listing = self.state.roster.get(holder)
        # A retired minion's name is free to use again.
        if holder != renaming and listing and not (listing.minion and listing.retired):
            cause = f'There is already a {listing.sort} called "{listing.name}".'
            is_person = listing.sort == PERSON and not renaming
            advice = [self.state.giving_stats(holder, "Or give them stats")] if is_person else []
            raise Refusal(cause, "Choose another name.", *advice)
        first = self.state.roster.get(self.state.ids.get(key(f"{name} 1"), ""))
        if first and key(first.group) == key(name) and not (first.minion and first.retired):
            raise Refusal(f'There is already a group called "{first.group}".', "Choose another name.")

    def _numbered(self, text: str) -> str | None:
        """`Thug3` is "Thug 3" without the quotes."""
        stem = text.rstrip("0123456789")
        who = self.state.ids.get(key(f"{stem} {text[len(stem) :]}"))
        return who if who and self.state.roster[who].group else None

    def _fits(self, who: str, sort: str) -> bool:
        own = self.state.roster[who].sort
        fits = sort in (ANY, own) or (self.people and (own, sort) == (PERSON, CHARACTER))
        return fits and self.visible(who)

    def _in_play(self) -> list[str]:
        return [
            who
            for who, listing in self.state.current().items()
            if not listing.absent and self._fits(who, CHARACTER) and not self.system.is_dead(self.state, who)
        ]

    def _several(self, text: str) -> list[str]:
        if who := self.exactly(text, CHARACTER):
            return [who]
        if key(text) == "party":
            if not (party := self.party()):
                raise Refusal(
                    "The party is empty: no player character is present.", "Add one, or name someone."
                )
            return party
        if self.exactly(text):
            return [self.find(text, CHARACTER)]
        groups = self.groups()
        known = {name: [who] for name, who in self.current_names(CHARACTER).items()} | groups
        if same(text, known) or (_begins_any(text, known) and key(f"{text} 1") not in self.state.ids):
            return known[pick(text, known, CHARACTER)]
        known = {name: [who] for name, who in self.names(CHARACTER).items()} | groups
        if members := self.members(text):
            return members  # None of them is in play, so the name can only mean them all.
        return known[pick(text, known, CHARACTER)]


def _begins_any(text: str, names: Iterable[str]) -> bool:
    wanted = key(text)
    return bool(wanted) and any(key(name).startswith(wanted) for name in names)
