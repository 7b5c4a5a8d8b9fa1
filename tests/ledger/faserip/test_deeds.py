"""Rules K12 to K14, and how awards are told."""

import re

import pytest

from cli.application import Actor, Application, Asked, Presence, Refused, Request, Stored
from ledger import Campaign
from ledger.system import load_system
from tests.compatibility.released import released
from tests.table import ROOT, Table

STATS = '--stats "Ex Rm Gd Ex Ty Gd Ex"'
CAST = f"""
    character add Ada {STATS} --earned 200 --resources Gd --popularity 15
    character add Cy {STATS} --earned 200 --ethos chaotic
    character add Vex {STATS} --earned 200 --ethos evil --npc
    character add Thug --minion --count 6 --stats "Gd Pr Pr Pr Pr Pr Pr"
"""


@pytest.fixture
def case(table):
    table.script(f"init Test --seed 1{CAST}")
    return table


@pytest.fixture
def classic(table):
    table.script(f"init Test --seed 1 --rules classic{CAST}")
    return table


def change(table, who, line):
    before = table.show(who, "karma.earned")
    table(line)
    return table.show(who, "karma.earned") - before


def test_a_victory_over_several_is_worth_their_sum(case):
    assert change(case, "Ada", "victory Ada Thug1") == 10
    assert change(case, "Ada", "victory Ada Thug") == 60
    assert change(case, "Ada", "victory Ada Vex,Thug,Thug2,Ex,Ex") == 50 + 60 + 40
    assert change(case, "Ada", "victory Ada 1,000") == 1000
    case.refused("victory Ada Thug,Ada", because="both victor and foe")


def test_a_group_counts_its_dead_and_can_be_awarded_after_it_has_retired(case):
    case.script("session start\ncondition Thug1 dead\ncharacter retire Thug2")
    assert change(case, "Ada", "victory Ada Thug") == 50
    case("session end")
    assert change(case, "Ada", "victory Ada Thug") == 60


def test_a_rescue_is_a_gain_for_every_ethos_but_evil(case):
    assert change(case, "Cy", "deed Cy rescue") == 20
    assert change(case, "Vex", "deed Vex rescue") == -20


def test_an_open_ethos_is_asked_of_a_person_and_refused_to_a_script(case):
    case.refused("deed Cy robbery", because="--house-rule chaotic=gain")
    with Campaign.open(case.path) as campaign:
        application = Application(campaign, Actor.the_judge())
        request = Request(campaign.command("deed", who="party", kind="robbery"), presence=Presence.TABLE)
        assert isinstance(application.submit(request._replace(presence=Presence.NOBODY)), Refused)
        asked = application.submit(request)
        assert isinstance(asked, Asked)
        answers = {it.label: it for it in asked.question.answers}
        assert list(answers) == ["Gain", "Loss", "Always gain", "Always loss"]
        assert isinstance(application.submit(request.changed(answers["Loss"])), Stored)
        assert isinstance(application.submit(request), Asked)
        application.submit(request.changed(answers["Always gain"]))
        assert isinstance(application.submit(request), Stored)
    assert [case.show(who, "karma.earned") for who in ("Ada", "Cy")] == [290, 230]


def test_a_kept_answer_is_undone_with_its_deed_and_never_overrides_the_table(case):
    case.plays("""
        deed Cy robbery --house-rule chaotic=loss
        deed Cy robbery --ruling chaotic=gain => refused "already say"
        undo
        deed Cy robbery => refused "do not say"
        deed Ada robbery --house-rule good=loss => refused "already say"
    """)
    case.refused("deed Cy robbery --ruling gain", 2, because="is not a ruling")


def test_a_person_confirms_that_a_rank_means_its_standard_number(case):
    case("award Ada 2000 prize")
    with Campaign.open(case.path) as campaign:
        application = Application(campaign, Actor.the_judge())
        request = Request(
            campaign.command("advance", name="Ada", trait="S", to="Ex"), presence=Presence.TABLE
        )
        question = application.submit(request).question
        assert "standard number, 20" in question.text
        assert [(it.fields["to"], it.price) for it in question.answers] == [("20", 1550), ("16", 810)]
        assert isinstance(application.submit(request.changed(question.answers[1])), Stored)
    assert case.show("Ada", "abilities.strength.number") == 16


