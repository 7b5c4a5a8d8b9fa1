"""The parts of an attack on a sheet."""


def test_an_edit_keeps_the_parts_of_an_attack_that_it_leaves_out(pier):
    pier.plays("""
        character edit Ada --attack "Spark=blunt,kind=Fire,material=Rm" --note new
        character edit Ada --attack Spark=force --note new => refused "cannot have a material"
        character edit Ada --attack "Spark=force,material=none" --note new
        show Ada => attacks.Spark.form=force attacks.Spark.kind=fire attacks.Spark.material=null
    """)


def test_an_attack_has_switches_and_one_that_is_resisted_needs_no_form(pier):
    pier.plays("""
        character edit Ada --attack "Spark=energy,mental,area, Gaze,resisted_by=P" --note new
        show Ada => attacks.Spark.mental=true attacks.Spark.area=true
        show Ada => attacks.Gaze.form=null attacks.Gaze.resisted_by=Psyche
        character edit Ada --attack "Spark,area=no" --note new
        show Ada => attacks.Spark.mental=true attacks.Spark.area=null
    """)
