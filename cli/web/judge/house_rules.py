"""House rules as one form, made from the game's settings, so that any Save sends the edits of every topic."""

import re
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import urlencode

from anyio import to_thread
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from cli.application import Actor, Application, Refused, Stored
from cli.verbs.words import in_words, setting_in_words, value_in_words
from cli.web.judge.host import Host
from cli.web.numbers import number_in
from cli.web.pages.markup import render
from cli.web.pages.reading.reports import newer
from cli.web.pages.renderer import Page
from cli.web.server.forms import posted
from ledger.campaign import Campaign
from ledger.common.founding import HouseRuleMade, SetRules, beginning, newer_rules
from ledger.errors import Malformed, Refusal
from ledger.model.presets import load_rules
from ledger.model.settings import COMMON, Setting, spelled
from projections.rulebook import rulebook
from projections.view import View

MOST_FIELDS = 5000
GENERAL = "general"
# Followed by a topic, it names the input for the name of a row of the table's own.
ROW_NAME = "_row."


class Rule(NamedTuple):
    """`typed` is what its field shows, and `usual` its value in the book, if the table's differs."""

    key: str
    label: str
    setting: Setting
    typed: str
    usual: str


class Topic(NamedTuple):
    """`rows` groups the rules under headings, and `blank` holds the fields for a row of the table's own."""

    name: str
    title: str
    rows: dict[str, list[Rule]]
    blank: list[Rule]


async def house_rules(host: Host, request: Request) -> Response:
    typed = await posted(request, MOST_FIELDS, blanks=True) if request.method == "POST" else None
    return await to_thread.run_sync(_answer, host, request.query_params, typed)


def _answer(host: Host, query: Mapping[str, str], typed: Mapping[str, str] | None) -> Response:
    with host.pool.borrowed() as campaign:
        fault = []
        if typed is not None:
            try:
                saved = _save(campaign, typed)
            except (Refusal, Malformed) as error:
                fault = [*map(in_words, error.sentences)]
            else:
                topic = typed.get("_topic", "")
                next_page = f"house-rules?{urlencode({'topic': topic, 'saved': saved})}"
                return RedirectResponse(f"{next_page}#topic-{_slug(topic)}", 303)
        view, typed = View.of(campaign), typed or {}
        body = render(
            "judge/house_rules",
            topics=_topics(view, typed),
            offered=newer(rulebook(view).data),
            chosen=typed.get("_topic", query.get("topic")),
            saved=None if fault else _saved(view, number_in(query, "saved")),
            fault=fault,
            seen=typed.get("_seen", view.number),
            row_names={
                name.removeprefix(ROW_NAME): typed[name] for name in typed if name.startswith(ROW_NAME)
            },
        )
        return host.judges_page(campaign, Page("House rules", "house-rules", body), 422 if fault else 200)


def _save(campaign: Campaign, typed: Mapping[str, str]) -> int:
    """Records what was changed in the form. Returns the number of its entry, or 0 if nothing was."""
    now = campaign.history()
    adopted = newer_rules(now) if typed.get("_topic") == "newer" else {}
    # A rule that someone else has changed since the form was drawn must not be put back.
    drawn = now.at(min(number_in(typed, "_seen") or now.number, now.number)).state.rules
    changes = {key: spelled(value) for key, value in adopted.items()} | {
        key: value
        for key, value in _given(typed).items()
        if all(key not in rules or value != spelled(rules[key]) for rules in (drawn, now.state.rules))
    }
    if not changes:
        return 0
    settings = tuple(f"{key}={value}" for key, value in changes.items())
    outcome = Application(campaign, Actor.the_judge()).write(SetRules, {"settings": settings})
    if isinstance(outcome, Refused):
        raise outcome.error
    assert isinstance(outcome, Stored), "nobody is asked anything"
    return outcome.entry.number


def _saved(view: View, number: int | None) -> list[str] | None:
    """The rules that an entry set, in words. They are read from the log, so the page cannot claim more."""
    if number is None or number > view.number:
        return None
    made = view.entry(number).events_of(HouseRuleMade) if number and view.history.stands(number) else []
    return [f"{setting_in_words(rule.key)}: {value_in_words(rule.value)}" for rule in made]


def _given(typed: Mapping[str, str]) -> dict[str, str]:
    """By key, as each would be spelled. The fields of a new row have a `*` where its name goes."""
    given = {}
    unused = {name for name, text in typed.items() if name.startswith(ROW_NAME) and text.strip()}
    for key, text in typed.items():
        value = re.sub(r"\s*,\s*", ",", text.strip())
        if key.startswith("_") or ("*" in key and not value):
            continue
        if "*" in key:
            topic = _parts(key)[0]
            if not (row := _slug(typed.get(ROW_NAME + topic, ""))):
                lacks = "a name, with plain letters or digits in it"
                raise Refusal(f"Under {setting_in_words(topic)}, give your own rule {lacks}.")
            unused.discard(ROW_NAME + topic)
            key = key.replace("*", row)
        given[key] = value
    if unused:
        topic = setting_in_words(min(unused).removeprefix(ROW_NAME))
        raise Refusal(f"Under {topic}, give your own rule a value, as well as a name.")
    return given


def _topics(view: View, typed: Mapping[str, str]) -> list[Topic]:
    settings = view.system.settings
    book = load_rules(view.system, beginning(view.history).preset)[1]
    topics: dict[str, Topic] = {}
    for key, value in view.state.rules.items():
        if not (setting := settings.find(key)):
            continue
        name, row, label = _parts(key)
        topic = topics.setdefault(name, Topic(name, setting_in_words(name), {}, []))
        usual = value_in_words(book[key]) if book.get(key, value) != value else ""
        shown = typed.get(key, spelled(value).replace(",", ", "))
        topic.rows.setdefault(row, []).append(Rule(key, label, setting, shown, usual))
    for key, setting in settings.known.items():
        if "*" in key and (name := _parts(key)[0]) in topics:
            label = _parts(key)[2].replace("*", "Value")
            topics[name].blank.append(Rule(key, label, setting, typed.get(key, ""), ""))
    return list(topics.values())


def _parts(key: str) -> tuple[str, str, str]:
    """A key's topic, the heading of its row if it has one, and its own label."""
    if key in COMMON:
        return GENERAL, "", setting_in_words(key)
    topic, *rest = key.split(".")
    return topic, setting_in_words(" ".join(rest[:-1])), setting_in_words(rest[-1] if rest else topic)


def _slug(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:60]
