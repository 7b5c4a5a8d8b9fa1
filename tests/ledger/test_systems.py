import json
from string import Formatter

import pytest

from ledger import registry
from ledger.importers import Format
from ledger.model.presets import load_rules
from ledger.names import Names
from ledger.registry import Registry, index_file
from ledger.system import load_system, system_names
from tests.generators import index


@pytest.fixture(params=system_names())
def system(request):
    return load_system(request.param)


def test_every_file_of_rules_is_a_declared_preset_that_loads(system):
    folder = system.presets[system.preset].parent
    assert set(folder.glob("*.toml")) == set(system.presets.values())
    for name in system.presets:
        assert load_rules(system, name)[0] == name


def test_every_system_declares_the_formats_that_it_imports(system):
    assert {type(it) for it in system.import_formats} == {Format}


def test_an_events_line_is_the_one_that_is_told_and_names_only_its_fields(system):
    for event in system.events.values():
        fields = {name for _, name, _, _ in Formatter().parse(event.told) if name}
        assert fields <= set(event.model_fields), event
        if event.told:
            values, ids = dict.fromkeys(fields, 7), {party: f"@{party}" for party in event.parties}
            names = {party: party.title() for party in event.parties}
            line = event.model_construct(**values | ids).tell(
                Names({ids[party]: names[party] for party in ids})
            )
            assert event.told.format_map(values | names) in line, event


def test_an_events_parties_are_fields_that_hold_ids_and_what_it_withholds_is_text(system):
    for event in system.events.values():
        types = {name: field.annotation for name, field in event.model_fields.items()}
        assert {types[party] for party in event.parties} <= {str, tuple[str, ...]}, event
        assert {types[text] for text in event.withheld or ()} <= {str}, event


def test_every_index_lists_just_the_classes_that_its_package_defines():
    for package, found in index.indexes().items():
        assert json.loads(index_file(package).read_bytes()) == found, (
            "Run `python -m tests.generators.index`."
        )


@pytest.fixture
def package(tmp_path, monkeypatch):
    """The folder of an empty package, which is named after it."""
    monkeypatch.setattr(registry, "ROOT", tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    (folder := tmp_path / tmp_path.name).mkdir()
    (folder / "__init__.py").touch()
    return folder


def test_a_module_is_imported_only_for_a_name_in_the_index_that_is_asked_for(package):
    index.write(package.name, {"commands": {"push": "ledger.nowhere:Push", "init": "ledger:Init"}})
    commands = Registry("commands", package.name)
    assert "push" in commands
    assert commands["init"].verb == "init"
    assert commands.get("ledger:Init") is None
    with pytest.raises(ModuleNotFoundError, match="nowhere"):
        commands["push"]


def test_an_index_that_is_made_again_keeps_its_order(package):
    index.write(package.name, {"commands": {"roll": "a:B", "gone": "a:C", "pay": "a:D"}})
    index.write(package.name, {"commands": {"new": "a:A", "pay": "a:D", "roll": "a:B"}})
    assert list(Registry("commands", package.name)) == ["roll", "pay", "new"]


def test_two_events_cannot_share_a_kind(package):
    for module in ("one", "other"):
        (package / f"{module}.py").write_text("from ledger import Event\nclass Fell(Event): kind = 'fell'")
    with pytest.raises(TypeError, match="both called fell"):
        index.index_of(index.RULES, package.name)
