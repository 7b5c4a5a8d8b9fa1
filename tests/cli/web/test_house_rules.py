"""House rules from recipes, tried on the history, and passed on as a file."""

import html
import re
from contextlib import ExitStack

import pytest

from ledger import progress
from ledger.campaign import Campaign
from ledger.integrity.redecision import WhatIf
from projections.house_rules.recipes import cookbook
from tests.cli.web.hosting.hosted import hosted
from tests.cli.web.hosting.processes import new_database
from tests.cli.web.serving import serving
from tests.cli.web.test_home import at_home
from tests.cli.web.test_judges_pages import Judge
from tests.table import Table

YEAR = """
    init "Night Watch" --seed 7
    character add Ada --stats "Ex Rm Gd Ex Ty Gd Ex" --power Flight=Rm
    character add Bo --stats "Ty Ty Ty Ty Ty Ty Ty"
    character add Cy --stats "Ty Ty Ty Ty Ty Ty Ty"
    award Ada 100 "saved the ferry"
    award Bo 40 "kept a promise"
    spend Bo 30 "a favor"
"""
# Each table's recipe, the settings that it makes, and how they read.
TABLES = {
    "experience": (
        {
            "counters.experience.mirrors": True,
            "advance.pays": "experience",
            "karma.declare": "after",
            "uses.hit-harder.effect": "damage",
            "karma.lapses": "session",
        },
        "Advancement is paid from experience.",
    ),
    "by-rank": (
        {
            "formulas.power": "100 * new",
            "advance.ability.step": "rank",
            "advance.power.weeks": 52,
            "advance.fund_fee": 200,
        },
        "Abilities and powers rise a whole rank at a time, for 100 times the new rank's number.",
    ),
    "in-fives": (
        {
            "formulas.ability": "200 * (new - current)",
            "formulas.power": "400 * (new - current)",
            "advance.power.step": 5,
        },
        "Powers rise in steps of 5, at 400 a point.",
    ),
    "rerolls": (
        {"uses.reroll.effect": "reroll", "uses.reroll.price": "30", "uses.column-shift.price": "20"},
        "20 Karma buys one column before the die. We call it column-shift.",
    ),
    "students": (
        {"formulas.ability": "usual - 200 * crests * has('student')"},
        "A hero tagged student pays 200 less on entering a new rank of abilities and powers.",
    ),
    "gifts": ({"karma.gifts": True}, "Karma may be handed from one hero to another."),
}


@pytest.fixture
def served(table, tmp_path):
    table.script(YEAR)
    with serving(table.path, tmp_path / "links.json") as served:
        yield served


@pytest.fixture
def judge(served):
    return Judge(served)


def send(judge, **fields):
    return judge.go("house-rules", "POST", data=fields)


def take_off(judge, sentence):
    return send(judge, _back=sentence)


def halved(action):
    return {"_recipe": "gains", "0.percent": "50", "_do": action}


@pytest.mark.parametrize("recipe", TABLES)
def test_a_recipe_sets_up_its_table_and_everyone_reads_it_back(judge, served, table, recipe):
    settings, sentence = TABLES[recipe]
    assert "Saved. " in send(judge, _recipe=recipe)
    assert table("rules")["rules"].items() >= settings.items()
    assert sentence in table("rules")["changed"]
    assert sentence in judge.go("house-rules") and sentence in html.unescape(served.get("Ada", "rules").text)


@pytest.mark.parametrize("system", ["faserip", "gurps", "storypath"])
def test_every_recipe_can_be_saved_and_every_rule_taken_off_again(table, tmp_path, system):
    table(f"init Ours --system {system}")
    book = table("rules")["rules"]
    with serving(table.path, tmp_path / "links.json") as served:
        judge = Judge(served)
        for name in sorted(cookbook(system).recipes, key=lambda name: name == "pays"):
            blanks = re.findall(r'<input name="([^"]+)" value=""', judge.go(f"house-rules?recipe={name}"))
            shown = send(judge, _recipe=name, **dict.fromkeys(blanks, f"My {name}"))
            assert "Saved. " in shown or "Nothing was changed" in shown, name
        # No rule is left to be read as a bare setting or formula.
        assert not [line for line in table("rules")["changed"] if re.search(r"\w\.\w|: ", line)]
        while found := re.search(r'name="_back" value="([^"]+)"', judge.go("house-rules")):
            assert "Saved. " in take_off(judge, found[1])
    assert table("rules")["rules"] == book


