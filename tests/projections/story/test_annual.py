import datetime
import json
import random
from collections import Counter

import pytest

from ledger.system import system_names
from tests.table import Table

STATS = '--stats "Ty Ty Ty Ty Ty Ty Ty"'
TWO_YEARS = f"""
    character add Gaff {STATS} --npc
    character add Pal {STATS} --npc
    award Ada 2000 "earlier days"
    stunt add Ada Loop --power Flight --successes 9
    session start "The Docks" --date 2025-03-14
    adventure start Flood
    note "A freighter unloads"
    note "The mayor is a zebra" --secret
    character add Thug {STATS} --minion --count 2
    attack Ada Gaff -d 2
    attack Bo Thug -d 3
    fight end
    award party 30 "held the docks"
    session end
    session start "The Dam" --date 2025-11-01
    stunt try Ada Loop -d 99
    attack Gaff Bo -d 5
    fight end
    damage Bo 99 -d 10
    turn
    aid Bo -d 1
    award Bo 999 mistaken
    undo
    bank Ada 500
    advance Ada fighting --to 21
    session end
    session start "New Year" --date 2026-01-10 --absent Bo
    adventure start Frost
    award Ada 8 "shovelled snow"
    award Bo 5 "forgotten" --for-session 2
    session end
"""


@pytest.fixture
def played(heroes):
    heroes.script(TWO_YEARS)
    return heroes


def by_name(report):
    return {hero["name"]: hero for hero in report["heroes"]}


def texts(moments):
    return [moment["text"] for moment in moments]


def test_a_year_tells_its_own_sessions_and_nothing_secret_or_struck(played):
    annual = played("recap --year 2025")
    assert annual == played("recap --from 2025-01-01 --to 2025-12-31")
    assert (annual["title"], annual["dates"]) == ("2025", ["2025-03-14", "2025-11-01"])
    first, second = annual["sessions"]
    assert (first["title"], first["adventures"], second["title"]) == ("The Docks", ["Flood"], "The Dam")
    assert [line["kind"] for line in first["story"]] == ["note", "fight", "award"]
    assert first["story"][2]["text"] == "30 Karma each to Ada and Bo: held the docks"
    assert not any(word in json.dumps(annual) for word in ("zebra", "mistaken", "snow"))


def test_it_has_stunts_mastered_near_deaths_foes_and_dice(played):
    annual = played("recap --year 2025")
    highlights = annual["highlights"]
    assert texts(highlights["Stunts mastered"]) == ['Ada mastered "Loop"']
    assert texts(highlights["Near deaths"]) == ["Bo was dying, with Endurance down to Poor, and was saved"]
    best, worst = highlights["The dice"]
    assert "rolled 99" in best["text"]
    assert (best["session"], worst["session"], worst["name"]) == (2, 1, "Ada")
    assert annual["foes"] == [
        {"name": "Gaff", "fights": 2, "sessions": [1, 2]},
        {"name": "Thug", "fights": 1, "sessions": [1]},
    ]


def test_an_ally_is_no_foe(played):
    played.script(
        "session start\ninitiative Gaff --ally Pal -d 5,4\nattack Pal Gaff -d 2\nattack Ada Gaff -d 2"
    )
    assert [foe["name"] for foe in played("recap --from session:4")["foes"]] == ["Gaff"]


def test_each_hero_is_shown_then_and_now_without_wounds(played):
    ada, bo = played("recap --year 2025")["heroes"]
    changed = [(it["name"], it["then"], it["now"]) for it in ada["traits"] if it["then"] != it["now"]]
    assert changed == [("Fighting", "Excellent 20", "Excellent 21"), ("Loop", None, "")]
    assert all(trait["then"] == trait["now"] for trait in bo["traits"])
    assert bo["held"] == [{"account": "earned", "then": 0, "now": 35}]


def test_a_late_award_and_a_correction_count_where_they_belong(played):
    docks = played("log --search docks --kind award")["entries"][0]["entry"]
    played(f"correct {docks} --amount 50")
    annual = played("recap --year 2025")
    assert annual["earned"]["Bo"] == [50, 55]
    assert by_name(annual)["Bo"]["biggest_award"] == {
        "entry": docks,
        "amount": 50,
        "reason": "held the docks",
    }
    assert list(by_name(played("standings --year 2026"))) == ["Ada"]


