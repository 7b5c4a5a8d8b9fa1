from msgspec.structs import replace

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


def test_a_journal_that_plays_through_does_not_say_that_nothing_was_stored(heroes, copy):
    journal = heroes.text("export --format journal")
    assert "--dry-run" in journal
    assert "nothing was stored" not in copy.text("run -", journal)
    assert "nothing was stored" in copy.text("run -", journal.splitlines()[-1])
