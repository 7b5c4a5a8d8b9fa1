"""The parts of an attack on a sheet."""


def test_an_edit_keeps_the_parts_of_an_attack_that_it_leaves_out(pier):
    pier.plays("""
        character edit Ada --attack "Spark=energy,kind=Fire,material=Rm" --note new
        character edit Ada --attack "Spark=force,material=none" --note new
        show Ada => attacks.Spark.form=force attacks.Spark.kind=fire attacks.Spark.material=null
    """)
