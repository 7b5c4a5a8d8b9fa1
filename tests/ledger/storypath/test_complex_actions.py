from tests.ledger.storypath.band import POOL

WIN, MISS = f"{POOL} --toward Ritual -d 8", f"{POOL} --toward Ritual -d 2"


def test_enough_milestones_win_even_in_the_last_interval(band):
    band.plays(f"""
        action start Ritual --milestones 2 --intervals 3
        roll Ilsa {WIN}
        roll Teo {MISS}
        show Ritual => milestones=1 intervals_used=2 state=open winner=null
        roll Teo {WIN}
        show Ritual => state=won winner=Ilsa,Teo
        roll Teo {WIN} => refused over
        action grant Ritual => refused over
    """)


def test_interval_ends_when_all_have_rolled_or_one_rolls_again(band):
    band.plays(f"""
        action start Ritual --milestones 9 --intervals 3 --side party
        roll Wolf {WIN} => refused Ilsa
        roll Ilsa {WIN}
        show Ritual => intervals_used=0
        roll Teo {WIN}
        show Ritual => intervals_used=1 milestones=2
        roll Ilsa {WIN}
        roll Ilsa {WIN}
        show Ritual => intervals_used=2 milestones=4 state=open
        roll Ilsa {WIN}
        show Ritual => state=failed milestones=4
    """)


def test_storyguide_grants_takes_and_skips(band):
    band.plays("""
        action start Ritual --milestones 3 --intervals 2
        action lose Ritual => refused "no Milestone"
        action grant Ritual
        show Ritual => milestones=1 intervals_used=0
        action lose Ritual
        action skip Ritual
        show Ritual => milestones=0 intervals_used=1
        action skip Ritual
        show Ritual => state=failed
    """)


def test_three_momentum_buy_an_interval(band):
    band.plays(f"""
        action start Ritual --milestones 1 --intervals 1
        action start Opus --milestones 1
        action extend Ritual => refused Momentum
        roll Ilsa {POOL} -d 1
        action extend Opus => refused limit
        action extend Ritual
        status => momentum=0
        action skip Ritual
        show Ritual => state=open intervals=2
    """)


def test_all_of_a_helpers_successes_become_the_leaders_enhancement(band):
    band.plays(f"""
        action start Ritual --milestones 2
        roll Teo {POOL} --helping Teo => refused "their own roll"
        roll Teo {POOL} --helping Ilsa --toward Ritual -d 10,8
        show Teo => unspent=0
        attack Wolf Teo {POOL} --helping Draugr -d 8
        stunt Wolf inflict-damage => refused helping
        show Ritual => milestones=0 intervals_used=0
        roll Ilsa {WIN} => rolls.0.successes=3
    """)


def test_first_side_to_the_goal_wins(band):
    band.plays(f"""
        action start Other --milestones 2 --side Ilsa --side party => refused two
        action start Ritual --milestones 2 --side Wolf --side Ilsa,Teo
        action grant Ritual => refused sides
        roll Wolf {WIN}
        roll Ilsa {WIN}
        roll Teo {WIN}
        show Ritual => state=won winner=Ilsa,Teo
    """)


def test_when_intervals_run_out_the_side_with_most_wins(band):
    band.plays(f"""
        action start Ritual --milestones 5 --intervals 1 --side Ilsa --side Wolf
        roll Ilsa {MISS}
        roll Ilsa {WIN} => refused intervals
        show Ritual => state=open
        roll Wolf {WIN}
        show Ritual => state=won winner=Wolf sides.0.state=lost sides.1.state=won
    """)
    rows = [line.split() for line in band.text("action list").splitlines() if line.startswith("Ritual")]
    assert [(row[1], row[-1]) for row in rows] == [("Ilsa", "lost"), ("Wolf", "won")]


def test_level_sides_tie(band):
    band.plays(f"""
        action start Ritual --milestones 5 --intervals 1 --side Ilsa --side Wolf
        roll Ilsa {WIN}
        roll Wolf {WIN}
        show Ritual => state=tied winner=null
    """)


def test_initiative_is_shown_and_not_enforced(band):
    band.plays(f"""
        action start Ritual --milestones 5 --side Ilsa --side Wolf
        initiative Ilsa,Wolf,Teo Athletics -d 2,10,8,8 => rolls.1.successes=2
        status => initiative.0=Wolf initiative.1=Teo initiative.2=Ilsa round=1 momentum=0
        show Ritual => sides.0.members.0=Wolf
        roll Ilsa {WIN}
    """)


def test_a_blinded_roll_is_a_milestone_only_once_that_is_bought_off(band):
    band("action start Ritual --milestones 5")
    for ending, milestones in (("done Ilsa", 0), ("buyoff Ilsa blinded", 1)):
        band.hit("Wolf", "Ilsa", 1)
        band("stunt Wolf blinding 1")
        band.roll("Ilsa", 1, "--toward Ritual")
        band(ending)
        assert band.show("Ritual", "milestones") == milestones
    assert band.show("Ritual", "intervals_used") == 2


def test_a_roll_past_the_last_interval_says_why_it_earns_nothing(band):
    band.script(f"action start Ritual --milestones 2 --intervals 1 --side Ilsa,Teo\nroll Ilsa {WIN}")
    assert "earns no Milestone" in band.text(f"roll Ilsa {WIN}")
    assert band.show("Ritual", "state") == "failed"
