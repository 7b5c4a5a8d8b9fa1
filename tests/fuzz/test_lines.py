"""Whatever is typed gets a result or a clear refusal."""

from hypothesis import given
from hypothesis import strategies as st

from cli.verbs.lines import joined, split
from cli.verbs.verb import WRITE_OPTIONS, ToolVerb
from ledger import Campaign, Malformed
from tests.fuzz.chance import NUMBERS, WORDS, cases, garbled, prompt
from tests.table import Table, all_verbs


@given(st.lists(st.text() | st.sampled_from(WORDS[:-3]), max_size=5))
def test_quoted_words_split_back_as_they_were(words):
    assert split(joined(words)) == words


def test_any_line_splits_or_is_malformed():
    pieces = [*"'\"\\$# \t\u201c\u201d", "$'", "\\x", "\\u", "\\U0011", "\\ud800", "\\U0010ffff", '"' * 5001]
    outcomes = set()
    for chance in cases(200):
        try:
            words = split(garbled(chance, "note \"a b\" 'c' $'d\\n\\x41' e\\ f # g", pieces))
        except Malformed:
            outcomes.add(False)
        else:
            outcomes.add(True)
            assert split(joined(words)) == words
    assert outcomes == {True, False}


def test_any_script_is_stored_whole_or_not_at_all(heroes):
    script = b'award Ada 5 "the dam" --note x\\\n y\nroll Bo agility -d 50 # why\ndice 2d6\nundo\n'
    outcomes = set()
    for chance in cases(25):
        before = heroes("status")
        result = heroes.call("run -", b"note first\n" + garbled(chance, script) + b"\n\nnote last\n")
        if result.status == 0:
            added = heroes("log --all")["entries"][before["entries"] :]
            assert [added[0]["command"]["text"], added[-1]["command"]["text"]] == ["first", "last"]
        else:
            assert result.err.strip()
            assert heroes("status")["seal"] == before["seal"]
        outcomes.add(result.status == 0)
    assert outcomes == {True, False}


def test_any_dice_notation_is_rolled_or_refused(heroes):
    pieces = [*"d%!khl+- ", "kh", "d1", "d2!", "100d", "d1000", *NUMBERS]
    with prompt(heroes) as taken:
        seeds = ["2d6+3", "4d6kh3", "d%", "100d2!+100d2!-1"]
        outcomes = {taken(["dice", "--", garbled(it, it.choice(seeds), pieces)]) for it in cases(200)}
    assert outcomes == {True, False}


def test_any_rank_is_read_or_refused(heroes):
    ranks = ["Rm", "Remarkable (30)", "In(40)", "Shift X", "Class 1000", "30", "Ex 20"]
    outcomes = set()
    with prompt(heroes) as taken:
        for chance in cases(100):
            rank = garbled(chance, chance.choice(ranks), [*"() -/", *NUMBERS])
            add = ["character", "add", "Cy", "--dry-run", "--stats"]
            outcomes.add(taken([*add, f"{rank} Ty Ty Ty Ty Ty Ty"]))
            outcomes.add(taken([*add, "Ty Ty Ty Ty Ty Ty Ty", "--power", f"Flight={rank}"]))
    assert outcomes == {True, False}


def test_any_point_is_found_or_refused(heroes):
    heroes.script("session start --date 2026-03-14\nmark heist\nsession end")
    points = ["3", "#3", "session:1", "2026-03-14", "heist"]
    reports = [["status", "--as-of"], ["statement", "Ada", "--from"], ["replay", "--to"], ["diff", "--"]]
    with prompt(heroes) as taken:
        outcomes = {taken([*it.choice(reports), garbled(it, it.choice(points))]) for it in cases(200)}
    assert outcomes == {True, False}


def test_any_file_of_rules_is_read_or_refused(tmp_path):
    rules = b'preset = "classic"\nwithout = ["crimes.robbery"]\ndice = "ask"\n[clock]\nturn = 10\n'
    outcomes = set()
    for case, chance in enumerate(cases(60)):
        (tmp_path / "ours.toml").write_bytes(garbled(chance, rules, [*WORDS, "[" * 3000, "[[a]]\n", "a.b."]))
        table = Table(tmp_path / f"{case}.karma")
        result = table.call(f"init Test --rules {tmp_path}/ours.toml")
        assert table.path.exists() == (result.status == 0)
        assert table("verify")["ok"] if result.status == 0 else result.err.strip()
        outcomes.add(result.status == 0)
    assert outcomes == {True, False}


def misuse(chance, verb, line, names):
    """A line that was once right, with a few words changed and options added."""
    words = line[len(verb.name.split()) :]
    options = [
        it for it in verb.params if not it.positional and (it not in WRITE_OPTIONS or chance.random() < 0.2)
    ]
    for _ in range(chance.randint(0, 2)):
        word = chance.choice(chance.choice([WORDS, NUMBERS[:12], names]))
        if words and chance.random() < 0.5:
            place = chance.randrange(len(words))
            keyed = f"{words[place].partition('=')[0]}={word}"
            words[place] = chance.choice([word, word, keyed, garbled(chance, words[place])])
        elif options:
            option = chance.choice(options)
            value = chance.choice(option.choices or [word, word, f"{chance.choice(names)}={word}"])
            words += [option.option] if option.switch else [option.option, value]
    return [*verb.name.split(), *words]


def test_misused_verbs_leave_a_campaign_that_verifies_and_replays(original, table, tmp_path):
    original(f"backup {table.path}")
    with Campaign.open(table.path) as campaign:
        verbs = [verb for verb in all_verbs(campaign.system) if not isinstance(verb.given({}), ToolVerb)]
        now = campaign.history().state
    names = [it.name for it in now.roster.values()]
    journal = [
        split(line) for line in original.text("export --format journal").splitlines() if line[-1:] != "\\"
    ]
    examples = [
        [
            names[-1] if it == "Bo" else names[len(names) // 3] if it == "Ada" else it
            for it in split(verb.example)
        ]
        for verb in verbs
    ]
    with prompt(table) as taken:
        for chance in cases(200):
            verb = chance.choice(verbs)
            lines = [line for line in journal + examples if " ".join(line).startswith(verb.name)]
            taken(misuse(chance, verb, chance.choice(lines), names))
            if chance.random() < 0.05:
                taken(["rules", "set", f"{chance.choice(list(now.rules))}={chance.choice(WORDS)}"])
    assert table("verify")["entries"] > original("verify")["entries"]
    replayed = Table(tmp_path / "replayed.karma")
    replayed.text("run -", table.text("export --format journal"))
    assert replayed("status")["characters"] == table("status")["characters"]
