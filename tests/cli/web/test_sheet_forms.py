"""The preview of a sheet is the hero's form, and what the Judge makes of it is what is stored."""

import json
import re
from html.parser import HTMLParser

import pytest

from tests.cli.web.serving import serving
from tests.cli.web.test_judges_pages import Judge
from tests.ledger.faserip.importers.test_own_sheets import HEROES
from tests.ledger.faserip.importers.test_sheets import HEADER, STATS, names, numbers, powers
from tests.ledger.importers.files import SAMPLES
from tests.table import Table

VOLT = """Volt
F Ex  A Rm  S 12  E Ex  R Ty  I Gd  P In
Powers: Flight (Rm), Hunch
Resist Fire, Heat: Gd
Talents: Guns (tier 2)
Contacts: Press (Daily, Weekly)
History: Born at sea.
Likes <b>tea</b> & toast
"""
ROSTER = f"{HEADER},Size\nVolt,{STATS},big\nMoth,Ty,Ty,Ty,Ty,Aw,Ty,Ty,\nWren,{STATS},\n"


class SheetInputs(HTMLParser):
    """What a browser would send from the sheet's form."""

    def __init__(self, page):
        super().__init__()
        self.sent, self.open = {}, ""
        form = re.search(r'(?s)<form id="sheet".*?</form>', page)[0]
        self.feed(re.sub(r"(?s)<template>.*?</template>", "", form))

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag in ("select", "textarea"):
            self.sent[given["name"]], self.open = "", tag
            self.name = given["name"]
        elif tag == "option" and "selected" in given:
            self.sent[self.name] = given["value"]
        elif "name" in given and (given.get("type") != "checkbox" or "checked" in given):
            self.sent[given["name"]] = given.get("value", "on")

    def handle_data(self, data):
        if self.open == "textarea":
            self.sent[self.name] += data.replace("\n", "\r\n")

    def handle_endtag(self, tag):
        self.open = "" if tag == self.open else self.open


class Importer(Judge):
    def inputs(self):
        return SheetInputs(self.page.text).sent

    def send(self, changes=None):
        changed = {f"f.{name}": value for name, value in (changes or {}).items()}
        return self.go("import", "POST", data=self.inputs() | changed)

    def marked(self):
        return re.findall(r"(?s)<mark>(.*?)</mark>", re.search(r"(?s)<pre.*?</pre>", self.page.text)[0])

    def change(self, name):
        (address,) = re.findall(rf'href="([^"]+)">Change<span class="unseen"> {name}<', self.page.text)
        return self.go(address.replace("&amp;", "&"))


def imported(table, text, options=""):
    return json.loads(table.text(f"import - --json {options}", text))


@pytest.fixture
def judge(table):
    table("init Test --rules classic")
    with serving(table.path, table.path.with_name("links.json")) as served:
        yield Importer(served)


def test_the_form_holds_what_was_understood_and_the_source_marks_the_rest(judge):
    shown = judge.upload(VOLT, "volt.txt")
    inputs = judge.inputs()
    assert (inputs["f.name"], inputs["f.stats.0.0"], inputs["f.stats.0.2"]) == ("Volt", "Excellent", "12")
    assert (inputs["f.power.0.0"], inputs["f.power.0.1"]) == ("Flight", "Remarkable")
    assert (inputs["f.talent.0.0"], inputs["f.talent.0.1"]) == ("Guns", "2")
    assert "Hunch" in judge.marked() and not any("Flight" in text for text in judge.marked())
    assert "Guessed the name" in shown and "<b>tea" not in judge.page.text


@pytest.mark.parametrize(
    ("system", "content"),
    [
        ("faserip", VOLT),
        ("faserip", (SAMPLES / "msh-u2.json").read_text()),
        ("storypath", (SAMPLES / "scion-xp.json").read_text()),
    ],
    ids=["text", "Foundry", "Scion"],
)
def test_changing_one_field_leaves_the_rest_as_a_terminal_stores_it(table, system, content):
    table(f"init Test --system {system}")
    name = imported(table, content)["files"][0]["sheets"][0]["name"]
    expected = table(f"show '{name}'") | {"player": "Sam"}
    table("undo")
    with serving(table.path, table.path.with_name("links.json")) as served:
        (judge := Importer(served)).upload(content)
        assert "Stored:" in judge.send({"player": "Sam"})
    stored = table(f"show '{name}'")
    assert stored | {"id": ""} == expected | {"id": ""}


