"""What a crash leaves of a campaign that was being made or deleted."""

import subprocess
import sys
from pathlib import Path

import pytest

from cli.web.hosting.library.stacks import MAKING_SECONDS
from ledger.campaign import Campaign
from ledger.copies.backup import backup
from ledger.errors import Refusal, StoreError
from ledger.store import is_url
from tests.cli.web.hosting.library.visiting import post

DIES_MEANWHILE = "import os, sys, ledger.store as s; s.create_store(sys.argv[1], lambda store: os._exit(9))"


class Crash(BaseException):
    """Nothing cleans up after it."""


def crash(*_):
    raise Crash


def lying_about(host):
    """The names of all files or schemas but the register's."""
    stores = host.hosting.stacks.stores
    if is_url(stores.prefix):
        return host.register.query("SELECT nspname FROM pg_namespace WHERE nspname LIKE 'campaign%'")
    return sorted(path for path in Path(stores.secret).glob("*/*") if path.name != "register.sqlite")


def sweep_after(host, seconds):
    now = host.register.clock() + seconds
    host.register.clock = lambda: now
    host.hosting.stacks.sweep()


def copy_to(location, source):
    with Campaign.open(source) as campaign:
        backup(campaign.store, location)


def test_a_delete_that_was_cut_short_is_finished(host, judge, key, monkeypatch):
    stacks = host.hosting.stacks
    post(judge, "back-up", file=key)
    with monkeypatch.context() as patch, pytest.raises(Crash):
        patch.setattr(stacks.stores, "erase", crash)
        stacks.delete(key)
    assert lying_about(host)
    stacks.sweep()
    assert not lying_about(host) and not host.register.query("SELECT 1 FROM unlisted")


@pytest.mark.parametrize("whole", [False, True])
def test_a_campaign_whose_maker_died_is_erased(host, judge, night_watch, whole):
    def make(location):
        if whole:
            copy_to(location, night_watch)
        else:
            assert (
                subprocess.run([sys.executable, "-c", DIES_MEANWHILE, location], check=False).returncode == 9
            )
        assert lying_about(host) or (is_url(location) and not whole)  # PostgreSQL rolls that back.
        crash()

    with pytest.raises(Crash):
        host.hosting.stacks.add(host.device(judge).person, make)
    sweep_after(host, MAKING_SECONDS)
    assert not lying_about(host)


def test_one_that_is_being_made_and_what_the_owner_put_there_are_left_alone(host, judge, night_watch):
    stacks = host.hosting.stacks
    copy_to(stacks.stores.location("0123456789ab"), night_watch)

    def make(location):
        copy_to(location, night_watch)
        sweep_after(host, MAKING_SECONDS - 60)

    key = stacks.add(host.device(judge).person, make)
    sweep_after(host, 2 * MAKING_SECONDS)
    assert len(lying_about(host)) == 2 and "Ada" in judge.get(f"{key}-judge/").text


def test_one_that_was_swept_under_a_slow_maker_is_never_listed(host, judge, night_watch):
    def make(location):
        copy_to(location, night_watch)
        sweep_after(host, MAKING_SECONDS)

    with pytest.raises(Refusal, match="too long"):
        host.hosting.stacks.add(host.device(judge).person, make)
    assert not host.register.query("SELECT 1 FROM campaigns") and not lying_about(host)


def test_one_that_cannot_be_erased_is_tried_again(host, judge, key, monkeypatch):
    def failing(_):
        raise StoreError("The disk cannot be used.")

    with monkeypatch.context() as patch:
        patch.setattr(host.hosting.stacks.stores, "erase", failing)
        post(judge, "delete", file=key, word="delete")
        host.hosting.stacks.sweep()
    assert lying_about(host)
    host.hosting.stacks.sweep()
    assert not lying_about(host)
