"""People, places and organisations without stats, and whereabouts, in every game (C1, C2)."""

import pytest

from cli.tools.files.export import FORMATS
from ledger import Campaign
from ledger.log import head
from ledger.model.archive import loaded
from ledger.system import load_system, system_names
from tests.table import Table, all_verbs

STATS = {"faserip": '--stats "Ex Rm Gd Ex Ty Gd Ex"', "gurps": "--st 12", "storypath": "--trait Might=3"}
AUNT = 'character add Rosa --no-stats --about "Ada\'s aunt"'


@pytest.fixture(params=system_names())
def game(request):
    return request.param


@pytest.fixture
def cast(game, tmp_path):
    table = Table(tmp_path / "cast.karma")
    table.text("run -", f"init Test --system {game}\ncharacter add Ada {STATS[game]}\nsession start\n{AUNT}")
    return table


def test_someone_without_stats_is_among_the_people_and_has_a_story(cast):
    cast.plays("""
        status => characters.#=1 people.#=1 people.0.name=Rosa people.0.about="Ada's aunt"
        note "She bakes" --about Ros
        note "Rosa worries"
        thread open Dinner --about Rosa
        character rename Rosa "Aunt Ro"
        character edit Aunt --whereabouts "in hospital"
        dossier Aunt => notes.#=2 threads.#=1 whereabouts="in hospital" about="Ada's aunt" last_seen=null
        dossier Aunt --players => notes.#=2 whereabouts="in hospital" about="Ada's aunt"
        show Aunt => no_stats=true whereabouts="in hospital"
        log --character Aunt => entries.#=6
        briefing => foes.#=0
        character retire Aunt --note "moved to Leeds"
        wait 1 day
        dossier Aunt => whereabouts="moved to Leeds"
        character return Aunt
        session end
        rules set clock.retired=true
        verify => ok=true
        audit => findings.#=0
    """)
    assert "People: Aunt Ro" in cast.text("status")


def test_an_edit_gives_stats_as_adding_would_and_keeps_the_story(cast, game):
    cast.plays(f"""
        note "She bakes" --about Rosa
        character edit Rosa --player Jo => refused "no stats to change"
        character edit Rosa {STATS[game]}
        character add Twin --npc {STATS[game]}
        status => characters.#=3 people.#=0
        dossier Rosa => notes.#=1 about="Ada's aunt"
        verify => ok=true
        audit => findings.#=0
    """)
    own = {"name": "", "about": ""}
    assert cast("show Rosa") | own == cast("show Twin") | own
    cast.plays("undo\nundo\nstatus => characters.#=1 people.#=1")


def test_stats_that_have_been_used_cannot_be_struck(cast, game):
    given = cast(f"character edit Rosa {STATS[game]} --pc")["entry"]
    cast("award Rosa 5 cakes")
    cast.plays(
        f"why Rosa player => entries.0={given}\nwhy Rosa lifetime.earned --players => entries.0={given}"
    )
    cast.refused(f"revert {given}", because="has no stats")


def test_options_of_a_sheet_are_refused_without_stats(cast, game):
    cast.refused(f"character add Mill --no-stats {STATS[game]}", because="without stats takes no")
    cast.refused("character add Mill --no-stats --player Jo", because="without stats takes no")
    cast.refused(f"character add Rosa {STATS[game]}", because="character edit Rosa")


NAMING = ("who", "any", "character", "character=", "character=character", "foe", "hero")
# The fields that take someone without stats.
FOR_ANYONE = {
    *(("character edit", "name"), ("character rename", "old"), ("character retire", "who")),
    *(("character return", "who"), ("note", "about"), ("thread open", "about"), ("check", "name")),
    *(("show", "name"), ("dossier", "name"), ("log", "character")),
}
WORDS = {"LINE": '"note hello"', "PATH": "name", "PATH=VALUE": "npc=true", "POINT": "1", "KIND": "hilarity"}
# Each game has a thing called "1", which is what the other arguments are given.
THINGS = {
    "faserip": "character add Bo --like Ada\npool create 1 Ada,Bo",
    "gurps": """character add Bo
        power add Ada Mind --source psi
        power add Bo Mind --source psi
        ability add Ada 1 --power Mind --points 10
        link 1 Ada,Bo -d 3,3,3,3,3,3""",
    "storypath": "action start 1 --milestones 3 --intervals 5",
}
# What a verb needs, although its grammar leaves it optional.
ALSO = {"roll Rosa": "Agility", "dismiss --about Rosa": "1"}


def lines_naming_her(verb):
    """For each field that names someone, a line with her there and with anything that parses in the others."""

    def word(param, name):
        if param.refers in NAMING:
            return {"character=": f"{name}=1", "character=character": f"{name}={name}"}.get(
                param.refers, name
            )
        return param.choices[0] if param.choices else WORDS.get(param.metavar, "1")

    for hers in (param for param in verb.params if param.refers in NAMING):
        words = [verb.name]
        last = verb.params.index(hers) if hers.positional else -1
        for place, param in enumerate(verb.params):
            if param.required or param is hers or (param.positional and place < last):
                words += [
                    *([] if param.positional else [param.option]),
                    word(param, "Rosa" if param is hers else "Ada"),
                ]
        line = " ".join(words) + " --format csv" * (verb.name == "export")
        yield hers.name, f"{line} {ALSO.get(line, '')}"


