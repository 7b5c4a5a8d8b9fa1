"""Whatever a file holds, `import` takes it whole or refuses it, and what it takes is sound."""

import io
import json
import zipfile

import pytest

from tests.fuzz.chance import WORDS, cases, garbled, misshapen, prompt
from tests.ledger.importers.files import ods, xlsx, zipped
from tests.table import Table

ABILITIES = ("fighting", "agility", "strength", "endurance", "reason", "intuition", "psyche")
LOG = [
    ["Date", "Hero", "Reason", "Amount", "Balance"],
    ["2026-03-14", "Ada", "the dam", 200, 200],
    ["2026-03-21", "Ada", "a taxi", -20, 180],
]
HISTORY = [{"realDate": "3/4/2026", "amount": 200, "description": "Dam"}, {"amount": -50, "date": "3/6/2026"}]
ACTOR = {
    "name": "Volt",
    "system": {
        "abilities": {name: {"value": 10, "rank": "Good"} for name in ABILITIES},
        "attributes": {"health": {"value": 30, "max": 40}, "karma": {"value": 77}},
        "karma": {"advancement": 40, "history": HISTORY},
        "stunts": [{"name": "Boom", "parentPower": "Flight", "timesUsed": 3}],
    },
    "items": [{"type": "power", "name": "Flight", "system": {"rank": "Remarkable", "value": 32}}],
}
SCION = {
    "_id": "a",
    "name": "Runa",
    "type": "scion",
    "data": {
        "attributes": {"might": {"value": 3}},
        "skills": {"close": {"value": 2}},
        "info": {"tier": "hero"},
        "experience": {"gained": 12, "spent": 5, "remaining": 7},
    },
}
GCS = {
    "version": 5,
    "total_points": 100,
    "profile": {"name": "Marrow"},
    "attributes": [
        {"attr_id": name, "calc": {"value": 11, "current": 11}}
        for name in ("st", "dx", "iq", "ht", "will", "per", "fp", "hp")
    ],
    "traits": [
        {
            "name": "Frost",
            "modifiers": [{"name": "Power Modifier", "cost_adj": "-10%", "local_notes": "Super"}],
            "children": [{"name": "Burning Attack", "levels": 3, "calc": {"points": 30}}],
        },
        {"name": "Frost Talent", "levels": 2, "calc": {"points": 10}},
    ],
    "skills": [{"name": "Stealth", "calc": {"level": 12}}],
    "points_record": [{"when": "2026-03-14T20:00:00Z", "points": 100, "reason": "Initial points"}],
}
FILES = {
    "log": ("faserip", "\n".join(",".join(map(str, row)) for row in LOG).encode()),
    "two columns": (
        "faserip",
        b'Session;Hero;Event;Gained;Spent\n1;Ada;"a;b";1.000;\n2;Bo;x;5;(3)\n;;Total;;',
    ),
    "roster": (
        "faserip",
        b"Name,F,A,S,E,R,I,P,H,Powers,Talents\nVolt,Ex,Rm,12,Ex,Ty,Gd,In,82.0,\"{'Flight': 'Rm'}\",\"['Law']\"\n",
    ),
    "stat block": (
        "faserip",
        b"### Volt\n"
        + "".join(f"- **{it}:** Good (10)\n" for it in ABILITIES).encode()
        + b"Powers:\n- Flight: Rm",
    ),
    "short stat block": (
        "faserip",
        b"Volt\nF A S E R I P\nEx Rm Gd(12) Ex Ty Gd In\nPowers: Flight - Rm\nTalents: Law",
    ),
    "xlsx": ("faserip", xlsx(Karma=LOG)),
    "ods": ("faserip", ods(LOG)),
    "actor": ("faserip", ACTOR),
    "scion": ("storypath", SCION),
    "gcs": ("gurps", GCS),
}
PIECES = [
    *WORDS,
    "[" * 3000,
    "{'a':" * 400,
    ";" * 2000,
    "\r",
    "\ufeff",
    " " * 5000,
    "F 1 " * 1000,
    "*" * 3000,
]


def spoiled(chance, content):
    if isinstance(content, dict):
        data = json.dumps(misshapen(chance, content)).encode()
        return data if chance.random() < 0.8 else garbled(chance, data, PIECES)
    if content.startswith(b"PK") and chance.random() < 0.8:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            parts = {name: archive.read(name) for name in archive.namelist()}
        name = chance.choice(
            [it for it in parts if any(word in it for word in ("sheet", "content", "Strings"))]
        )
        return zipped(parts | {name: garbled(chance, parts[name], PIECES)})
    return garbled(chance, content, PIECES)


@pytest.mark.parametrize("kind", FILES)
def test_spoiled_file_is_imported_or_refused(kind, request, tmp_path):
    system, content = FILES[kind]
    table = request.getfixturevalue("heroes" if system == "faserip" else "table")
    if system != "faserip":
        table(f"init Test --system {system}")
    file = tmp_path / "file"
    file.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    with prompt(table) as taken:
        assert taken(["import", str(file), "--skip-bad"])
        assert taken(["undo"])
        for chance in cases(12):
            file.write_bytes(spoiled(chance, content))
            before = table("status")["entries"]
            if not taken(["import", str(file), *["--skip-bad"] * chance.randint(0, 1)]):
                assert table("status")["entries"] == before
            elif table("status")["entries"] > before:
                assert taken(["undo"])
        taken(["redo"])
    assert table("verify")["ok"]
    replayed = Table(tmp_path / "replayed.karma")
    replayed.text("run -", table.text("export --format journal"))
    assert replayed("status")["characters"] == table("status")["characters"]
