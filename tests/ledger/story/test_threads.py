"""Loose ends and promises."""

from ledger import Campaign


def test_a_thread_keeps_its_notes_and_leaves_the_state_when_closed(heroes):
    heroes.plays("""
        thread open "Who hired Gaff?" --about Bo => entry=4
        thread open "who hired  gaff?" => refused "already open"
        thread open "Who has the key?"
        thread note Who "a clue" => refused "could be"
        thread note "who hi" "a clue"
        threads => threads.0.entries.#=2 threads.0.notes.0.text="a clue" threads.0.about.0=Bo
        thread close "Who hi" --kept => refused "Nobody promised"
        thread close "Who hi"
        thread note "Who hired" more => refused "no open thread"
        threads => threads.#=1
        threads --all => threads.#=2 threads.0.open=false
    """)
    with Campaign.open(heroes.path) as campaign:
        assert list(campaign.history().state.threads) == [5]


def test_the_reply_that_passes_a_due_time_says_so_and_charges_nothing(heroes):
    heroes.script('award Ada 20 start\nthread open Dinner --promise Ada --due "3 days"')
    assert "overdue" not in heroes.text("wait 3 days")
    assert '"Dinner" is now overdue' in heroes.text("wait 1 hour")
    assert "overdue" not in heroes.text("wait 1 hour")
    heroes.plays("""
        threads => threads.0.overdue=true threads.0.status="promised by Ada, overdue by 2 hours"
        show Ada => karma.earned=20
    """)


def test_a_promise_is_the_deed_commitment_for_each_who_made_it(heroes):
    heroes.plays("""
        rules set karma.group=split
        thread open Dinner --promise party
        thread close Dinner --kept
        show Bo => karma.earned=5
        thread open Dinner --promise Ada
        thread close Dinner --broken
        show Ada => karma.earned=0
        threads --all => threads.0.outcome=kept threads.1.outcome=broken
    """)


def test_rules_that_only_charge_for_a_broken_promise_do_not_charge_for_a_kept_one(table):
    table.plays("""
        init Old --set deeds.commitment.gain=0
        character add Ada --stats "Ex Rm Gd Ex Ty Gd Ex"
        thread open Dinner --promise Ada
        thread close Dinner --kept => events.#=1
    """)


def test_all_of_a_secret_thread_is_secret_also_when_it_is_hidden_later(heroes):
    heroes.script("""
        thread open Zebra --secret
        thread note Zebra stripes
        thread open Yak
        thread note Yak wool
        hide 6
        thread close Yak
    """)
    seen = heroes.text("log --players") + heroes.text("threads --all --players")
    assert not [word for word in ("Zebra", "stripes", "Yak", "wool") if word in seen]
