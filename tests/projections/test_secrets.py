"""Players learn nothing of a secret from any report.

Two campaigns are played that differ only in their secrets. Whatever players can print must be the same in both.
"""

import io
import re
import tempfile
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

from cli.terminal.printer import Printer
from cli.terminal.shell import Shell
from cli.tools import TOOLS
from cli.verbs.lines import split
from ledger import Campaign
from ledger.errors import LedgerError
from ledger.log.snapshots import pack, unpack
from ledger.system import load_system, system_names
from projections import View
from tests.table import Table, all_verbs

# In each pair, both faces have the same effect on the heroes' sheets, which are theirs to see.
WORLDS = (
    {"word": "xyzzy", "face": 91, "fair": 45, "low": 1, "big": 7717, "seed": 918273645, "rank": "Am"},
    {"word": "plugh", "face": 93, "fair": 47, "low": 2, "big": 7919, "seed": 564738291, "rank": "Mn"},
)
ADA, BO = "@2", "@3"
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
        power add Ada Mind --source psi
        power add Bo Mind --source psi
        ability add Ada Lift --power Mind --points 10
        link Circle Ada,Bo -d 3,3,3,3,3,3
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
# In the second world, a line that begins with ? is a secret note instead: there, the thing does not exist at all.
PLOTS = {
    "faserip": f"""
        ?character add xyzzy-spy {STATS} --npc --secret
        ?character add xyzzy-ninja {STATS} --minion --count 2 --secret
        ?damage xyzzy-spy 500 --kill -d 1 --secret
        ?dismiss --all
        character add Mook {STATS} --npc
        initiative -d 5,5
        ?attack xyzzy-ninja1 Mook --as grappling -d 100 --secret
        ?defend Boss evade --from Bo -d 99 --secret
        ?effect add Boss all --name xyzzy-rot --health -1 --every "7 seconds" --lasts "3 turns" --secret
        wait 3 turns
        character edit Boss --attack {{word}},resisted_by=P,kind={{word}},damage={{low}} --note x
        attack Boss Ada,Bo
        resist Bo -d 99
        resist Ada -k ask -d 20
        pay Ada
        ?damage Boss 5000 -d 1 --secret
        ?condition Mook,xyzzy-ninja unconscious --secret
        fight end
        victory party Mook --everyone
        ?pool create xyzzy-pool Ada,Bo --secret
        ?thread open xyzzy-thread --secret
        character rename Boss {{word}}-boss --secret
        character rename Bo {{word}}-bo --secret
        note {{word}} --secret
        undo --note {{word}}
        request Ada "note {{word}}"
        goal Ada {{word}} --price {{big}} --secret
        thread open {{word}}-plot --promise Ada --due "{{low}} turns" --secret
        thread note {{word}}-plot {{word}}
        reword 7 {{word}} --secret
        award party 3 patrol
        roll {{word}}-bo A -d 50
        character retire {{word}}-boss
        wait 20 turns
        session end
    """,
    "gurps": """
        ?character add xyzzy-spy --npc --secret
        ?character add xyzzy-mill --no-stats --secret
        ?damage xyzzy-spy 3 --secret
        character rename Bo {word}-bo --secret
        roll {word}-bo IQ -d 3,3,3
        wait 1 hour
        session end
    """,
    "storypath": """
        ?character add xyzzy-spy --npc --secret
        ?character add xyzzy-mill --no-stats --secret
        initiative Ada,Boss Athletics -d 2,8
        ?initiative xyzzy-spy Athletics -d 9 --secret
        character rename Boss {word}-boss --secret
        attack Ada {word}-boss Athletics+Might -d 8
        ?roll xyzzy-spy Athletics+Might --enhancement 3 -d 8 --secret
        roll Bo Athletics+Might --enhancement {face} --complication {word}=1 -d 8 --secret
        buyoff Bo {word}
        done Bo
        roll Bo Athletics+Might --enhancement {face} --complication {word}={low} -d 8 --secret
        roll Bo Athletics+Might -d 8
        scene
        roll Ada Athletics+Might --enhancement {face} --complication {word}={low} -d 8 --secret
    """,
}
# Words on a hero's sheet, then public play around them. Each secret leaves the numbers on the sheet alone.
FEATURES = {
    "faserip": """
        character edit Ada --note x --real-name "Jo Public" --about tall
        character edit Ada --note x --real-name {word} --about {word} --secret
        ?character edit Ada --note x --power xyzzy-ray=Am --gear xyzzy-ring=Gd --talent xyzzy-lore --secret
        ?character edit Ada --note x --contact xyzzy-pal --quirk xyzzy-tic --secret
        ?character edit Ada --note x --attack xyzzy-zap=energy,damage=xyzzy-ray --secret
        character edit Ada --gear Rope,note=old
        character edit Ada --gear Rope,note={word} --secret
        ?character edit Ada --note x --power xyzzy-ray=Am,note=xyzzy --talent xyzzy-lore,note=xyzzy --secret
        ?stunt add Ada xyzzy-dive --power Flight --secret
        ?effect add Ada xyzzy-ray --cs 1 --secret
        effect add Ada Agility --cs -1 --name {word} --lasts "2 turns" --secret
        effect add Ada Reason --to Gd --name {word}-fog --secret
        character add Cy {stats} --power {word}=Gd --real-name {word} --secret
        character add Di {stats} --real-name {word} --civilian-popularity {face}
        roll Di civilian-popularity -d {fair}
        roll Ada A -d 50
        roll Ada R -d 50
        wait 3 turns
        effect end Ada {word}-fog
    """,
    "gurps": """
        ?character edit Ada --note x --skill xyzzy-lore=12 --trait xyzzy-tic --secret
        ?power add Ada xyzzy-gift --source xyzzy --secret
        ?ability add Ada xyzzy-ray --power xyzzy-gift --points 10 --uses 2 --secret
        ?ability edit Ada Lift --note x --enhancement xyzzy-far=20 --limitation xyzzy-slow --secret
        ?cripple Ada xyzzy-gift --for "1 hour" --secret
        wait 1 day
        enhance Ada Lift --percent 10 --with {word} -d 2,2,2 --secret
        wait 1 day
        improvise Ada Lift --as {word} --points 5 -d 2,2,2 --secret
    """,
    "storypath": """
        character edit Ada --note x --weapon Spear=lethal
        ?character edit Ada --note x --weapon xyzzy-knife=lethal --weapon Spear=bashing --secret
        scene
    """,
}
# Each is typed in public by mistake.
SLIPS = (
    "note {word}",
    "award Ada 7 {word} --note {word}",
    "spend Ada 1 {word}",
    "mark {word}",
    "thread open {word}",
    "goal Ada {word} --price 9",
    "character rename Bo {word}",
    "character add {word} --npc {stats}",
    "dice d6 -d 3 --note {word}",
    "session edit 1 --title {word}",
)
OWN_SLIPS = {
    "faserip": (
        "character edit Ada --note x --real-name {word} --power {word}=Gd",
        "adjust Ada popularity 1 {word}",
    ),
    "gurps": ("power add Ada {word} --source {word}", "damage Ada 1 {word}"),
    "storypath": ("character edit Ada --note x --weapon {word}=lethal", "scene {word}"),
}
PUBLIC = ("award party 3 patrol", "note dawn", "dice d% --for Bo -d 12", "turn")
WAYS = ("flagged", "hidden", "undone", "public", "npc")
# What a report's arguments are given, if not a hero's name.
NEEDED = {"PATH": "name", "POINT": "4", "N": "1", "LINK": "Circle", "ABILITY": "Lift"}
EXTRA = {
    "faserip": (
        "why Ada karma.earned",
        "why Ada health",
        "why Ada stunts.Loop.successes",
        "log --kind roll",
        *(
            f"why Ada {key}"
            for key in ("powers", "real_name", "civilian_popularity", "effects", "quirks", "attacks")
        ),
    ),
    "gurps": ("why Ada points", "why Ada hp", "why Ada powers", "why Ada abilities", "why Ada skills"),
    "storypath": ("why Ada xp", "why Ada weapons"),
}
# An NPC's sheet, a secret pool's, and the exports that are always whole.
REFUSED = ("show Boss", "show xyzzy", "--format journal", "--format jsonl")
# Formats that are written to disk.
FILED = ("html", "xlsx", "pocket")
# Hashes and real times differ between any two campaigns.
UNIQUE = re.compile(r"slip:[0-9a-f]{10}|[0-9a-f]{12,}|\d\d:\d\d(:\d\d)?\b")


