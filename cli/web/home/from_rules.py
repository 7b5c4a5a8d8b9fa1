"""A new campaign from the file of a table's rules."""

from collections.abc import Container

from cli.web.home.library import Library, given_name
from cli.web.home.listing import Listed
from cli.web.judge.uploads import Sent
from ledger.campaign import Campaign
from ledger.common.founding import Init
from ledger.errors import Refusal
from ledger.model.presets import LARGEST_FILE, load_rules, rules_in, stated_in
from ledger.model.settings import spelled
from ledger.system import load_system, system_names
from ledger.text import decode

ENDING = ".toml"


def is_meant(sent: Sent, query: Container[str]) -> bool:
    """Either by the form that asks for such a file, or by the file's name under Import."""
    return "rules" in query or ("file" not in query and sent.name.lower().endswith(ENDING))


def begin(sent: Sent, name: str, library: Library) -> Listed:
    """Without a `name` it is called after the file. The file's preset says which game it is."""
    if not sent.name.lower().endswith(ENDING):
        raise Refusal(f"{sent.name} is not a file of rules.", "A Judge downloads one under House rules.")
    if len(data := sent.stream.read(LARGEST_FILE + 1)) > LARGEST_FILE:
        raise Refusal(f"{sent.name} is over {LARGEST_FILE // 1_000_000} MB.", "Is it the right file?")
    stated = stated_in(decode(data), sent.name)
    systems = {preset: system for system in map(load_system, system_names()) for preset in system.presets}
    if not (system := systems.get(str(stated.get("preset")))):
        raise Refusal(
            f"{sent.name} does not say which game it is for.",
            f'Begin it with a line such as preset = "{next(iter(systems))}". There are {", ".join(systems)}.',
        )
    preset, rules = rules_in(system, stated, sent.name)
    name = given_name(
        name.strip() or sent.name[: -len(ENDING)].removesuffix("-rules").replace("-", " ").title()
    )
    init = Init.of(
        {
            "name": name,
            "system": system.name,
            "rules": preset,
            "settings": tuple(f"{key}={spelled(value)}" for key, value in rules.items()),
            "without": tuple(key for key in load_rules(system, preset)[1] if key not in rules),
        }
    )
    return library.add(name, lambda location: Campaign.create(location, init).close())
