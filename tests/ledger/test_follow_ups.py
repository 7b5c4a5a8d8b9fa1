"""A command that settles what a secret entry began is secret, wherever it is decided."""

import pytest

from tests.projections.test_secrets import STATS
from tests.table import Table

PSI = "power add Spy Mind --source psi --secret\nability add Spy Lift --power Mind --points 30 --secret"
ROLL = "roll Spy Athletics+Might --enhancement 3 --complication Alarm=1 -d 8"
DYING = "award Spy 900 x --secret\ndamage Spy 500 --kill -d 1"
STEPS = {
    "done Spy": ("storypath", ROLL),
    "buyoff Spy Alarm": ("storypath", ROLL),
    "stunt Spy inflict-damage": ("storypath", 'attack Spy Ada "Close Combat+Might" --enhancement 6 -d 8'),
    "use Spy Lift": ("gurps", f"{PSI}\nenhance Spy Lift --percent 10 -d 2,2,2"),
    "use Spy Shove": ("gurps", f"{PSI}\nimprovise Spy Lift --as Shove --points 5 -d 1,1,2"),
    "maintain Spy Lift -d 2,2,2": ("gurps", f"{PSI} --ongoing\nenhance Spy Lift --percent 10 -d 2,2,2"),
    "cripple Spy Mind --no": ("gurps", f"{PSI}\nenhance Spy Lift --percent 10 -d 6,6,6,1"),
    "aid Spy": ("faserip", DYING),
    "hold Spy": ("faserip", DYING),
    "rally Spy": ("faserip", DYING),
    "victory Ada Spy": ("faserip", DYING),
    "attack Spy Ada -d 1": (
        "faserip",
        f"character add Foe {STATS} --npc --secret\ninitiative Spy,Foe --secret\n"
        "award Ada 50 x\nattack Foe,Spy Ada --as shooting --damage Gd -d 100 --secret\nresist Ada -d 100",
    ),
}


def begin(table, system, script, init=""):
    sheet = STATS * (system == "faserip")
    opening = f"character add Ada {sheet}\nsession start\ncharacter add Spy {sheet} --npc --secret"
    table.script(f"init Test --system {system} {init}\n{opening}\n{script}")


def last(table):
    return table("log --last 1")["entries"][-1]


@pytest.mark.parametrize("everyone", ["", "--everyone"])
@pytest.mark.parametrize("step", STEPS)
def test_it_is_secret_unless_the_judge_tells_everyone_and_so_is_its_copy(table, tmp_path, step, everyone):
    system, script = STEPS[step]
    begin(table, system, f"{script} --secret\n{step} {everyone}")
    assert last(table)["secret"] == (not everyone)
    assert everyone or "Spy" not in table.text("log --players")
    copy = Table(tmp_path / "copy.karma")
    copy.script(table.text("export --format journal"))
    assert last(copy)["secret"] == (not everyone)


def test_a_journal_of_an_earlier_release_keeps_it_public(table):
    begin(table, "storypath", f"{ROLL} --secret\ndone Spy", "--release 1.1.0")
    assert not last(table)["secret"]
