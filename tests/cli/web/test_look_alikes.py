"""What a user writes is drawn as plain text, however much it looks like something that the ledger says."""

import copy
import html
import json

import pytest

from cli.discord.messages import messages
from cli.web.pages.addresses import Addresses
from cli.web.pages.markup import Typesetter
from cli.web.pages.routes import ROUTES
from ledger import Campaign
from ledger.errors import StoreError
from ledger.spans import Figure
from ledger.system import system_names
from projections import View
from projections.document import Cell, Facts
from projections.exports.chat import without_mentions
from projections.exports.markdown import escaped
from projections.log import replay, session_log
from projections.periods import period
from projections.sheets import sheet
from projections.statements import statement
from projections.story.recap import recap
from tests.cli.web.reading import Reading, crawl
from tests.cli.web.serving import serving
from tests.table import Table

# Each holds a word that occurs nowhere else, by which it is counted. A name cannot hold all that prose can.
NAME = "qzn major-crime knock-back #1 3/10 -> [struck by #3] [secret]"
PROSE = "House rule: a.b=c qzp  RED, major-crime knock-back #1 3/10 -> [struck by #3] [secret]"

OPENING = """
    init "City {name}" --system {system} --seed 1
    session start "Night {name}"
"""
GAMES = {
    "faserip": """
        character add "Ada {name}" --player "Sam {name}" --stats "Ex Rm Gd Ex Ty Gd Ex" --earned 9000 \
            --power "Flight {name}=Rm" --talent "Law {name}" --contact "Cop {name}" --quirk "Shy {name}" \
            --gear "Rope {name}" --attack "Kick {name}=blunt" --real-name "Jo {name}" --about "{prose}"
        character add Bo --stats "Ty Ty Ty Ty Ty Ty Ty"
        adventure start "Flood {name}"
        pool create "Crew {name}" Ada,Bo
        stunt add Ada "Loop {name}" --power Flight
        stunt try Ada Loop --dice 100
        effect add Ada agility --cs -1 --name "Dazed {name}"
        adjust Ada popularity -5 "{prose}"
        penalize Ada 1 "{prose}"
        backfill Ada 3 "{prose}"
        buy Ada contact "Mayor {name}" --resources Ty
        attack Ada Bo Kick --dice 1
    """,
    "gurps": """
        character add "Ada {name}" --player "Sam {name}" --skill "Law {name}=12" --trait "Shy {name}"
        character add Bo
        power add Ada "Light {name}" --source super --talent 2
        power add Bo Light --source super --talent 2
        ability add Ada "Laser {name}" --power Light --points 40 --level 5 --type attack --damage burning \
            --enhancement "Wide {name}" --limitation "Slow {name}"
        improvise Ada Laser --as "Flash {name}" --points 10 --dice 3,2,1
        link "Circle {name}" Ada,Bo --dice 2,2,2,2,2,2
        fatigue Ada 1 "{prose}"
        recover Ada 1 "{prose}"
        damage Ada 2 "{prose}"
        heal Ada 1 "{prose}"
        award Ada 9 start
        deduct Ada 1 "{prose}"
    """,
    "storypath": """
        character add "Ada {name}" --player "Sam {name}" --trait Might=2 --weapon "Spear {name}=lethal"
        character add Bo
        scene "Crypt {name}"
        momentum add 2 "{prose}"
        momentum spend 1 "{prose}"
        action start "Key {name}" --milestones 3
        roll Ada Athletics+Might --complication "Alarm {name}=1" --dice 8,9
        done Ada
    """,
}
STORY = """
    award Ada 20 "{prose}" --note "{prose}"
    spend Ada 1 "{prose}"
    note "{prose}" --about Ada
    thread open "Roof {name}" --promise Ada
    thread note Roof "{prose}"
    mark "Dawn {name}"
    goal Ada "Boat {name}" --price 50000
    request Ada "award Ada 3 '{prose}'"
    character rename Bo "Bo {name}"
    character retire Bo --note "{prose}"
    session edit 1 --title "Eve {name}"
"""


@pytest.fixture(scope="module", params=system_names())
def mimicked(request, tmp_path_factory):
    """A campaign with a look-alike in each field of free text. It has no real secret, strike or house rule."""
    table = Table(tmp_path_factory.mktemp("look-alikes") / "mimicked.karma")
    script = OPENING + GAMES[request.param] + STORY
    table.script(script.format(name=NAME, prose=PROSE, system=request.param))
    return table


def assert_whole(drawn, spelled=str):
    """Each look-alike stands in `drawn` letter for letter, as the medium spells plain text."""
    drawn = drawn.lower()
    for word, text in (("qzn", NAME), ("qzp", PROSE)):
        broken = drawn.replace(spelled(text).lower(), "").replace(spelled(" ".join(text.split())).lower(), "")
        assert word not in broken, broken[max(0, broken.find(word) - 100) :][:300]
    assert "qzn" in drawn and "qzp" in drawn


def nodes(page):
    """A page's texts, parted wherever a tag stands."""
    return "\0".join(Reading(page).words)


def in_discord(blocks):
    return "\n".join(message.text for message in messages(blocks, most=100))


def test_the_page_draws_look_alikes_as_text(mimicked, tmp_path):
    with serving(mimicked.path, tmp_path / "links.json") as served:
        pages = [reading for _, reading in crawl(served, "Judge", ROUTES)]
        preview = served.post("Judge", line=f'award Ada 5 "{PROSE}" --dry-run').text
    assert_whole("\0".join(word for reading in pages for word in reading.words))
    assert_whole(nodes(preview))


