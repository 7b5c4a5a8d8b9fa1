import json

from ledger.faserip.formulas import FormulaWorked
from ledger.faserip.rolls.uses import UseMade
from ledger.system import load_system
from tests.machine import COUNTERS, Machine

CAST = """
character add Ada --stats "Ex Rm Gd Ex Ty Gd Ex" --power Flight=Rm --popularity 20 --earned 9000
character add Bo --stats "Ty Ty Ty Pr Ty Ty Ty" --power Hide=Gd --popularity -5 --earned 400
character add Vex --stats "Gd Gd Gd Gd Gd Gd Gd" --power Blast=In --npc --ethos evil
pool create Watch Ada,Bo --balance 500
stunt add Ada Boom --power Flight --successes 8
stunt add Bo Blend --power Hide
adventure start One
award Bo 50 prize
correct 9 --amount 20
damage Ada 5 --kill -d 1
rally Ada -d 99,1
heal Ada
pool create Truce Ada,Vex --temporary
"""


class FaseripMachine(Machine):
    openings = tuple(
        f"init Test --seed 7 {rules}{CAST}"
        for rules in (
            "",
            "--rules classic",
            "--set health.when_down=negative-health --set health.mental=separate",
        )
    )
    words = {  # noqa: RUF012
        "stats": ("Ex Rm Gd Ex Ty Gd Ex", "Fe Fe Fe Fe Fe Fe Fe", "Sh0 Un 3 Gd Gd Gd Am"),
        "character add.power": ("Glow=Gd", "Mimic=Ex,cost=3"),
        "character edit.power": ("Glow=Gd", "Flight=In"),
        "attack.damage": ("Gd", "30", "Strength"),
        "damage.amount": ("1", "5", "30", "100", "Ex"),
        "drop": ("Glow", "Flight", "Boom", "Alpha", "Shield"),
        "gear": ("Rope", "Shield=Rm, Lamp", "Rope,note=old, frayed"),
        **dict.fromkeys(
            ("character add.attack", "character edit.attack"),
            (
                "Jab=blunt",
                "Zap=energy,damage=Gd",
                "Boom=force,area,kind=sound",
                "Gaze,resisted_by=P,damage=5,mental",
            ),
        ),
        **dict.fromkeys(
            ("character add.talent", "character edit.talent"), ("Guns,tier=2,helps=shooting", "Law")
        ),
        **dict.fromkeys(("ruling", "house_rule"), ("chaotic=gain", "orderly=loss")),
        "effect add.trait": ("all", "*", "A", "Endurance"),
        "effect end.trait": ("all", "A", "dazzled"),
        "protection": ("Flight=fire", "Endurance=energy,cold", "Flight=none"),
        "effect add.label": ("dazzled", "limp"),
        "effect add.health": ("-20", "-1", "3"),
        "every": ("1 turn", "11 turns", "1 hour"),
        "bonus": ("Ada=2", "foes=-1"),
        "karma": ("ask", "ask", "10", "60"),
        "lasts": ("2 turns", "3 hours"),
        "notation": ("2d6+3", "4d6kh3", "d%"),
        "values": ("ethos=good", "karma.owed=0"),
        "date": ("2026-03-14",),
        "advance.to": ("7", "11", "21", "31", "next"),
        "adjust.change": ("-3", "2", "-9"),
        "settings": (
            "karma.defeat=30",
            "health.mental=sanity",
            "karma.starting=once",
            "health.healing=hourly",
        ),
    }
    passages = (
        "adventure end; adventure start Two; dice 2d6; mark here; check Ada ethos=good; note rain; revert LAST",
        "session start; session edit 1 --title Fog; character rename Vex Hex; undo; redo; undo; wait 1 hour",
        "spend Ada 5 cab; bank Ada 5; penalize Bo 5 slip; defeat Bo; backfill Ada 5 old; damage Ada 1",
        "backfill Ada 9 old; backfill Ada -4 saved --banked; backfill Ada -2 told --opening",
        "award Ada 6 dam; backfill Ada 6 weir --counted --counted-in LAST",
        "award Ada 9 slip; correct LAST --amount 4; rules set karma.defeat=30",
        'request Ada "award Ada 5 tidy"; approve LAST; acknowledge Ada PRIOR',
        'request Bo "heal Bo"; undo; request Ada "note hi"; decline LAST',
        'thread open Tea --promise Ada --due "1 day"; reword LAST Sup; thread note S late; thread close S --kept',
        "goal Ada agility --to next; downtime 2 weeks --anyway",
        "character edit Ada --gear Shield=Rm --about Pilot; roll Ada Shield; character edit Ada --drop Shield",
        "character add Twin --like Ada --ethos chaotic; deed party robbery --house-rule chaotic=gain",
        "stunt add Ada Loop --power Flight; stunt try Ada Loop --as charging",
        "effect add party all --cs -1 --name dazzled; roll Ada A; effect end party dazzled; victory Bo Vex,Rm",
        "adjust party popularity 2 fame; award party 9 fame; pool give Watch party 5; advance Ada S --to next",
        "condition Ada dying; hold Ada; turn; rally Ada -k ask -d 20; pay Ada; aid Ada; heal Ada",
        "award Ada 99 luck; roll Ada A -k ask -d 20; pay Ada; character retire Vex; character return Vex",
        "hide 9; reveal 9; stunt forbid Bo Blend; stunt allow Bo Blend; pool lock Watch; pool unlock Watch",
        "session start; effect add Ada S --cs 1; effect end Ada S; session end; pool join Watch Vex",
        "condition Bo dying; aid Bo; condition Bo dead; revive Bo; heal Bo; victory Bo Vex",
        "pool create Trio Ada,Bo,Vex; pool give Trio Ada 5; pool leave Trio Vex; pool dissolve Trio",
        "character add Imp --like Bo --npc; condition Imp dead; dismiss LAST; undo; victory Ada Imp; dismiss --all",
        "buy Ada gear Van --resources Ty -k ask -d 70; pay Ada; wait 7 days; buy Bo gear Rope --resources Pr",
        "character edit Ada --protection Flight=fire --force-field Ex --note x; damage Ada 9 --kind fire",
        "character edit Vex --armor Gd --note x; attack Ada Vex --as charging -d 60; attack Vex Ada --as charging",
        "attack Ada Vex,Bo Boom --as force -k ask -d 20; pay Ada -d 99; resist Bo; attack Ada Vex Boom --as edged",
        "attack Vex party Blast --resisted-by P --damage 9; resist Ada -k ask -d 5; resist Bo; pass Ada",
        "attack Ada Vex --as blunt --pull yellow -k ask -d 55; soften Ada; attack Vex party Blast --as force --area",
        "attack Ada Vex --as grappling -d 100; attack Ada Vex --as grappling; escape Vex -d 1; release Ada",
        "attack Vex Ada --as grappling -d 90; escape Ada -k ask -d 20; condition Vex dying; pay Ada; aid Vex",
        "initiative Vex --without Bo --bonus Vex=2; initiative --ally Bo --join --each; initiative --without Ada",
        "defend Ada evade --from Vex -d 99; attack Vex Ada; turn; attack Ada Vex; fight end",
        "effect add party all --health -9; effect add Ada all --health 2; wait 1 hour; resist Bo; wait 1 hour",
        "initiative Vex; defend Ada dodge; attack Vex Ada --damage 5 -d 80; resist Ada -k 20; fight end",
        "attack Ada Vex --as edged --damage 5 -k ask -d 80; pay Ada --to red; soften Ada; session end",
        "roll Ada A -k ask -d 20; pass Ada; stunt try Ada Boom; advance Ada S --to 11; buy Ada talent Law",
    )
    lines = (
        *(
            "adventure end",
            "correct 9 --amount 70",
            "correct 9 --amount 5",
            "rally Ada",
            "pool create Pact party",
        ),
        *(
            "damage Ada 90",
            "damage Bo 30 -d 1",
            "damage Bo 20 --mental",
            "damage Ada 5 --kill -k ask",
            "turn",
        ),
        *(
            "hold Bo",
            "rally Bo --pool Watch",
            "aid Bo",
            "condition Bo dead",
            "revive Bo -k ask",
            "heal party",
        ),
        *(
            "roll Ada A -k ask -d 20",
            "pay Ada",
            "pass Ada",
            "pass Bo",
            "stunt try Ada Boom -k 90",
            "undo",
            "redo",
        ),
        *(
            "stunt forbid Bo Blend",
            "stunt allow Bo Blend",
            "pool lock Watch",
            "pool unlock Watch",
            "session end",
        ),
        *("attack party Vex -d 99", "attack Vex Ada -d 99", "attack Vex,Bo Ada", "attack Ada Vex -k ask"),
        *("attack Ada Vex --as shooting --damage 9 -d 99", "soften Ada", "resist Ada", "resist Bo -k ask"),
        *("attack Ada Vex,Bo Boom --as energy -k ask", "attack Vex party Blast --resisted-by E --mental"),
        *("attack Vex Ada --as grappling -d 100", "escape Ada", "release Vex", "defend Vex evade --from Ada"),
        *("initiative Vex --each", "damage party 60 --stun --defer", "defend Bo block", "fight end"),
        *("effect add Ada A --cs 1", "effect end Ada A", "pool join Watch Vex", "advance Ada S --to 11"),
        *(
            "award Bo 70 prize --secret",
            "character return Bo",
            "pool leave Watch Vex",
            "pool give Watch Ada 20",
        ),
    )


