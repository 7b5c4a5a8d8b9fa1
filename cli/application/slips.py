"""Importing a chat: each slip in it becomes the request that its hero's player could have sent."""

import re
from collections.abc import Iterator

from cli.application.actors import Actor
from cli.application.chat import END, OPENING, Pasted, gist, slips_in, straightened, words_of
from cli.application.rehearsal import check_on_players_state
from cli.application.requests import Request
from cli.application.service import Application
from cli.application.submission import Submission
from cli.verbs.catalog import Catalog
from cli.verbs.lines import joined
from cli.verbs.parsing import HelpWanted
from cli.verbs.slips import CAMPAIGN_DIGITS, HASH_DIGITS, blank, sheet_code
from ledger.campaign import Campaign
from ledger.command import Command, params
from ledger.common.characters import CharacterRenamed, former_name_tag
from ledger.entry import events_in
from ledger.errors import Malformed, Refusal
from ledger.importers import Format, Intake, Source
from ledger.importers.files.documents import members
from ledger.log.history import History
from ledger.model.state import CHARACTER
from projections.verdicts import repeated_requests

_ASKS = re.compile(r"(.{1,200}?) asks: (.+)", re.IGNORECASE)
# How much of a slip is repeated beside the reason why it was left out.
_QUOTED = 100


def _read(source: Source, intake: Intake) -> None:
    chat = "\n".join(_texts(source.documents)) or source.text
    for pasted in slips_in(chat):
        with intake.row(f"line {pasted.line}") as row:
            if row.is_new("slip", pasted.identity):
                try:
                    request = _request(intake.batch.draft, pasted)
                    entry = row.execute(request.command, **request.remarks).entry
                except (Refusal, Malformed) as error:
                    raise error.within(f"[{pasted.text[:_QUOTED]}]") from None
                if earlier := repeated_requests(intake.batch.draft.history()).get(entry.number):
                    row.warn(f"Request {earlier}, still waiting, also asks for {entry.command['words']}.")
    if len(END.findall(chat)) > len(OPENING.findall(chat)):
        intake.warn("A slip has lost its beginning, [slip:...], and was not read. Ask for it again.")


SLIPS = Format(
    "a chat with slips", lambda source: bool(OPENING.search(source.text)), _read, skips_bad_rows=True
)


def _texts(value: object) -> Iterator[str]:
    """Those of a chat that was exported as JSON."""
    if isinstance(value, str):
        yield value
    for member in members(value):
        yield from _texts(member)


def _request(campaign: Campaign, pasted: Pasted) -> Request:
    history = campaign.history()
    if not history.entry(1).campaign.startswith(pasted.code[:CAMPAIGN_DIGITS]):
        raise Refusal("This slip is from another campaign.")
    if not pasted.whole:
        raise Refusal("This slip is cut short: it must go on to [end].")
    if not (parts := _ASKS.fullmatch(pasted.text)):
        raise Refusal("This slip does not say who asks for what.")
    name, line = parts.groups()
    number = int(pasted.code[CAMPAIGN_DIGITS + HASH_DIGITS :])
    # Otherwise the sheet was made in another copy, whose entries have other numbers.
    is_ours = 1 <= number <= history.number and sheet_code(history, number) == pasted.code
    hero = _hero(history, History(history.log, number) if is_ours else history, name)
    try:
        return _as_player(campaign, hero, name, straightened(line), is_ours)
    except Refusal:
        # The curly apostrophe may be the sheet's own, as in a power's name.
        return _as_player(campaign, hero, name, line, is_ours)


def _hero(now: History, then: History, name: str) -> str:
    """Whoever had the name when the sheet was made, or failing that, had it last."""
    names = then.resolver.current_names(CHARACTER)
    alike = (who for known, who in names.items() if gist(known) == gist(name))
    renames = events_in(now.entries(tag=former_name_tag(name), newest_first=True), CharacterRenamed)
    former = (event.who for _, event in renames)
    hero = then.resolver.exactly(name, CHARACTER) or next(alike, None) or next(former, None)
    if not hero or hero not in now.state.roster:
        raise Refusal(f'There is no hero called "{name}".')
    if now.state.roster[hero].npc or now.state.roster[hero].retired:
        raise now.state.refusal(hero, "is not a hero in play.")
    return hero


def _as_player(campaign: Campaign, hero: str, name: str, line: str, is_ours: bool) -> Request:
    """The request as the player's own page would store it, or the refusal that it would meet there."""
    try:
        values = Catalog(campaign.system).requested("asked", _filled_in(campaign, line), casual=True)
    except HelpWanted:
        raise Refusal("A request cannot hold --help.") from None
    asked = _with_id(values.pop("asked"), name, hero)
    if asked.relies_on() is not None and not is_ours:
        raise Refusal("Its sheet was made from another copy, where that entry may have another number.")
    player = Application(campaign, Actor.player(hero))
    request = player.put_to_judge(Request(asked, remarks=values), hero)
    request = Submission(campaign, player.actor, request).request
    check_on_players_state(player.view(), request, asks=False)
    return request


def _filled_in(campaign: Campaign, line: str) -> str:
    words = words_of(line)
    verb, given = Catalog(campaign.system).find(words)
    for param in verb.params:
        if f'"{blank(param)}"' in line and blank(param) in given:
            raise Refusal(f"{blank(param)} was not filled in.")
    return joined(words)


def _with_id(asked: Command, name: str, hero: str) -> Command:
    """The hero may have another name by now."""
    ids: dict[str, object] = {}
    for param in params(type(asked)):
        if param.refers in ("who", CHARACTER) and (value := getattr(asked, param.name)):
            several = isinstance(value, tuple)
            if list(map(gist, value if several else (value,))) == [gist(name)]:
                ids[param.name] = (hero,) if several else hero
    return asked.model_copy(update=ids)
