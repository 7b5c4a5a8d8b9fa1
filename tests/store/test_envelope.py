from ledger import entry


def test_stored_fields_are_in_the_order_of_the_tuples_that_are_made_from_them():
    assert (*entry.Envelope.__struct_fields__, "raw") == entry.Entry._fields
