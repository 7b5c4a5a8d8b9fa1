import pytest

from cli.application.files.session_backups import finish_backups
from cli.web.hosting.library.backups import MOST_KEPT
from cli.web.hosting.library.stacks import RETRY_SECONDS
from cli.web.hosting.register import DAY
from ledger.errors import NoRoom
from tests.cli.web.hosting.library.visiting import backups_of, download, key_in, post, record, replace, start
from tests.store.places import overwrite, stored


@pytest.fixture
def later(host):
    """Lets so many seconds pass, and backs up what is then due."""

    def wait(seconds):
        now = host.register.clock() + seconds
        host.register.clock = lambda: now
        host.hosting.stacks.back_up_due()

    return wait


def test_a_campaign_is_backed_up_once_on_each_day_that_it_changes(judge, key, later, tmp_path):
    quiet = key_in(start(judge, "Quiet"))
    later(0)
    first = {campaign: backups_of(judge, campaign) for campaign in (key, quiet)}
    assert list(map(len, first.values())) == [1, 1]
    record(judge, key, "award Bo 5 tuesday")
    later(DAY - 1)
    assert backups_of(judge, key) == first[key]
    later(1)
    later(0)
    latest, *earlier = backups_of(judge, key)
    assert (earlier, backups_of(judge, quiet)) == (first[key], first[quiet])
    copy = download(judge, tmp_path / "backup.karma", backup=latest)
    assert copy("verify")["ok"] and copy.show("Bo", "karma.earned") == 45


def test_the_daily_round_stops_when_told(host, judge, key):
    host.hosting.stacks.back_up_due(lambda: True)
    assert not backups_of(judge, key)


def test_ending_a_session_backs_up_at_once(host, judge, key):
    record(judge, key, "session end")
    finish_backups()
    assert len(backups_of(judge, key)) == 1
    assert "The latest is from" in judge.get(host.at(key, "Judge", "downloads")).text


def test_old_backups_are_thinned_out_and_their_bytes_erased(host, judge, key, later, monkeypatch):
    monkeypatch.setattr("cli.web.hosting.library.backups.MOST_KEPT", most := MOST_KEPT // 2)
    vault, made = host.hosting.stacks.vault, set()
    for day in range(14):
        record(judge, key, f"note day-{day}")
        later(DAY)
        made.update(vault.listed("true"))
    kept = vault.listed("true")
    assert len(made) == 14 and len(kept) == most
    assert kept[:5] == sorted(made, reverse=True)[:5]
    for backup in made:
        with vault.opened(backup) as path:
            assert bool(path.exists() and path.read_bytes()) == (backup in kept)


def test_going_back_to_a_backup_keeps_the_players_and_the_later_play(host, judge, key, later, tmp_path):
    sam = host.player(key, "Ada")
    host.hosting.campaigns.pages_of(key).player_dice = True
    later(0)
    record(judge, key, "award Ada 500 a-slip")
    assert "is replaced" in replace(judge, file=key, backup=backups_of(judge, key)[0]).text
    [seat] = host.register.seats_of(host.device(sam).person.id)
    assert host.hosting.campaigns.pages_of(seat.campaign).player_dice
    log = sam.get(f"{seat.address}/log").text
    assert "saved the ferry" in log and "a-slip" not in log
    assert "a-slip" in download(judge, tmp_path / "old.karma", file=key).text("log")


def test_damage_spoils_no_backup_and_the_judge_is_offered_a_way_on(host, judge, key, later, tmp_path):
    other = key_in(start(judge, "Sound"))
    later(0)
    [good], location = backups_of(judge, key), host.hosting.stacks.stores.location(key)
    record(judge, key, "note tuesday", "note wednesday")
    record(judge, other, "note tuesday")
    overwrite(location, 3, bytes(stored(location, 3)).replace(b"Bo", b"Bu"))
    later(DAY)
    assert backups_of(judge, key) == [good] and len(backups_of(judge, other)) == 2
    page = judge.get("home/").text
    assert "Entry 3 was changed" in page and f'name="backup" value="{good}"' in page
    rescued = key_in(post(judge, "rescue", file=key))
    assert download(judge, tmp_path / "rescued.karma", file=rescued).show("Ada", "karma.earned") == 500
    assert "saved the ferry" in judge.get(f"{key_in(post(judge, 'restore', backup=good))}-judge/log").text


def test_a_failed_backup_is_told_and_tried_again_within_the_hour(host, judge, key, later, monkeypatch):
    def full(*_):
        raise NoRoom("The disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr(host.hosting.stacks.stores, "save_backup", full)
        later(0)
    pages = ("home/", host.at(key, "Judge"))
    assert all("The disk is full" in judge.get(page).text for page in pages)
    later(RETRY_SECONDS)
    assert backups_of(judge, key)
    assert not any("The disk is full" in judge.get(page).text for page in pages)
