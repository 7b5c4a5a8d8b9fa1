"""Whose turn it is. The turns here are long, so that nothing depends on the clock."""

import asyncio
import math
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from cli.web.pages.routes import ROUTES
from cli.web.server import queues
from cli.web.server.queues import Queue, Work
from ledger import progress
from tests.cli.web.serving import serving

PATIENCE = 30


@pytest.fixture
def works(monkeypatch):
    monkeypatch.setattr(queues, "TURN", PATIENCE)
    monkeypatch.setattr(queues, "LONGEST_WAIT", PATIENCE)
    urgent = Work(3, 12)
    return urgent, Work(3, 12, [urgent])


async def while_held(held, other, seconds=PATIENCE):
    """The order of events when a job of `other` work arrives while one of `held` is under way."""
    events, begun, released = [], Event(), Event()

    def hold():
        begun.set()
        released.wait(PATIENCE)
        events.append("held")

    holding = asyncio.create_task(Queue(held).run(hold))
    await asyncio.to_thread(begun.wait, PATIENCE)
    arriving = asyncio.create_task(Queue(other).run(events.append, "other"))
    await asyncio.wait([arriving], timeout=seconds)
    released.set()
    await asyncio.gather(holding, arriving)
    return events


def test_a_page_waits_for_a_write_and_for_the_page_before_it(works):
    writing, reading = works
    assert asyncio.run(while_held(writing, reading, 0.1)) == ["held", "other"]
    assert asyncio.run(while_held(reading, reading, 0.1)) == ["held", "other"]


def test_a_write_waits_only_for_the_write_before_it(works):
    writing, reading = works
    assert asyncio.run(while_held(reading, writing)) == ["other", "held"]
    assert asyncio.run(while_held(writing, writing, 0.1)) == ["held", "other"]


@pytest.mark.parametrize("limit", ["TURN", "LONGEST_WAIT"])
def test_a_write_that_is_stuck_does_not_stop_the_pages(works, monkeypatch, limit):
    monkeypatch.setattr(queues, limit, 0.01)
    assert asyncio.run(while_held(*works)) == ["other", "held"]


@pytest.mark.parametrize("kind", [0, 1], ids=["write", "page"])
def test_a_job_that_is_stuck_does_not_stop_the_next(works, monkeypatch, kind):
    monkeypatch.setattr(queues, "TURN", 0.01)
    assert asyncio.run(while_held(works[kind], works[kind])) == ["other", "held"]


def test_pages_do_not_pile_up_while_writes_keep_cutting_into_their_turns(works, monkeypatch):
    monkeypatch.setattr(queues, "TURN", 0.01)
    writing, reading = works
    monkeypatch.setattr(reading, "politely", lambda job, *arguments: job(*arguments))
    monkeypatch.setattr(writing, "_busy_until", math.inf)
    assert asyncio.run(while_held(reading, reading, 0.1)) == ["held", "other"]


def test_long_work_stands_aside_in_the_middle(works):
    writing, studying = works
    events, begun, arrived, finished = [], Event(), Event(), Event()

    def study():
        begun.set()
        arrived.wait(PATIENCE)
        progress.give_way()
        events.append("study")
        finished.set()

    def write():
        arrived.set()
        finished.wait(0.1)
        events.append("write")

    async def both():
        studied = asyncio.create_task(Queue(studying).run(study))
        await asyncio.to_thread(begun.wait, PATIENCE)
        await asyncio.gather(Queue(writing).run(write), studied)

    asyncio.run(both())
    assert events == ["write", "study"]


@pytest.mark.parametrize("address", ["replay", "audit", "log?upto=3", "sheet?name=Ada&at=3"])
@pytest.mark.usefixtures("works")
def test_the_table_does_not_wait_for_a_page_that_is_looked_up(evening, tmp_path, monkeypatch, address):
    name, begun, released = address.partition("?")[0], Event(), Event()
    draw = ROUTES[name]

    def slowly(pages, query):
        begun.set()
        released.wait(PATIENCE)
        return draw(pages, query)

    monkeypatch.setitem(ROUTES, name, slowly)
    with serving(evening.path, tmp_path / "links") as served, ThreadPoolExecutor() as devices:
        slow = devices.submit(served.get, "Players", address)
        assert begun.wait(PATIENCE)
        try:
            assert served.get("Ada", timeout=PATIENCE / 2).status_code == 200
        finally:
            released.set()
        assert slow.result().status_code == 200
