"""F15: traits that protect against a kind of damage."""


def test_a_protection_follows_its_trait_and_an_edit_states_all_that_it_stops(pier):
    pier.plays("""
        character add Kiln --stats "6 6 6 6 6 6 6" --power Clay=Rm --gear Apron=Gd
        character edit Kiln --protection "Clay=Fire, energy, Apron=acid" --note fired
        show Kiln => protections.Clay.number=30 protections.Clay.against.0=fire
        show Kiln => protections.Clay.against.1=energy protections.Apron.number=10
        adjust Kiln Clay 5 fired
        character edit Kiln --protection Clay=cold --protection "Clay=throwing edged" --note glazed
        show Kiln => protections.Clay.number=35 protections.Clay.against.#=2 protections.Clay.against.1=throwing-edged
        character add Twin --like Kiln --protection Apron=none
        show Twin => protections.#=1 protections.Clay.number=35
        character edit Kiln --protection Clay=none --note cracked
        show Kiln => protections.#=1
        character edit Kiln --drop Apron
        show Kiln => protections.#=0
    """)


def test_a_protection_needs_a_trait_and_a_kind(pier):
    pier.plays("""
        character edit Bo --protection Hide --note x => refused "is not a protection"
        character edit Bo --protection Hide= --note x => refused "is not a protection"
        character edit Bo --protection Wool=cold --note x => refused "Wool"
    """)
