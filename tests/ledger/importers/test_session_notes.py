"""A file of session notes brings titles, dates and notes, and nothing twice."""

import pytest

from ledger.importers.notes.reading import are_notes, read_notes
from tests.table import Table

NOTES = """# Salt Road

## Session 1: The Toll (6 March 2021)

The bridge was out, and Wren found a lantern
still burning under it.

- Tam promised the keeper a **new** rope.
- Nobody paid.

## Session 2 - Ash Ford
2021-03-13

The keeper came for the rope.
"""
IMPORT = "import - --answer public"
STATS = {"faserip": '--stats "Ty Ty Ty Ty Ty Ty Ty"', "gurps": "", "storypath": ""}


@pytest.fixture(params=STATS)
def noted(request, table):
    table.script(f"init Test --system {request.param}\ncharacter add Wren {STATS[request.param]}")
    table.text(IMPORT, NOTES)
    return table


def story(table, session):
    return [moment["text"] for moment in table(f"recap --session {session}")["story"]]


def test_notes_bring_sessions_with_their_titles_and_dates(noted):
    noted.plays("""
        recap --session 1 => "title=The Toll" date=2021-03-06 totals.#=0
        recap => session=2 "title=Ash Ford" date=2021-03-13
        dossier Wren => notes.#=1
        session start => events.0.number=3
        recap => story.#=0
        verify
    """)
    assert story(noted, 1) == [
        "The bridge was out, and Wren found a lantern still burning under it.",
        "Tam promised the keeper a new rope.",
        "Nobody paid.",
    ]


def test_the_same_notes_add_nothing_and_one_undo_takes_them_back(noted):
    entries = noted("status")["entries"]
    noted.text("import -", NOTES)
    noted.plays(f'status => entries={entries}\nundo\nrecap => refused "no session"')
    noted.text(IMPORT, NOTES)
    assert len(story(noted, 1)) == 3


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("a lantern", "two lanterns"),
        ("The keeper came for the rope.", "Everything burned."),
        ("- Nobody paid.\n", ""),
        ("- Nobody paid.\n", "- Nobody paid.\n- Nobody paid.\n- It rained.\n"),
        ("rope.\n- Nobody", "rope. Nobody"),
        ("lantern\nstill", "lantern\n\nstill"),
        (
            "- Nobody paid.\n\n## Session 2 - Ash Ford\n2021-03-13\n",
            "## Session 2: Ford, 2021-03-14\n- Nobody paid.\n",
        ),
    ],
)
def test_after_an_edit_the_campaign_says_what_the_file_does(noted, old, new):
    before = [story(noted, 1), story(noted, 2)]
    edited = NOTES.replace(old, new)
    noted.text(f"{IMPORT} --answer drop", edited)
    entries = noted("status")["entries"]
    noted.text(IMPORT, edited)
    assert noted("status")["entries"] == entries
    for chapter in read_notes(edited)[0]:
        assert sorted(story(noted, chapter.number)) == sorted(note.text for note in chapter.notes)
    noted.plays(f'recap => "title={chapter.title}" date={chapter.date}\nverify\nundo')
    assert [story(noted, 1), story(noted, 2)] == before


def test_a_note_that_the_file_lacks_stays_unless_it_is_dropped(noted):
    assert "Should it go?" in noted.text(IMPORT, NOTES.replace("Nobody paid.", "It rained."))
    assert story(noted, 1)[2:] == ["Nobody paid.", "It rained."]


def test_what_the_judge_has_changed_stands(noted):
    first, second, _ = (moment["entry"] for moment in noted("recap --session 1")["story"])
    noted.script(f"reword {first} Mended\nrevert {second}\nsession edit 1 --title Mine")
    noted.text(IMPORT, NOTES)
    assert story(noted, 1) == ["Mended", "Nobody paid."]
    noted.plays("recap --session 1 => title=Mine")


def test_another_players_notes_stand_beside_the_first(noted):
    noted.text(IMPORT, "Session 2\nI lost a boot.")
    noted.text(IMPORT, NOTES)
    assert story(noted, 2) == ["The keeper came for the rope.", "I lost a boot."]


@pytest.mark.parametrize(
    "secret",
    [
        "### GM notes\nThe zebra did it.\n#### Why\nA zebra's grudge.",
        "## Session 7 (GM only)\nThe zebra did it.",
        "Secret: the zebra did it.",
        "Secrets:\n- The zebra did it.",
        "It was ||the zebra||.",
        "<!--\nOne zebra.\n\nTwo zebras.\n-->",
        "%% One zebra.\n\nTwo zebras. %%",
    ],
)
def test_what_is_marked_as_the_judges_is_secret(noted, secret):
    noted.text(IMPORT, f"{NOTES}\n{secret}\n\n## Session 3\nA quiet night.")
    assert "zebra" in noted.text("log") and "zebra" not in noted.text("log --players")
    assert story(noted, 3) == ["A quiet night."]


