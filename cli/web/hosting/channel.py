"""The Judge's page for playing on Discord."""

from anyio import to_thread
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from cli.application.files.channels import CODE_SECONDS, BotStatus, ChannelClaim
from cli.application.files.records import Records
from cli.web.judge.host import Host
from cli.web.pages.markup import render
from cli.web.pages.renderer import Page
from cli.web.server.forms import posted


class ChannelPage:
    """`records` are the campaign's, and `shared` those of the whole host."""

    def __init__(self, host: Host, records: Records, shared: Records) -> None:
        self._host = host
        self._claim = ChannelClaim(records)
        self._shared = shared

    async def answer(self, request: Request) -> Response:
        typed = await posted(request) if request.method == "POST" else {}
        if "release" in typed:
            await to_thread.run_sync(self._claim.release)
            return RedirectResponse("discord", 303)
        return await to_thread.run_sync(self._page, "code" in typed)

    def _page(self, with_code: bool) -> Response:
        invitation = BotStatus.kept_in(self._shared).invitation
        place, trouble = self._claim.standing()
        body = render(
            "hosting/discord",
            invitation=invitation,
            code=self._claim.offer() if with_code and invitation else "",
            minutes=CODE_SECONDS // 60,
            place=place,
            trouble=trouble,
        )
        with self._host.pool.borrowed() as campaign:
            return self._host.judges_page(campaign, Page("Discord", "discord", body))