def lines_in(world, script):
    lines = [line for line in map(str.strip, script.format(**world).splitlines()) if line]
    if world["word"] == WORLDS[0]["word"]:
        return [line.removeprefix("?") for line in lines]
    return ["note plugh --secret" if line.startswith("?") else line for line in lines]


def whispered(line, hero):
    """The line, with its secret told to one hero's player. A request is that hero's."""
    if not hero:
        return line
    return line.replace("--secret", f"--whisper {hero}").replace("request Ada", f"request {hero}")


def play(path, system, steps, world, confidant=""):
    """Returns the number of entries. The `confidant` is told every secret."""
    opening = (
        f"init Test --system {system} --seed {{seed}}\n{OPENINGS[system]}\nsession start\naward Ada 50 start"
    )
    lines = lines_in(world, opening)
    for n, (way, choice) in enumerate(steps):
        if way == "plot":
            lines += lines_in(world, PLOTS[system])
            continue
        if way == "script":
            lines += lines_in({**world, "stats": STATS * (system == "faserip")}, choice(len(lines)))
            continue
        choices = PUBLIC if way == "public" else NPC_LINES[system] if way == "npc" else SECRETS[system]
        lines += choices[choice % len(choices)].format(**world, n=n).splitlines()
        still_open = "-k ask" in lines[-1] and way != "undone"
        if way == "hidden":
            number = len(lines)
            lines += [f"hide {number}", *[f"reveal {number} --secret"] * bool(confidant)]
        elif way in ("flagged", "undone"):
            lines[-1] += " --secret"
            lines += ["undo", "redo"][: 1 + ("session" in lines[-1])] * (way == "undone")
        lines += ["pass Ada"] * still_open
    Table(path).text("run -", "\n".join(whispered(line, confidant) for line in lines))
    return len(lines)


