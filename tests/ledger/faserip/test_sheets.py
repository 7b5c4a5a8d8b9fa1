"""Rules E1 to E7."""

import pytest

from tests.table import Table

STATS = '--stats "Ex Rm Gd Ex Ty Gd Ex"'


@pytest.fixture
def cast(table):
    table.script(f"""
        init Test --seed 1
        character add Ada {STATS} --power Flight=Rm --gear Shield=In --gear Rope --armor Shield --earned 9000
        character add "Lady Volt" {STATS} --power Alloy=Gd --talent "Guns,tier=2,helps=shooting" --talent "Aim,helps=A"
        character add "Dock Thug" --minion --count 2 {STATS} --attack Club=blunt,damage=Rm --force-field Gd
    """)
    return table


def findings(table):
    return [it["kind"] for it in table("audit")["findings"]]


def shifts(table, line):
    return [(it["cs"], it["why"]) for it in table(f"{line} -d 50")["rolls"][0]["shifts"]]


def test_name_description_and_gear_change_without_a_note_or_a_finding(cast):
    cast.plays("""
        character edit Ada --real-name "Ada Quill" --about "A pilot." --gear Knife=Ty --drop Rope
        show Ada => "real_name=Ada Quill" "about=A pilot." gear.Knife.number=6 gear.Rope=absent
        show Ada --as-of 4 => real_name= gear.Rope.rank=null
        character edit Ada --real-name "Ada Quill" => refused "change nothing"
        character edit Ada --gear Lamp --armor Gd => refused "Say why"
        character edit Ada --drop Flight => refused "Say why"
    """)
    assert findings(cast) == []
    assert all(word in cast.text("show Ada") for word in ("Ada Quill", "A pilot.", "Knife"))
    cast.plays('character edit Ada --real-name ""\nshow Ada => real_name=')


def test_gear_is_rolled_and_worn_but_never_advanced_or_counted(cast):
    cast.plays("""
        roll Ada shield -d 50 => rolls.0.column=Incredible
        roll Ada Rope => refused "no trait"
        advance Ada Shield --to 41 => refused "never advanced"
        character edit Ada --gear Flight=Gd => refused "already has"
        character edit Ada --gear Shield=Un
        show Ada => armor=100
        victory Volt Ada => events.1.highest=30
        condition Ada dead
        revive Ada => rolls.#=8
    """)


def test_armor_and_attacks_follow_their_trait_which_cannot_be_dropped_alone(cast):
    cast.plays("""
        character edit Ada --attack Dive=charging,damage=Flight,trait=A --attack Shield=blunt --note new
        advance Ada Flight --to 31
        show Ada => attacks.Dive.damage=31 attacks.Dive.trait=Agility attacks.Shield.damage=40
        character edit Ada --drop Flight --note lost => refused "rests on Flight" "--drop Dive"
        character edit Ada --drop Shield => refused "armor rests on Shield"
        character edit Ada --drop Shield --armor 0 --note lost
        show Ada => armor=0 attacks.Shield=absent
        undo
        show Ada => armor=40
    """)


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--attack Claws", "is not an attack"),
        ("--attack Claws=biting", "no form of attack"),
        ("--attack Claws=edged,damage=Fangs", "no rank or trait"),
        ("--attack Claws=edged,hurt=Rm", "is not an attack"),
        ("--talent Guns,tier=4", "from 1 to 3"),
        ("--talent Guns,teir=2", "is not a talent"),
        ("--talent Guns,helps=cooking", "no form of attack or trait"),
        ("--power Flight=Rm,cst=2", "is not a power"),
        ("--gear Shield=", "is not gear"),
        ("--armor Plate", "no rank or trait"),
    ],
)
def test_a_badly_written_detail_is_refused(cast, option, cause):
    cast.refused(f"character add Cy {STATS} {option}", because=cause)


