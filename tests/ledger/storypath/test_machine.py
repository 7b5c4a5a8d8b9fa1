from tests.machine import COUNTERS, Machine

STRONG = (
    "--trait Athletics=5 --trait Might=5 --trait Stamina=5 --weapon Knife=lethal,grapple --weapon Bow=slow"
)
CAST = f"""
character add Ilsa {STRONG} --hard-armor 1
character add Teo {STRONG} --scale 1
character add Draugr {STRONG} --npc --soft-armor 1
action start Ritual --milestones 6 --intervals 4 --side Ilsa,Teo --side Draugr
award party 9 "before play"
momentum add 3 "before play"
"""
GRAPPLING = """
attack Ilsa Draugr Athletics+Might --enhancement 20 -d 8,2,2,2,2,2,2,2,2,2
stunt Ilsa establish-grapple 2
attack Draugr Ilsa Athletics+Might --enhancement 20 --complication Slip=1 -d 8,2,2,2,2,2,2,2,2,2
attack Teo Draugr Athletics+Might --kind thrown --weapon Knife --enhancement 20 -d 8,2,2,2,2,2,2,2,2,2
"""


class StorypathMachine(Machine):
    openings = (
        f"init Test --system storypath --seed 7{CAST}",
        f"init Test --system storypath --seed 8 --set roll.again=9{CAST}{COUNTERS}{GRAPPLING}",
    )
    words = {  # noqa: RUF012
        "pool": ("Athletics+Might", "Occult+Cunning"),
        "traits": ("Stamina=1", "Stamina=5", "Occult=3"),
        "weapons": ("Knife=stun", "Net=grapple,single"),
        "complications": ("Alarm=1", "prone=2"),
        "notation": ("2d6+3",),
        "values": ("owed=0",),
        "date": ("2026-03-14",),
        "settings": ("stunts.critical.cost=1", "momentum.per_character=1", "injuries.bruised=0"),
    }
    passages = (
        "scene; roll Ilsa Athletics+Might --enhancement 9 --complication Alarm=1 -d 8,2,2,2,2,2,2,2,2,2; "
        "buyoff Ilsa Alarm; done Ilsa",
        "scene; initiative Ilsa,Draugr Athletics; defend Draugr; "
        "attack Ilsa Draugr Athletics+Might --enhancement 20 -d 8,2,2,2,2,2,2,2,2,2; "
        "stunt Ilsa establish-grapple 2; done Ilsa; round; recover Draugr Athletics+Might",
    )
    lines = (
        *(
            f"attack {pair} Athletics+Might --enhancement 6"
            for pair in ("Ilsa Draugr", "Draugr Ilsa", "Teo Ilsa")
        ),
        *(f"stunt Ilsa {it}" for it in ("takedown 2", "pin 2", "throw", "establish-grapple 1", "critical")),
        *(f"stunt Draugr {it}" for it in ("gain-control", "break-free", "blinding 2", "counterattack 1")),
        *(f"stunt Teo {it}" for it in ("knockdown 1", "disarm 2 --weapon Knife --variant grab", "last-shot")),
        *(
            "buyoff Draugr Slip",
            "buyoff Draugr grappled",
            "recover Draugr Athletics+Might",
            "ready Teo Knife",
        ),
        *("roll Ilsa Athletics+Might --toward Ritual", "action extend Ritual", "action lose Ritual Ilsa"),
        *("action grant Ritual Teo", "character return Teo", "award Teo 5 prize --secret", "undo", "redo"),
    )


def test_the_guarantees_hold_under_any_mix_of_verbs():
    stored = StorypathMachine.check(runs=8)
    assert set(stored) >= {"roll", "attack", "defend", "stunt", "buyoff", "recover", "done", "round", "scene"}