def test_what_is_changed_is_stored_and_the_same_file_again_changes_nothing(judge, table):
    judge.upload(VOLT, "volt.txt")
    changes = {"name": "Spark", "stats.0.1": "Amazing", "power.7.0": "Hunch, Sixth", "power.7.1": "Good"}
    assert "Stored: 1 new" in judge.send(changes | {"power.0.0": "", "power.0.1": ""})
    assert (
        "already here" in judge.upload(VOLT, "again.txt")
        and "Update" not in judge.page.text.split("<details")[0]
    )
    assert imported(table, VOLT, "--update")["entry"] is None
    assert (names(table), numbers(table, "Spark")[1]) == (["Spark"], 50)
    assert powers(table, "Spark").items() >= {("Hunch, Sixth", 10)} and "Flight" not in powers(table, "Spark")

    (later,) = imported(table, VOLT.replace("S 12", "S 14"))["files"][0]["sheets"]
    assert (later["name"], later["outcome"]) == ("Spark", "differs")


def test_a_sheet_that_lacks_an_ability_is_finished_on_the_form(judge, table):
    text = VOLT.replace("P In", "P: ??") + "Karma: 56\n"
    assert "Psyche" in judge.upload(text) and judge.inputs()["f.stats.0.6"] == ""
    assert 'fill in "Psyche"' in judge.send({"player": "Sam"}) and judge.inputs()["f.player"] == "Sam"
    judge.send({"stats.0.6": "Incredible"})
    assert (numbers(table, "Volt")[6], table.show("Volt", "karma.earned")) == (40, 56)
    assert imported(table, text)["known"] == 1


def test_a_refusal_of_the_rules_keeps_the_form_and_stores_nothing(judge, table):
    table('character add Ada --stats "Ex Rm Gd Ex Ty Gd Ex"')
    judge.upload(VOLT)
    assert "It cannot be stored yet" in judge.send({"name": "Ada", "player": "Sam"})
    assert (judge.inputs()["f.player"], names(table)) == ("Sam", ["Ada"])


def test_a_text_that_is_not_recognised_opens_an_empty_form(judge, table):
    text = "Old Tom is as strong as an ox,\nand otherwise typical."
    assert text in judge.upload(text) and judge.inputs()["f.name"] == ""
    judge.send({"name": "Old Tom"} | {f"stats.0.{place}": "Typical" for place in range(7)})
    assert numbers(table, "Old Tom") == [6] * 7
    assert "1 already here" in judge.upload(text) and 'id="sheet"' not in judge.page.text
    table("undo")
    assert "not recognised" in table.call("import -", text).err


def test_a_roster_is_stored_whole_with_the_changes_to_each_hero(judge, table):
    assert "1 cannot be read" in judge.upload(ROSTER) and 'id="sheet"' not in judge.page.text
    judge.change("Volt")
    assert judge.marked() == ["Size: big"]
    assert "changed by you" in judge.send({"stats.0.0": "Amazing"})
    judge.follow("Finish row 3")
    assert judge.marked() == ["Aw"]
    assert "3 to add" in judge.send({"stats.0.4": "Feeble"}) and names(table) == []
    judge.press("Store it")
    assert [numbers(table, "Volt")[0], numbers(table, "Moth")[4], numbers(table, "Wren")[0]] == [50, 2, 20]
    assert imported(table, ROSTER, "--update")["entry"] is None
    table("undo")
    assert names(table) == []


@pytest.mark.parametrize("hero", ["whole", "unusual"])
def test_every_part_of_a_sheet_survives_the_form(judge, table, hero):
    for line in HEROES[hero]:
        table(line)
    expected = table("show Ada")
    table("character rename Ada Old")
    judge.upload(json.dumps(expected))
    judge.send({"player": "Jo"})
    assert table("show Ada") == expected | {"player": "Jo"}


def test_what_was_changed_is_still_known_after_a_merge_or_a_journal(judge, table, tmp_path):
    merged, replayed = Table(tmp_path / "merged.karma"), Table(tmp_path / "replayed.karma")
    table(f"backup '{merged.path}'")
    judge.upload(VOLT)
    judge.send({"stats.0.0": "Amazing"})
    merged("note 'played elsewhere'")
    merged(f"merge '{table.path}'")
    replayed.text("run -", table.text("export --format journal"))
    for copy in (merged, replayed):
        assert imported(copy, VOLT, "--update")["entry"] is None and numbers(copy, "Volt")[0] == 50


def test_karma_that_is_typed_beside_an_actors_history_is_asked_about(judge, table):
    judge.upload((SAMPLES / "msh-u2.json").read_text())
    shown = judge.send({"earned": "500"})
    assert "Are they the same Karma?" in shown and "Store it" not in shown and names(table) == []
    judge.press(re.search(r'">(The log comes on top, leaving [\d,]+)<', shown)[1])
    assert judge.inputs()["f.earned"] == "500" and "Stored:" in judge.send()
    assert table.show(names(table)[0], "karma.earned") > 500