def test_an_adventure_runs_to_the_next_and_leaves_out_the_session_that_began_it(played):
    flood = played("recap --adventure flo")
    assert (flood["title"], [it["session"] for it in flood["sessions"]]) == ("Flood", [1, 2])
    assert by_name(flood)["Ada"]["sessions"] == 2
    assert played("standings --adventure Frost")["span"] == {"title": "Frost", "sessions": [3]}


def test_a_span_that_cannot_be_is_refused(played):
    played.refused("recap --adventure Thaw", because="Flood or Frost")
    played.refused("recap --from session:3 --to session:1", because="before")
    played.refused("recap --year 2025 --session 1", 2, because="cannot be used together")
    played.refused("stats --year 2025 --to 4", 2, because="cannot be used together")
    played.refused("standings --year 0", because="--year")


def test_an_annual_past_the_limit_is_refused(played, monkeypatch):
    monkeypatch.setattr("projections.annual.report.MOST_ENTRIES", 10)
    played.refused("recap --year 2025", because="at most 10")


def test_a_year_without_play_has_nothing_to_tell(played):
    assert "nothing to tell" in played.text("recap --year 1999")
    assert "No hero took part" in played.text("standings --year 2999")
    assert played("stats --year 1999")["balances"] == {}


def test_a_whisper_stands_apart_for_its_hero_alone(played):
    played('note "a letter for you" --whisper Ada --for-session 1')
    own = played("recap --year 2025 --as-player Ada")
    assert "a letter for you" in own["whispers"][0]["text"]
    assert (
        {**own, "whispers": []} == played("recap --year 2025 --as-player Bo") == played("recap --year 2025")
    )


def test_the_brief_fits_one_message(played):
    (message,) = played("recap --year 2025 --brief --format discord")["pieces"]
    assert all(words in message for words in ("annual: 2025", "Loop", "Gaff: 2 fights"))


@pytest.mark.parametrize("leaving", ["character retire Cy", "condition Cy dead"])
@pytest.mark.parametrize("span", ["", "--from session:4"])
def test_the_dead_and_the_retired_are_never_furthest_behind(played, leaving, span):
    played.script(f"character add Cy {STATS}\nsession start\naward Ada 9 x\naward Bo 4 x\n{leaving}")
    standings = played(f"standings {span}")
    assert (standings["behind"], standings["leader"]) == (["Bo"], "Ada")


def test_nobody_is_behind_the_dead(heroes):
    heroes.script(f"character add Cy {STATS}\naward Cy 9 x\ncondition Cy dead")
    assert heroes("standings")["behind"] == []


LOG = """Date,Session,Description,Karma
2019-02-01,1,stopped the robbery,40
2019-06-01,2,tried a stunt,-10
2019-06-01,2,saved the ferry,25
2020-03-01,3,the long night,100
"""


def test_a_past_that_was_only_imported_says_nothing_that_it_cannot_know(heroes, tmp_path):
    (log := tmp_path / "Ada.csv").write_text(LOG)
    heroes(f"import '{log}' --character Ada")
    heroes.script("session start --date 2026-01-10\nroll Ada F -d 50\naward Ada 7 today")
    annual = heroes("recap --year 2019")
    (ada,) = annual["heroes"]
    assert (ada["sessions"], ada["earned"], ada["spent"], ada["traits"]) == (2, 65, 10, [])
    assert ada["held"] == [{"account": "earned", "then": 0, "now": 55}]
    assert annual["earned"] == {"Ada": [40, 65]}
    assert texts(annual["sessions"][1]["story"]) == ["25 Karma to Ada: saved the ferry"]
    assert not (annual["highlights"] or annual["foes"] or annual["luck"])
    assert not any(word in heroes.text("recap --year 2019") for word in ("dice", "roll", "fight", "joins"))
    whole = by_name(heroes("recap --from 2019-01-01"))["Ada"]
    assert (whole["earned"], whole["since"]) == (172, 4)