def test_a_note_that_is_marked_later_is_hidden(noted):
    noted.text(IMPORT, NOTES.replace("- Tam", "- Secret: Tam"))
    assert "promised" not in noted.text("log --players")


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Session 4\nRain.", (4, "", "")),
        ("SESSION #4 - The Toll - March 6, 2021\nRain.", (4, "The Toll", "March 6, 2021")),
        (
            '**Episode Four: "The Toll"**\n*Played on Saturday, 6 March 2021*\n\nRain.',
            (4, "The Toll", "6 March 2021"),
        ),
        ("2021-03-06 \u2013 Session 4: The Toll\n=======\nRain.", (4, "The Toll", "2021-03-06")),
        ("---\ndate: 2021-03-06\n---\n# The Toll (Session 4)\n1. Rain.", (4, "The Toll", "2021-03-06")),
        ("## Session 4\nDate: 13/03/2021\nRain.\n# Cast\nWren", (4, "", "13/03/2021")),
        ("6 March 2021: The Toll\nRain.\n\n13 March 2021\nSun.", (None, "The Toll", "6 March 2021")),
    ],
)
def test_a_heading_has_many_shapes(text, found):
    chapter = read_notes(text)[0][0]
    assert are_notes(text) and (chapter.number, chapter.title, chapter.date) == found
    assert [note.text for note in chapter.notes] == ["Rain."]


@pytest.mark.parametrize(
    "text",
    [
        "Session 3 was the best so far.",
        "Session 1\n+20 saved the dam\n-5 late",
        "Session 1: +20 saved the dam\nSession 2: +5 helped",
        "Date,Amount,Reason\n2021-03-06,20,dam\n2021-03-13,5,cat",
    ],
)
def test_a_log_or_a_sentence_is_not_notes(text):
    assert not are_notes(text)


@pytest.mark.parametrize(
    ("opening", "secret"),
    [
        ("# GM notes", [True, False]),
        ("# The Toll: the Judge\u2019s session notes", [True, False]),
        ("# The Toll\n\nJudge's notes. Do not share.", [True, True]),
        ("# The Hidden City", [False, False]),
        ("Judge's notes: buy crisps", [False, False]),
        ("## GM notes\n\nBuy crisps.", [False, False]),
    ],
)
def test_the_sessions_of_a_file_that_is_titled_as_the_judges_are_secret(heroes, opening, secret):
    notes = "## Session 1\n\nA zebra did it.\n\n# For all\n\n## Session 2\n\nA heron saw it.\n"
    text = f"{opening}\n\n{notes}"
    asked = heroes.call("import - --dry-run", text)
    heroes.text(IMPORT, text)
    seen = heroes.text("log --players")
    assert [word not in seen for word in ("zebra", "heron")] == secret
    assert ("May the players read" in asked.out) != all(secret)


@pytest.mark.parametrize("more", ["\nIt rained.", "\n## Session 3: The Robot Mayor"])
def test_nothing_unmarked_is_stored_until_the_judge_says_who_may_read_it(noted, more):
    seal = noted("status")["seal"]
    refused = noted.call("import -", NOTES + more)
    assert refused.status == 1 and "May the players read these notes" in refused.err
    assert noted("status")["seal"] == seal


def test_notes_that_are_kept_secret_tell_players_nothing_even_by_a_title(tmp_path):
    def told(word):
        twin = Table(tmp_path / f"{word}.karma")
        twin("init Test")
        twin.text("import - --answer secret", f"Session 1: The {word}\nThe {word} did it.")
        assert f"The {word} did it." in twin.text("log")
        return twin.text("log --players") + str(twin("recap --session 1")["title"]) + str(story(twin, 1))

    assert told("zebra") == told("heron")


def test_each_file_of_an_import_has_its_own_readers(heroes, tmp_path):
    (mine := tmp_path / "mine.md").write_text("# GM notes\n## Session 1: Zebra\nA zebra did it.")
    (theirs := tmp_path / "theirs.md").write_text("## Session 2\nA heron saw it.")
    heroes(f"import {mine} {theirs} --answer public")
    seen = heroes.text("log --players").lower()
    assert "heron" in seen and "zebra" not in seen
