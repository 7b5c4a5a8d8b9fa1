import pytest


@pytest.fixture
def lumen(table):
    """One hero, whose stunts start from Will 14 or HT 12 and have Talent 2."""
    table.script("""
        init Test --system gurps --seed 1
        character add Lumen --iq 12 --will 14 --ht 12 --fp 20 --skill Meditation=13 --skill Beam=15
        power add Lumen Light --source super --talent 2
        ability add Lumen Laser --power Light --points 40 --level 7 --type attack --damage burning
        ability add Lumen Flight --power Light --points 36 --type movement --ongoing --physical
    """)
    return table


@pytest.fixture
def choir(table):
    """Ana and Ben share Wind. Cho and Dev have other powers of the same source. All have IQ 12."""
    table.script("""
        init Test --system gurps --seed 1
        character add Ana --iq 12
        character add Ben --iq 12
        character add Cho --iq 12
        character add Dev --iq 12
        power add Ana Wind --source super --talent 3
        power add Ben wind --source Super --talent 1
        power add Cho Tide --source super --talent 2
        power add Dev Mind --source super --talent 4
        ability add Ana Telekinesis --power Wind --points 50 --level 11
        ability add Ben telekinesis --power Wind --points 90 --level 20
        ability add Cho Telekinesis --power Tide --points 45 --level 10
        ability add Dev Telesend --power Mind --points 27
    """)
    return table


@pytest.fixture
def ring(choir):
    choir(f"link Ring Ana,Ben,Cho,Dev --dice {','.join('3' * 12)}")
    return choir
