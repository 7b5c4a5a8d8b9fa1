import html
import re

from cli.web.pages.reading import accounts, replay
from tests.cli.web.conftest import keeps_secrets
from tests.cli.web.reading import Reading


def said(answer):
    return " ".join(" ".join(Reading(answer.text).words).split())


def numbers(answer):
    return [int(it) for it in re.findall(r'id="entry-(\d+)"', answer.text)]


def test_a_total_of_karma_has_its_parts_beside_it(shared):
    for address in ("sheet?name=Ada", "statement?name=Ada", "audit", "stats"):
        assert "Luck 36 + Earned Karma 477 + Banked 60" in said(shared.get("Judge", address)), address


def test_a_red_result_is_a_badge_and_a_wound_is_not(served, evening):
    evening.script("roll Ada Agility --dice 100\ndamage Ada 5")
    page = served.get("Players", "log").text
    assert '<span class="">rolled 100 <b class="result red">RED</b>' in page
    assert '<span class="bad">Ada takes 5 damage</span>' in page


def test_a_hero_keeps_a_color_of_their_own_for_every_reader_and_under_a_new_name(served, evening):
    def emblem(holder, name):
        return re.search(
            r"banner hue-\d.*?(hue-\d shape-\d)", served.get(holder, f"sheet?name={name}").text, re.S
        )[1]

    before = emblem("Judge", "Ada")
    evening("character rename Ada Zia")
    assert emblem("Players", "Zia") == before != emblem("Players", "Bo")


def test_the_log_has_a_heading_for_each_session_and_day(served, evening):
    evening.script("session end\nsession start Later --date 2031-05-06")
    page = said(served.get("Judge", "log"))
    assert re.search("Session 2: Later 6 May 2031 #15 .* Session 1: The Docks .* Between sessions", page)


def test_a_bad_filter_keeps_the_form_as_it_was_filled_in(shared):
    answer = shared.get("Players", "log?search=ferry&session=9&character=Ada&kind=award")
    assert answer.status_code == 404 and "There is no session 9." in answer.text
    for kept in ('value="ferry"', 'value="9"', 'value="@2" selected', 'value="award" selected'):
        assert kept in answer.text


def test_an_entry_and_what_mended_it_link_to_each_other(served, evening):
    evening.script('correct 8 --amount 20\naward Bo 5 slip\nrevert 15\nreword 8 "saved the barge"')
    for earlier, later in ((8, 14), (15, 16), (8, 17)):
        for one, other in ((earlier, later), (later, earlier)):
            assert (
                f'href="entry?number={other}">#{other}<' in served.get("Players", f"entry?number={one}").text
            )
    page = said(served.get("Players", "log?all=on"))
    assert "corrected by #14" in page and "struck by #16" in page
    assert "Bring it back" in said(served.get("Judge", "entry?number=15"))


def test_the_judge_mends_an_entry_and_its_heros_player_can_only_ask(shared):
    pages = {reader: shared.get(reader, "entry?number=8").text for reader in ("Judge", "Ada", "Players")}
    assert ['id="mend"' in page for page in pages.values()] == [True, True, False]
    assert ["The Judge decides" in page for page in pages.values()] == [False, True, False]


def test_the_audit_leads_with_its_findings_each_with_its_own_buttons(served, evening):
    evening.script("award Bo 9 twice\naward Bo 9 twice\nrules set karma.deposit=5")
    page = said(served.get("Judge", "audit"))
    order = (
        "2 findings",
        "A rule changed",
        "“Karma, deposit” is 5",
        "Perhaps awarded twice",
        "Strike the second",
        "Closing",
    )
    assert re.search(".*".join(order), page)


def test_why_pages_back_to_the_first_change(served, evening, monkeypatch):
    monkeypatch.setattr(accounts, "WHY_PAGE", 3)
    evening.script("award Bo 1 more\n" * 7 + "revert 17")
    address, seen = "why?name=Bo&path=karma.earned", []
    while address:
        answer = served.get("Players", html.unescape(address))
        assert "Bo: Earned Karma 46" in said(answer)
        seen += numbers(answer)
        address = "".join(re.findall(r'rel="next" href="([^"]+)"', answer.text))
    assert seen == [*range(20, 13, -1), 3]


def test_the_replay_says_what_an_entry_changed_even_if_it_is_an_undo(served, evening):
    evening.script("damage Ada 15\nundo")
    assert "Ada, Health 80 → 65" in said(served.get("Players", "replay?at=14"))
    assert "Ada, Health 65 → 80" in said(served.get("Players", "replay?at=15"))


def test_the_replay_says_when_a_hero_has_not_joined_or_has_left(served, evening):
    evening("character retire Bo")
    at_each = {at: said(served.get("Players", f"replay?name=Bo&at={at}")) for at in (2, 3, 14)}
    assert [at for at, page in at_each.items() if "has not joined" in page] == [2]
    assert [at for at, page in at_each.items() if "Bo has left" in page] == [14]


def test_a_long_campaign_has_only_some_of_its_sessions_marked(served, evening, monkeypatch):
    monkeypatch.setattr(replay, "MOST_MARKS", 4)
    assert re.findall(r"Session (\d+) starts at entry (\d+)", served.get("Players", "replay").text) == [
        ("1", "5")
    ]
    evening.script("session end\nsession start\n" * 20)
    marked = re.findall(r"Session (\d+) starts at", served.get("Players", "replay").text)
    assert marked == ["1", "7", "13", "19"]


def test_a_long_campaign_lists_the_sessions_around_the_point_shown(served, evening, monkeypatch):
    monkeypatch.setattr(replay, "MOST_LISTED", 4)
    evening.script("session end\nsession start\n" * 20)
    for at, listed in (("1", "4 3 2 1"), ("session:10", "12 11 10 9"), ("", "21 20 19 18")):
        assert (
            re.findall(r"End of session (\d+)<", served.get("Players", f"replay?at={at}").text)
            == listed.split()
        )


def test_a_point_that_is_out_of_order_has_its_caveat(served, evening):
    evening.script("session end\nsession start --number 5\nsession end\nsession start --number 3")
    for page in ("", "replay"):
        assert (
            "This includes session 5, recorded before session 3."
            in served.get("Players", f"{page}?at=session:3").text
        )


def test_the_storys_pages_offer_each_reader_their_own_buttons_and_keep_secrets(served, evening):
    evening.script("""
        thread open "Mend the roof" --promise Ada
        thread open "The zebra plot" --about Ada --secret
        request Ada "award Ada 3 bravery"
    """)
    addresses = ("threads?all=1", "requests", "goals", "briefing", "cast", "standings", "dossier?name=Ada")
    judge, ada, bo = ("".join(served.get(it, to).text for to in addresses) for it in ("Judge", "Ada", "Bo"))
    for label in ("Kept", "Approve", "New thread", "Add a note"):
        assert f"<span>{label}</span>" in judge and f"<span>{label}</span>" not in ada
    assert served.get("Ada", "goals").text.count("<span>Set a goal") == 1
    assert "bravery" in ada and "bravery" not in bo
    assert keeps_secrets(ada + bo) and not keeps_secrets(judge)


def test_a_recap_is_for_sharing_even_on_the_judges_page(shared):
    page = shared.get("Judge", "session?number=1").text
    assert "saved the ferry" in page and "zebra" not in page.partition("</main>")[0]
