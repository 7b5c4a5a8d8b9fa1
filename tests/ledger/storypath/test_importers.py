import json

import pytest


def scion(identity, name, under="data", **sheet):
    rated = {"attributes": {"might": {"value": 3}}, "skills": {"close": {"value": 2}}}
    return {"_id": identity, "name": name, "type": "scion", under: rated | sheet}


def saved(tmp_path, *records):
    path = tmp_path / "actors.db"
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def test_the_last_line_of_each_actor_is_imported_once(band, tmp_path):
    experience = {"gained": 12, "spent": 5, "remaining": 7}
    path = saved(
        tmp_path,
        scion("a", "Draft"),
        scion("b", "Gone"),
        {
            "_id": "c",
            "name": "Kelpie",
            "type": "npc",
            "data": {"pools": {"primary": {"value": 7}, "desperation": {"value": 2}}},
        },
        scion("a", "Runa", "system", info={"tier": "hero"}, experience=experience),
        {"_id": "b", "$$deleted": True},
    )
    band.plays(f"""
        import {path} => added=2
        show Runa => tier=hero xp=7 attributes.Might=3 "skills.Close Combat=2" npc=false
        show Kelpie => npc=true pool=7
        statement Runa => lines.#=2
        import {path} => added=0 known=2
        undo
        status => characters.#=4
    """)


def test_an_unreadable_actor_is_a_bad_row(band, tmp_path):
    path = saved(
        tmp_path,
        scion("a", "Runa"),
        scion("b", "Oda", attributes={"might": {"value": "many"}}),
        scion("c", "Pim", experience={"gained": 1, "spent": 2}),
        scion("d", "Vey", info={"tier": "titan"}),
    )
    band.plays(f"""
        import {path} => refused Oda Pim Vey
        import {path} --skip-bad => added=1 skipped=3
        status => characters.#=5
    """)


def test_experience_that_does_not_add_up_is_a_warning(band, tmp_path):
    path = saved(tmp_path, scion("a", "Runa", experience={"gained": 9, "spent": 2, "remaining": 4}))
    assert "not its 4" in band(f"import {path}")["files"][0]["warnings"][0]["text"]
    assert band.show("Runa", "xp") == 7


def test_a_blank_attribute_becomes_one_with_a_warning(band, tmp_path):
    attributes = {"might": {"value": 3}, "cunning": {"value": None}}
    path = saved(tmp_path, scion("a", "Runa", attributes=attributes))
    assert "Cunning is blank" in band.text(f"import {path}")
    assert band.show("Runa", "attributes.Cunning") == 1


@pytest.mark.parametrize(("ruling", "left"), [("revert {}", 0), ("correct {} --amount 8", 8)])
def test_the_judges_ruling_on_imported_experience_outlasts_an_update(band, tmp_path, ruling, left):
    path = saved(tmp_path, scion("a", "Runa", experience={"gained": 12}))
    band(ruling.format(band(f"import {path}")["entry"]))
    band.plays(f"import {path} --update\nshow Runa => xp={left}")
    saved(tmp_path, scion("a", "Runa", experience={"gained": 15, "spent": 1}))
    band.plays(f"import {path} --update\nshow Runa => xp={left + 2}")


def test_an_update_that_was_undone_can_be_made_again(band, tmp_path):
    band(f"import {saved(tmp_path, scion('a', 'Runa', experience={'gained': 12}))}")
    path = saved(tmp_path, scion("a", "Runa", experience={"gained": 15}))
    band.plays(f"import {path} --update\nundo\nimport {path} --update\nshow Runa => xp=15")
