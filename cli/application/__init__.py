"""The one way in for every front end: who is acting, what they may do, and what they may be told."""

from cli.application.actors import Actor, Forbidden
from cli.application.outcomes import Asked, DieNeeded, Outcome, Previewed, Refused, Stored
from cli.application.requests import Request
from cli.application.service import Application
from cli.application.staleness import Stale

__all__ = [
    "Actor",
    "Application",
    "Asked",
    "DieNeeded",
    "Forbidden",
    "Outcome",
    "Previewed",
    "Refused",
    "Request",
    "Stale",
    "Stored",
]
