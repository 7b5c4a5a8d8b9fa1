"""A campaign's file is replaced under a program that has it open."""

import shutil

import pytest

from ledger import Campaign
from ledger.errors import StoreError
from ledger.store.mapper import as_row
from tests.table import Table


def award(campaign, amount=5, **options):
    return campaign.execute(campaign.command("award", who="Ada", amount=amount, reason="luck"), **options)


def moved_over(source, target):
    source.replace(target)


@pytest.fixture(params=[moved_over, shutil.copyfile])
def swap(request, heroes, tmp_path):
    """Puts a fork in the campaign's place."""
    heroes(f"fork {tmp_path / 'new.tmp'}")
    return lambda: request.param(tmp_path / "new.tmp", heroes.path)


def test_a_write_after_the_swap_belongs_to_the_campaign_that_is_there(heroes, swap):
    with Campaign.open(heroes.path) as campaign:
        award(campaign, 100)
        swap()
        assert award(campaign).entry.campaign == campaign.log.entry(1).campaign
    heroes.plays("verify => ok=true entries=4\nshow Ada => karma.earned=5")


def test_a_command_that_is_under_way_at_the_swap_stores_nothing(heroes, swap):
    with Campaign.open(heroes.path) as campaign:
        with pytest.raises(StoreError, match="was replaced while this was under way"):
            award(campaign, provided=lambda past: swap())
        award(campaign, 7)
    heroes.plays("verify => ok=true entries=4\nshow Ada => karma.earned=7")


def test_a_script_that_is_under_way_at_the_swap_stores_nothing(heroes, swap):
    def script(campaign):
        with campaign.staged() as draft:
            award(draft)
            swap()

    with Campaign.open(heroes.path) as campaign, pytest.raises(StoreError, match="was replaced"):
        script(campaign)
    heroes.plays("verify => ok=true entries=3")


def test_a_campaign_of_another_game_is_not_written_to(heroes, tmp_path):
    other = Table(tmp_path / "other.karma")
    other.script("init Other --system gurps\ncharacter add Ada")
    with Campaign.open(heroes.path) as campaign:
        award(campaign)
        other.path.replace(heroes.path)
        with pytest.raises(StoreError, match="replaced by a gurps campaign"):
            award(campaign)
    heroes.plays("verify => ok=true entries=2")


@pytest.fixture
def misfiled(heroes):
    """As the first release left it: entry 4 is in the chain under another id, and play went on."""
    with Campaign.open(heroes.path) as campaign:
        entry = award(campaign, 20, dry_run=True).entry
        campaign.store.append([as_row(entry._replace(campaign="0" * 32).sealed())])
    heroes("award Ada 30 later")
    return heroes


def test_verify_and_backup_advise_a_fork_that_keeps_every_entry(misfiled, tmp_path):
    for line in ("verify", f"backup {tmp_path / 'copy.karma'}"):
        said = misfiled.refused(line, because="Another campaign's id is on 1 entry, from entry 4")
        assert "`fork mended.karma`" in said
    mended = Table(tmp_path / "mended.karma")
    misfiled(f"fork {mended.path}")
    mended.plays("verify => ok=true entries=5\nshow Ada => karma.earned=50")


def test_damage_after_a_misfiled_entry_costs_only_the_entries_from_the_damage_on(misfiled, tmp_path):
    with Campaign.open(misfiled.path) as campaign:
        entry = award(campaign, dry_run=True).entry
        row = as_row(entry)
        campaign.store.append([row._replace(raw=row.raw.replace(b"luck", b"lock"))])
    assert "--as-of 5" in misfiled.call("verify").err
    rescued = Table(tmp_path / "rescued.karma")
    misfiled(f"fork {rescued.path} --as-of 5")
    rescued.plays("verify => ok=true entries=5")