@pytest.mark.parametrize("system", system_names())
@pytest.mark.parametrize("reader", ["", "--players"])
def test_the_whole_campaign_as_a_span_agrees_with_the_plain_reports(table, system, reader):
    table(f"demo --system {system} --entries 200")
    hero = table("standings")["heroes"][0]["name"]
    award = table(f"award {hero} 90 found")["entry"]
    table.script(f"spend {hero} 85 boat --secret\ncorrect {award} --amount 1\naward {hero} 3 more --secret")
    figures = ("sessions", "earned", "spent", "unexplained", "banked")
    plain, spanned = (by_name(table(f"standings {span} {reader}")) for span in ("", "--from 1"))
    assert {name: [it[key] for key in figures] for name, it in plain.items()} == {
        name: [it[key] for key in figures] for name, it in spanned.items()
    }
    stats = table(f"stats --from 1 {reader}")
    del stats["span"]
    assert stats == table(f"stats {reader}")
    annual = table(f"recap --from 1 {reader}")
    assert annual["highlights"]["The dice"]
    assert all(hero["traits"] for hero in annual["heroes"])
    assert {name: series[-1] for name, series in annual["earned"].items()} == {
        hero["name"]: hero["earned"] for hero in annual["heroes"]
    }


@pytest.mark.parametrize("seed", range(3))
def test_its_figures_agree_with_a_count_kept_beside_the_play(tmp_path, seed):
    chance, names = random.Random(seed), ("Ada", "Bo", "Cy")
    lines = ["init Test --seed 1", *(f"character add {name} {STATS} --earned 900" for name in names)]
    lines += [f"character add {foe} {STATS} --npc" for foe in ("Gaff", "Mole")]
    counts, faces, awards = {}, {}, []
    for session in range(1, 13):
        day = datetime.date(2024, 9, 1) + datetime.timedelta(50 * session)
        absent, *present = chance.sample(names, 3)
        lines.append(f"session start --date {day} --absent {absent}")
        counts[session] = count = Counter({(name, "sessions"): 1 for name in present})
        faces[session] = day.year, []
        for _ in range(8):
            name, amount, earlier = chance.choice(present), chance.randint(1, 40), chance.randint(1, session)
            match chance.choice(("award", "late", "loss", "spend", "struck", "correct", "fight")):
                case "award":
                    lines.append(f"award {name} {amount} deed")
                    awards.append((len(lines), count, name, amount))
                    count[name, "earned"] += amount
                case "late":
                    lines.append(f"award {name} {amount} late --for-session {earlier}")
                    counts[earlier][name, "earned"] += amount
                case "loss":
                    lines.append(f"penalize {name} {amount} slip")
                    count[name, "earned"] -= amount
                case "spend":
                    lines.append(f"spend {name} {amount} fare")
                    count[name, "spent"] += amount
                case "struck":
                    lines += [f"award {name} 500 slip", "undo"]
                case "correct" if awards:
                    entry, then, name, was = awards.pop(chance.randrange(len(awards)))
                    lines.append(f"correct {entry} --amount {was + amount}")
                    then[name, "earned"] += amount
                case "fight":
                    foe = chance.choice(("Gaff", "Mole"))
                    lines += [f"attack {name} {foe} -d {amount}", "fight end"]
                    count.update([(name, "rolls"), (foe, "fights")])
                    faces[session][1].append(amount)
        lines.append("session end")
    table = Table(tmp_path / "test.karma")
    table.script("\n".join(lines))
    in_2025 = [session for session, (year, _) in faces.items() if year == 2025]
    for span, sessions in (("--year 2025", in_2025), ("--from session:3 --to session:9", range(3, 10))):
        expected = Counter()
        for session in sessions:
            expected.update(counts[session])
        annual = table(f"recap {span}")
        for report in (annual, table(f"standings {span}")):
            found = {
                (it["name"], key): it[key]
                for it in report["heroes"]
                for key in ("sessions", "earned", "spent")
            }
            assert found == {
                (name, key): expected[name, key] for name in names for key in ("sessions", "earned", "spent")
            }
        others = {(it["name"], "rolls"): it["rolls"] for it in annual["luck"]}
        others |= {(it["name"], "fights"): it["fights"] for it in annual["foes"]}
        assert others == {key: number for key, number in expected.items() if key[1] in ("rolls", "fights")}
        assert annual["earned"] == {
            name: [sum(counts[it][name, "earned"] for it in sessions if it <= upto) for upto in sessions]
            for name in names
        }
        rolled = [face for session in sessions for face in faces[session][1]]
        assert f"rolled {min(rolled)} " in annual["highlights"]["The dice"][-1]["text"]
        assert sum(die["count"] for die in table(f"stats {span} --players")["dice"]) == len(rolled)


def test_a_session_that_ends_on_a_late_award_is_still_in_its_own_span(heroes):
    heroes.script(
        "session start\nsession end\nsession start\naward Bo 5 tonight\naward Bo 10 late --for-session 1"
    )
    assert heroes.text("recap --from session:2 --to session:2").count("1 session,") == 1
