OK, FAIL, FUMBLE = "3,3,3", "5,5,5", "6,6,6"


def test_the_rulebooks_arithmetic_gives_talent_6_and_telekinesis_77_then_100(table):
    team = {
        "A": ("Iron", 2, 30),
        "B": ("PK", 3, 30),
        "C": ("Mass", 2, 40),
        "D": ("Speed", 4, 18),
        "E": ("PK", 2, 40),
    }
    table.script(
        "init Test --system gurps\n"
        + "".join(
            f"character add {name} --iq 12\npower add {name} {power} --source super --talent {talent}\n"
            f"ability add {name} Telekinesis --power {power} --level {level} --points 100\n"
            for name, (power, talent, level) in team.items()
        )
    )
    table.plays(f"""
        link Five A,B,C,D,E --dice {",".join([OK] * 5)}
        combine Five B Telekinesis => talent=6 level=77
        effort B Telekinesis --percent 30 --link Five --dice 4,4,4 => rolls.0.target=12 level=100 load=20000
    """)


def test_members_need_powers_of_one_source(choir):
    choir.plays("""
        character add Eve
        power add Eve Grace --source divine
        link Odd Ana,Eve => refused divine super
        link Odd Ana => refused "from 2"
        link Ana Ben,Cho => refused already
        power add Eve Sparks --source super
        power add Ana Faith --source divine --talent 1
        link Odd Ana,Eve => refused --source
        link Odd Ana,Eve --source divine --dice 3,3,3,3,3,3 => rolls.0.target=12
        combine Odd Ana Telekinesis => refused divine
    """)


def test_a_remote_contact_needs_telesend_of_that_source_at_either_end(choir):
    choir.plays("""
        link Far Ana,Ben --remote Ben=one-way => refused Telesend
        link Far Ana,Ben,Dev --remote Ben=one-way --via Ben=Ana => refused Telesend
        link Far Ana,Ben,Dev --remote Ben=one-way --via Ben=Dev
        link Far Ana,Dev --remote Dev=two-way
        power add Ana Faith --source divine
        ability add Ana "Mind Reading" --power Faith --points 27
        link Far Ana,Ben --remote Ben=one-way => refused super
    """)


def test_each_rolls_iq_for_the_size_the_contact_and_their_best_talent(choir):
    choir.plays(f"""
        power add Cho Frost --source super --talent 3
        link Trio Cho,Dev,Ben --remote Dev=one-way --dice {OK},{OK},{OK} => rolls.0.target=13 rolls.1.target=12
        show Trio => members.0=Cho members.1=Dev members.2=Ben
        link Trio Cho,Dev,Ben --remote Dev=two-way => rolls.1.target=14 rolls.2.target=11
        link Pair Ana,Ben => rolls.0.target=19 rolls.1.target=17
    """)


def test_a_skill_stands_in_for_iq_where_it_is_better(choir):
    choir.plays("""
        character edit Ana --skill Ritual=14 --note learned
        link Pair Ana,Cho --skill ritual => rolls.0.target=16 rolls.1.target=13
        link Pair Ana,Cho --skill Dancing => refused Dancing
    """)


def test_a_failure_still_bridges_and_a_critical_failure_cuts_off(choir):
    choir.plays(f"""
        link Chain Ana,Ben,Cho,Dev --via Cho=Ben --via Dev=Cho --dice {OK},{FAIL},{OK},{OK}
        show Chain => members.#=3 bridges.0=Ben
        combine Chain Ben Telekinesis => refused "not linked"
        link Chain Ana,Ben,Cho,Dev --via Cho=Ben --via Dev=Cho --dice {OK},{FUMBLE},{OK},{OK}
        show Chain => members.#=1 bridges.#=0
        show Ben => powers.wind.check_owed=true
        show Cho => powers.Tide.check_owed=false
        link Chain Ana,Ben --via Ana=Ben --via Ben=Ana => refused circle
        link Chain Ana,Ben --via Ana=Cho => refused "Cho, who is not in the group"
    """)


def test_everyone_rolls_again_and_only_those_who_failed_repeat(choir):
    choir.plays(f"""
        link Ring Ana,Cho --dice {OK},{FAIL} => rolls.0.target=14 rolls.1.target=13
        link ring Ana,Cho,Dev --dice {FAIL},{OK},{OK} => rolls.0.target=13 rolls.1.target=11 rolls.2.target=14
        show Ring => members.#=2 members.0=Cho
        link Ring Ana,Cho,Dev => rolls.0.target=12 rolls.1.target=12
    """)


def test_talent_depends_on_the_leader_and_drops_fractions_at_the_end(ring):
    ring.plays("""
        combine Ring Ana Telekinesis => talent=5
        combine Ring Ben Telekinesis => talent=4
        combine Ring Dev Telesend => talent=5
    """)


def test_level_starts_from_the_highest_of_the_same_power(ring):
    ring.plays("""
        combine Ring Ana Telekinesis => level=28 percent=absent
        combine Ring Cho Telekinesis => level=17
        combine Ring Ana Telekinesis --without Ben => level=13 talent=5
        combine Ring Ana Telekinesis --without Ana => refused leads
        ability add Dev Telekinesis --level 40 --points 200
        combine Ring Ana Telekinesis => level=28
        use Ana Telekinesis --link Ring --without Cho => level=25
    """)


