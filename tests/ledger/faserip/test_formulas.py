"""Formulas and tags (U1, U2)."""

import json

import pytest

from tests.table import Table

STUDENTS = "formulas.ability=10 * current + (200 if has('student') else 400) * crests"


@pytest.fixture
def rich(heroes):
    heroes.script("backfill Ada 20000 savings\nbackfill Bo 20000 savings")
    return heroes


def earned(table, *names):
    return [table.show(name, "karma.earned") for name in names]


@pytest.mark.parametrize(
    ("formula", "fault"),
    [
        ("10 * curent", 'character 6, "curent". There is no name "curent". Did you mean "current"?'),
        ("number", 'no name "number"'),
        ("2 * (new", 'character 5, "(new". This bracket is never closed'),
        ("new)", "never opened"),
        ("new +", "at its end"),
        ("new new", "missing or out of place"),
        ("10new", "To multiply"),
        ("10(new)", "To multiply"),
        ("1.5 * new", "3 / 2"),
        ("2,000 * new", "no commas"),
        ("2,500 * new", "no commas"),
        ("new ** 2", 'character 5, "** 2"'),
        ("+new", "missing"),
        ("5 if new = 3 else 6", "=="),
        ("5 if new", "else"),
        ("has(student)", "in quotes"),
        ("'student'", "belong in has"),
        ("has(new)", "has('student')"),
        ("min(new)", "min(100, 200)"),
        ("shift + 1", "needs brackets"),
        ("new / (2 - 2)", "divides by zero"),
        ("new.real", "no such sign"),
        ("1;2", "no such sign"),
        ("", "empty"),
        ("1+" * 100 + "1", "201 characters"),
    ],
)
def test_u1_a_bad_formula_is_refused_at_its_fault_with_the_names(heroes, formula, fault):
    message = heroes.refused(f'rules set "formulas.ability={formula}"', because=fault)
    assert "usual, current, new, crests and cost" in message


def test_u1_a_phone_s_quotes_and_signs_and_a_grouped_number_are_understood(rich):
    rich.plays("""
        rules set "formulas.talent=6 \u00d7 7 \u2212 has(\u2018old\u2019)" => events.0.value="6 * 7 - has('old')"
        rules set formulas.contact=1,500
        buy Ada contact Jo => events.0.price=1500
    """)


def test_u1_a_file_of_rules_holds_formulas_and_bare_numbers(table, tmp_path):
    (rules := tmp_path / "ours.toml").write_text(
        '[formulas]\ntalent = 70\npower = "min(new, 33)"\n[advance.power]\nstep = "rank"'
    )
    table.plays(f"""
        init Ours --rules "{rules.as_posix()}"
        character add Ada --stats "Ex Rm Gd Ex Ty Gd Ex" --power Flight=Rm --earned 500
        buy Ada talent Law => events.0.price=70
        advance Ada Flight --to next => events.0.price=33
    """)


def test_u1_a_raise_costs_the_sum_of_its_steps_each_rounded_down(rich):
    rich.plays("""
        character edit Ada --power Mimicry=14,cost=3 --note forgotten
        rules set "formulas.ability=new / 2" "formulas.power=cost * 1000 + crests * 100 + new - current"
        advance Ada S --to 13 => events.0.price=17
        advance Ada Mimicry --to 17 => events.0.price=9103
        rules set "formulas.ability=usual - 145"
        advance Ada S --to 16 => events.0.price=20
    """)


def test_u1_a_formula_allows_a_raise_that_the_rules_bar_and_usual_bars_it_again(rich):
    rich.plays("""
        rules set "formulas.resources=7 * new" "formulas.popularity=cost"
        advance Ada resources --to 7 => events.0.price=49
        advance Ada popularity --to 3 --note fame => events.0.price=3
        rules set formulas.resources=usual
        advance Ada resources --to 8 => refused 'cannot be bought'
    """)


def test_u1_purchases_are_priced_by_their_number(rich):
    rich.plays("""
        rules set "formulas.talent=usual + number" "formulas.contact=2 * number" "formulas.new_power=number - 10"
        buy Ada talent Law --double => events.0.price=2001
        buy Ada talent Law --note study => events.0.price=4002
        buy Ada contact Jo --resources Rm => events.0.price=60
        buy Ada power Radar --rank Ex --note accident => events.0.price=10
        buy Ada power Glow --rank Fe --note accident => events.0.price=0
        buy Ada power Sonar --rank Ex --price 77 --note accident => events.0.price=77
    """)
    assert "the rules price at 10" in rich.text("audit")


def test_u1_a_stunt_s_attempt_is_priced_by_its_successes_and_number(rich):
    rich.plays("""
        rules set "formulas.stunt=usual + number - 10 * successes"
        stunt add Ada Loop --power Flight --successes 7
        stunt add Ada Roll --power Flight --rank Gd
        stunt list Ada => stunts.0.least_to_master=150
        stunt try Ada Loop -d 100
        stunt try Ada Loop -d 1
        stunt try Ada Roll -d 1
        stunt list Ada => stunts.0.fees=110 stunts.1.fees=110
    """)