def test_only_the_best_talent_that_applies_shifts_a_roll(cast):
    assert shifts(cast, "roll Volt A") == [(1, "Aim")]
    assert shifts(cast, "roll Volt A --as shooting") == [(2, "Guns")]
    assert shifts(cast, "roll Volt R") == []
    assert shifts(cast, "roll Volt R --talent guns") == [(2, "Guns")]
    cast.refused("roll Ada R --talent Guns", because="no talent of Ada's")


def test_a_talent_keeps_what_an_edit_or_a_purchase_leaves_out(cast):
    cast.plays("""
        character edit Volt --talent guns,helps=energy --earned 5000 --note paper
        buy Volt talent Guns --note practice
        show Volt => talents.Guns.tier=3 talents.Guns.helps=energy
    """)


def test_a_copy_is_unhurt_has_no_earned_karma_and_yields_to_other_options(cast):
    cast.plays("""
        stunt add Ada Boom --power Flight --successes 10
        damage Ada 10
        character add Twin --like Ada --power Flight=In --ethos evil
        show Twin => health=80 karma.earned=0 armor=40 powers.Flight.number=40 ethos=evil stunts.Boom.mastered=true
        show Ada => powers.Flight.number=30 ethos=good
    """)
    cast.refused("character add Cy", 2, because="--like")


def test_a_retired_group_can_be_copied_under_its_own_name(cast):
    cast.plays("""
        session start
        session end
        character add "Dock Thug" --like "Dock Thug" --count 3 --minion
        show "Dock Thug 3" => attacks.Club.damage=30 force_field=10 retired=false
    """)


def test_a_roll_lists_everything_that_shifted_it(cast):
    cast.plays("""
        damage Volt 0 --ranks 1
        effect add Volt A --cs 1
        effect add Volt * --cs -1 --name dazzled
    """)
    listed = [(1, "an effect"), (-1, "dazzled"), (-2, "recovering"), (1, "Aim"), (3, "circumstances")]
    assert shifts(cast, "roll Volt A --cs 3") == listed
    assert "Amazing (+1 an effect, -1 dazzled, -2 recovering" in cast.text("roll Volt A --cs 3 --dry-run")


def test_a_roll_keeps_its_shifts_until_it_is_settled(cast):
    cast("roll Ada A --cs -1 -k ask -d 5")
    assert cast("pass Ada")["rolls"][0]["shifts"] == [{"cs": -1, "why": "circumstances"}]


def test_deeds_take_shifts_and_stunts_take_a_form(cast):
    assert shifts(cast, "deed Volt good-deed --trait R --vs Gd --cs 1 --talent Aim") == [
        (1, "Aim"),
        (1, "circumstances"),
    ]
    cast.plays("""
        deed Volt good-deed --cs 1 => refused "no use for --cs"
        stunt add Ada Boom --power Flight
        stunt try Ada Boom --as force -d 99 => rolls.0.result=stun
    """)


def test_a_victory_shows_its_working_to_the_judge_alone(cast):
    reply = cast.text('victory Ada "Dock Thug 1" --enhanced')
    assert "highest number 30, +2 CS for 4 traits within a rank of it, +1 CS enhanced; worth 75" in reply
    assert "highest number" not in cast.text("log --players")


def test_named_effects_add_up_and_replace_only_their_namesake(cast):
    cast.plays("""
        effect add Ada A --cs -1
        effect add Ada A --cs -1 --name limp --lasts "1 turn"
        effect add Ada A --cs -1 --name Sore
        effect add Ada S --cs -1 --name sore
        effect add Ada all --name blinded
        roll Ada A -d 50 => rolls.0.column=Good
        turn
        roll Ada A -d 50 => rolls.0.column=Excellent
        effect end Ada blind
        effect end Ada S
        show Ada => effects.#=1 effects.Agility.cs=-1
        effect add Ada A --name Flight => refused "cannot name an effect"
        effect add Ada all --to Gd => refused "cannot set one rank"
        effect end Ada all => refused "no effect on all rolls"
    """)


