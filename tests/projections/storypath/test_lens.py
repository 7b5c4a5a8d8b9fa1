from tests.ledger.storypath.band import POOL


def test_reply_shows_open_successes_and_what_they_buy(band):
    reply = band.text(f"attack Ilsa Wolf {POOL} --enhancement 2 --complication Slip=1 -d 8")
    for words in ("2 open", "knockdown 1+", "Slip 1"):
        assert words in " ".join(reply.split())
    assert "critical" not in reply


def test_fight_says_when_each_complication_lapses(band):
    band.hit("Draugr", "Teo", 3)
    band.script("stunt Draugr knockdown 1\nstunt Draugr disarm 1\nstunt Draugr establish-grapple 1")
    for report in ("fight", "status", "show Teo"):
        text = " ".join(band.text(report).split())
        for words in ("until it is bought off", "next action: buy it off or drop Crossbow", "held by Draugr"):
            assert words in text


def test_complex_actions_show_their_progress(band):
    band("action start Ritual --milestones 3 --intervals 2")
    assert "last interval" in band.text(f"roll Ilsa {POOL} --toward Ritual -d 8")
    for report in ("show Ritual", "action list", "status"):
        assert "1 of 3" in band.text(report)


def test_players_see_no_secret_scene_twist_roll_or_action(band):
    band.script(f"""
        scene Ambush --secret
        action start Doomsday --milestones 1 --secret
        roll Ilsa Occult+Cunning --path --enhancement 2 -d 8 --secret
        stunt Ilsa twist --note trapdoor --secret
        roll Teo {POOL} --toward Doomsday -d 8
    """)
    reports = ("status", "fight", "log", "replay", "show Ilsa", "stunt list Ilsa", "action list")
    seen = "".join(band.text(f"{report} --players{form}") for report in reports for form in ("", " --json"))
    for secret in ("Ambush", "Doomsday", "trapdoor", "Occult+Cunning", "Axe"):
        assert secret not in seen
    assert "trapdoor" in band.text("status")


def test_players_see_their_own_attack_but_not_the_npcs_injuries(band):
    band.hit("Ilsa", "Wolf", 0)
    band("stunt Ilsa inflict-damage")
    log = band.text("log --players")
    assert "Ilsa attacks Wolf" in log
    assert "Bruised" not in log


def test_undo_returns_a_stunts_price_and_its_effect_together(band):
    band.hit("Ilsa", "Wolf", 4)
    before = band("fight")
    entry = band("stunt Ilsa critical")["entry"]
    assert band(f"fight --as-of {entry - 1}") == before
    band.refused(f"revert {entry - 1}", because="cannot be reverted")
    band("undo")
    assert band("fight") == before


def test_diff_shows_what_a_roll_changed_and_not_its_working(band):
    entry = band.hit("Ilsa", "Wolf", 2)["entry"]
    band("character edit Teo --weapon Sling --note found")
    changes = band(f"diff {entry - 1}")["changes"]
    assert [change["path"] for change in changes] == ["unspent", "weapons.Sling.state"]


def test_a_new_round_says_whose_defense_falls(band):
    band.defend("Wolf", 2)
    band("stunt Wolf defend 2")
    assert "Wolf: defense 2 -> 1" in band.text("round")
