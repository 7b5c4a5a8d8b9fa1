"""Whom a note is about, and mending words."""

import pytest

GAFF = 'character add Gaff --npc --stats "In Ex In In Gd Gd Ex"'


def numbers(table, line):
    return [entry["entry"] for entry in table(line)["entries"]]


def test_a_note_is_about_whoever_it_names_whole_under_any_name(heroes):
    heroes.script(f"""
        note "Someone called GAFF's boat"
        {GAFF}
        note "A gaffe at the ball"
        note "A boat slips away" --about Gaff
        character rename Gaff Hook
        note "Hook is back"
    """)
    assert numbers(heroes, "log --character Hook") == [4, 5, 7, 8, 9]
    assert numbers(heroes, "log --character Hook --last 2") == [8, 9]
    assert numbers(heroes, "log --character Hook --players --kind note") == [4, 7, 9]


@pytest.mark.parametrize(
    ("name", "text"), [("Zoë", "We met ZOË."), ("竜王", "昨日竜王が来た"), ("Dr. X", "dr. x!")]
)
def test_a_name_is_found_in_any_script(heroes, name, text):
    heroes.script(f'character rename Bo "{name}"\nnote "{text}"')
    assert numbers(heroes, f'log --character "{name}" --kind note') == [5]


def test_a_name_that_is_taken_again_means_its_new_bearer(heroes):
    heroes.script(f'{GAFF}\nnote "Gaff one"\ncharacter rename Gaff Hook\n{GAFF}\nnote "Gaff two"')
    assert numbers(heroes, "log --character Hook --kind note") == [5]


def test_a_note_a_penalty_and_a_defeat_can_be_filed_under_an_earlier_session(heroes):
    heroes.plays("""
        award party 100 start
        session start --absent Bo
        session end
        session start
        note forgotten --for-session 1
        penalize party 10 mess --for-session 1
        defeat Ada --for-session 1
        note never --for-session 9 => refused "no session 9"
        recap --session 1 => story.1.text=forgotten totals.#=1 totals.0.lost=35
        recap --session 2 => story.#=0
    """)


def test_reports_show_the_new_words_and_entry_shows_both(heroes):
    heroes.plays("""
        session start Dcoks => entry=4
        award party 10 "saved the dma"
        note "Bob waves"
        thread open Diner
        roll Ada agility --note opps
        reword 4 Docks
        reword 5 "saved the dam"
        reword 6 "Bo waves"
        reword 7 Dinner
        reword 8 oops
        recap => title=Docks story.0.text="Ada and Bo gain 10 Karma each: saved the dam"
        entry 5 => command.reason="saved the dam" first_wording="saved the dma"
        entry 5 --as-of 8 => command.reason="saved the dma" first_wording=null
        entry 8 => note=oops
        log --character Bo --kind note => entries.0.entry=6
        thread close Dinner
        revert 5 => refused "refers to entry 5"
        revert 10
        entry 5 => command.reason="saved the dma"
        reword 3 words => refused "no reason, note or title"
        audit => findings.#=0
    """)
    assert "Bo waves" in heroes.text("export --format csv")


def test_rewording_tells_players_nothing_that_the_entry_did_not(heroes):
    heroes.script(f"""
        {GAFF}
        award Gaff 10 plain
        note hidden --secret
        thread open Public
        reword 5 zebra
        reword 6 zebra
        reword 7 zebra --secret
    """)
    assert "zebra" not in heroes.text("log --players --json") + heroes.text("threads --players")
