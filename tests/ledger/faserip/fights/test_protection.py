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


def test_a_protection_takes_its_whole_number_off_its_form_or_its_kind(pier):
    pier.plays("""
        character edit Ada --attack "Spark=energy,kind=Electricity" --note x
        attack Ada Gaff -d 40 => changes.0.after=110
        character edit Gaff --power Grounded=Ex --protection Grounded=electricity --note x
        attack Ada Gaff -d 40 => changes.0.after=90
        attack Ada Gaff --as energy --damage 21 -d 40 => changes.0.after=79
        character edit Gaff --protection Plate=energy --note x
        attack Ada Gaff -d 40 => changes.0.after=69
    """)


def test_a_protection_does_not_add_to_better_armor(pier):
    pier.plays("""
        character edit Gaff --power Pads=Gd --protection Pads=force --note x
        attack Ada Gaff --as force --damage 35 -d 40 => changes.0.after=135
    """)


def test_a_protection_counts_when_an_open_attack_lands(pier):
    pier.plays("""
        character edit Ada --attack "Spark=energy,kind=fire" --note x
        character edit Gaff --protection Plate=fire --note x
        attack Ada Gaff -k ask -d 30
        pass Ada
        show Gaff => health=130
    """)


def test_damage_of_a_kind_meets_the_better_of_protection_and_the_armor_given(pier):
    pier.plays("""
        character edit Bo --protection Hide=fire --note x
        damage Bo,Ada 15 --kind Fire
        show Bo => health=105
        show Ada => health=65
        damage Bo 15 --kind fire --armor 12 => changes.0.after=102
        damage Bo 15 --kind cold => changes.0.after=87
        damage Bo 15 => changes.0.after=72
    """)


def test_a_secret_protection_is_not_on_the_players_sheet(pier):
    pier("character edit Bo --protection Hide=xyzzy --note x --secret")
    assert "xyzzy" in pier.text("show Bo")
    assert "xyzzy" not in pier.text("show Bo --players") + pier.text("log --players --json")
