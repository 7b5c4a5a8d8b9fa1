from ledger import entry
from ledger.model.dice import Die


def test_stored_fields_are_in_the_order_of_the_tuples_that_are_made_from_them():
    assert (*entry.Envelope.__struct_fields__, "raw") == entry.Entry._fields
    assert entry._StoredDie.__struct_fields__ == Die._fields
