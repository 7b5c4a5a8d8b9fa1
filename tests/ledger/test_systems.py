from importlib import import_module
from pathlib import Path

import pytest

from ledger.common.remarks import Remarks
from ledger.importers import Format
from ledger.model.presets import load_rules
from ledger.registry import Declared
from ledger.system import System, load_system, system_names
from tests.table import ROOT


@pytest.fixture(params=system_names())
def system(request):
    return load_system(request.param)


def test_every_file_of_rules_is_a_declared_preset_that_loads(system):
    folder = system.presets[system.preset].parent
    assert set(folder.glob("*.toml")) == set(system.presets.values())
    for name in system.presets:
        assert load_rules(system, name)[0] == name


def test_every_system_declares_the_formats_that_it_imports(system):
    assert {type(it) for it in system.import_formats()} == {Format}


def test_every_verb_and_event_is_declared_under_the_module_that_defines_it():
    declared = {it.module: it for name in system_names() for it in load_system(name).modules}
    # It is a `Command` for the sake of its options, but no verb.
    declared[Remarks.__module__] = Declared(Remarks.__module__, [Remarks.verb])
    folders = ("common", "model", "story", *system_names())
    for path in (path for folder in folders for path in Path(ROOT, "ledger", folder).rglob("[!_]*.py")):
        found = Declared.of(import_module(".".join(path.relative_to(ROOT).with_suffix("").parts)))
        given = declared.pop(found.module, Declared(found.module))
        assert (set(given.verbs), set(given.events)) == (set(found.verbs), set(found.events)), (
            f"Write {found}"
        )
    assert not declared


def test_a_declared_module_is_imported_only_when_one_of_its_classes_is_asked_for():
    system = System(Declared("ledger.nowhere", verbs=["push"]))
    assert "push" in system.commands
    assert system.commands["undo"].verb == "undo"
    with pytest.raises(ModuleNotFoundError, match="nowhere"):
        system.commands["push"]


def test_two_events_cannot_share_a_kind():
    with pytest.raises(TypeError, match="two events are called transfer"):
        System(Declared("ledger.nowhere", events=["transfer"]))
