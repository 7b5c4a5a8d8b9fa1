from graphlib import TopologicalSorter

import grimp
import pytest

from tests.test_later import DECLARED


@pytest.mark.parametrize("package", ["ledger", "projections", "cli"])
def test_no_modules_import_each_other_in_a_circle(package):
    """Imports made for types, inside a function or with `later` count too."""
    graph = grimp.build_graph(package, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    for owner, member in DECLARED:
        target = vars(owner)[member].name.partition(":")[0]
        if {owner.__module__, target} <= graph.modules:
            imports[owner.__module__].add(target)
    assert set(TopologicalSorter(imports).static_order()) == graph.modules
