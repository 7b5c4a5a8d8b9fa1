"""A name may look like the syntax around it, and like syntax that a later release adds.

In the frozen `awkward` files, 1.0.0 took "Guns,tier=2" for a talent's whole name, and 1.1.0 for a talent and its
tier. 1.1.0 also dropped the comma from a GURPS skill such as "Lore 1,000".
"""

import json

import pytest

from cli.verbs.lines import quoted, split
from tests.compatibility.released import RELEASES, released, unpacked
from tests.fuzz.chance import prompt
from tests.table import Table, karmaledger

NAMES = (
    *("a=b", "a=1", "=", "a,tier=2", "a, b", '"a, b"', 'a "b" c', "a's", "a.b", "a.#", "a.0", "Lore 1,000"),
    *("-a", "--json", "#1", "a\\", "$'a'", "`a`", "\u201ca\u201d", "a@2", "add", "all", "true", "12"),
)
# Each line gives the name to something else. A line that is refused is passed over.
LINES = {
    "faserip": """
        character add --stats "Ex Rm Gd Ex Ty Gd Ex" --player={0} --real-name={0} -- {0}
        character edit Ada --power={0}=Gd --contact={0} --quirk={0} --note={0}
        character edit Ada --talent={0} --note paper
        character edit Bo --gear={0} --attack={0}=edged --note paper
        stunt add --power Flight -- Bo {0}
        effect add Ada agility --cs 1 --name={0}s
        pool create -- {0}s Ada,Bo
    """,
    "gurps": """
        character add --player={0} -- {0}
        character edit Ada --skill={0}=12 --trait={0} --note={0}
        power add --source={0} --talent 1 -- Ada {0}
        ability add --points 5 --enhancement={0}=2 --limitation={0} -- Bo {0}
    """,
    "storypath": """
        character add --player={0} -- {0}
        character edit Ada --weapon={0}=lethal --note={0}
        action start --milestones 3 --side Ada -- {0}s
        scene -- {0}
    """,
}
STORY = """
    award --by={0} --id={0} -- Ada 1 {0}
    note -- {0}
    mark -- {0}
    thread open -- {0}
    goal --price 5 -- Ada {0}
"""


def events(table):
    return [json.loads(row)["events"] for row in table.text("export --format jsonl").splitlines()]


def played_again(table, path):
    copy = Table(path)
    copy.text("run -", table.text("export --format journal"))
    return copy


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize("system", ["faserip", "gurps"])
def test_a_released_command_means_what_it_meant_then(table, tmp_path, system, release):
    stored = unpacked(f"{system}.awkward.jsonl.gz", tmp_path, release)
    assert karmaledger("-f", table.path, "import", stored).status == 0
    from_journal = Table(tmp_path / "from-journal.karma")
    from_journal.text("run -", released(f"{system}.awkward.journal.gz", release))
    for place, campaign in enumerate((table, from_journal)):
        assert "decided-differently" not in campaign.text("audit --json")
        assert events(campaign)[1:] == events(table)[1:]
        assert events(played_again(campaign, tmp_path / f"{place}.karma"))[1:] == events(table)[1:]


def test_a_number_in_the_name_of_a_skill_keeps_its_comma(table):
    table.script('init Test --system gurps\ncharacter add Ada --skill "Lore 1,000=1,000"')
    assert table.show("Ada", "skills") == {"Lore 1,000": 1000}


@pytest.mark.parametrize("lists", ["true", "false"])
@pytest.mark.parametrize("system", LINES)
def test_a_journal_carries_any_name_that_was_taken(table, tmp_path, system, lists):
    table(f"init Test --system {system} --set sheets.lists={lists}")
    sheet = '--stats "Ex Rm Gd Ex Ty Gd Ex" --power Flight=Rm' if system == "faserip" else ""
    table.script(f"character add Ada {sheet}\ncharacter add Bo {sheet}")
    with prompt(table) as taken:
        for line in filter(str.strip, (LINES[system] + STORY).splitlines()):
            assert sum(taken(split(line.format(quoted(name)))) for name in NAMES) > len(NAMES) / 2, line
    assert events(played_again(table, tmp_path / "again.karma")) == events(table)
