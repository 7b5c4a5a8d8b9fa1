"""Players learn nothing of a secret from any report.

Two campaigns are played that differ only in their secrets. Whatever players can print must be the same in both.
"""

import re
import tempfile
from pathlib import Path

import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

from cli.catalog import all_verbs
from ledger.system import load_system, system_names
from tests.table import Table

# In each pair, both faces have the same effect on the heroes' sheets, which are theirs to see.
WORLDS = (
    {"word": "xyzzy", "face": 91, "fair": 45, "low": 1, "big": 7717, "seed": 918273645, "rank": "Am"},
    {"word": "plugh", "face": 93, "fair": 47, "low": 2, "big": 7919, "seed": 564738291, "rank": "Mn"},
)
STATS = '--stats "Ex Ex Ex Ex Ex Ex Ex"'
OPENINGS = {
    "faserip": f"""
        character add Ada {STATS} --power Flight=Ex --earned 5000
        character add Bo {STATS} --earned 500
        character add Boss --stats "{{rank}} Gd Gd Gd Gd Gd Gd" --power {{word}}=Gd --earned {{big}} --npc
        stunt add Ada Loop --power Flight --successes 1
    """,
    "gurps": """
        character add Ada
        character add Bo
        character add Boss --npc --hp {big} --skill {word}=12
    """,
    "storypath": """
        character add Ada
        character add Bo
        character add Boss --npc --weapon {word}=lethal --soft-armor {low}
    """,
}
# These are kept secret with --secret, or by hiding them afterwards.
ANYWHERE = (
    "note {word}",
    "mark {word}-{n}",
    "dice d% -d {face}",
    "dice d{low}00 --for Ada -d {face}",
    "award Ada 10 {word} --by {word} --id {word}-{n}",
    "award party 5 {word} --note {word}",
    "spend Ada 1 {word}",
    "session end\nsession start {word}",
)
SECRETS = {
    "faserip": (
        *ANYWHERE,
        "roll Ada intuition -d {face} --note {word}",
        "roll Bo A -k 10 --need green -d {face}",
        "roll Boss F -d {face}",
        "roll Ada F -k ask -d {fair}",
        "roll {rank} -d {face}",
        "penalize Bo 5 {word}",
        "damage Ada 1 --kill -d {face} --note {word}",
        "stunt try Ada Loop -d {face}",
        "adjust Ada popularity 1 {word}",
        "pool create {word}-{n} Ada,Bo",
    ),
    "gurps": (*ANYWHERE, "roll Ada IQ -d {low},4,4", "damage Ada 1 --note {word}"),
    "storypath": (*ANYWHERE, "scene {word}", "roll Boss Athletics+Might -d {low}"),
}
# These need no flag: they are about an NPC's sheet.
NPC_LINES = {
    "faserip": ("award Boss {big} {word}", "damage Boss 1 --armor {rank}", "roll Boss F -d {face}"),
    "gurps": ("award Boss {big} {word}",),
    "storypath": ("award Boss {big} {word}",),
}
PUBLIC = ("award party 3 patrol", "note dawn", "dice d% --for Bo -d 12", "turn")
WAYS = ("flagged", "hidden", "undone", "public", "npc")
NEEDED = {"NAME": ("Ada",), "PATH": ("name",), "POINT": ("4",), "N": (), "WHO": ("Ada",)}
EXTRA = {
    "faserip": ("why Ada karma.earned", "why Ada health", "why Ada stunts.Loop.successes", "log --kind roll"),
    "gurps": ("why Ada points", "why Ada hp"),
    "storypath": ("why Ada xp",),
}
# An NPC's sheet, a secret pool's, and the exports that are always whole.
REFUSED = ("show Boss", "show xyzzy", "--format journal", "--format jsonl")
# Hashes and real times differ between any two campaigns.
_UNIQUE = re.compile(r"[0-9a-f]{12,}|\d\d:\d\d(:\d\d)?\b")


def play(path, system, steps, world):
    """Returns the number of entries."""
    opening = (
        f"init Test --system {system} --seed {{seed}}\n{OPENINGS[system]}\nsession start\naward Ada 50 start"
    )
    lines = [line for line in map(str.strip, opening.format(**world).splitlines()) if line]
    for n, (way, choice) in enumerate(steps):
        choices = PUBLIC if way == "public" else NPC_LINES[system] if way == "npc" else SECRETS[system]
        lines += choices[choice % len(choices)].format(**world, n=n).splitlines()
        still_open = "-k ask" in lines[-1] and way != "undone"
        if way == "hidden":
            lines.append(f"hide {len(lines)}")
        elif way in ("flagged", "undone"):
            lines[-1] += " --secret"
            lines += ["undo", "redo"][: 1 + ("session" in lines[-1])] * (way == "undone")
        lines += ["pass Ada"] * still_open
    Table(path).text("run -", "\n".join(lines))
    return len(lines)


