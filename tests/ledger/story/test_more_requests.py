"""Asking for a correction, a promise, gear or a description."""


def test_an_approved_correction_is_a_correction(heroes):
    heroes.plays("""
        award Ada,Bo 100 heist => entry=4
        request Ada "correct 4 --amount 120" => entry=5
        correct 4 --amount 110
        approve 5 => entry=7
        show Ada => karma.earned=120
        show Bo => karma.earned=110
        entry 4 => corrected_by.#=2
        correct 7 --amount 1 => refused "correct 4"
        revert 6 => refused "entry 7"
        audit => balanced=true findings.#=0
        verify => ok=true
    """)


def test_only_ones_own_amount_can_be_asked_about_and_a_secret_is_like_any_other(heroes):
    heroes.script("award Bo 5 his\naward Ada 5 hers --secret\nnote plain\naward Ada 5 low --whisper Ada")
    for number in (4, 5, 6):
        cause = f"Ada has no award, loss or payment in entry {number}"
        heroes.refused(f'request Ada "correct {number} --amount 9"', because=cause)
    heroes.refused('request Ada "correct 4 --amount 9 --for Bo"', because="Ada alone")
    heroes.script('request Ada "correct 7 --amount 9"\napprove 8')
    assert "corrected from 5 to 9" in heroes.text("log --as-player Ada")
    assert "corrected from" not in heroes.text("log --as-player Bo")


def test_a_correction_of_a_struck_entry_waits_to_be_declined(heroes):
    heroes.script('award Ada 5 low\nrequest Ada "correct 4 --amount 9"\nrevert 4')
    heroes.refused("approve 5", because="decline 5")


def test_a_promise_is_the_askers_own(heroes):
    heroes.plays("""
        request Ada "thread open Dinner --promise Bo" => refused "Ada alone"
        request Ada "thread open Dinner --due soon" => refused soon
        request Ada "thread open Dinner --due '3 days'" => entry=4
        approve 4
        thread close Dinner --kept
        show Bo => karma.earned=0
    """)
    assert heroes.show("Ada", "karma.earned") > 0


def test_gear_and_a_description_can_be_asked_for_and_no_other_edit(heroes):
    heroes.plays("""
        request Ada "character edit Ada --earned 900 --note please" => refused "cannot hold"
        request Ada "character edit Ada --gear 'Rope, Shield=Rm' --about Tall" => entry=4
        requests => requests.0.what='the gear Rope, the gear Shield at 30 and the description "Tall"'
        approve 4
        show Ada => gear.#=2 gear.Shield.number=30 about=Tall
        audit => findings.#=0
    """)


def test_the_judge_is_told_the_price_of_the_moment(heroes):
    heroes.plays("""
        award Ada 400 heist
        request Ada "advance Ada agility --to 31"
        request Ada "correct 4 --amount 450"
        requests => requests.0.price=310 requests.1.price=null requests.1.terms="It gives 50 Karma"
        spend Ada 100 taxi
        requests => requests.0.price=null
    """)


def unread(table, hero="Ada"):
    return [pending["entries"] for pending in table(f"pending --as-player {hero}")["pending"]]


def test_an_answer_waits_for_its_player_until_it_is_dismissed(heroes):
    heroes.script('request Ada "award Ada 5 a"\nrequest Ada "award Ada 5 b"\napprove 4\ndecline 5')
    heroes.script("note later\n" * 12)
    assert (unread(heroes), unread(heroes, "Bo"), heroes("pending")["pending"]) == ([[5], [4]], [], [])
    heroes.refused("acknowledge Bo 4", because="no unread answer")
    heroes("acknowledge Ada 4")
    assert unread(heroes) == [[5]] and "has read" not in heroes.text("log --as-player Bo")


def test_a_dismissal_never_stands_in_the_way(heroes):
    heroes.script('request Bo "award Bo 5 a"\napprove 4\nacknowledge Bo 4\nundo')
    assert heroes.show("Bo", "karma.earned") == 0
    heroes("decline 4")
    assert unread(heroes, "Bo") == [[4]]
    heroes.script("undo\nundo")
    assert heroes("entry 6")["struck_by"] and heroes("verify")["ok"]