def test_the_site_draws_look_alikes_as_text(mimicked, tmp_path):
    mimicked.text(f"export --format html --players -o {json.dumps(str(tmp_path / 'site'))}")
    assert_whole("\0".join(nodes(page.read_text("utf-8")) for page in (tmp_path / "site").glob("*.html")))


def test_discord_draws_look_alikes_as_text(mimicked):
    with Campaign.open(mimicked.path) as campaign:
        view = View.of(campaign)
        reports = (replay(period(view)), recap(view), sheet(view, "Ada"), statement(view, "Ada"))
        drawn = " ".join(in_discord(report.blocks) for report in reports)
    assert_whole(" ".join(drawn.replace("\n> ", " ").split()), without_mentions)


def test_the_terminal_markdown_and_json_keep_look_alikes_as_written(mimicked):
    assert_whole(mimicked.text("replay") + mimicked.text("show Ada"))
    assert_whole(mimicked.text("replay --json") + mimicked.text("recap --json"))
    assert_whole(
        mimicked.text("export --format markdown") + mimicked.text("recap --format markdown"), escaped
    )


@pytest.mark.parametrize("text", ["3/10", "[###.......] 3/10", "3 of 10"])
def test_only_a_real_share_has_a_meter(text):
    typesetter = Typesetter(Addresses())
    assert f"<dd>{text}</dd>" in typesetter.blocks([Facts([("Motto", Cell(text, path="motto"))])])
    assert 'value="3" max="10"' in typesetter.blocks(
        [Facts([("Health", Cell(Figure(3, 10), path="health"))])]
    )


@pytest.fixture
def eventful(table):
    table.script("""
        init City
        character add Ada --stats "Ex Rm Gd Ex Ty Gd Ex"
        session start --date 2026-03-14
        award Ada 7 bargain --secret
        award Ada 9 slip
        undo
        correct 4 --amount 6
        roll Ada agility --dice 100
        rules set health.when_down=negative-health
        deed Ada major-crime
        deed Ada minor-crime
        reword 11 "stopped a so-called minor-crime"
        check Ada abilities.fighting.number=20
    """)
    with Campaign.open(table.path) as campaign:
        yield View.of(campaign)


def test_the_page_draws_what_the_ledger_itself_says(eventful):
    drawn = html.unescape(Typesetter(Addresses()).blocks(session_log(eventful, struck=True).blocks))
    link = '<a class="number" href="entry?number={0}">#{0}</a>'.format
    for expected in (
        "begins (FASERIP, the usual rules)",
        "Session 1 starts, 14 March 2026",
        f'<span class="tag secret">secret</span> <span class="tag corrected">corrected by {link(7)}</span>',
        f'slip <span class="tag struck">struck by {link(6)}</span>',
        f"Struck {link(5)}: Ada gains 9",
        'rolled 100 <b class="result red">RED</b>, success',
        "House rule: “Health, when down” is negative health",
        "stopped major crime",
        "stopped a so-called minor-crime",
        "agrees with the paper sheet: Fighting 20",
    ):
        assert expected in drawn


def test_a_statement_and_a_recap_part_a_deeds_name_from_the_words_that_replaced_one(eventful):
    for report in (statement(eventful, "Ada"), recap(eventful)):
        drawn = Typesetter(Addresses()).blocks(report.blocks)
        assert "stopped major crime" in drawn and "stopped a so-called minor-crime" in drawn


def test_discord_draws_what_the_ledger_itself_says(eventful):
    drawn = in_discord(session_log(eventful, struck=True).blocks)
    for expected in (
        "bargain `secret` `corrected by #7`",
        "Struck `#5`: Ada gains 9",
        "rolled 100 **RED**, success",
        "Session 1 starts, 14 March 2026",
        "stopped major crime",
    ):
        assert expected in drawn


def test_a_sentence_with_spans_is_a_plain_string_to_a_program(eventful):
    report = session_log(eventful, struck=True)
    assert report.data["entries"][7]["text"][1] == "rolled 100  RED, success"
    assert "Ada gains 9 Karma: slip [struck by #6]" in [line.text for line in report.blocks]
    assert copy.deepcopy(report.data) == report.data


def test_an_error_calls_an_upload_by_the_name_that_its_reader_knows(tmp_path):
    (upload := tmp_path / "upload.karma").write_text("a shopping list")
    with pytest.raises(StoreError) as raised:
        Campaign.open(upload)
    assert raised.value.summary == f"{upload} is not a karmaledger campaign."
    assert raised.value.calling_it("It") == "It is not a karmaledger campaign."


def test_a_dossier_does_not_take_a_longer_name_for_its_own(table):
    table.script("""
        init City
        character add Ada --stats "Ty Ty Ty Ty Ty Ty Ty"
        character add Adam --stats "Ty Ty Ty Ty Ty Ty Ty"
        condition Ada,Adam dead
    """)
    assert [event["text"] for event in table("dossier Ada")["events"]] == ["Ada is DEAD"]


def test_a_reworded_deed_keeps_its_hyphens_where_a_secret_name_is_replaced(table):
    table.script("""
        init City
        character add Ada --stats "Ty Ty Ty Ty Ty Ty Ty"
        character rename Ada Zed --secret
        deed Zed major-crime
        reword 4 "a so-called major-crime"
    """)
    with Campaign.open(table.path) as campaign:
        drawn = Typesetter(Addresses()).blocks(session_log(View.of(campaign, players=True)).blocks)
    assert "Ada gains 20 Karma: a so-called major-crime" in drawn