def test_an_effect_on_all_rolls_spares_the_checks(cast):
    cast.plays("""
        effect add Ada all --cs -2
        roll Ada E -d 50 => rolls.0.column=Typical
        damage Ada 1 --stun -d 99 => rolls.0.column=Excellent
        damage Ada 1 --kill -d 99 => rolls.0.column=Excellent
    """)


def test_next_buys_the_first_number_of_the_next_rank_at_the_quoted_price(cast):
    assert "810" in cast.text("advancement Ada")
    assert "standard number, 20, for 1,550 Karma. The rank begins at 16, for 810" in cast.text(
        "advance Ada S --to Ex --dry-run"
    )
    cast.plays("""
        advance Ada S --to next
        show Ada => abilities.strength.number=16 karma.earned=8190
        advance Ada I --to Ex
        show Ada => abilities.intuition.number=20
        advance Volt S --to Ex => refused "cannot pay" "--to 16"
        adjust Ada S 5000 cosmic
        advance Ada S --to next => refused "no rank above"
    """)


def test_the_party_gives_is_adjusted_and_is_affected(cast):
    cast.plays(f"""
        award party 30 prize
        pool create Watch party
        character add Cy {STATS}
        pool give Watch party 20
        show Watch => balance=40
        pool give Watch Ada,Cy 1 => refused "not a member"
        adjust party popularity 5 parade
        show Cy => popularity=5
        effect add Ada,Cy A --cs 1 --name keen
        effect end party keen => events.#=2
        effect end party keen => refused "no trait"
    """)


def test_a_later_word_finds_a_name_once_no_name_begins_so(cast):
    cast.plays(f"""
        show Volt => "name=Lady Volt"
        damage Thug 1 => events.#=2
        show 1 => refused "no character"
        character add Voltage {STATS}
        show Volt => name=Voltage
    """)


def test_a_trait_that_begins_with_all_wins_over_all_rolls(cast):
    cast.plays("""
        effect add Volt all --cs 1
        effect add Volt * --cs 1
        show Volt => effects.Alloy.cs=1 effects.all.trait=all
    """)


def test_party_is_the_party_even_if_a_name_begins_so(heroes):
    heroes.plays(f"""
        character add "Party Girl" {STATS}
        adjust party popularity 5 fame => events.#=3
    """)


def test_an_exact_rank_beats_a_trait(cast):
    cast.plays("""
        character edit Ada --armor In --force-field Int --attack Jab=blunt,damage=In --note paper
        show Ada => armor=40 force_field=10 attacks.Jab.damage=40
    """)


def test_whole_sheets_survive_a_journal_a_fork_and_the_audit(cast, tmp_path):
    cast.script("""
        character add Twin --like Volt --contact '"Smith, John", Jo'
        effect add party * --cs -1 --name dazzled
        adjust Ada,Twin popularity 2 fame
        victory party "Dock Thug,Rm"
        roll Twin A --talent Guns
    """)
    copy, fork = Table(tmp_path / "copy.karma"), Table(tmp_path / "fork.karma")
    copy.text("run -", cast.text("export --format journal"))
    cast(f"fork {fork.path} --set karma.defeat=1")
    assert cast.show("Twin", "contacts") == ["Smith, John", "Jo"]
    assert copy("show Twin") == fork("show Twin") == cast("show Twin")
    assert "decided-differently" not in findings(cast)
    assert "Shield" in cast.text("why Ada armor")


def test_luck_may_come_from_paper_where_there_is_luck(cast):
    cast.plays(f"""
        character add Cy {STATS} --luck 5
        show Cy => karma.luck=5
        rules set karma.starting=once
        character add Di {STATS} --luck 5 => refused "no luck here"
    """)


def test_a_short_list_of_attempts_still_gives_the_cost_of_all(cast):
    cast.script(
        "stunt add Ada Boom --power Flight\nstunt try Ada Boom -k 10 -d 1\n" + "stunt try Ada Boom -d 1\n" * 2
    )
    assert "3, costing 310 Karma; the last 2 cost 200" in cast.text("stunt list Ada --last 2")