def readings(system, entries, reader="--players"):
    """Every verb that takes --players, with each of its formats, now and as of an earlier entry."""
    lines = [
        "log --all",
        "log --character Ada",
        "log --search xyzzy",
        "show Boss",
        "show xyzzy",
        *(f"{verb} --from {start}" for verb in ("recap", "standings", "stats") for start in (1, "session:1")),
        *EXTRA[system],
    ]
    lines += [f"entry {number}" for number in range(1, entries + 1)]
    for verb in all_verbs(load_system(system)):
        if not any(param.name == "players" for param in verb.params):
            continue
        needed = [NEEDED.get(it.spelling, "Ada") for it in verb.params if it.positional and it.required]
        line = " ".join([verb.name, *needed])
        forms = [it.choices for it in verb.params if it.option == "--format"]
        for each in (
            [f"{line} --format {form}" for form in forms[0] if form not in FILED] if forms else [line]
        ):
            lines += [each, f"{each} --as-of {entries - 1}"]
        if any(it.positional and not it.required and it.spelling == "NAME" for it in verb.params):
            lines.append(f"{verb.name} Ada")
    return [f"{line} {reader}{form}" for line in lines for form in ("", " --json")]


def printed(system, steps, world, hero="", confidant=""):
    """What each report shows to an onlooker, or to one hero's player."""
    reader = f"--as-player={hero}" if hero else "--players"
    shown = {}
    with tempfile.TemporaryDirectory() as folder:
        entries = play(path := Path(folder, "test.karma"), system, steps, world, confidant)
        printer = Printer(io.StringIO())
        with closing(Shell(str(path), printer, printer, TOOLS)) as shell, shell.campaign.store.connected():
            for line in readings(system, entries, reader):
                printer.stream = io.StringIO()
                try:
                    shell.run(split(line))
                except LedgerError as error:
                    assert any(refused in line for refused in REFUSED), f"{line}: {error}"
                    printer.write(str(error))
                shown[line] = printer.stream.getvalue()
            shell.run(["export", "--format", "html", reader, "-o", f"{folder}/site"])
            shell.run(["export", "--format", "xlsx", reader, "-o", f"{folder}/book.xlsx"])
            if hero:
                shell.run(["export", "--format", "pocket", reader, "-o", f"{folder}/site/pocket.html"])
        shown |= {file.name: file.read_text("utf-8") for file in Path(folder, "site").glob("*.*")}
        with ZipFile(f"{folder}/book.xlsx") as book:
            shown |= {name: book.read(name).decode() for name in book.namelist() if name.startswith("xl/")}
    return {name: UNIQUE.sub("", text) for name, text in shown.items()}


