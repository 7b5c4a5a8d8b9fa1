import pytest

from cli.tools import TOOLS
from cli.verbs.catalog import Catalog
from cli.verbs.completion import Completer, FileWanted, Typed, typed
from ledger.campaign import Campaign
from ledger.common.founding import Init
from ledger.system import system_names
from projections.view import View
from tests.table import all_verbs


@pytest.fixture
def offers(heroes):
    heroes.script("""
        character add "Iron Wren" --stats "Ty Ty Ty Ty Ty Ty Ty" --power Magnetism=Gd
        character add Thug --stats "Ty Ty Ty Ty Ty Ty Ty" --count 2 --minion
        stunt add Ada "Sonic Boom" --power Flight
        pool create Watch Ada,Bo
        mark before-the-heist
    """)
    with Campaign.open(heroes.path) as campaign:
        completer = Completer(Catalog(campaign.system, TOOLS), View.of(campaign))
        yield lambda line: [it.text for it in completer.candidates(*typed(line)[:2])]


def test_every_part_of_a_line_is_completed(offers):
    expected = {
        "sess": ["session"],
        "session ": ["add", "edit", "end", "recount", "start"],
        "rules s": ["set"],
        "help stunt t": ["try"],
        "show a": ["Ada"],
        "show W": ["Watch"],
        'show "iron w': ["Iron Wren"],
        "damage T": ["Thug 1", "Thug 2", "Thug"],
        r"damage Thug\ ": ["Thug 1", "Thug 2"],
        "award p": ["party"],
        "award Ada,b": ["Ada,Bo"],
        "award Ada,a": [],
        "hold W": [],
        "roll Ada fl": ["Flight"],
        "roll -d 50 Iron ma": ["Magnetism"],
        "roll Bo fl": [],
        "stunt try Ada s": ["Sonic Boom"],
        "deed Ada resc": ["rescue"],
        "roll Ada A --pool ": ["Watch"],
        "roll Ada A --need=y": ["--need=yellow"],
        "roll Ada A --sec": ["--secret"],
        "roll Ada A --secret --sec": [],
        "wait 3 t": ["turns"],
        "rules set dice=": ["dice=roll", "dice=ask"],
        "status --as-of b": ["before-the-heist"],
        "check Ada karma.e": ["karma.earned="],
        "roll Nobody fl": [],
        "nonsense ": [],
    }
    assert {line: offers(line) for line in expected} == expected


def test_files_are_left_to_the_shell(offers):
    with pytest.raises(FileWanted):
        offers("run ")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("", Typed([], "", 0)),
        ('show "Iron W', Typed(["show"], "Iron W", 5)),
        ("show 'a \"b", Typed(["show"], 'a "b', 5)),
        ("show Iron\\", Typed(["show"], "Iron", 5)),
        ('award "Iron Wren",B', Typed(["award"], "Iron Wren,B", 6)),
    ],
)
def test_an_unfinished_word_is_read_without_its_quoting(line, expected):
    assert typed(line) == expected


@pytest.mark.parametrize("system", system_names())
def test_every_option_of_every_verb_is_offered_and_its_value_can_be_asked_for(table, system):
    with Campaign.create(table.path, Init(name="Test", system=system)) as campaign:
        completer = Completer(Catalog(campaign.system, TOOLS), View.of(campaign))
        for verb in all_verbs(campaign.system):
            for option in (it.option for it in verb.params if it.help and not it.positional):
                assert option in [it.text for it in completer.candidates(verb.name.split(), option)]
                try:
                    found = completer.candidates([*verb.name.split(), option], "")
                except FileWanted:
                    continue
                assert all(it.text for it in found)