def test_u1_each_foe_is_worked_out_for_each_hero_then_split_then_gained(heroes):
    heroes.script("""
        character add Thug --stats "Ex Ty Ty Ty Ty Ty Ty" --npc --count 2
        rules set "formulas.victory=usual * 10 / best" "formulas.gain=usual + 1"
        victory Ada,Bo Thug,Am --split
    """)
    assert earned(heroes, "Ada", "Bo") == [(6 + 6 + 16) // 2 + 1, (33 + 33 + 83) // 2 + 1]


@pytest.mark.parametrize(
    ("lines", "gain"),
    [
        ("award party 9 rescue", 9),
        ("award party 9 rescue --split", 4),
        ("deed party dependable", 10),
        ("deed party donation", 10),
        ("deed Ada good-deed --trait A --vs Rm -d 5 -k ask\npay Ada", 30),
        ("victory party Ex", 20),
        ('request Ada "award Ada 9 rescue"\napprove 8', 9),
    ],
)
def test_u1_every_award_deed_and_victory_goes_through_the_formula(rich, tmp_path, lines, gain):
    rich.script(
        "rules set \"formulas.gain=usual + 1000 * has('new')\"\ncharacter edit Ada --tag new --note joined"
    )
    before = [rich.show(name, "lifetime.earned") for name in ("Ada", "Bo")]
    rich.script(lines)
    assert rich.show("Ada", "lifetime.earned") - before[0] == gain + 1000
    assert rich.show("Bo", "lifetime.earned") - before[1] == (gain if "party" in lines else 0)


def test_u1_each_week_of_downtime_is_a_deed_of_its_own(heroes):
    heroes.script('rules set "formulas.gain=usual + 1"\ndowntime 3 weeks')
    assert earned(heroes, "Ada") == [33]


@pytest.mark.parametrize(
    ("line", "loss"),
    [("penalize Ada 11 slip", 5), ("defeat Ada", 12), ("deed Ada commitment --failed", 10)],
)
def test_u1_every_penalty_defeat_and_deed_that_loses_goes_through_the_formula(rich, line, loss):
    rich.script(f'rules set "formulas.loss=usual / 2" deeds.commitment.loss=20\n{line}')
    assert earned(rich, "Ada") == [20000 - loss]


def test_u1_a_deed_that_forfeits_everything_has_all_that_is_held_for_its_usual(rich):
    rich.script('rules set "formulas.loss=min(usual, 500)" deeds.treason.forfeits=true\ndeed Ada treason')
    assert earned(rich, "Ada") == [19500]


def test_u1_no_formula_touches_a_backfill_a_correction_spending_or_an_import(heroes, tmp_path):
    (log := tmp_path / "log.csv").write_text("Character,Karma,Reason\nBo,40,rescue\nBo,-5,slip\n")
    heroes.plays(f"""
        rules set "formulas.gain=2 * usual" "formulas.loss=3 * usual"
        award Ada 10 rescue
        show Ada => karma.earned=20
        correct 5 --amount 15
        backfill Ada 100 old
        backfill Ada -10 old --lost
        spend Ada 1 taxi
        import "{log.as_posix()}"
    """)
    assert earned(heroes, "Ada", "Bo") == [104, 35]


def test_u1_a_formula_that_fails_refuses_the_command_by_its_name_and_breaks_no_report(rich):
    rich.script("""
        stunt add Ada Loop --power Flight
        goal Ada strength --to 12
        request Ada "advance Ada S --to 11"
        character add Imp --like Bo --npc
        damage Imp 90 -d 1
    """)
    failing = "1 / has('none')"
    names = ("ability", "power", "talent", "contact", "new_power", "stunt", "victory", "gain", "loss")
    rich("rules set " + " ".join(f'"formulas.{name}={failing}"' for name in names))
    rich.plays("""
        advance Ada S --to 11 => refused formulas.ability 'divides by zero'
        approve 8 => refused formulas.ability
        goal Bo strength --to 9 => refused formulas.ability
        buy Ada talent Law => refused formulas.talent
        stunt try Ada Loop => refused formulas.stunt
        victory Ada Rm => refused formulas.victory
        award party 5 rescue => refused formulas.gain
        defeat Ada => refused formulas.loss
    """)
    for report in (
        "show Ada",
        "status",
        "stunt list",
        "pending",
        "requests",
        "briefing",
        "standings",
        "audit",
    ):
        rich.text(report)
    assert "formulas.ability cannot be worked out" in rich.text("advancement Ada")
    assert "formulas.ability cannot be worked out" in rich.text("why Ada strength")


def test_u1_why_shows_the_working_as_it_was_and_a_new_formula_changes_no_amount(rich):
    rich.script(f"""
        rules set "{STUDENTS}"
        character edit Ada --tag Student --note enrolled
        advance Ada S --to 18
        rules set "formulas.ability=new"
    """)
    why = rich("why Ada strength")
    assert why["steps"][-1]["text"][-1] == (
        "formulas.ability for Ada, tagged Student: 10 * current + (200 if has('student') else 400) * crests gives "
        + "".join(f"{10 * now} (current {now}, crests 0) + " for now in range(10, 15))
        + "2 others + 170 (current 17, crests 0) = 1,280"
    )
    assert "The next point costs 19 Karma: new gives 19 (new 19) (formulas.ability)." in why["rules"]
    assert earned(rich, "Ada") == [20000 - 1280]
    assert rich("verify")["ok"]


def test_u1_a_request_and_a_drafted_award_show_the_formula_s_amount(rich):
    rich.plays("""
        rules set "formulas.ability=3 * new" "formulas.victory=usual + 1" "formulas.gain=2 * usual"
        request Ada "advance Ada S --to 11"
        requests => requests.0.price=33
        character add Imp --stats "Ex Pr Pr Pr Pr Pr Pr" --npc
        damage Imp 90 -d 100
    """)
    assert "(42)" in rich.text("pending")


def test_u1_a_free_goal_is_not_reached_until_it_is_bought(rich):
    rich.plays("""
        rules set formulas.ability=0
        goal Ada strength --to 11
        show Ada => goal.reached=false goal.text="Strength 11: 0 Karma, affordable now"
    """)


def test_u1_a_fork_prices_the_past_by_its_formula(rich, tmp_path):
    rich.script("advance Ada S --to 12\naward Ada 10 rescue")
    fork = Table(tmp_path / "fork.karma")
    rich(f'fork "{fork.path.as_posix()}" --set formulas.ability=1 --set "formulas.gain=usual * 2"')
    assert earned(fork, "Ada") == [20000 - 2 + 20]


def test_u1_a_merge_notices_one_hero_s_part_of_an_award_under_a_formula(heroes, tmp_path):
    heroes('rules set "formulas.gain=2 * usual"')
    other = Table(tmp_path / "other.karma")
    other.path.write_bytes(heroes.path.read_bytes())
    heroes("award Ada 10 rescue")
    other("award party 10 rescue")
    heroes.refused(f'merge "{other.path.as_posix()}"', because="rescue")
    heroes(f'merge "{other.path.as_posix()}" --answer once')
    assert earned(heroes, "Ada", "Bo") == [20, 20]


def test_u2_tags_are_put_on_and_taken_off_by_a_sheet_edit(heroes):
    heroes.plays("""
        character edit Ada --tag student => refused --note
        character edit Ada --tag student,Mutant --tag STUDENT --note school
        show Ada => tags.#=2 tags.0=student tags.1=Mutant
        character add Twin --like Ada --untag mutant --tag clone
        show Twin => tags.#=2 tags.1=clone
        character edit Ada --untag studnet --note x => refused 'Did you mean "student"'
        character edit Ada --untag student --tag student --note x => refused both
        character edit Ada --untag Student --note graduated
        show Ada => tags.#=1
        undo
        show Ada => tags.#=2
        show Bo => tags.#=0
    """)
    assert "student, Mutant" in heroes.text("show Ada")


def test_u2_a_sheet_s_tags_survive_its_own_json(heroes, tmp_path):
    heroes("character edit Ada --tag student,Mutant --note school")
    (sheet := tmp_path / "ada.json").write_text(json.dumps(heroes("show Ada")))
    other = Table(tmp_path / "other.karma")
    other.plays(f'init Other\nimport "{sheet.as_posix()}"')
    assert other.show("Ada", "tags") == ["student", "Mutant"]


def test_u2_players_learn_neither_a_secret_tag_nor_a_foe_s_worth_from_a_working(rich):
    rich.script(f"""
        rules set "{STUDENTS}" "formulas.victory=min(usual, 5)"
        character edit Ada --tag STUDENT --note spy --secret
        character add Vex --stats "Ty Ty Ty Ty Ty Ty 87" --npc
        advance Ada S --to 11
        victory Ada Vex
    """)
    for report in ("show Ada", "log", "why Ada earned", "why Ada tags", "advancement Ada"):
        seen = json.dumps(rich(f"{report} --players"))
        assert "STUDENT" not in seen and "usual 87" not in seen and '"usual": 87' not in seen, report
    assert "tagged STUDENT" in rich.text("why Ada earned") and "usual 87" in rich.text("why Ada earned")
    assert "gives 100" not in rich.text("why Ada earned --players")
    assert rich("advancement Ada --players")["pools"][0]["prices"]["Strength"]["next_rank_price"] == 650 + 400
    assert rich("advancement Ada")["pools"][0]["prices"]["Strength"]["next_rank_price"] == 650 + 200
