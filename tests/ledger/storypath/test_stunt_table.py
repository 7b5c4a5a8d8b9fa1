import pytest

from ledger.storypath.settings import EFFECTS
from ledger.storypath.stunts import buying

GENERAL = {"complicate", "enhance", "difficult"}
DAMAGE = {"inflict-damage", "critical", "lethal-critical", "smite"}
ANY = {
    "counterattack",
    "knockdown",
    "disarm",
    "feint",
    "blinding",
    "knock-back",
    "sunder",
    "take-the-measure",
}
SHOTS = {"the-last-shot", "bank-shot"}


def test_every_effect_that_a_row_can_name_exists():
    assert set(EFFECTS) == set(buying.EFFECTS)


@pytest.mark.parametrize(
    ("kind", "own"),
    [
        ("close", {"establish-grapple", "flat-of-the-blade"}),
        ("ranged", SHOTS | {"shooting-dive"}),
        ("thrown", SHOTS | {"draw-another"}),
    ],
)
def test_an_attack_offers_its_own_stunts_and_no_other_can_be_bought(band, kind, own):
    band.hit("Ilsa", "Draugr", 9, f"--kind {kind} --weapon Knife")
    offered = band.offered("Ilsa")
    assert set(offered) == GENERAL | DAMAGE | ANY | own
    for stunt in band("stunt list")["stunts"]:
        tried = band.call(f"stunt Ilsa {stunt['name']} --note so --dry-run")
        assert (tried.status == 0) == (stunt["name"] in offered), tried


def test_only_what_the_open_successes_cover_is_offered(band):
    band("character add Golem --npc --soft-armor 1")
    band.hit("Ilsa", "Golem", 4)
    offered = band.offered("Ilsa")
    assert offered["inflict-damage"] == 1
    assert "critical" not in offered
    band("done Ilsa")
    assert band.offered("Ilsa") == {}


def test_a_table_can_reprice_a_stunt_from_then_on(band):
    band.hit("Ilsa", "Wolf", 9)
    band.plays("""
        rules set stunts.critical.cost=2 stunts.knockdown.cost=2
        stunt Ilsa critical
        stunt Ilsa knockdown 2
        rules set stunts.critical.cost=7
        show Ilsa => unspent=3
    """)


def test_a_table_can_add_its_own_stunts(band):
    band.hit("Ilsa", "Wolf", 4)
    band.plays("""
        rules set stunts.taunt.cost=1
        rules set stunts.ignite.effect=complication stunts.ignite.cost=2 stunts.ignite.consequence=injury
        rules set stunts.ignite.effect=burn => refused "effect must be"
        stunt Ilsa taunt
        stunt Ilsa ignite
        show Ilsa => unspent=1
        roll Wolf Athletics+Might -d 8
        done Wolf
        show Wolf => injuries=1
    """)


def test_a_table_can_add_a_skill_but_not_break_the_pools(band):
    band.plays("""
        rules set traits.skills=Aim,Enigmas
        roll Ilsa Enigmas+Cunning -d 8
        rules set traits.skills=Might => refused name
        rules set traits.attributes=Body => refused Cunning
    """)