@pytest.mark.parametrize(
    ("who", "deed", "worth"),
    [
        ("Ada", "hilarity", 5),
        ("Ada", "stump-the-judge", 15),
        ("Ada", "left-early", -5),
        ("Ada", "property-damage --count 3", -15),
        ("Ada", "noble-death", -50),
        ("Ada", "good-deed", 10),
        ("Ada", "good-deed --trait S --vs Ty -d 99", 20),
        ("Ada", "good-deed --trait S --vs Gd -d 99", 30),
        ("Ada", "good-deed --trait S --vs Un -d 99", 40),
        ("Ada", "donation --vs Pr -d 99", 4),
        ("Vex", "robbery --role commit", 20),
        ("Ada", "robbery --role commit", -40),
        ("Vex", "killing", 0),
        ("Ada", "killing", -200),
    ],
)
def test_what_a_classic_deed_is_worth(classic, who, deed, worth):
    assert change(classic, who, f"deed {who} {deed}") == worth


def test_classic_charity_has_its_limits(classic):
    classic.plays("""
        deed Ada donation --vs Ex => refused "more than their Resources" "--vs Good"
        deed Ada appearance -d 1
        deed Ada appearance -d 99
        deed Ada appearance -d 99 => refused "this game week"
        wait 1 week
        deed Ada appearance -d 99
        show Ada => karma.earned=230
    """)


def test_a_released_campaign_plays_on_as_before(table):
    table.text("run -", released("faserip.journal.gz").decode().split("  # 1\n")[0])
    table.script(CAST)
    assert change(table, "Ada", "victory Ada Thug") == 10
    table.refused("deed Cy rescue", because="do not say")
    table(f'character add Old {STATS} --power "Flight=Rm, Blast=In" --talent "Guns, Law"')
    assert (list(table.show("Old", "powers")), list(table.show("Old", "talents"))) == (
        ["Flight=Rm, Blast"],
        ["Guns, Law"],
    )


def test_the_documented_settings_are_those_of_classic(classic, tmp_path):
    line = re.search(
        r"rules set deeds\.hilarity.*?(?=\n *```)", (ROOT / "docs/changelog.md").read_text(), re.DOTALL
    )[0]
    settings = dict(it.split("=") for it in line.split() if "=" in it)
    plain = Table(tmp_path / "case.karma")
    plain("init Case")
    plain(" ".join(line.replace("\\", "").split()))
    wanted, got = classic("rules")["rules"], plain("rules")["rules"]
    assert {key: got[key] for key in settings} == {key: wanted[key] for key in settings}
    # A setting that has a value from before it existed is offered by `rules`, also after a journal.
    offered = {key for key, it in load_system("faserip").settings.known.items() if it.before is not None}
    differing = {key for key in wanted.keys() - offered if wanted[key] != got.get(key)}
    assert {key for key in differing if key.startswith(("deeds.", "charity."))} == {
        "deeds.commitment.loss",
        "deeds.killing.forfeits",
        "charity.appearance_most",
    }


def test_the_list_of_deeds_is_never_cut_short(classic):
    message = classic.refused("deed Ada zzz", because="no deed called")
    assert all(deed in message for deed in ("dependable", "noble-death", "other-crime", "rescue"))


def test_a_party_award_is_one_line(case):
    assert case.text("award party 20 dam").splitlines() == [
        "#6 Ada and Cy each gain 20 Karma: dam",
        "    earned: Ada 200 -> 220, Cy 200 -> 220",
    ]


def test_minions_do_not_announce_their_luck(case):
    assert "luck" not in case.text(f"character add Goon --minion --count 2 {STATS}")
    assert "luck" in case.text(f"character add Di {STATS}")


@pytest.mark.parametrize("pool", ["", "--pool Watch"])
def test_a_refusal_says_how_a_pool_and_a_hero_can_pay_together(case, pool):
    case("pool create Watch party --balance 150")
    case.refused(f"spend Ada 300 escape {pool}", because="pool give Watch Ada 150")
    assert "together" not in case.refused(f"spend Ada 351 escape {pool}", because="cannot pay")
    case.plays("pool give Watch Ada 150\nspend Ada 300 escape --pool Watch")
