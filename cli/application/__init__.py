"""The one way in for every front end: who is acting, what they may do, and what they may be told."""

from cli.application.actors import Actor, Forbidden
from cli.application.outcomes import Asked, DieNeeded, Outcome, Previewed, Refused, Stale, Stored
from cli.application.requests import Presence, Request
from cli.application.service import Application

__all__ = [
    "Actor",
    "Application",
    "Asked",
    "DieNeeded",
    "Forbidden",
    "Outcome",
    "Presence",
    "Previewed",
    "Refused",
    "Request",
    "Stale",
    "Stored",
]
