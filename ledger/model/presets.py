"""Reading rules from TOML: a system's presets, and a table's own file."""

from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

from ledger.confinement import is_confined
from ledger.errors import Refusal
from ledger.model.game import GameModel
from ledger.model.settings import Rules
from ledger.names import listed, nearest

LARGEST_FILE = 1_000_000
MOST_DOTS = 100


def presets_beside(module_file: str, *names: str) -> Mapping[str, Path]:
    """For `System.presets`: each name's TOML file, in the folder of the given module."""
    return {name: Path(module_file).with_name(f"{name}.toml") for name in names}


def load_rules(system: GameModel[Any], source: str) -> tuple[str, Rules]:
    """The whole table for a preset's name or a file's path, and the preset that it rests on.

    A file holds only what differs from its `preset`. `without` drops tables such as `crimes.robbery`.
    """
    known = system.presets
    if source not in known and is_confined():
        raise Refusal(
            f'There is no preset "{source}".{nearest(source, known)}',
            f"Give {listed(known, 'or')}. A file of rules is uploaded, not named.",
            field="rules",
        )
    if source not in known and not (source.lower().endswith(".toml") or Path(source).is_file()):
        raise Refusal(
            f'There is no preset "{source}".{nearest(source, known)}',
            f"Give {listed(known, 'or')}, or the path of a .toml file.",
            field="rules",
        )
    return rules_in(system, _read(known.get(source) or Path(source)), source)


def rules_in(system: GameModel[Any], stated: Mapping[str, Any], source: str) -> tuple[str, Rules]:
    """As `load_rules`, for what `stated_in` has read. `source` names the preset or the file."""
    known, table = system.presets, dict(stated)
    if not table:
        raise Refusal(
            f"{source} holds no rules.",
            f'Write the settings that differ, or preset = "{system.preset}" for none.',
            field="rules",
        )
    base, rules = source, {}
    if source != system.preset:
        base = str(table.pop("preset", system.preset))
        if base not in known:
            raise Refusal(f"{source}: preset must be {listed(known, 'or')}.{nearest(base, known)}")
        dropped = table.pop("without", [])
        if not isinstance(dropped, list):
            raise Refusal(f'{source}: without must be a list, such as ["crimes.robbery"].')
        rules = load_rules(system, base)[1]
        for name in dropped:
            rules = _without(system, rules, str(name).lower(), source)
    for key, value in _flattened(table):
        try:
            rules[key] = system.settings.checked(key, value, chain(rules, ("preset", "without")))
        except Refusal as refusal:
            raise refusal.within(source) from None
    return (source if source in known else base), rules


def keys_in_file(system: GameModel[Any], source: str) -> set[str]:
    """The keys that a table's own file states. A preset's name states none."""
    return set() if source in system.presets else {key for key, _ in _flattened(_read(Path(source)))}


def _without(system: GameModel[Any], rules: Rules, name: str, source: str) -> Rules:
    under = {key for key in rules if f"{key}.".startswith(f"{name}.")}
    if not under:
        rows = {".".join(key.split(".")[:2]) for key in rules}
        raise Refusal(f'{source}: without names "{name}", which the preset lacks.{nearest(name, rows)}')
    if not (dropped := under - system.settings.known.keys()):
        raise Refusal(f"{source}: {name} cannot be dropped.", "Give it another value instead.")
    return {key: value for key, value in rules.items() if key not in dropped}


def _read(path: Path) -> dict[str, Any]:
    from ledger.text import read_text

    return stated_in(read_text(path, LARGEST_FILE), str(path))


def stated_in(text: str, source: str) -> dict[str, Any]:
    """What the text of a file of rules says, not yet checked."""
    import tomllib

    # tomllib's time and memory grow with the square of a key's parts, and a key lies on one line.
    for number, line in enumerate(text.split("\n"), 1):
        if line.count(".") > MOST_DOTS and not line.lstrip().startswith("#"):
            raise Refusal(
                f"{source}, line {number}: it has more than {MOST_DOTS} dots.",
                "A key has at most three parts, as in crimes.robbery.worth.",
            )
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise Refusal(f"{source} is not valid TOML: {error}.", "Mend it and try again.") from None


def _flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        if isinstance(value, dict) and prefix.count(".") < 4:
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}".lower(), value