def test_an_ability_without_levels_gains_modifiers(ring):
    ring.plays("""
        ability add Ana Flight --power Wind --points 36
        ability add Ben Flight --power Wind --points 36
        ability add Cho Flight --power Tide --points 36
        combine Ring Ana Flight => percent=75 level=absent
        combine Ring Cho Flight => percent=50
        combine Ring Ana Flight --without Ben => percent=25
    """)


def fp(table):
    return [it["fp"] for it in table("status")["characters"]]


def test_the_group_divides_fp_as_it_likes(ring):
    stunt = "enhance Ben Telekinesis --percent 30 --fp 3 --link Ring"
    ring(f"{stunt} --dice {OK}")
    assert fp(ring) == [10, 5, 10, 10]
    ring(f"{stunt} --paid-by Ana=1 --paid-by Dev=3 --dice {OK}")
    assert fp(ring) == [9, 4, 10, 7]
    ring(f"{stunt} --split equal --dice {OK}")
    assert fp(ring) == [8, 2, 9, 6]
    ring(f"{stunt} --split random --dice {OK},3")
    assert fp(ring) == [8, 2, 4, 6]
    ring(f"{stunt} --paid-by Ana=5 --dice 1,1,1")
    assert fp(ring) == [8, 2, 4, 6]
    ring.refused(f"{stunt} --paid-by Ana=6", because="this costs 5")
    ring.refused("use Ben Telekinesis --paid-by Ana=1", because="--paid-by is for a group")


def test_a_critical_failure_falls_on_every_member(ring):
    ring.plays(f"""
        enhance Ana Telekinesis --percent 10 --link Ring --dice {FUMBLE},3
        show Cho => powers.Tide.check_owed=true abilities.Telekinesis.offline_seconds=3
        show Dev => powers.Mind.check_owed=true abilities.Telesend.available=true
    """)


def test_a_use_and_a_failure_count_for_every_member(ring):
    ring.plays(f"""
        effort Ana Telekinesis --percent 25 --link Ring --dice {FAIL} => rolls.0.target=12
        effort Ben Telekinesis --percent 5 --dice {OK} => rolls.0.target=11
        ability edit Cho Telekinesis --uses 1 --note limited
        use Ana Telekinesis --link Ring
        use Cho Telekinesis => refused "no uses"
        combine Ring Ana Telekinesis => level=25
    """)


def test_leaving_stuns_and_collapse_take_dependants_along(choir):
    chain = f"link Chain Ana,Ben,Cho,Dev --via Cho=Ben --via Dev=Cho --dice {OK},{OK},{OK},{OK}"
    choir.plays(f"""
        stun Ana => rolls.#=0
        {chain}
        stun Cho --dice {OK} => rolls.0.target=9 rolls.0.success=true
        stun Cho --dice 4,3,3
        show Chain => members.#=2
        unlink Chain Cho => refused "not in"
        {chain}
        unlink Chain Ben => rolls.#=0
        show Chain => members.#=1
        {chain}
        fatigue Cho 20
        show Chain => members.#=2
        character retire Ben
        show Chain => members.#=1
    """)


def test_a_remote_member_drops_out_when_the_contact_fails(choir):
    choir.plays(f"""
        link Far Ana,Ben,Dev --remote Ben=two-way --dice {OK},{OK},{OK}
        enhance Dev Telesend --percent 10 --dice {FUMBLE},1
        show Far => members.#=2 members.1=Dev
    """)


def test_a_dry_run_of_linking_again_does_not_say_that_the_link_empties(ring):
    assert "-> 0" not in ring.text("link Ring Ana,Ben --dry-run")


def test_a_leader_makes_an_ordinary_roll_with_the_groups_talent(ring):
    ring.plays(f"""
        roll Ana DX --ability Telekinesis --link Ring --dice {OK} => rolls.0.target=12
        rules set roll.adds_talent=true
        ability edit Ana Telekinesis --uses 1 --note limited
        use Ana Telekinesis --link Ring
        roll Ana DX --ability Telekinesis --link Ring --dice {OK} => rolls.0.target=15
        roll Ana DX --ability Telekinesis --dice {OK} => rolls.0.target=13
        roll Ana DX --link Ring => refused ability
        unlink Ring Dev
        roll Dev IQ --ability Telesend --link Ring => refused "not linked"
    """)


def test_the_critical_failure_of_a_leaders_ordinary_roll_is_everyones(ring):
    reply = ring.text(f"roll Ana DX --ability Telekinesis --link Ring --dice {FUMBLE}")
    assert 'falls on each of "Ring": Ana, Ben, Cho and Dev' in reply


def test_a_member_who_is_felled_by_injury_drops_out_and_cannot_link(ring):
    ring.plays("""
        damage Ben 19
        show Ring => members.#=4
        damage Ben 1
        show Ring => members.#=3
        link Ring Ana,Ben => refused hurt
        rules set link.falls_at=0
        damage Cho 30
        show Ring => members.#=3
    """)