@pytest.mark.parametrize("order", [("students", "in-fives"), ("in-fives", "students")])
def test_a_discount_lies_on_top_of_a_price_whichever_came_first(judge, table, order):
    for recipe in order:
        send(judge, _recipe=recipe)
    discounted = "(200 * (new - current)) - 200 * crests * has('student')"
    assert table("rules")["rules"]["formulas.ability"] == discounted
    take_off(judge, "Abilities rise in steps of 5, at 200 a point.")
    assert table("rules")["rules"]["formulas.ability"] == TABLES["students"][0]["formulas.ability"]


def test_a_rule_is_changed_from_its_present_figures(judge, table):
    send(judge, _recipe="mercy", **{"0.amount": "1,000"})
    assert 'value="1000"' in judge.go(re.search(r'href="([^"]+)"[^>]*>Change<', judge.page.text)[1])
    send(judge, _recipe="", _change="loss-most", **{"0.amount": "20"})
    assert table("rules")["rules"]["formulas.loss"] == "min(usual, 20)"


def test_a_rule_that_has_changed_meanwhile_is_not_taken_off(judge, table):
    table("rules set advance.fund_fee=300")
    assert "has changed since" in take_off(judge, "Opening an advancement fund costs 200 Karma")
    assert table("rules")["rules"]["advance.fund_fee"] == 300


@pytest.mark.parametrize(
    ("box", "typed"),
    [("0.less", "lots"), ("0.less", "-5"), ("0.less", "9" * 30), ("0.tag", "x') + ('"), ("0.tag", "")],
)
def test_a_bad_figure_is_refused_by_its_label_and_kept(judge, table, box, typed):
    shown = send(judge, _recipe="students", **{box: typed})
    assert judge.page.status_code == 422 and "” needs a" in shown and f'value="{typed}"' in shown
    assert table("rules")["changed"] == []


def test_a_formula_shows_the_prices_that_play_would_charge(judge, table):
    formula = "10 * current + (200 if has('student') else 400) * crests"
    shown = send(judge, _do="look", **{"formulas.ability": formula})
    assert "An ability from 20 to 26</th><td>1,750</td><td>1,550</td>" in shown
    assert 'Did you mean "current"' in send(judge, _do="look", **{"formulas.ability": "10 * curent"})
    assert table("rules")["changed"] == []
    table.script(
        f'rules set "formulas.ability={formula}"\naward Ada 1650 prize\nbank Ada 1750\nadvance Ada Fighting --to 26'
    )
    assert table.show("Ada", "karma.advancement") == 0


def test_every_formula_has_examples(judge, table):
    for key in (key for key in table("rules")["rules"] if key.startswith("formulas.")):
        assert "<td>77</td>" in send(judge, _do="look", **{key: "77"}), key


def test_a_trial_shows_who_would_be_poorer_and_what_could_not_be_paid_and_stores_nothing(judge, table):
    before = table.path.read_bytes()
    shown = send(judge, **halved("try"))
    assert "<progress" in shown and "50 Karma poorer" in shown and "10 Karma richer" in shown
    assert "But 1 thing could not have been done" in shown and "for Ada and Bo." in shown
    assert "No difference for Cy." in shown and 'href="entry?number=7"' in shown
    assert "Play on from here" not in shown
    assert table.path.read_bytes() == before
    assert "50 percent of the usual" in judge.go(
        "house-rules", "POST", data=judge.fields("Save") | {"_do": "save"}
    )


def test_a_trial_shows_who_would_have_died(judge, table):
    table.script("damage Cy 24 --dice 99,9\ndamage Cy 30 --dice 99")
    assert "Would have died" in send(judge, _try="health", **{"health.when_down": "negative-health"})


def test_a_trial_holds_against_later_rules_even_one_that_dropped_its_counter(judge, table):
    table.script("rules set counters.experience.most=5\naward Ada 1 x\nrules set counters.experience=none")
    assert "101 experience richer" in send(judge, _recipe="experience", _do="try")


def test_a_hero_may_be_poorer_and_also_go_without(judge, table):
    table("spend Ada 20 taxi")
    shown = send(judge, _recipe="gains", _do="try", **{"0.percent": "10"})
    assert "70 Karma poorer" in shown and ">1 thing could not have been done" in shown


def test_a_trial_says_what_it_cannot_show(judge):
    assert "A tag counts only from" in send(judge, _recipe="students", _do="try")
    assert "Nobody buys a use" in send(judge, _recipe="rerolls", _do="try")


def test_a_payment_that_could_not_be_made_is_listed_and_play_goes_on(judge, table):
    table.script("roll Ada Reason --need red -k ask --dice 10\npay Ada\nroll Ada Reason --dice 50")
    shown = send(judge, _recipe="gains", _do="try", **{"0.percent": "30"})
    assert 'href="entry?number=9"' in shown and "has an open roll" not in shown


