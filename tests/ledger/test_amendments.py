def test_undo_steps_back_to_the_beginning_and_no_further(heroes):
    heroes.plays("""
        undo
        undo
        status => characters.#=0
        undo => refused nothing
        redo
        status => characters.#=1
    """)


def test_undo_says_what_it_struck(heroes):
    heroes("award Ada 5 punctual")
    assert heroes.text("undo").splitlines() == [
        "#5 Struck #4: Ada gains 5 Karma: punctual",
        "    Ada: earned 5 -> 0",
    ]


def test_any_other_write_clears_redo(heroes):
    heroes.plays("award Ada 5 x\nundo\nnote later\nredo => refused 'nothing to redo'")


def test_undo_takes_back_a_revert(heroes):
    heroes.plays("""
        award Ada 5 x
        award Bo 7 y
        revert 4
        undo
        show Ada => karma.earned=5
        redo
        show Ada => karma.earned=0
        revert 4 => refused already
        revert 6
        show Ada => karma.earned=5
    """)
    assert "#7 Struck #6: the revert of #4" in heroes.text("log --all")


def test_a_revert_is_refused_if_a_later_outcome_would_differ(heroes):
    heroes.plays("""
        award Bo 100 savings
        roll Bo A --need yellow -k 60 -d 30 => rolls.0.success=true
        revert 4 => refused "entry 5" correct
        revert 3 => refused "entry 4"
        damage Ada 70
        damage Ada 10 -d 99,1
        revert 6 => refused "entry 7"
    """)


def test_a_session_cannot_be_reverted_from_under_its_entries(heroes):
    heroes.plays("session start\naward Ada 5 x\nrevert 4 => refused session")


def test_an_undone_seeded_roll_does_not_foretell_the_next(heroes):
    faces = set()
    for _ in range(5):
        faces.add(heroes("roll Ada A")["rolls"][0]["die"])
        heroes("undo")
    assert len(faces) > 1


def test_a_repeated_key_gives_the_first_answer_even_when_struck(heroes):
    first = heroes("roll Ada A -k 10 --id one")
    heroes.script("character rename Ada Ava\nundo\nundo")
    assert heroes("roll Ada A -k 10 --id one") == first
    assert heroes("status")["entries"] == 7
    heroes.refused("roll Bo A --id one", because="entry 4")


def test_a_repeated_undo_with_a_key_undoes_once(heroes):
    heroes.plays(
        "award Ada 5 x\naward Ada 7 y\nundo --id u\nundo --id u => entry=6\nshow Ada => karma.earned=5"
    )


def test_a_repeat_of_a_struck_entry_says_that_it_does_not_stand(heroes):
    heroes("award Ada 5 patrol --id k")
    assert "struck" not in heroes.call("award Ada 5 patrol --id k").err
    heroes("undo")
    assert "has since been struck" in heroes.call("award Ada 5 patrol --id k").err
