"""A server that is lost, and comes back from a copy of its `backups` alone."""

import shutil
import stat
from contextlib import contextmanager

import pytest

from cli.web.hosting.register import DAY
from tests.cli.web.hosting.hosted import hosted
from tests.cli.web.hosting.library.visiting import backups_of, key_in, record, start
from tests.store.places import overwrite


@pytest.fixture
def recovered(tmp_path):
    @contextmanager
    def elsewhere():
        shutil.copytree(tmp_path / "data" / "backups", tmp_path / "new" / "backups")
        with hosted(tmp_path / "new") as new:
            yield new

    return elsewhere


def back_up(host):
    now = host.register.clock() + DAY
    host.register.clock = lambda: now
    host.hosting.stacks.back_up_due()
    host.hosting.register_copy.save()


def on(host, browser):
    same = host.browser()
    same.cookies = browser.cookies
    return same


def test_campaigns_people_and_seats_come_back(host, judge, key, recovered, tmp_path):
    ada, unused = host.player(key, "Ada"), host.invitation(key, "Bo")
    back_up(host)
    record(judge, key, "award Bo 5 tuesday")
    back_up(host)
    assert stat.S_IMODE((tmp_path / "data" / "backups" / "register.sqlite").stat().st_mode) == 0o600
    with recovered() as new:
        assert "tuesday" in on(new, ada).get(new.at(key, "Ada", "log")).text
        assert on(new, ada).get(new.at(key, "Judge")).status_code != 200
        assert backups_of(on(new, judge), key) == backups_of(judge, key)
        assert new.browser().post(unused).status_code != 303


def test_a_removed_device_leaves_the_copy_at_once(host, key, recovered):
    ada = host.player(key, "Ada")
    back_up(host)
    host.register.remove_device(host.device(ada).id)
    with recovered() as new:
        assert new.device(ada) is None


def test_what_cannot_come_back_is_named(host, judge, key, recovered, tmp_path, caplog):
    back_up(host)
    record(judge, key, "award Bo 5 tuesday")
    back_up(host)
    latest = max((tmp_path / "data" / "backups" / key).iterdir())
    overwrite(latest, 3, b"{}")
    young = key_in(start(judge, "Young"))
    host.hosting.register_copy.save()
    with recovered() as new:
        assert [seat.campaign for seat in new.register.seats_of(new.device(judge).person.id)] == [key]
        log = on(new, judge).get(new.at(key, "Judge", "log"))
        assert log.status_code == 200 and "tuesday" not in log.text
    assert f"Campaign {young} has no sound backup" in caplog.text
    assert f"{latest.name} is damaged" in caplog.text
