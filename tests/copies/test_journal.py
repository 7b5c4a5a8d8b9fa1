import pytest
from msgspec.structs import replace

from tests.compatibility.released import RELEASES, released
from tests.copies.campaigns import PLAIN, entries, played, state


def lasting(entry):
    """Everything but the time, the chain, and how each die came by its face."""
    faces = [replace(die, source="") for die in entry.dice]
    return entry._replace(campaign="", time="", prev="", hash="", raw=b"", salt="", dice=faces)


def assert_replays(original, copy):
    copy.text("run -", original.text("export --format journal"))
    assert list(map(lasting, entries(copy))) == list(map(lasting, entries(original)))


def test_journal_of_generated_play_makes_the_same_entries(generated, copy):
    assert_replays(generated, copy)


def test_journal_keeps_hostile_text_strikes_renames_and_remarks(awkward, copy):
    assert_replays(awkward, copy)


def test_journal_speaks_of_names_not_ids(awkward):
    journal = awkward.text("export --format journal")
    assert 'character rename Ada "Lady Volt"' in journal
    assert "@2" not in journal


def test_journal_uses_an_id_where_a_name_was_taken_again(tmp_path, copy):
    script = f"""
        init Test
        character add Thug --minion {PLAIN}
        character retire Thug
        character add Thug --minion {PLAIN}
        dice d6 --for @2
        dice d6 --for Thug
    """
    assert_replays(played(tmp_path / "a.karma", script), copy)


def test_journal_needs_no_file_of_rules(tmp_path, copy):
    rules = tmp_path / "ours.toml"
    rules.write_text('without = ["crimes.robbery"]\n[clock]\nturn = 10\n')
    original = played(tmp_path / "a.karma", f"init Test --rules {rules}")
    rules.unlink()
    assert_replays(original, copy)


def test_replay_that_diverges_fails_and_stores_nothing(awkward, copy):
    journal = awkward.text("export --format journal").replace("award Ada 7 ", "award Ada 8 ")
    result = copy.call("run -", journal)
    assert result.status == 1
    assert "gap +1" in result.err
    assert not copy.path.exists()


def test_journal_as_of_a_point_ends_there(awkward, copy):
    copy.text("run -", awkward.text("export --format journal --as-of 16"))
    assert copy("status")["characters"] == awkward("status --as-of 16")["characters"]


def test_journal_of_a_fork_keeps_the_numbers_of_skipped_entries(heroes, copy, tmp_path):
    heroes.script("roll Ada agility --karma 10\nrules set dice=ask\nnote after")
    assert heroes(f"fork {copy.path} --set dice=roll")["skipped"]
    assert state(played(tmp_path / "again.karma", copy.text("export --format journal"))) == state(copy)


def test_journal_may_end_on_an_open_roll(heroes, copy):
    heroes("roll Ada agility --need yellow --karma ask --dice 45")
    heroes.refused("award Ada 5 meanwhile", because="open roll")
    assert_replays(heroes, copy)


def test_a_journal_that_plays_through_ends_by_saying_what_was_stored(heroes, copy):
    heroes('session start "The Dam" --date 1986-05-01')
    journal = heroes.text("export --format journal")
    result = copy.call("run -", journal)
    assert "nothing was stored" not in result.out.lower()
    assert " ".join(result.out.split()).endswith(
        f'Restored 4 entries to {copy.path}. It ends during session 1, "The Dam", of 1986-05-01.'
    )
    assert result.err == ""
    check = next(line for line in journal.splitlines() if line.startswith("check"))
    assert "nothing was stored" in copy.text("run -", check)


def test_a_journal_that_is_cut_at_any_byte_is_refused(tmp_path, copy):
    script = "init Tëst --system gurps\ncharacter add Zoë\naward Zoë 10 'a long día'\nsession start"
    journal = played(tmp_path / "a.karma", script).text("export --format journal").encode().rstrip()
    head, tail = journal.index(b"--set") + 40, journal.index(b"  # 1\n") - 20
    checks = journal.index(b"\ncheck") + 40
    ends = [at + side for at, byte in enumerate(journal) if byte == ord("\n") for side in (0, 1)]
    for length in {*range(head), *range(tail, checks), *range(len(journal) - 50, len(journal)), *ends[::9]}:
        result = copy.call("run -", journal[:length])
        assert (result.status, result.out) == (1, ""), journal[:length][-60:]
        assert "stops short" in result.err, journal[:length][-60:]
        assert not copy.path.exists()


def test_a_journal_that_stops_short_runs_if_it_is_said_to_be_edited(heroes, copy):
    short = heroes.text("export --format journal").partition("character add Bo")[0]
    refusal = copy.call("run -", short).err
    assert "holds 2 of its 3 entries" in refusal and "--edited" in refusal
    assert "Restored 2 entries" in copy.text("run - --edited", short)


def test_a_journal_that_lost_a_line_from_its_middle_is_refused(heroes, copy):
    heroes("note hello")
    journal = heroes.text("export --format journal").replace("note hello", "#")
    assert "holds 3 of its 4 entries" in copy.call("run -", journal).err


def test_a_bad_line_in_a_whole_journal_is_named(heroes, copy):
    journal = heroes.text("export --format journal").replace("character add Bo", "charcter add Bo")
    assert "charcter" in copy.call("run -", journal).err


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize("end", ["  # 5\n", "  # 5", ""])
def test_a_released_journal_that_stops_short_is_run_with_a_warning(copy, release, end):
    result = copy.call(
        "run - --json", released("gurps.journal.gz", release).decode().split("  # 5\n")[0] + end
    )
    assert (result.status, len(result.out.splitlines())) == (0, 5)
    assert "stops short: it holds 5 of its" in result.err


@pytest.mark.parametrize("release", RELEASES)
def test_a_whole_released_journal_gets_no_warning(copy, release):
    result = copy.call("run -", released("gurps.journal.gz", release))
    assert (result.status, result.err) == (0, "")


def test_an_empty_script_leaves_a_campaign_as_it_is(heroes):
    assert heroes.call("run -", "# Nothing yet.\n") == (0, "", "")
