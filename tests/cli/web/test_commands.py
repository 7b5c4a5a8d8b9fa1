from concurrent.futures import ThreadPoolExecutor

import pytest

from cli.verbs.verb import ToolVerb
from ledger.system import load_system
from tests.cli.web.conftest import keeps_secrets
from tests.cli.web.serving import serving
from tests.table import all_verbs

AWARD = {"form": "award", "arg0": "Bo", "arg1": "10", "arg2": "a rescue"}
ROLL = {"form": "roll", "arg0": "Ada", "arg1": "Agility"}


def test_a_form_sent_many_times_at_once_stores_one_entry(served, evening):
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: served.post("Judge", nonce="n", **AWARD), range(4)))
    assert all("#14" in answer.text for answer in answers)
    assert evening.show("Bo", "karma.earned") == 50
    served.post("Judge", nonce="m", **AWARD)
    assert evening.show("Bo", "karma.earned") == 60


def test_undo_sent_twice_strikes_one_entry(served, evening):
    assert [served.post("Judge", form="undo", nonce="n").status_code for _ in range(2)] == [200, 200]
    assert evening.show("Ada", "karma.advancement") == 60


def test_typed_text_never_becomes_an_option(served, evening):
    served.post("Judge", **AWARD | {"arg2": "--secret", "note": "--dry-run"})
    entry = evening("entry 14")
    assert (entry["secret"], entry["command"]["reason"], entry["note"]) == (False, "--secret", "--dry-run")


def test_without_scripts_a_refusal_keeps_what_was_typed(shared):
    form = {"press": '{"verb": "spend"}', "f.name": "@3", "f.amount": "9000", "f.reason": "a <b>jet</b>"}
    answer = shared.client.post(shared.link("Judge") + "act", data=form)
    assert answer.status_code == 422
    for kept in ("Not recorded", 'value="9000"', 'value="a &lt;b&gt;jet&lt;/b&gt;"', 'value="@3" selected'):
        assert kept in answer.text


def test_the_command_box_runs_reports_and_help(shared):
    assert "saved the ferry" in shared.post("Judge", line="karmaledger statement ada").text
    for line in ("log", "log --json", "replay", "replay --json"):
        assert "saved the ferry" in shared.post("Judge", line=line).text
    assert "Usage:" in shared.post("Judge", line="help roll").text
    assert shared.post("Judge", line="note 'open").status_code == 422


def test_nothing_that_touches_files_or_the_terminal_runs(shared, tmp_path):
    file = tmp_path / "out"
    lines = [f"statement Ada --against {file}", "replay --step", f"export --format csv -o {file}"]
    for verb in all_verbs(load_system("faserip")):
        if isinstance(verb.given({}), ToolVerb):
            needed = [
                f"{'' if param.positional else param.option} {param.choices[0] if param.choices else file}"
                for param in verb.params
                if param.required
            ]
            lines.append(" ".join([verb.name, *needed]))
    assert len(lines) > 10
    for line in lines:
        answer = shared.post("Judge", line=line)
        assert (answer.status_code, "in a terminal" in answer.text) == (403, True), line
    assert not file.exists()


def test_a_player_rolls_spends_banks_and_practises_under_their_own_name(served, evening):
    for fields in (
        ROLL,
        {"form": "spend", "arg0": "Ada", "arg1": "5", "arg2": "a cab"},
        {"form": "bank", "arg0": "@2", "arg1": "5"},
        {"form": "stunt-try", "arg0": "Ada", "arg1": "Loop"},
    ):
        assert served.post("Ada", **fields).status_code == 200
    stored = [(it["command"]["verb"], it["by"]) for it in evening("log --last 4")["entries"]]
    assert stored == [("roll", "Sam"), ("spend", "Sam"), ("bank", "Sam"), ("stunt try", "Sam")]


@pytest.mark.parametrize(
    "fields",
    [
        *(ROLL | {"arg0": other} for other in ("Bo", "@3", "Ada,Bo", "party", "Mole", "Amazing")),
        ROLL | {"dice": "100"},
        ROLL | {"secret": "on"},
        AWARD | {"arg0": "Ada"},
        {"form": "advance", "arg0": "Ada", "arg1": "Reason", "to": "7"},
        {"form": "undo"},
        {"line": "roll Ada Agility"},
        {"line": "log"},
    ],
    ids=str,
)
def test_a_players_link_does_nothing_else(shared, fields):
    answer = shared.post("Ada", **fields)
    assert answer.status_code == 403 and keeps_secrets(answer.text)
    assert shared.table("status")["entries"] == 13


def test_a_players_refusal_does_not_name_a_secret_pool(served, evening):
    evening('pool create "Zebra Club" Bo,Mole --secret')
    answer = served.post("Ada", **ROLL, karma="10", pool="nonesuch")
    assert answer.status_code == 422 and "Crew" in answer.text and keeps_secrets(answer.text)


def test_a_player_settles_their_open_roll_unless_it_is_secret(served, evening):
    evening("roll Ada Agility --need yellow --karma ask --dice 50")
    assert "Pay for yellow (6)" in served.get("Ada").text
    evening("hide 14")
    assert "Pay for" not in served.get("Ada").text
    assert served.post("Ada", form="pay", arg0="Ada", preview="1").status_code == 422
    evening("reveal 14")
    assert served.post("Ada", form="pay", arg0="Ada").status_code == 200


def test_players_enter_real_dice_once_the_judge_allows_it(evening, tmp_path):
    with serving(evening.path, tmp_path / "links.json", player_dice=True) as served:
        assert 'name="dice"' in served.get("Ada").text
        served.post("Ada", **ROLL, dice="42")
    assert evening("entry 14")["dice"][0]["face"] == 42


@pytest.mark.parametrize("line", ["character retire Ada", "character edit Ada --npc --note turned"])
def test_the_link_of_a_character_out_of_play_only_reads(served, evening, line):
    link = served.link("Ada")
    evening(line)
    assert served.client.post(link + "do", data=ROLL).status_code == 403
    page = served.client.get(link)
    assert page.status_code == 200 and 'action="do"' not in page.text


def test_a_players_link_follows_a_rename(served, evening):
    link = served.link("Ada")
    evening("character rename Ada Volt")
    assert served.client.post(link + "do", data=ROLL | {"arg0": "Volt"}).status_code == 200


@pytest.mark.parametrize(("system", "trait"), [("gurps", "DX"), ("storypath", "Athletics+Might")])
def test_players_of_the_other_systems_roll_for_themselves_alone(table, tmp_path, system, trait):
    table.script(f"init Test --system {system} --seed 1\ncharacter add Ada\ncharacter add Bo")
    with serving(table.path, tmp_path / "links.json") as served:
        answers = [served.post("Ada", form="roll", arg0=who, arg1=trait) for who in ("Ada", "Bo")]
        assert [it.status_code for it in answers] == [200, 403]
    assert table("entry 4")["by"] == "Ada"
