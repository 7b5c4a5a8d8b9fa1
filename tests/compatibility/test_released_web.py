"""The routes in the manual go on taking what the first release took."""

import json
import shutil

import pytest

from tests.compatibility.released import SYSTEMS, frozen_campaign, released_lines, served, unpacked
from tests.table import karmaledger

ANSWER_ONLY = {"X-Answer-Only": "1"}
ADDRESSES = (
    *("", "?at=40", "sheet?name=Ada", "sheet?name=%403&at=40"),
    *("statement?name=Ada", "statement?name=Ada&session=1&last=5", "chart?name=Ada", "history?name=Ada"),
    *("why?name=Ada&path=name", "log", "log?character=Ada&search=heist&all=1", "entry?number=3"),
    *("log?session=1&kind=award&upto=40", "sessions", "sessions?upto=2", "session?number=1"),
    *("replay", "replay?at=40&name=Ada", "pools", "rules", "stats", "stats?name=Ada"),
    *("audit", "audit?name=Ada"),
)
# These follow a secret roll, so they are secret too. The changelog has the upgrade step.
FOLLOWING_A_SECRET = {("storypath", nonce) for nonce in ("n5", "n6", "n29", "n30")}
UNITS = {"faserip": "Karma", "gurps": "FP", "storypath": "XP"}


def stored(table):
    """What a request decides of each entry. A session's date is the day on which it was sent."""
    entries = [json.loads(line) for line in table.text("export --format jsonl").splitlines()]
    for entry in entries:
        entry["command"].pop("date", None)
    return [
        {key: it[key] for key in ("command", "dice", "note", "by", "secret") if key in it} for it in entries
    ]


def outcomes(table, system, requests):
    """Sends each request in turn, to a small campaign that the release began."""
    opening = unpacked(f"{system}.opening.jsonl.gz", table.path.parent)
    assert karmaledger("-f", table.path, "import", opening).status == 0
    known = len(stored(table))
    with served(table.path, "--player-dice") as (client, links):
        for request in requests:
            response = client.post(links[request["link"]] + "do", data=request["fields"], headers=ANSWER_ONLY)
            new = stored(table)[known:]
            known += len(new)
            yield request, response, new


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_released_form_stores_the_same_command(table, system):
    for request, response, new in outcomes(table, system, released_lines(f"{system}.requests.jsonl")):
        if (system, request["fields"].get("nonce")) in FOLLOWING_A_SECRET:
            request["stored"][0]["secret"] = True
        expected = (request["status"], request["stored"])
        assert (response.status_code, new) == expected, f"{request['fields']}: {response.text}"


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_released_address_answers(table, system):
    shutil.copy(frozen_campaign(system), table.path)
    in_units = (f"{page}?name=Ada&unit={UNITS[system]}" for page in ("statement", "chart"))
    asked = [("Judge", it) for it in (*ADDRESSES, *in_units, "invite")]
    asked += [(link, it) for link in ("Players", "Ada") for it in ("", "sheet?name=Ada", "log")]
    with served(table.path) as (client, links):
        assert [it for it in asked if client.get(links[it[0]] + it[1]).status_code != 200] == []


def test_a_form_is_answered_with_a_page_unless_only_the_answer_is_asked_for(heroes):
    with served(heroes.path) as (client, links):
        for line, status in (("award Ada 5 rescue", 200), ("award Nobody 5 rescue", 422)):
            for headers in ({}, ANSWER_ONLY):
                response = client.post(links["Judge"] + "do", data={"line": line}, headers=headers)
                assert response.status_code == status
                assert response.headers["content-type"].startswith("text/html")
                assert ("<html" in response.text) == (not headers)
                assert line.split()[1] in response.text


def test_the_invite_page_replaces_the_link_of_the_holder_that_is_posted(heroes):
    with served(heroes.path) as (client, links):
        assert client.post(links["Judge"] + "invite", data={"holder": "players"}).status_code == 303
        assert [client.get(links[it]).status_code for it in ("Players", "Ada")] == [403, 200]


def first_event(lines):
    """The fields of the first unnamed event, which is what a browser's `onmessage` hears."""
    fields = {}
    for line in lines:
        if line:
            name, _, value = line.partition(":")
            fields[name] = value.strip()
        elif "data" in fields and fields.get("event", "message") == "message":
            return fields
        else:
            fields = {}
    raise AssertionError("the stream ended without an event")


def test_the_event_stream_gives_the_next_entry_with_its_id_number_and_text(heroes):
    heroes.script("award Ada 5 rescue\naward Bo 5 later")
    with served(heroes.path) as (client, links):
        for link, query, headers in (("Judge", "?after=3", {}), ("Players", "", {"Last-Event-ID": "3"})):
            with client.stream("GET", f"{links[link]}events{query}", headers=headers) as response:
                assert response.headers["content-type"].startswith("text/event-stream")
                event = first_event(response.iter_lines())
            data = json.loads(event["data"])
            assert (event["id"], data["entry"]) == ("4", 4)
            assert isinstance(data["text"], list)
            assert "rescue" in " ".join(data["text"])
