"""`init --rules FILE.toml`."""

import shlex

import pytest

ADA = 'character add Ada --stats "Ex Rm Gd Ex Ty Gd Ex"'


@pytest.fixture
def init(table, tmp_path):
    def begin(text, more="", encoding="utf-8"):
        path = tmp_path / "house.toml"
        path.write_bytes(text.encode(encoding))
        result = table.call(f"init Test --rules {shlex.quote(str(path))} {more}")
        path.unlink()
        return result

    return begin


def test_a_file_changes_what_it_names_and_is_not_needed_again(table, init):
    assert init("[karma]\ndefeat = 5\n").status == 0
    table.plays(f"{ADA} --earned 100\ndefeat Ada\ndefeat Ada --public\nshow Ada => karma.earned=45\nverify")


def test_a_file_may_rest_on_classic_and_set_has_the_last_word(table, init):
    init('preset = "classic"\nkarma.defeat = 5\nkarma.soften = 1', "--set karma.soften=2")
    table.plays(f"{ADA}\ndefeat Ada\nsoften Ada\nshow Ada => karma.earned=29 karma.luck=0")


def test_a_file_may_change_the_universal_table(table, init):
    init("[ranks.remarkable]\nmin = 21\nstandard = 25\ngreen = 10\nyellow = 20\nred = 30\n")
    table.plays(f"""
        {ADA}
        show Ada => abilities.agility.number=25 abilities.agility.rank=Remarkable
        roll Ada agility -d 9 => rolls.0.color=white
        roll Ada agility -d 30 => rolls.0.color=red
    """)


def test_a_file_may_add_and_drop_crimes(table, init):
    init('without = ["crimes.robbery"]\n[crimes.piracy]\nworth = 70\n')
    table.plays(f"{ADA}\ndeed Ada piracy\nshow Ada => karma.earned=70\ndeed Ada robbery => refused 'no deed'")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_may_come_from_windows(init, encoding):
    assert init("# Zoë's rules\r\n[Karma]\r\nDefeat = 5\r\n", encoding=encoding).status == 0


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("karma.defaet = 5", 'Did you mean "karma.defeat"'),
        ("[karam]\ndefeat = 5", 'Did you mean "karma.defeat"'),
        ("ranks.remarkble.green = 5", 'Did you mean "ranks.remarkable.green"'),
        ('karma.starting = "onec"', 'Did you mean "once"'),
        ('karma.roles = ["stop", "arest"]', 'Did you mean "arrest"'),
        ('preset = "clasic"', 'Did you mean "classic"'),
        ('presets = "classic"', 'Did you mean "preset"'),
        ('without = ["crimes.robery"]', 'Did you mean "crimes.robbery"'),
        ('without = ["karma.defeat"]', "cannot be dropped"),
        ("karma.defeat = -5", "from 0 to"),
        ("karma.defeat = 2.5", "a whole number"),
        ("karma.defeat = true", "a whole number"),
        ("ranks.good.red = 101", "from 1 to 100"),
        ("ranks.good.green = 99", "must not fall"),
        ("ranks.good.min = 2", "must be above"),
        ("[karma\n", "line 1"),
        ("a = " + "[" * 2000, "not valid TOML"),
    ],
    ids=lambda text: text[:30],
)
def test_a_wrong_file_is_refused_with_the_nearest_right_word(table, init, text, words):
    result = init(text)
    assert (result.status, table.path.exists()) == (1, False)
    assert words in result.err


def test_a_wrong_preset_or_path_is_refused(table):
    assert 'Did you mean "classic"' in table.call("init Test --rules clasic").err
    assert "Cannot read nowhere.toml" in table.call("init Test --rules nowhere.toml").err


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no rules"),
        ("# later\n", "holds no rules"),
        ("a." * 100_000 + "a = 1", "more than 100 dots"),
        ("[" + "a." * 5_000 + "a]", "more than 100 dots"),
        ("a = " + ("{" + "a." * 90 + "a = [\n") * 100 + "1" + "]}" * 100, "There is no setting"),
    ],
    ids=["empty", "comments", "dotted key", "dotted table", "nested"],
)
def test_an_empty_or_deeply_dotted_file_is_refused(table, tmp_path, text, cause):
    (tmp_path / "ours.toml").write_text(text)
    result = table.call(f"init Test --rules {tmp_path / 'ours.toml'}")
    assert result.status == 1
    assert cause in result.err
