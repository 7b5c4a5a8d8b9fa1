"""The verbs that use this computer's files, terminal or network. They start the front ends."""

from cli.verbs.verb import Tool
from ledger.registry import Registry

TOOLS = Registry[Tool]("tools", "cli")