def check(system, steps, hero="", confidant=""):
    one, other = (printed(system, steps, world, hero, confidant) for world in WORLDS)
    assert one.keys() == other.keys()
    for line, text in one.items():
        assert text == other[line], line
        assert "xyzzy" in line or "xyzzy" not in text, line


@pytest.mark.parametrize(
    ("system", "way"), [*((name, "flagged") for name in system_names()), ("faserip", "hidden")]
)
def test_no_kind_of_secret_reaches_players(system, way):
    secrets = [(way, choice) for choice in range(len(SECRETS[system]))]
    check(system, [*secrets, *(("npc", choice) for choice in range(len(NPC_LINES[system])))])


@pytest.mark.parametrize("system", system_names())
def test_no_report_shows_that_a_secret_thing_exists_or_what_followed_from_it(system):
    check(system, [("plot", 0)])


@pytest.mark.parametrize(("hero", "confidant"), [(ADA, BO), (BO, ADA)])
@pytest.mark.parametrize("system", system_names())
def test_no_whisper_reaches_another_heros_player(system, hero, confidant):
    secrets = [("flagged", choice) for choice in range(len(SECRETS[system]))]
    check(system, [*secrets, ("hidden", 0), ("hidden", 4), ("undone", 5)], hero, confidant)


@pytest.mark.parametrize(("hero", "confidant"), [(ADA, BO), (BO, ADA), ("", ADA)])
@pytest.mark.parametrize("system", system_names())
def test_no_report_shows_that_a_whispered_thing_exists_or_what_followed_from_it(system, hero, confidant):
    check(system, [("plot", 0)], hero, confidant)


@pytest.mark.parametrize("system", system_names())
def test_no_word_that_a_secret_put_on_a_heros_sheet_reaches_players(system):
    check(system, [("script", lambda _: FEATURES[system])])


@pytest.mark.parametrize("system", system_names())
def test_undo_takes_back_what_was_typed_in_public(system):
    slips = "\nundo\n".join([*SLIPS, *OWN_SLIPS[system]])
    check(system, [("script", lambda _: f"{slips}\nundo")])


@pytest.mark.parametrize("system", system_names())
def test_players_cannot_tell_that_a_known_character_left_or_came_back_in_secret(system):
    script = """
        character add Rook --npc {stats}
        character add Mill --no-stats
        character retire Rook
        ?character retire Boss,Mill --secret
        ?character return Rook --secret
        session end
        session start
    """
    check(system, [("script", lambda _: script)])


def test_a_retiring_that_is_hidden_later_leaves_the_foe_in_play_for_players_until_it_is_revealed(heroes):
    def seem_in_play():
        with Campaign.open(heroes.path) as campaign:
            view = View.of(campaign, players=True)
            # A snapshot has the retired in its archive.
            archived = view.then(
                view.with_state(unpack(type(view.history.state), pack(view.history.state).text))
            )
            return "@4" in archived.state.in_play()

    heroes.script(f"character add Rook --npc {STATS}\ncharacter retire Rook\nhide 5")
    assert seem_in_play()
    heroes("reveal 5")
    assert not seem_in_play()


