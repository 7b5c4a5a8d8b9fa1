"""The several entries of one intention, such as a session's last awards and its end."""

from collections.abc import Sequence

from cli.application.files.session_backups import back_up_if_ended
from cli.application.outcomes import Refused, Stored
from cli.application.requests import Presence, Request
from cli.application.service import Application
from cli.application.submission import BACKUP_PATIENCE
from ledger.errors import Refusal
from projections.document import Line


def submit_together(application: Application, requests: Sequence[Request]) -> Stored:
    """Stores all or none, as a batch that one Undo takes back. Gives the last one's outcome.

    Nobody is asked anything, and the first refusal is raised. The last one's key names the whole batch.
    """
    campaign, key = application.campaign, requests[-1].remarks.get("key")
    with campaign.staged() as draft:
        drafting, history = Application(draft, application.actor), draft.history()
        earlier = history.keyed(key)
        if earlier and earlier.number - (earlier.batch or earlier.number) != len(requests) - 1:
            raise Refusal(f'The key "{key}" belongs to other commands.', field="key")
        for place, request in enumerate(requests, 1):
            remarks = {**request.remarks, "batch": history.number + 1}
            if key and place < len(requests):
                remarks["key"] = f"{key}.{place}"
            outcome = drafting.submit(
                request._replace(remarks=remarks, presence=Presence.NOBODY, dry_run=False)
            )
            if isinstance(outcome, Refused):
                raise outcome.error
        assert isinstance(outcome, Stored)
        # A reply is made as it is read, which has to be before the draft closes.
        reply = outcome.reply._replace(blocks=list(outcome.reply.blocks))
    if not outcome.repeated and (warning := back_up_if_ended(campaign, history.number, BACKUP_PATIENCE)):
        reply = reply._replace(blocks=[*reply.blocks, Line(warning, "warn")])
    return outcome._replace(reply=reply)
