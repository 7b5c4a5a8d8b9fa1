"""GURPS on the web page."""

from cli.verbs.forms import Kit
from projections.gurps.stunts import stunt_history

KIT = Kit(
    "Links",
    history=lambda view, who: stunt_history(view, who).blocks,
)
