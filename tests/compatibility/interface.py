"""What programs may rely on, read from the code as it is today."""

import json
from contextlib import chdir, closing
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import ledger
import projections
from cli.application import Actor, Application, Refused, Request
from cli.tools.files.export import save_export
from cli.verbs.verb import WRITE_OPTIONS
from cli.web.pages.routes import ROUTES
from cli.web.server.app import Web
from cli.web.server.links import Keyring
from ledger import Campaign
from ledger.command import FollowUp
from ledger.store.staging import StagedStore
from ledger.system import load_system, system_names
from tests.table import Table, all_verbs

WRITING = "options of every write"
FILE_LINES = (
    "import log.csv --character Ada --dry-run",
    "import log.csv --character Ada",
    "statement Ada --against log.csv",
    "backup copy.karma",
    "fork what-if.karma --set karma.starting=once",
)


def fields(model):
    """Each field's JSON type and default. A default is part of the format, because it is not stored."""
    schema = model.model_json_schema()

    def shape(node):
        if "$ref" in node:
            return shape(schema["$defs"][node["$ref"].rsplit("/", 1)[1]])
        if "properties" in node:
            return {name: field(name, node) for name in node["properties"]}
        if "anyOf" in node:
            return {"any of": {json.dumps(shape(it), sort_keys=True): True for it in node["anyOf"]}}
        inner = node.get("items") or node.get("additionalProperties")
        return {node["type"]: shape(inner)} if isinstance(inner, dict) and inner else node.get("type", "any")

    def field(name, node):
        it = node["properties"][name]
        default = "required" if name in node.get("required", ()) else json.dumps(it.get("default"))
        return {"type": shape(it), "default": default}

    return shape(schema)


def grammar(params):
    positions = [param.name for param in params if param.positional]
    spelled = {}
    for param in params:
        traits = {
            "takes": "nothing" if param.switch else "many" if param.many else "one",
            "default": "required" if param.required else "optional",
        }
        if param.choices:
            traits["choices"] = dict.fromkeys(param.choices, True)
        names = (
            [f"argument {positions.index(param.name)}"] if param.positional else (param.option, param.short)
        )
        spelled |= dict.fromkeys(filter(None, names), traits)
    return spelled


def verb_grammar(verb):
    if all(param in verb.params for param in WRITE_OPTIONS):
        return grammar([param for param in verb.params if param not in WRITE_OPTIONS]) | {WRITING: True}
    return grammar(verb.params)


def interface(campaigns):
    found = {"python": {it.__name__: dict.fromkeys(it.__all__, True) for it in (ledger, projections)}}
    found[WRITING] = grammar(WRITE_OPTIONS)
    found["web pages"] = dict.fromkeys(ROUTES, True)
    found["web routes"] = {
        route.path: dict.fromkeys(sorted(route.methods), True)
        for route in Web("", Keyring(Path()), "", save_export).routes
    }
    for name in system_names():
        system = load_system(name)
        found |= {f"{name} verb {verb.name}": verb_grammar(verb) for verb in all_verbs(system)}
        found |= {f"{name} command {verb}": fields(it) for verb, it in system.commands.items()}
        found |= {f"{name} event {kind}": fields(it) for kind, it in system.events.items()}
        found[f"{name} settings"] = {key: it.kind.__name__ for key, it in system.settings.known.items()}
    for title, data in chain(file_replies(), counter_replies(), *map(replies, campaigns)):
        # Events have records of their own, and `names` is keyed by ids.
        add_keys(found.setdefault(title, {}), data | {it: {} for it in ("events", "names") if it in data})
    return found


def replies(path):
    """Decides each entry's command again, as a dry run and as a write, on the stored entries before it."""
    with Campaign.open(path) as campaign:
        system = campaign.system
        for entry in campaign.history().entries(1, struck=True):
            title, command = f"{system.name} {{}} {entry.verb}", entry.parsed_command(system)
            if isinstance(command, FollowUp) and not entry.secret:
                command = command.model_copy(update={"everyone": True})  # The changelog's upgrade step.
            noted = {"note": entry.note} if entry.note else {}
            # A rule that has been mended since may refuse what it once allowed.
            with closing(StagedStore(campaign.store, entry.number - 1)) as store:
                draft = Campaign(store, system)
                trial = Application(draft, Actor.the_judge()).submit(
                    Request(command, (), noted, dry_run=True)
                )
                if isinstance(trial, Refused):
                    continue
                yield title.format("dry run"), trial.reply.data
                faces = tuple(die.face for die in entry.dice)
                outcome = Application(draft, Actor.the_judge()).submit(Request(command, faces, noted))
                if not isinstance(outcome, Refused):
                    yield title.format("reply"), outcome.reply.data


def file_replies():
    """The verbs that make or read files."""
    with TemporaryDirectory() as folder, chdir(folder):
        table = Table("test.karma")
        Path("log.csv").write_text("Amount,Reason\n10,a rescue\n")
        yield "reply init", table("init Test --seed 1")
        table('character add Ada --stats "Ty Ty Ty Ty Ty Ty Ty"')
        for line in FILE_LINES:
            yield f"reply {line}", table(line)


def counter_replies():
    """Outside FASERIP, only a counter can be penalized, and no frozen campaign has one."""
    for name in sorted({*system_names()} - {"faserip"}):
        with TemporaryDirectory() as folder:
            table = Table(Path(folder, "test.karma"))
            table.script(f"init Test --system {name} --set counters.fate.most=9\ncharacter add Ada")
            table("award Ada 2 luck --in fate")
            yield f"{name} dry run penalize", table("penalize Ada 1 slip --in fate --dry-run")
            yield f"{name} reply penalize", table("penalize Ada 1 slip --in fate")


def add_keys(known, value):
    """Notes every key of some JSON, and the types that were seen under it."""
    if isinstance(value, dict):
        for key, it in value.items():
            add_keys(known.setdefault(key, {}), it)
    elif isinstance(value, list | tuple):
        items = known.setdefault("[]", {})
        for it in value:
            add_keys(items, it)
    elif isinstance(value, str):  # A sentence with spans is a plain string in JSON.
        known["<str>"] = True
    elif value is not None:
        known[f"<{type(value).__name__}>"] = True
