from contextlib import closing

from cli.application.files import campaign_pool
from cli.application.files.campaign_pool import CampaignPool


def lent_by(pool):
    with pool.borrowed() as campaign:
        assert pool.view(campaign, False).state.name == "Night Watch"
        return campaign


def test_of_all_pools_the_campaign_that_was_idle_longest_makes_room(table, monkeypatch):
    monkeypatch.setattr(campaign_pool, "MOST_IDLE", 2)
    monkeypatch.setattr(campaign_pool, "_idle", {})
    table('init "Night Watch"')
    busy, quiet, new = (CampaignPool(str(table.path)) for _ in range(3))
    with closing(busy), closing(quiet), closing(new):
        kept, dropped = lent_by(busy), lent_by(quiet)
        assert lent_by(busy) is kept is not dropped
        lent_by(new)
        assert lent_by(busy) is kept
        assert lent_by(quiet) is not dropped
    assert not campaign_pool._idle