def test_a_trial_names_no_setting_by_its_key(judge, table):
    table.script("award Ada 200 prize\nbank Ada 300\nadvance Ada Fighting --to 21")
    shown = send(judge, _recipe="in-fives", _do="try")
    assert "so it cannot stop at 21" in shown and "advance.ability" not in shown


def test_a_rule_is_tried_as_never_having_been_made(judge, table):
    table.script("rules set formulas.gain=usual*2\naward Cy 15 luck")
    (sentence,) = table("rules")["changed"]
    assert "15 Karma poorer" in send(judge, _back=sentence, _do="try")


def test_a_trial_of_no_change_is_refused(judge):
    assert "rules already" in send(judge, _try="karma", **{"karma.deposit": "10"})


def test_a_replay_stands_aside_at_every_entry(table):
    table.script(YEAR)
    asked = []
    token = progress.waiter.set(lambda: asked.append(1))
    try:
        with Campaign.open(table.path) as campaign, WhatIf(campaign.history(), None, ()).played() as draft:
            assert len(asked) >= draft.history().number == 7
    finally:
        progress.waiter.reset(token)


@pytest.fixture(params=["open", "host", "postgres"])
def home(request, table, tmp_path, monkeypatch):
    """A Judge's browser, the address of their home page, and that of their campaign."""
    table.script(YEAR + "rules set karma.defeat=20 counters.fate.refill=2 deeds.cooked.gain=5")
    monkeypatch.setenv("KARMALEDGER_DATA", str(tmp_path / "data"))
    with ExitStack() as stack:
        if request.param == "open":
            browser, address = stack.enter_context(at_home(tmp_path / "documents")), ""
        else:
            url = stack.enter_context(new_database()) if request.param == "postgres" else None
            host = stack.enter_context(hosted(None if url else tmp_path / "data", database=url))
            browser, address = host.judge(), "home/"
        browser.follow_redirects = True
        sent = browser.post(f"{address}import", files={"files": ("ours.karma", table.path.read_bytes())})
        yield browser, address, sent.url


def test_a_table_plays_on_in_a_copy_where_the_rule_always_held(home, tmp_path):
    browser, address, ours = home
    assert "Play on from here in a copy" in browser.post(ours.join("house-rules"), data=halved("try")).text
    made = browser.post(ours.join("house-rules"), data=halved("copy"))
    copy = ours.join(re.search(r'href="([^"]+)">Open the copy', made.text)[1])
    assert "Night Watch (what if)" in browser.get(address).text
    for link, earned in ((copy, 50), (ours, 100)):
        kept = Table(tmp_path / f"{earned}.karma")
        kept.path.write_bytes(browser.get(link.join("download?format=backup")).content)
        assert kept.show("Ada", "karma.earned") == earned


def test_a_new_campaign_begins_from_the_file_of_a_tables_rules(home):
    browser, address, ours = home
    rules = browser.get(ours.join("house-rules?file=1")).text
    new = browser.post(
        f"{address}import?rules=1", data={"name": "Sequel"}, files={"files": ("a.toml", rules)}
    )
    assert "karma.defeat = 20" in rules and "Ada" not in new.text
    assert browser.get(new.url.join("house-rules?file=1")).text == rules.replace("Night Watch", "Sequel")
    assert (
        "Day Shift" in browser.post(f"{address}import", files={"files": ("day-shift-rules.toml", rules)}).text
    )


def test_a_bad_file_of_rules_makes_no_campaign(home):
    browser, address, _ = home
    for name, text, cause in (
        ("a.toml", "preset = ", "not valid TOML"),
        ("a.toml", "dice = 'ask'", "which game"),
        ("a.toml", "preset = 'case'\nkarma.defet = 1", "no setting"),
        ("a.toml", "preset = 'case'\nadvance.pays = 'fate'", "not be among the counters"),
        ("a.toml", "#" * 1_000_001, "over 1 MB"),
        ("a.pdf", "x", "not a file of rules"),
    ):
        answer = browser.post(
            f"{address}import?rules=1", data={"name": "Sequel"}, files={"files": (name, text)}
        )
        assert answer.status_code == 422 and cause in answer.text and "Sequel" not in answer.text


SAVERS = "award Cy 500 x\nbank Cy 450\nsession start"


@pytest.mark.parametrize("action", ["look", "try", "save"])
def test_a_recipe_says_what_it_does_to_what_heroes_hold(judge, table, action):
    table.script(SAVERS)
    shown = send(judge, _recipe="experience", _do=action)
    assert "Everyone begins with 0 experience." in shown
    assert "Banked Karma will no longer buy advancement: Cy 450." in shown
    assert "The next End session takes the Karma earned so far: Ada 100, Bo 10 and Cy 50." in shown
    assert ("Save and award experience" in shown) == (action != "save")
    assert "Karma earned so far" not in send(judge, _recipe="gifts", _do=action)


