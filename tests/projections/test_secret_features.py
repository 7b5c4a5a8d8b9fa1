"""When the secret words on a hero's sheet become known, and how the Judge's reports mark what is not."""

import pytest

from tests.projections.test_secrets import STATS


def seen(table, path, reader="--players"):
    return table(f"show Ada {reader}")[path]


@pytest.fixture
def gifted(heroes):
    heroes("character edit Ada --note x --power Xyzzy=Gd --real-name Quill --secret")
    return heroes


def test_a_secret_power_is_known_once_it_is_used_in_public_and_until_that_is_undone(gifted):
    gifted("roll Ada Xyzzy -d 50 --secret")
    assert "Xyzzy" not in seen(gifted, "powers")
    gifted("roll Ada Xyzzy -d 50")
    assert "Xyzzy" in seen(gifted, "powers") and not seen(gifted, "real_name")
    assert "Xyzzy" not in seen(gifted, "powers", "--players --as-of 5")
    gifted("undo")
    assert "Xyzzy" not in gifted.text("show Ada --players") + gifted.text("log --all --players --json")


def test_revealing_an_entry_shows_its_words_to_those_who_are_told(gifted):
    gifted("reveal 4 --whisper Ada")
    assert seen(gifted, "real_name", "--as-player Ada") == "Quill"
    assert not seen(gifted, "real_name", "--as-player Bo")
    gifted("reveal 4")
    assert seen(gifted, "real_name") == "Quill"
    gifted("hide 4")
    assert not seen(gifted, "real_name", "--as-player Ada")


def test_a_whispered_stunt_is_on_that_players_sheet_alone(heroes):
    heroes.script(
        "character edit Ada --note x --power Glide=Gd\nstunt add Ada Xyzzy --power Glide --whisper Ada"
    )
    assert "Xyzzy" in seen(heroes, "stunts", "--as-player Ada")
    assert "Xyzzy" not in seen(heroes, "stunts", "--as-player Bo")


def test_a_secret_real_name_leaves_players_the_public_one(gifted):
    gifted.script(
        "character edit Ada --note x --real-name Jo\ncharacter edit Ada --note x --real-name Plugh --secret"
    )
    assert seen(gifted, "real_name") == "Jo"


def test_an_effect_that_was_once_public_can_return_in_secret(heroes):
    add = "effect add Ada Agility --cs -1 --name Poisoned"
    heroes.script(f"{add}\nroll Ada A -d 50\neffect end Ada Poisoned\n{add} --secret\nroll Ada A -d 50")
    assert seen(heroes, "effects") == {}
    told = heroes.text("log --last 1 --players")
    assert "an effect" in told and "Poisoned" not in told


def test_a_stunt_in_public_makes_its_secret_power_known(gifted):
    gifted.script("stunt add Ada Dive --power Xyzzy --secret\naward Ada 200 x\nstunt try Ada Dive -d 50")
    assert seen(gifted, "stunts")["Dive"]["power"] in seen(gifted, "powers")


def test_armor_from_a_secret_power_keeps_its_number(gifted):
    gifted("character edit Ada --note x --armor Xyzzy --secret")
    assert seen(gifted, "armor") == 10 and "Xyzzy" not in gifted.text("why Ada armor --players")


def test_the_sites_replay_shows_a_power_from_its_first_public_use(gifted, tmp_path):
    gifted("roll Ada Xyzzy -d 50")
    gifted.text(f"export --format html --players -o {tmp_path}/site")
    frames = "".join(file.read_text("utf-8") for file in tmp_path.glob("site/frames-*.js"))
    assert "powers.Xyzzy" in frames or frames.count("Xyzzy") > 1


def test_players_see_a_struck_entrys_numbers_without_its_reason(heroes):
    heroes.script("award Ada 7 xyzzy --note plugh\nundo")
    assert "Struck #4: Ada gains 7 Karma: award" in heroes.text("log --all --players")
    heroes("redo")
    assert "xyzzy" in heroes.text("log --players")


@pytest.mark.parametrize(
    ("line", "marked"),
    [
        ("show Ada", "Players do not see Xyzzy and the real name. [secret]"),
        ("show Spy", "Players do not know of Spy. [secret]"),
        ("show Plugh", "Players know Plugh as Bo. [secret]"),
        ("status", "Spy (NPC) [secret]"),
        ("statement Ada", "a bribe [secret]"),
        ("why Ada earned", "a bribe [secret]"),
        ("dossier Spy", "Spy is the mayor [secret]"),
        ("briefing", "Spy is the mayor [secret]"),
        ("briefing", "At large\nSpy [secret]"),
    ],
)
def test_the_judges_reports_mark_what_is_secret(gifted, line, marked):
    gifted.script(f"""
        session start
        character add Spy {STATS} --npc --secret
        character rename Bo Plugh --secret
        note "Spy is the mayor" --secret
        award Ada 5 "a bribe" --secret
        session end
    """)
    assert marked in gifted.text(line)


@pytest.mark.parametrize("whisper", ["", "--whisper Ada"])
@pytest.mark.parametrize("line", ["note", "award Ada 5", "thread open", "session start"])
def test_an_entry_is_revealed_in_the_words_that_it_then_has(table, line, whisper):
    table("init Test --system gurps")
    table.script(f"character add Ada\n{line} xyzzy --secret\nreword 3 dawn\nreveal 3 {whisper}")
    table("reword 3 plugh --secret")
    told = "".join(
        table.text(f"{report} --as-player Ada") for report in ("log", "log --json", "status", "threads")
    )
    assert "dawn" in told and "xyzzy" not in told and "plugh" not in told
    assert ("dawn" in table.text("log --players")) == (not whisper)


@pytest.mark.parametrize("mend", ["reword 6 Plugh", "revert 6 --note slip", "undo"])
@pytest.mark.parametrize("asked", ["thread open Xyzzy --promise Ada", "note Xyzzy", "award Ada 5 Xyzzy"])
def test_an_approval_does_not_repeat_words_that_were_taken_back(heroes, asked, mend):
    heroes.script(f'session start\nrequest Ada "{asked}"\napprove 5 --everyone\n{mend}')
    reports = ("log --all", "audit", "entry 6", "recap", "requests")
    read = "".join(heroes.text(f"{it} --players{form}") for it in reports for form in ("", " --json"))
    assert "Xyzzy" not in read and ("Plugh" in read) == ("Plugh" in mend)
