def test_lines_recorded_as_they_happened_on_one_day_need_no_date(table):
    table.script('init Test\ncharacter add Ada --stats "Ex Rm Gd Ex Ty Gd Ex"')
    assert "Date" not in table.text("statement Ada")


def test_a_cause_is_named_unless_the_rules_worded_the_reason(heroes):
    heroes.script("""
        award Ada 9 "award night"
        correct 4 --amount 5
        character add Gaff --npc --stats "Rm Rm Rm Rm Rm Rm Rm"
        victory Ada Gaff
        victory Ada Gaff
        reword 8 "a lucky punch"
    """)
    told = heroes.text("statement Ada")
    for cause in (
        "award: award night",
        "  correction of #4",
        "  victory over Gaff",
        "victory: a lucky punch",
    ):
        assert cause in told


def test_a_line_from_another_day_shows_its_date(heroes):
    heroes('backfill Ada 40 "the old bridge" --date 1999-03-14')
    assert "#4  1999-03-14  " in heroes.text("statement Ada --last 1")


def test_a_dated_statement_of_every_account_fits_eighty_columns(heroes, monkeypatch):
    heroes.script("""
        session start --date 1999-03-14
        award Ada 12000 "held up the sea wall until the last ferry had left"
        bank Ada 5000
    """)
    monkeypatch.setenv("COLUMNS", "80")
    text = heroes.text("statement Ada")
    assert "1999-03-14    1  award: held up the" in text
    assert max(map(len, text.splitlines())) <= 80