def test_the_guarantees_hold_under_any_mix_of_verbs():
    stored = FaseripMachine.check(runs=24)
    assert set(load_system("faserip").commands) - set(stored) <= {"init", "use", "gift"}


HOUSE_RULES = """
rules set "formulas.ability=10 * current + (200 if has('student') else 400) * crests" advance.power.step=5
rules set "formulas.power=usual / 2" "formulas.stunt=50 + 10 * successes" "formulas.talent=300 * number"
rules set "formulas.gain=usual * 3 / 2 if has('student') else usual" "formulas.loss=usual * 4 / 5"
rules set "formulas.victory=usual - best / 10"
rules set uses.again.effect=reroll uses.again.price=1 uses.again.in=fate uses.push.effect=color uses.push.price=30
rules set uses.focus.effect=shift "uses.focus.price=10 if has('student') else 20" uses.haymaker.effect=damage
rules set uses.haymaker.price=25 uses.breather.effect=heal uses.breather.amount=10 uses.breather.price=15
rules set uses.flashback.price=1 uses.flashback.in=fate
rules set karma.gifts=true
character edit Bo --tag student --note enrolled
session start
"""


class HouseRulesMachine(FaseripMachine):
    openings = tuple(
        f"init Test --seed 7 {rules}{CAST}{COUNTERS}{HOUSE_RULES}{later}"
        for rules, later in (
            ("", "rules set karma.declare=after karma.lapses=session"),
            ("--rules classic", "rules set advance.pays=experience karma.lapses=session"),
            (
                "--set health.when_down=negative-health --set health.waking=roll",
                "rules set karma.declare=after",
            ),
        )
    )
    words = FaseripMachine.words | {
        "tag": ("student", "mutant"),
        "untag": ("student",),
        "settings": (
            *(
                "karma.declare=after",
                "karma.declare=before",
                "advance.pays=experience",
                "counters.fate.most=1",
            ),
            *("counters.favors=none", "uses.push=none", "uses.again.price=0", "uses.push.effect=reroll"),
            *("formulas.gain=usual + 1", "formulas.loss=usual / (usual - 5)", "advance.ability.step=rank"),
        ),
    }
    passages = (
        "roll Ada A -d 5; use Ada again; roll Ada A -d 5; use Ada push; undo; pay Ada; pass Ada",
        "attack Ada Vex --use focus --use haymaker -d 5; use Ada again -d 50; use Ada flashback; fight end",
        "damage Ada 5; use Ada breather; stunt try Ada Boom --use focus -d 2; use Ada again; hide PRIOR",
        "attack Ada Vex Boom --as force --use haymaker -d 2; use Ada again -d 99,5; use Ada push; pass Ada",
        "damage Bo 30 --defer; resist Bo --use focus -d 1; use Bo push --pool Watch; pass Bo; heal Bo",
        "award Ada 9 wish --in fate; spend Ada 1 cab --in fate; penalize Ada 1 slip --in fate; wait 8 days",
        "award party 900 dam; spend Ada 50 cab --in experience; correct PRIOR --amount 10; award Ada 30 kite",
        "advance Bo S --to 7; advance Ada Flight --to next; buy Ada talent Law; victory Bo Vex; defeat Bo",
        "character edit Bo --untag student --note grown; character edit Ada --tag student --note enrolled",
        "use Ada flashback; award Ada 40 dam; session end; correct PRIOR --amount 5; session start",
        "award party 900 dam; gift Ada Bo 30; award Bo 9 cake --lasts; session end; gift Bo Ada 5; session start",
    )
    lines = (
        *FaseripMachine.lines,
        *(f"{verb} {hero}" for verb in ("pay", "pass") for hero in ("Ada", "Bo") for _ in range(3)),
        *(f"use {hero} {use}" for use in ("again", "push") for hero in ("Ada", "Bo") for _ in range(3)),
        *("roll party A", "attack Bo Vex --use haymaker", "defend Ada dodge --use focus", "session start"),
        *("gift Ada Bo 20", "gift Bo Ada 5", "award party 300 dam", "award Ada 9 cake --lasts"),
    )

    def marks(self, event):
        yield from super().marks(event)
        if isinstance(event, UseMade):
            yield event.effect
        elif isinstance(event, FormulaWorked):
            yield event.setting

    def teardown(self):
        try:
            if self.typed:
                assert json.loads(self.answer("audit")[0])["faults"] == [], self.typed
        finally:
            super().teardown()


def test_the_guarantees_hold_under_house_rules():
    HouseRulesMachine.check(runs=10)
    wanted = {
        *("shift", "damage", "reroll", "color", "heal", "story", "use in Karma", "use in fate"),
        *(f"formulas.{name}" for name in ("ability", "power", "talent", "stunt", "victory", "gain", "loss")),
        *("refill in fate", "refill in favors", "gain_stopped", "award in experience", "spending in fate"),
        *("tagged", "untagged", "roll_settled", "gift in Karma", "lapse in Karma", "spared"),
    }
    assert wanted - set(HouseRulesMachine.reached) == set()
