"""An edit of one part of an item keeps its other parts."""

import pytest

ADA = 'character add Ada --stats "Ex Rm Gd Ex Ty Gd Ex" --power Bolt=Ex --attack Bolt=force,damage=Rm,trait=Reason'


def test_an_attack_keeps_the_parts_that_an_edit_leaves_out(table):
    table.plays(f"""
        init Test
        {ADA}
        character edit Ada --attack Bolt=energy --note slip
        show Ada => attacks.Bolt.form=energy attacks.Bolt.damage=30 attacks.Bolt.trait=Reason
        character edit Ada --attack Bolt,trait=none --note slip
        show Ada => attacks.Bolt.form=energy attacks.Bolt.damage=30 attacks.Bolt.trait=null
        character edit Ada --attack Bolt,damage=none --note slip
        show Ada => attacks.Bolt.damage=20
        character edit Ada --attack Claws,damage=Rm --note slip => refused "not an attack"
    """)


def test_an_older_campaign_still_replaces_the_whole_attack(table):
    table.plays(f"""
        init Test --set sheets.keep=false
        {ADA}
        character edit Ada --attack Bolt=energy --note slip
        show Ada => attacks.Bolt.damage=20 attacks.Bolt.trait=null
    """)


def test_an_attack_is_dropped_without_the_power_of_its_name(table):
    table.plays(f"""
        init Test
        {ADA} --gear Bolt
        character edit Ada --drop gear:Bolt
        character edit Ada --drop attack:Bolt --note slip
        show Ada => attacks.#=0 gear.#=0 powers.Bolt.number=20
        character edit Ada --drop attack:Bolt --note slip => refused "no attack"
    """)


@pytest.mark.parametrize(
    ("keep", "given", "tags"),
    [
        ("true", "thrown", ["thrown", "lethal"]),
        ("true", "stun", ["stun", "melee"]),
        ("true", "thrown,stun", ["thrown", "stun"]),
        ("false", "thrown", ["thrown"]),
    ],
)
def test_a_weapons_kind_and_its_other_tags_are_changed_apart(table, keep, given, tags):
    table(f"init Test --system storypath --set sheets.keep={keep}")
    table("character add Ilsa --weapon Spear=melee,lethal")
    table(f"character edit Ilsa --weapon Spear={given} --note slip")
    assert table.show("Ilsa", "weapons.Spear.tags") == tags