def readings(system, entries):
    """Every verb that takes --players, with each of its formats, now and as of an earlier entry."""
    lines = [
        "log --all",
        "log --character Ada",
        "log --search xyzzy",
        "show Boss",
        "show xyzzy",
        *EXTRA[system],
    ]
    lines += [f"entry {number}" for number in range(1, entries + 1)]
    for verb in all_verbs(load_system(system)):
        if not any(param.name == "players" for param in verb.params):
            continue
        needed = [
            NEEDED.get(it.label, ("Ada",)) or ("1",) for it in verb.params if it.positional and it.required
        ]
        line = " ".join([verb.name, *(words[0] for words in needed)])
        forms = [it.choices for it in verb.params if it.option == "--format"]
        for each in [f"{line} --format {form}" for form in forms[0] if form != "xlsx"] if forms else [line]:
            lines += [each, f"{each} --as-of {entries - 1}"]
        if any(it.positional and not it.required and it.label == "NAME" for it in verb.params):
            lines.append(f"{verb.name} Ada")
    return [f"{line} --players{form}" for line in lines for form in ("", " --json")]


def check(system, steps):
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, world["word"][::-1], "test.karma") for world in WORLDS]
        for path, world in zip(paths, WORLDS, strict=True):
            path.parent.mkdir()
            entries = play(path, system, steps, world)
        for line in readings(system, entries):
            one, other = (Table(path).call(line) for path in paths)
            assert _UNIQUE.sub("", one.out + one.err) == _UNIQUE.sub("", other.out + other.err), line
            assert one.status == 0 or any(refused in line for refused in REFUSED), f"{line}: {one.err}"
            assert "xyzzy" in line or "xyzzy" not in one.out + one.err, line


@pytest.mark.parametrize("system", system_names())
@pytest.mark.parametrize("way", ["flagged", "hidden"])
def test_no_kind_of_secret_reaches_players(system, way):
    secrets = [(way, choice) for choice in range(len(SECRETS[system]))]
    check(system, [*secrets, *(("npc", choice) for choice in range(len(NPC_LINES[system])))])


@settings(max_examples=3, phases=[Phase.explicit, Phase.generate])
@given(st.lists(st.tuples(st.sampled_from(WAYS), st.integers(0, 50)), min_size=4, max_size=8))
@example([("undone", 0), ("undone", 4), ("undone", 8), ("hidden", 1), ("public", 0)])
def test_no_secret_text_or_die_appears_in_any_players_output(steps):
    check("faserip", steps)


def test_the_judge_sees_what_players_do_not(heroes):
    heroes("note xyzzy --secret")
    assert "xyzzy [secret]" in heroes.text("log")
    assert heroes.text("log --last 1 --players") == "#4 (for the Judge's eyes) [secret]\n"


def test_a_secret_change_to_a_heros_sheet_shows_without_its_cause(heroes):
    heroes("award Ada 10 xyzzy --secret")
    line = heroes("statement Ada --players")["lines"][-1]
    assert (line["entry"], line["amount"], line["cause"], line["reason"]) == (4, 10, "secret", "")


def test_settling_a_secret_roll_is_secret_too(heroes):
    heroes("roll Ada A -k ask -d 47 --secret")
    assert heroes("pay Ada --id once") == heroes("pay Ada --id once")
    assert [(it["secret"], it["rolls"]) for it in heroes("log --last 2 --players")["entries"]] == [
        (True, [])
    ] * 2


def test_correcting_a_secret_award_does_not_tell_its_cause(heroes):
    heroes.script("award Ada 10 xyzzy --secret\ncorrect 4 --amount 15")
    assert "xyzzy" not in heroes.text("log --players --json") + heroes.text("statement Ada --players")


def test_reveal_and_hide_work_from_now_on_and_what_is_secret_today_stays_so(heroes):
    heroes.script("note xyzzy --secret\nreveal 4")
    assert "xyzzy" in heroes.text("log --players")
    assert "xyzzy" not in heroes.text("log --players --as-of 4")
    heroes("hide 4")
    assert "xyzzy" not in heroes.text("log --players") + heroes.text("log --players --as-of 5")
    assert "already secret" in heroes.refused("hide 4")
