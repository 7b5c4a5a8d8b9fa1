import pytest

CAST = """
character add Ada --stats "Ex Rm Gd Ex Ty Gd Ex" --power Spark=In --attack Spark=energy --earned 200
character add Bo --stats "In Gd Rm Rm Ty Ex Gd" --power Hide=Gd --armor Hide --earned 0
character add Gaff --npc --stats "In Ex In In Gd Gd Ex" --power Plate=Rm --armor Plate --attack "Hook=edged,damage=Rm"
character add Thug --minion --count 3 --stats "Gd Ty Ty Ty Pr Pr Pr"
session start
"""


@pytest.fixture
def pier(table):
    """Ada has 200 Karma and 80 Health, Bo none and 110, Gaff 140 Health and each thug 28. The session is entry 6."""
    table.script(f"init Pier --seed 1 --set karma.starting=once{CAST}")
    return table


@pytest.fixture
def classic_pier(table):
    table.script(f"init Pier --seed 1 --rules classic{CAST}")
    return table
