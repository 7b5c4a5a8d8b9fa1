"""The dossier, the recap's story and the briefing. Also the log's search and headers."""

import pytest

from ledger.log import head
from ledger.store.mapper import EntryMapper

FIGHT = "Ada and Bo fought Gaff for 1 turn. Down: Gaff."


@pytest.fixture
def tale(heroes):
    heroes.script("""
        character add Gaff --npc --stats "Ty Ty Ty Ty Ty Ty Ty"
        session start Docks --date 2026-03-14
        initiative Gaff -d 9,2
        damage Gaff 24 -d 99,5
        fight end
        award Ada 50 bravery
        spend Ada 20 "a new coat"
        damage Bo 4
        thread open "Who hired Gaff?" --secret
        thread open Dinner --promise Ada
        note "Gaff slips away by boat"
        note "The mayor is a robot" --secret
        stunt add Ada Boom --power Flight --successes 8
        request Bo "heal Bo"
        session end
    """)
    return heroes


def test_the_recap_tells_fights_purchases_and_threads_without_secrets(tale):
    text = tale.text("recap")
    assert [it for it in (FIGHT, "a new coat", "Promise by Ada: Dinner") if it not in text] == []
    assert [it for it in ("robot", "hired", "asks") if it in text] == []


def test_the_briefing_holds_secrets_and_all_that_is_unfinished(tale):
    tale.plays(f"""
        session start
        briefing => foes.#=0
        wait 10 turns
        briefing => last_session.session=1 last_session.fights.0.text="{FIGHT}" threads.#=2 requests.#=1
        briefing => hurt.0.text="Health 20 of 24" foes.0.name=Gaff foes.0.last_seen.session=1
        briefing => near_mastery.0='Ada, "Boom": 2 successes to go'
    """)
    assert "robot" in tale.text("briefing")
    assert "robot" not in tale.text("briefing --players")


def test_a_dossier_tells_when_we_met_the_fights_the_notes_and_where_they_went(tale):
    tale.plays(f"""
        session start
        character rename Gaff Hook
        character retire Hook --note "in the Vault"
        dossier Hook => first_seen.entry=7 last_seen.session=1 last_seen.day=2026-03-14 known_as.0=Gaff
        dossier Hook => fights.0.text="{FIGHT.replace("Gaff", "Hook")}" whereabouts="in the Vault"
        dossier Hook => notes.0.text="Gaff slips away by boat" threads.0.title="Who hired Gaff?"
        dossier Hook --players => threads.#=0 notes.#=1 fights.#=1
        dossier Hook --last 1 => earlier=true fights.#=0 threads.#=1
        dossier Ada => threads.0.title=Dinner
    """)


def test_a_storypath_fight_lasts_until_the_next_scene(table):
    table("demo --system storypath")
    told = [it["text"] for it in table("recap --session 1")["fights"] + table("recap")["fights"]]
    assert any(" fought " in text for text in told)


def test_search_finds_every_word_in_any_order_under_any_name(tale):
    tale.plays("""
        character rename Gaff Hook
        log --search "boat gaff" => entries.#=1 entries.0.entry=14
        log --search "boat hook" => entries.#=1
        log --search "boat robot" => entries.#=0
        log --search "#1" => entries.#=1 entries.0.entry=1
    """)


def test_the_log_shows_the_session_and_date_where_they_change(tale):
    assert tale.text("log").count("Session 1, 2026-03-14\n") == 1


@pytest.mark.parametrize(
    "line", ["standings", "show Ada", "threads", "requests", "briefing", "dossier Ada --last 1"]
)
def test_a_report_reads_no_more_entries_in_a_later_year(heroes, monkeypatch, line):
    monkeypatch.setattr(head, "INTERVAL", 8)
    monkeypatch.setattr(head, "BYTES_PER_ENTRY", 10**9)
    evening = """session start\nthread open Key --about Ada\nnote "Ada looks"\naward party 5 play
        thread close Key\nrequest Ada "note hello"\ndecline {}\nsession end\n"""
    decoded = EntryMapper.entry_in

    def entries_read(evenings):
        first = heroes("status")["entries"]
        heroes.script("".join(evening.format(first + 8 * it + 6) for it in range(evenings)))
        heroes("status")
        read = []
        with monkeypatch.context() as patch:
            patch.setattr(
                EntryMapper, "entry_in", lambda mapper, *row: read.append(row) or decoded(mapper, *row)
            )
            heroes.text(line)
        return len(read)

    assert entries_read(70) >= entries_read(70)
