from graphlib import TopologicalSorter

import grimp
import pytest


@pytest.mark.parametrize("package", ["ledger", "projections", "cli"])
def test_no_modules_import_each_other_in_a_circle(package):
    """Imports made for types, or inside a function, count too."""
    graph = grimp.build_graph(package, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert set(TopologicalSorter(imports).static_order()) == graph.modules
