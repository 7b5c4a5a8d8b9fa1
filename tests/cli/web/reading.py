"""Helpers for tests that visit every page."""

from html.parser import HTMLParser
from urllib.parse import parse_qsl, urlsplit

# What the demos lack: house rules, findings, secrets, mended entries, a retirement and a request that waits.
TROUBLE = """
    session start "Loose Ends"
    rules set clock.turn=5 dice=ask calendar.start=1986-05-01
    rules set dice=roll
    award {hero} 12 "caught the tram"
    award {hero} 12 "caught the tram"
    award {hero} 1200 "a slip"
    undo
    note "the mayor knows" --secret
    thread open "Mend the roof" --promise {hero} --due "1 hour"
    wait 2 hours
    goal {hero} "a boat" --price 5000
    character retire {last} --note "gone to sea"
    request {hero} "award {hero} 3 bravery"
"""


def troubled_demo(table, system):
    """Plays a system's demo and then some, and returns its first hero's name."""
    table(f"demo --system {system}")
    heroes = [it["name"] for it in table("status")["characters"] if not it["npc"]]
    table.script(TROUBLE.format(hero=heroes[0], last=heroes[-1]))
    promise = table("log --search roof")["entries"][0]["entry"]
    table(f'reword {promise} "Mend the old roof"')
    return heroes[0]


class Reading(HTMLParser):
    """A page's links, and the words that a reader sees without opening the raw record or the seal."""

    UNSEEN = ("raw", "seal", "command")

    def __init__(self, html):
        super().__init__()
        self.links, self.words, self.unlinked = [], [], []
        self._skipping = self._linking = None
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        given = dict(attrs)
        if not self._skipping and (given.get("id") in self.UNSEEN or tag in ("textarea", "head")):
            self._skipping = tag
        if tag == "a":
            self.links.append(given["href"])
        if tag in ("a", "button"):
            self._linking = tag
        if not self._skipping:
            self.words += [given[it] for it in ("aria-label", "title", "placeholder") if given.get(it)]

    def handle_endtag(self, tag):
        if tag == self._skipping:
            self._skipping = None
        if tag == self._linking:
            self._linking = None

    def handle_data(self, data):
        if not self._skipping:
            self.words.append(data)
            if not self._linking:
                self.unlinked.append(data)


def crawl(served, holder, routes):
    """Each page that a holder's links reach, as its address and its reading. One page stands for its like."""
    waiting, seen = ["", "log?all=on"], set()
    while waiting:
        address = urlsplit(waiting.pop())
        page, query = address.path.removeprefix("./"), dict(parse_qsl(address.query))
        likeness = _likeness(page, query)
        # A past point would bring every page again.
        if address.netloc or page not in routes or likeness in seen or ("at" in query and page != "replay"):
            continue
        if "as_player" in query:  # It leads to another holder's link.
            continue
        seen.add(likeness)
        answer = served.get(holder, f"{page}?{address.query}")
        assert answer.status_code == 200, (address, answer.text)
        reading = Reading(answer.text)
        if page != "replay":
            waiting += reading.links
        yield f"{page}?{address.query}", reading


def _likeness(page, query):
    if page == "why":
        return page, query["path"].partition(".")[0]
    if page == "entry":
        return page, int(query["number"]) % 10
    return (page, *query.values()) if page in ("sheet", "session", "dossier") else (page, *query)