def test_what_heroes_hold_is_told_from_the_settings_whichever_form_changes_them(judge, table):
    table.script("rules set counters.fate.most=9\naward Ada 7 x --in fate")
    assert "earned so far: Ada 100" in send(judge, _try="karma", **{"karma.lapses": "session"})
    refilled = {"counters.fate.refills": "week", "counters.fate.refill": "2"}
    assert "fate falls to 2 from what is held now: Ada 7." in send(judge, _try="counters", **refilled)
    assert "fate is gone: Ada 7." in send(judge, _back=table("rules")["changed"][0], _do="try")


def test_savings_are_carried_over_into_the_counter_and_one_undo_takes_it_all_back(judge, table):
    table.script(SAVERS)
    shown = send(judge, _recipe="experience", _do="start")
    assert "Advancement is paid from experience." in shown and "begins with 0" not in shown
    assert [table.show(name, "counters.experience") for name in ("Ada", "Bo", "Cy")] == [100, 10, 500]
    table("undo")
    assert table("rules")["changed"] == []


@pytest.mark.parametrize("system", ["gurps", "storypath"])
def test_points_are_carried_over_in_the_other_games(table, tmp_path, system):
    table.script(
        f"init Ours --system {system}\ncharacter add Ada\naward Ada 7 x\nrules set counters.fame.most=5"
    )
    with serving(table.path, tmp_path / "links.json") as served:
        assert "will no longer buy advancement: Ada " in Judge(served).go("house-rules?recipe=pays")
        send(Judge(served), _recipe="pays", _do="start")
    assert table.show("Ada", "counters.fame") == 5


@pytest.mark.parametrize(("action", "points"), [("save", 0), ("start", 3)])
def test_a_counter_that_refills_begins_at_0_unless_its_first_points_are_awarded(judge, table, action, points):
    form = {"_recipe": "counter", "0.name": "Grit", "0.refill": "3", "0.refills": "week"}
    shown = send(judge, _do="look", **form)
    assert "begins with 0 grit. It is first refilled when the next game week starts." in shown
    assert "to begin with: Ada 3, Bo 3 and Cy 3." in shown
    send(judge, _do=action, **form)
    assert table.show("Bo", "counters.grit") == points


def test_a_use_that_takes_anothers_name_keeps_nothing_of_it(judge, table):
    send(judge, _recipe="own-heal", **{"0.name": "second wind"})
    form = {"_recipe": "own-story", "0.name": "Second Wind"}
    assert "This takes the place of: 25 Karma restores 10 Health" in send(judge, _do="look", **form)
    assert 'id="verdict"' in send(judge, _do="try", **form)
    send(judge, **form)
    assert table("rules")["changed"] == ["25 Karma buys a turn in the story. We call it second-wind."]


@pytest.mark.parametrize(
    ("form", "wanted"),
    [
        ({"_recipe": "prodigies", "0.discount": "150"}, "from 0 to 100."),
        ({"_recipe": "ceiling", "0.ceiling": "0"}, "from 1 to"),
        ({"_recipe": "counter", "0.name": "grit", "0.refill": "5", "0.most": "3"}, "up to 3"),
        ({"_recipe": "counter", "0.name": "Glück"}, "Type “gluck”."),
        ({"_recipe": "own-story", "0.name": "удача 2"}, "letters a to z"),
        ({"_topic": "counters", "_row.counters": "Glück", "counters.*.most": "3"}, "Type “gluck”."),
    ],
)
def test_a_figure_or_a_name_that_cannot_be_kept_is_refused_with_what_to_type(judge, table, form, wanted):
    assert wanted in send(judge, **form) and judge.page.status_code == 422
    assert table("rules")["changed"] == []


@pytest.mark.parametrize("tag", ["Xavier's kids", "Xavier\u2019s kids", "Schüler", "ученик", "学生"])
def test_a_tag_is_any_ordinary_name(judge, table, tag):
    send(judge, _recipe="rookies", **{"0.tag": tag})
    table.script(f'character edit Cy --tag "{tag}" --note enrolled\naward Cy 10 x')
    assert table.show("Cy", "karma.earned") == 15
    (sentence,) = table("rules")["changed"]
    assert sentence.startswith("A hero tagged") and "Saved. " in take_off(judge, sentence)
    assert table("rules")["rules"]["formulas.gain"] == "usual"
