"""`verify` as a page: the chain, the books and a kept seal. Caches that disagree are made again."""

from starlette.requests import Request
from starlette.responses import Response

from cli.web.judge.host import Host
from cli.web.judge.messages import worded
from cli.web.pages.markup import render
from cli.web.pages.renderer import Page
from cli.web.server.forms import posted
from cli.web.server.queues import Queue
from ledger.integrity.damage import open_and_verify
from ledger.integrity.verifier import Verdict
from ledger.integrity.verify import last_seal_in, merged_seal

MOST_FAULTS_SHOWN = 5
DIGITS_OF_A_SEAL = 64


async def verifying(host: Host, queue: Queue, request: Request) -> Response:
    pasted = (await posted(request)).get("seal", "").strip() if request.method == "POST" else None
    return await queue.run(_page, host, pasted)


def _page(host: Host, pasted: str | None) -> Response:
    seal = last_seal_in(pasted or "")
    no_seal = bool(pasted and not seal)
    verdict, rebuilt = (None, False) if pasted is None or no_seal else _verified(host, seal)
    body = render(
        "judge/verify",
        verdict=verdict,
        rebuilt=rebuilt,
        faults=verdict and [worded(fault) for fault in verdict.faults[:MOST_FAULTS_SHOWN]],
        merged=verdict and verdict.seal_merged_as and merged_seal(verdict),
        seal=seal,
        no_seal=no_seal,
        cut_short=verdict and seal and len(seal.partition(":")[2]) < DIGITS_OF_A_SEAL,
        pasted=pasted if no_seal else "",
    )
    with host.pool.borrowed() as campaign:
        return host.judges_page(campaign, Page("Check the record", "audit", body), 422 if no_seal else 200)


def _verified(host: Host, seal: str | None) -> tuple[Verdict, bool]:
    """With whether the caches were rebuilt."""
    with open_and_verify(host.pool.location, seal) as (verdict, _):
        if not verdict.cache_faults:
            return verdict, False
    with open_and_verify(host.pool.location, rebuild=True) as (afresh, _):
        host.pool.close()  # The open campaigns may have been read from the old caches.
    with open_and_verify(host.pool.location, seal) as (verdict, _):
        return verdict, afresh.ok
