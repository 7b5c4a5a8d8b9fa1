from typing import ClassVar

from hypothesis.stateful import invariant, rule

from ledger.gurps.links.membership import reason_to_drop
from ledger.gurps.system import SYSTEM
from tests.machine import COUNTERS, Machine

CAST = """
character add Ana --iq 13 --fp 12 --skill Ritual=14 --trait Overconfidence
character add Ben --iq 12 --fp 4
character add Cho --iq 14 --npc
power add Ana Wind --source super --talent 3
power add Ben Wind --source super --talent 1
power add Cho Mind --source super --talent 2
ability add Ana Lift --power Wind --points 50 --level 10 --ongoing
ability add Ben Lift --power Wind --points 40 --level 8 --fp-cost 2 --uses 2 --physical
ability add Cho Telesend --power Mind --points 27
link Ring Ana,Ben,Cho --remote Cho=one-way --via Cho=Ben -d 2,2,3,2,2,3,2,2,3
enhance Ana Lift --percent 10 -d 2,2,3
"""


class Gurps(Machine):
    openings = (
        f"init Test --system gurps --seed 1\n{CAST}",
        f"init Test --system gurps --seed 2 --set crippling=false --set fatigue.rest_minutes=7\n{CAST}{COUNTERS}",
    )
    words: ClassVar = {
        "link.link": ("Ring", "Pair"),
        "length": ("3 seconds", "2 days"),
        "skills": ("Ritual=12", "Stealth=15"),
        "remote": ("Cho=one-way", "Ana=two-way"),
        "via": ("Ben=Ana", "Cho=Ben"),
        "paid_by": ("Ben=1", "Cho=2"),
        "settings": ("stunts.open_to=power", "crippling=true", "enhance.fp=1", "fatigue.injury=2"),
    }
    lines = (
        "link Ring Ana,Ben,Cho --via Ben=Cho",
        "effort Ana Lift --percent 20 --link Ring --split random",
        "enhance Ana Lift --percent 20",
        "enhance Ana Lift --percent 20 --link Ring --split equal -d 6,6,6",
        "improvise Ana Lift --as Gust --points 10 --impossible",
        "improvise Ben Lift --as Gust --points 10",
        "maintain Ana Lift",
        "use Ben Gust",
        "use Ana Lift --link Ring",
        'cripple Ben Wind --for "5 minutes"',
        "award party 5 heroics",
        "wait 1 hour",
    )

    @rule()
    def a_stunt_is_kept_up(self):
        """Random lines seldom fall within the same minute."""
        if self.attempt("enhance Ana Lift --percent 10 -d 1,1,1"):
            assert self.attempt("wait 1 minute")
            self.attempt("maintain Ana Lift")

    @invariant()
    def fp_stay_in_bounds_and_links_hold_only_those_who_can_be_linked(self):
        if self.typed:
            state = self.history.state
            assert not list(SYSTEM.faults(state, state.roster)), self.typed
            assert not any(
                reason_to_drop(state, it, who) for it in state.links.values() for who in it.connected
            )


def test_the_ledgers_properties_hold_under_any_mix_of_gurps_verbs():
    stored = Gurps.check(runs=10)
    assert len(stored) >= len(SYSTEM.commands) // 2, "too few lines were accepted to show anything"
