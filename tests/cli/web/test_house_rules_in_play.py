"""A table that has never seen a formula reads its house rules, and their effects, in words."""

import json
import re

import pytest

from cli.discord.messages import one_message
from ledger import Campaign
from projections import View
from projections.wording.narration import told
from tests.cli.web.reading import Reading
from tests.cli.web.serving import serving
from tests.table import Table

HEROES = """
    init Test --seed 1 {}
    character add Ada --stats "Ex Rm Gd Ex Ty Gd Ex" --earned 9000
    character add Bo --stats "Ty Ty Ty Ty Ty Ty Ty"
"""
ROOKIES = "usual * (100 + 50 * has('rookie')) / 100"
DOUBLED = f'rules set "formulas.gain=({ROOKIES}) * 200 / 100"'
BONUS = "A hero tagged rookie gains 50 percent more from every award, deed and victory."
TWICE = "Every award, deed and victory is worth 200 percent of the usual."


@pytest.fixture
def read(table, tmp_path):
    """Plays a script, and gives the words of a page."""

    def read(script, reader, *addresses, init=""):
        table.script(HEROES.format(init) + script)
        with serving(table.path, tmp_path / "links.json") as served:
            pages = [Reading(served.get(reader, address).text) for address in addresses]
        return [" ".join(" ".join(page.words).split()) for page in pages]

    return read


def test_a_change_of_the_rules_is_told_in_sentences_on_every_page(read, table):
    script = f"""
        session start
        rules set "formulas.gain={ROOKIES}"
        {DOUBLED}
        rules set uses.hit-harder.effect=damage uses.hit-harder.price=25 uses.hit-harder.in= uses.hit-harder.amount=1
        rules set uses.hit-harder.price=40
        undo
        rules set uses.hit-harder=none
    """
    log, front, audit = read(script, "Judge", "log?all=1", "", "audit")
    use = "Karma buys one rank of damage before the die. We call it hit-harder."
    assert (log.count(BONUS), log.count(TWICE)) == (1, 1)
    assert f"House rule: 25 {use}" in log and f"No longer: 25 {use}" in log
    assert f"House rule: 40 {use}" in front and f"Undo #10 No longer: 25 {use}" in front
    assert TWICE in audit
    assert not re.search(r"set to|has\(|“Uses", log + front + audit)
    assert "House rule: uses.hit-harder.price=25" in table.text("log")
    assert table("entry 10")["text"] == ["House rule: uses.hit-harder=none"]


def test_discord_tells_a_change_of_the_rules_in_sentences(heroes):
    heroes("rules set advance.ability.step=rank formulas.ability=100*new")
    heroes("rules set advance.power.step=rank formulas.power=100*new")
    with Campaign.open(heroes.path) as campaign:
        view = View.of(campaign, players=True)
        assert one_message(told(view, view.entry(5))).text.replace("\\", "") == (
            "`#5` House rule: Abilities and powers rise a whole rank at a time, for 100 times the new rank's number."
        )


def test_a_working_is_in_why_and_on_the_entry_s_page_in_words_but_not_in_the_log(read, table):
    script = f"character edit Ada --tag rookie --note new\n{DOUBLED}\naward party 100 heist"
    log, entry, why = read(script, "Judge", "log", "entry?number=6", "why?name=Ada&path=karma.earned")
    working = (
        f"Ada's gain came to 300, where the usual amount is 100. {BONUS} {TWICE} They were tagged rookie."
    )
    assert working in entry and working in why
    assert "came to" not in log and "has(" not in log + entry + why
    assert "gives 300" in table.text("entry 6") and "gives" not in table.text("log")


@pytest.mark.parametrize(
    "rules",
    [
        DOUBLED,
        f'rules set "formulas.gain={ROOKIES}" "formulas.loss={ROOKIES}" "formulas.ability={ROOKIES}"',
        f'rules set "formulas.victory={ROOKIES}" "formulas.gain=min(usual, 35)"',
    ],
)
def test_only_amounts_tell_a_player_of_a_secret_tag(tmp_path, rules):
    def seen(tag):
        world = Table(tmp_path / f"{tag}.karma")
        world.script(f"""{HEROES.format("")}
            character edit Ada --tag {tag} --note x --secret
            {rules}
            award Ada 100 heist
            victory Ada Rm
            penalize Ada 10 slip
            advance Ada strength --to 11
            advance Ada strength --to 12
            undo
        """)
        reports = ["log --all", "why Ada earned", "why Ada strength", *(f"entry {it}" for it in range(6, 11))]
        said = [
            text
            for report in reports
            for text in (
                world.text(f"{report} --as-player Bo"),
                json.dumps(world(f"{report} --as-player Bo")),
            )
        ]
        return re.sub(r"\b[0-9a-f-]{12,}\b|[\d,]+|\s+|[─-]+", "", "".join(said)), world.show(
            "Ada", "karma.earned"
        )

    (tagged, more), (plain, less) = seen("rookie"), seen("pilot")
    assert tagged == plain and more != less


def test_a_player_sees_the_working_of_a_formula_that_asks_about_no_tag(read):
    [entry] = read('rules set "formulas.ability=7 * new"\nadvance Ada S --to 11', "Bo", "entry?number=5")
    assert (
        "Ada's price came to 77, where the new number is 11. By house rule it is 7 times the new number."
        in entry
    )


def test_fix_this_asks_for_the_total_of_an_award_that_was_split(read):
    [entry] = read("award party 600 heist", "Judge", "entry?number=4", init="--rules classic")
    assert "600 in all, which is 300 each. Enter the total, and it is split again among Ada and Bo." in entry
    assert "The total should be" in entry
