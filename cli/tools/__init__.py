"""The verbs that use this computer's files, terminal or network. They start the front ends."""

from functools import partial
from importlib import import_module

from cli.verbs.catalog import Tools
from cli.verbs.verb import Verb

# Each verb's module, which defines `VERB`.
_MODULES = {
    "init": "campaigns.init",
    "demo": "campaigns.demo",
    "backup": "campaigns.backup",
    "fork": "campaigns.fork",
    "merge": "campaigns.merge",
    "verify": "campaigns.verify",
    "export": "files.export",
    "import": "files.import_",
    "statement": "files.statement",
    "run": "run",
    "play": "play",
    "replay": "replay",
    "completion": "completion",
    "open": "open",
    "serve": "serve",
    "discord": "discord",
}


def _load(module: str) -> Verb:
    verb: Verb = import_module(f"cli.tools.{module}").VERB
    return verb


TOOLS: Tools = {name: partial(_load, module) for name, module in _MODULES.items()}