def test_every_verb_that_needs_stats_says_that_there_are_none(cast, game):
    cast.script(THINGS[game])
    before, refused, unclear = cast("status")["seal"], 0, []
    for verb in all_verbs(load_system(game)):
        for field, line in lines_naming_her(verb):
            if (verb.name, field) not in FOR_ANYONE and verb.name not in ("init", "import"):
                result = cast.call(line)
                refused += 1
                if not (result.status and "Rosa has no stats" in result.err):
                    unclear.append((line, result.err))
    assert refused > 30 and not unclear, "\n".join(map(str, unclear))
    assert cast("status")["seal"] == before


def test_every_report_and_export_passes_over_people(cast, game, tmp_path):
    cast.script(f"""
        character add Mill --no-stats --whereabouts burned
        character add Hob --no-stats --secret
        note "Seen at the mill" --about Rosa,Mill
        character retire Mill
        character edit Hob {STATS[game]}
        award party 5 play
        session end
    """)
    for verb in all_verbs(load_system(game)):
        if any(param.name == "players" for param in verb.params) and verb.name != "export":
            needed = [
                WORDS.get(it.metavar, "Ada" if it.refers in NAMING else "1")
                for it in verb.params
                if it.required
            ]
            for reader in (
                ("", "--players", "--json") if "LINK" not in {it.metavar for it in verb.params} else ()
            ):
                cast.text(" ".join([verb.name, *needed, reader]))
    for form in FORMATS:
        reader = "--as-player Ada" if form == "pocket" else ""
        cast.text(f"export --format {form} {reader} -o {tmp_path / f'out.{form}'}")
    assert "Ada&#39;s aunt" in (tmp_path / "out.html" / "cast.html").read_text("utf-8")
    again = Table(tmp_path / "again.karma")
    again.text(f"run {tmp_path / 'out.journal'}")
    cast(f"fork {tmp_path / 'fork.karma'} --set clock.retired=true")
    for copy in (again, Table(tmp_path / "fork.karma")):
        assert copy("status")["people"] == cast("status")["people"]


def test_people_lie_in_the_archive_so_that_no_command_loads_them(cast, monkeypatch):
    monkeypatch.setattr(head, "INTERVAL", 8)
    cast.script("".join(f"character add P{number} --no-stats\n" for number in range(300)))
    cast("award Ada 5 play")
    with Campaign.open(cast.path) as campaign:
        campaign.execute(campaign.command("award", who="party", amount=5, reason="play"))
        assert len(loaded(campaign.history().state.roster)) < 20
    assert "P299, and earlier ones" in cast.text("status")
    cast.plays("dossier P7 => name=P7\nstatus => people.#=301")


def test_whereabouts_need_no_note_and_take_a_foe_off_the_list_of_those_at_large(cast, game):
    cast.plays(f"""
        character add Gaff --npc {STATS[game]}
        character add Hook --npc {STATS[game]} --whereabouts abroad
        briefing => foes.#=1 foes.0.name=Gaff
        character edit Gaff --whereabouts jailed
        briefing => foes.#=0
        dossier Gaff --players => whereabouts=jailed
        character edit Gaff --whereabouts "" --secret
        briefing => foes.#=1
        briefing --players => foes.#=0
        dossier Gaff --players => whereabouts=jailed
        audit => findings.#=0
    """)


def test_a_description_of_an_npc_with_stats_is_the_judges(cast, game):
    cast(f"character add Gaff --npc {STATS[game]} --about xyzzy")
    assert cast("dossier Gaff")["about"] == "xyzzy"
    assert "xyzzy" not in cast.text("dossier Gaff --players") + cast.text("log --players --json")


def copied(cast, tmp_path):
    other = Table(tmp_path / "other.karma")
    cast(f"backup {other.path}")
    return other


def test_a_merge_brings_people_their_whereabouts_and_their_stats(cast, game, tmp_path):
    other = copied(cast, tmp_path)
    other.script(f"character add Mill --no-stats\ncharacter edit Rosa {STATS[game]}\naward Rosa 5 cakes")
    cast("character edit Rosa --whereabouts home")
    cast(f"merge {other.path}")
    assert cast("show Rosa") == other("show Rosa") | {"whereabouts": "home"}
    cast.plays("status => people.0.name=Mill\nverify => ok=true")


def test_stats_that_both_copies_gave_are_given_once(cast, game, tmp_path):
    other = copied(cast, tmp_path)
    for table in (cast, other):
        table(f"character edit Rosa {STATS[game]}")
    cast(f"merge {other.path}")
    assert cast("show Rosa") == other("show Rosa")
