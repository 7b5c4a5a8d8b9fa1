"""Foes in numbers, copies and plain pools."""


def test_a_plain_pool_stands_in_for_every_skill_that_the_sheet_does_not_give(band):
    band.plays("""
        character add Thug --npc --pool 3 --trait Firearms=1
        attack Thug Ilsa "Close Combat+Might" -d 8,2,2 => rolls.0.pool=3
        roll Thug Firearms+Dexterity -d 8,2 => rolls.0.pool=2
        initiative Thug Athletics -d 8,8,2 => rolls.0.successes=2
        character edit Thug --pool 0 --note "a name at last"
        roll Thug Athletics+Might -d 8 => rolls.0.pool=1
    """)


def test_only_an_npc_rolls_a_bare_number_of_dice(band):
    band.plays("""
        roll Wolf 4 -d 8,8,2,2 => rolls.0.pool=4 rolls.0.successes=2
        attack Wolf Ilsa 2 -d 8,2 => rolls.0.pool=2
        roll Wolf 0 => refused least
        roll Wolf 1001 => refused most
        roll Ilsa 4 => refused Skill
    """)


def test_a_copy_has_the_sheet_without_its_injuries(band):
    band.plays("""
        character add Ogre --npc --pool 6 --soft-armor 2 --weapon Club=bashing
        injure Ogre
        character add Troll --npc --like Ogre --soft-armor 0 --count 2
        show "Troll 2" => pool=6 soft_armor=0 injuries=0 weapons.Club.tags.0=bashing
    """)


def test_a_groups_name_brings_reinforcements_with_its_sheet(band):
    band.plays("""
        character add Thug --npc --pool 4 --count 2
        character add thug --count 2
        show "Thug 4" => pool=4 npc=true
    """)
