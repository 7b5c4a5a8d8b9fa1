"""A sheet works out a trait's column only where something may shift it."""

from ledger import Campaign
from ledger.faserip.rolls.shifts import column_for, may_be_shifted
from projections import View


def test_every_other_trait_rolls_on_its_own_rank(table):
    table("demo")
    table.script("""
        character add Ace --stats "Ty Ty Ty Ty Ty Ty Ty" --talent Acrobat,helps=Agility
        effect add Kestrel all --cs -1
    """)
    shifted = set()
    with Campaign.open(table.path) as campaign:
        for step in View.of(campaign).replay():
            state = step.view.state
            for who in state.in_play():
                hero = state.heroes[who]
                for name in hero.ranked:
                    if column_for(state, who, name).rank != state.ladder.of(abs(hero.current(name))):
                        assert name in may_be_shifted(state, who)
                        shifted.add((state.name_of(who), name))
    assert {("Ace", "Agility"), ("Kestrel", "Fighting")} <= shifted
