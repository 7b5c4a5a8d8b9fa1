"""Adding to a group that is in play (F16)."""

THUGS = 'character add Thug --minion --stats "Gd Ty Ty Ty Pr Pr Pr"'


def test_the_name_of_a_group_in_play_adds_to_it(table):
    table.plays(f"""
        init T
        {THUGS} --count 3
        damage "Thug 3" 10
        character add Thug --count 2
        show "Thug 5" => health=28 npc=true
        character add Thug --stats "Ex Ex Ex Ex Pr Pr Pr"
        show "Thug 6" => health=80 npc=true
        damage Thug 1
        show "Thug 6" => health=79
    """)


def test_reinforcements_pass_over_the_numbers_of_this_group_but_not_of_an_earlier_one(table):
    table.plays(f"""
        init T
        {THUGS} --count 5
        character retire Thug
        {THUGS} --count 2
        character retire "Thug 1"
        character add Thug
        show "Thug 1" => retired=true
        show "Thug 3" => retired=false
    """)


def test_without_the_rule_a_groups_name_is_taken(table):
    table.plays(f"""
        init T --set groups.reinforce=false
        {THUGS} --count 2
        {THUGS} --count 2 => refused already
    """)
