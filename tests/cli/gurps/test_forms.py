import pytest

from cli.gurps.forms import KIT
from cli.verbs.catalog import find_verb
from ledger.gurps.system import SYSTEM


@pytest.mark.parametrize("form", KIT.forms, ids=lambda form: form.verb)
def test_a_form_has_a_field_for_all_that_its_verb_needs(form):
    verb = find_verb(SYSTEM, form.verb.split())[0]
    offered = {field.param(verb) for field in form.fields}
    assert {param for param in verb.params if param.required} <= offered
    assert set(KIT.player_verbs.get(form.verb, ())) <= {param.option for param in offered}
