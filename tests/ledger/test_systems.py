import pytest

from ledger.importers import Format
from ledger.model.presets import load_rules
from ledger.system import load_system, system_names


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