def test_the_note_of_an_impossible_stunt_is_the_judges():
    attempt = "improvise Ada Lift --as Fly --points 5 --impossible --note {word} -d 6,6,5,2,2,2"
    check("gurps", [("script", lambda _: attempt)])


def test_players_have_only_the_new_words_of_a_reworded_entry():
    def script(last):
        slips = "note {word}\naward Ada 7 {word}\nsession end\nsession start {word}\nthread open {word} --promise Ada"
        mended = (f"reword {last + later} mended" for later in (1, 2, 4, 5))
        sequels = f"thread note {{word}} soon\ncorrect {last + 2} --amount 9\nthread close {{word}} --kept"
        return "\n".join([slips, sequels, f"reword {last + 4} {{word}}-again", *mended])

    check("faserip", [("script", script)])


@settings(max_examples=2, phases=[Phase.explicit, Phase.generate])
@given(st.lists(st.tuples(st.sampled_from(WAYS), st.integers(0, 50)), min_size=4, max_size=8))
@example([("undone", 0), ("undone", 4), ("undone", 8), ("hidden", 1), ("public", 0)])
def test_no_secret_text_or_die_appears_in_any_players_output(steps):
    check("faserip", steps)


def test_the_judge_sees_what_players_do_not(heroes):
    heroes("note xyzzy --secret")
    assert "xyzzy [secret]" in heroes.text("log")
    assert heroes.text("log --last 1 --players").splitlines()[1:] == ["#4 (for the Judge's eyes) [secret]"]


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


def test_hiding_a_settled_roll_hides_whatever_settled_it(heroes):
    heroes.script("roll Ada A -k ask -d 55\npass Ada\nundo\npay Ada\nroll Ada A -k ask -d 55\npass Ada")
    assert [event["entry"] for event in heroes("hide 4")["events"]] == [4, 5, 7]
    shown = heroes("log --all --players")["entries"]
    assert [it["entry"] for it in shown if it["rolls"]] == [8, 9]


def test_hiding_an_award_hides_its_correction(heroes):
    heroes.script("award Ada 10 xyzzy\ncorrect 4 --amount 15 --note xyzzy\nhide 4")
    assert "xyzzy" not in heroes.text("log --players --json")


def test_correcting_a_secret_award_does_not_tell_its_cause(heroes):
    heroes.script("award Ada 10 xyzzy --secret\ncorrect 4 --amount 15")
    assert "xyzzy" not in heroes.text("log --players --json") + heroes.text("statement Ada --players")


def test_reveal_and_hide_work_from_now_on_and_what_is_secret_today_stays_so(heroes):
    heroes.script("note xyzzy --secret\nreveal 4")
    assert "xyzzy" in heroes.text("log --players")
    assert "xyzzy" not in heroes.text("log --players --as-of 4")
    heroes("hide 4")
    assert "xyzzy" not in heroes.text("log --players") + heroes.text("log --players --as-of 5")
    heroes.refused("hide 4", because="already secret")


# Each world's rank also names one of two uses that cost the same.
USES = """
    rules set uses.again.effect=reroll uses.again.price=30 karma.declare=after uses.am.price=5 uses.mn.price=5
    rules set uses.am-aim.effect=shift uses.am-aim.price=9 uses.mn-aim.effect=shift uses.mn-aim.price=9
    use Ada {rank} --secret
    roll Ada A --use {rank}-aim -d {face} --secret
    roll Ada A -d {low} --secret
    roll Ada A -k ask -d {low} --secret
    use Ada again -d {face}
    roll Bo A -d {low}
    use Bo again -d {fair}
    hide PRIOR
    roll Ada A -d 5
    use Ada again -d {face} --secret
"""


def test_a_secret_use_or_the_new_die_of_a_secret_roll_does_not_reach_players():
    check("faserip", [("script", lambda before: USES.replace("PRIOR", str(before + 8)))])
