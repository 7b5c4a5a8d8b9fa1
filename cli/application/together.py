"""Several requests that are stored together or not at all, such as a session's last awards and its end."""

from collections.abc import Sequence

from cli.application.files.backups import back_up_meanwhile
from cli.application.outcomes import Refused, Stored
from cli.application.requests import Presence, Request
from cli.application.service import Application
from cli.application.submission import BACKUP_PATIENCE
from ledger.common.sessions import EndSession


def submit_together(application: Application, requests: Sequence[Request]) -> Stored:
    """The last one's outcome. Nobody is asked anything, and the first refusal is raised.

    The last one's key stands for them all, so once it has been used the others are not stored again.
    """
    campaign, key = application.campaign, requests[-1].remarks.get("key")
    with campaign.staged() as draft:
        drafting = Application(draft, application.actor)
        if key and any(draft.history().entries(tag=f"key:{key}", struck=True)):
            requests = requests[-1:]
        for request in requests:
            outcome = drafting.submit(request._replace(presence=Presence.NOBODY, dry_run=False))
            if isinstance(outcome, Refused):
                raise outcome.error
        assert isinstance(outcome, Stored)
        # A reply is made as it is read, which has to be before the draft closes.
        reply = outcome.reply._replace(blocks=list(outcome.reply.blocks))
    if isinstance(request.command, EndSession) and campaign.location and not outcome.repeated:
        back_up_meanwhile(campaign.location, BACKUP_PATIENCE)
    return outcome._replace(reply=reply)
