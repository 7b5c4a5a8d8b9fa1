"""What each address and each button of the House rules page leads to."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

from anyio import to_thread
from markupsafe import Markup
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from cli.verbs.words import in_words, setting_in_words, value_in_words
from cli.web.judge.host import Copier, Host
from cli.web.judge.house_rules import recipe_form, settings_form, trial
from cli.web.judge.house_rules.proposal import Proposal, assignments
from cli.web.judge.house_rules.streaming import GAP, Streamed
from cli.web.numbers import number_in
from cli.web.pages.markup import render
from cli.web.pages.reading.reports import newer
from cli.web.pages.renderer import Page
from cli.web.server.forms import posted
from cli.web.server.queues import Queue
from ledger.campaign import Campaign
from ledger.common.founding import HouseRuleMade, SetRules
from ledger.errors import LedgerError, Malformed, Refusal
from ledger.grammar import LONGEST_NAME
from ledger.integrity.redecision import DECIDING
from projections.house_rules.changes import MADE, differences, said_of
from projections.house_rules.file import rules_file
from projections.house_rules.holdings import Holdings
from projections.house_rules.sentences import Changes, HouseRule, HouseRules
from projections.rulebook import rulebook, topic_of
from projections.view import View

MOST_FIELDS = 5000
WHAT_IF = " (what if)"


async def house_rules(host: Host, replays: Queue, request: Request) -> Response:
    typed = await posted(request, MOST_FIELDS, blanks=True) if request.method == "POST" else None
    return await to_thread.run_sync(_Visit(host, replays, request, typed or {}).answer, typed is not None)


class _Visit:
    """A button names what it does in `_do`, or as `_try` with its topic. Any other saves."""

    def __init__(self, host: Host, replays: Queue, request: Request, typed: dict[str, str]) -> None:
        self.host, self.replays, self.query = host, replays, request.query_params
        self.library: Callable[[], Copier] | None = request.scope.get("library")
        self.action = "try" if "_try" in typed else typed.pop("_do", "save")
        if "_try" in typed:
            typed["_topic"] = typed.pop("_try")
        self.typed = typed
        # Otherwise it comes from the form of every setting.
        self.in_sentences = "_recipe" in typed or "_back" in typed

    def answer(self, is_posted: bool) -> Response:
        with self.host.pool.borrowed() as campaign:
            if not is_posted or self.action == "edit":
                return self._file(campaign) if "file" in self.query else self._form(campaign)
            if self.action == "look":
                return HTMLResponse(_look(campaign, self.typed))
            try:
                proposal = Proposal(campaign, self.typed)
                return self._tried(proposal) if self.action in ("try", "copy") else self._saved(proposal)
            except (Refusal, Malformed) as error:
                ways = (way for advice in error.advice for way in advice.suggestions)
                answers = [(way.fields["sessions"], way.label) for way in ways if "sessions" in way.fields]
                return self._form(campaign, _in_words(error), answers)

    def _page(self, campaign: Campaign, template: str, status: int = 200, **values: Any) -> Response:
        body = render(f"judge/rules/{template}", **values)
        return self.host.judges_page(campaign, Page("House rules", "house-rules", body), status)

    def _file(self, campaign: Campaign) -> Response:
        view = View.of(campaign)
        name = f"{settings_form.slug(view.state.name) or 'campaign'}-rules.toml"
        attached = {"Content-Disposition": f'attachment; filename="{name}"'}
        return Response(rules_file(view), headers=attached, media_type="application/octet-stream")

    def _saved(self, proposal: Proposal) -> Response:
        saved, topic = (
            proposal.save(self.action == "start", self.typed.get("_sessions")),
            self.typed.get("_topic", ""),
        )
        if self.in_sentences:
            return RedirectResponse(f"house-rules?saved={saved}", 303)
        next_page = f"house-rules?{urlencode({'topic': topic, 'saved': saved})}"
        return RedirectResponse(f"{next_page}#topic-{settings_form.slug(topic)}", 303)

    def _form(
        self, campaign: Campaign, fault: list[str] | None = None, answers: Sequence[tuple[object, str]] = ()
    ) -> Response:
        view, typed, status = View.of(campaign), self.typed, 422 if fault else 200
        table, system = HouseRules(view), view.system.name
        asked = {f"_{name}": typed.get(f"_{name}", self.query.get(name, "")) for name in ("recipe", "change")}
        if any(asked.values()):
            try:
                recipe = recipe_form.chosen(system, table, *asked.values())
            except Refusal as gone:
                fault, status = _in_words(gone), 404
            else:
                sentences = [*recipe_form.sentences(recipe, table, typed)]
                look = "" if fault else _look(campaign, typed | asked, at_first=not typed)
                values = {"recipe": recipe, "sentences": sentences, "asked": asked, "look": look}
                return self._page(campaign, "recipe", status, fault=fault, **values)
        chosen = typed.get("_topic", self.query.get("topic"))
        return self._page(
            campaign,
            "front",
            status,
            ours=[(rule, _change(rule), _can_go_back(campaign, rule)) for rule in table.listed()],
            recipes=recipe_form.offered(system, table),
            topics=settings_form.topics(table, typed),
            offered=newer(rulebook(view).data),
            chosen=chosen,
            saved=None
            if fault
            else _made(view, number_in(self.query, "saved"), by_setting=chosen is not None),
            fault=fault,
            answers=answers,
            typed=typed,
            seen=typed.get("_seen", view.number),
            row_names=settings_form.row_names(typed),
        )

    def _tried(self, proposal: Proposal) -> Response:
        if not proposal.changes:
            raise Refusal("These are the table's rules already. Change something, and then try it.")
        number, settings, typed = proposal.view.number, trial.pinned(proposal), self.typed
        if not self.in_sentences:
            # The next step needs only what was edited, of the hundreds of fields.
            typed = {"_topic": typed.get("_topic", ""), "_seen": str(number), **proposal.changes}
        form = {
            "typed": typed,
            "copies": bool(self.library and self.library().can_add),
            **proposal.holdings(),
        }

        def work() -> str:
            try:
                with self.host.pool.borrowed() as campaign:
                    if self.action == "copy":
                        return self._copied(campaign, number, settings)
                    return trial.verdict(campaign, number, settings, **form)
            except LedgerError as error:
                fault = _in_words(error)
            except HTTPException as error:
                fault = [error.detail]
            return render("judge/rules/untried", fault=fault, **form)

        page = self._page(
            proposal.campaign,
            "trial",
            rules=trial.on_trial(proposal),
            ended=differences(proposal.before, proposal.after)[1],
            gap=GAP,
        )
        return Streamed(page, self.replays, work, DECIDING)

    def _copied(self, campaign: Campaign, number: int, settings: Changes) -> Markup:
        if not (self.library and (library := self.library()).can_add):
            raise Refusal("A copy can be made only by a Judge who has the list of campaigns.")
        history = campaign.history(number)
        name = history.state.name[: LONGEST_NAME - len(WHAT_IF)] + WHAT_IF
        address = library.play_on(history, name, trial.what_if(history, settings).entries())
        return render("judge/rules/copied", name=name, address=address)


def _look(campaign: Campaign, typed: Mapping[str, str], at_first: bool = False) -> Markup:
    """What is shown as a change is typed. A form that has just opened may have blanks, which are no fault yet."""
    try:
        proposal = Proposal(campaign, typed)
        examples = proposal.examples(proposal.stated if "_recipe" in typed else typed)
    except (Refusal, Malformed) as error:
        return Markup() if at_first else render("judge/rules/look", fault=_in_words(error))
    going = differences(proposal.before, proposal.after)[1] if "_recipe" in typed else []
    tags = dict.fromkeys(tag for example in examples for tag in example.tagged)
    return render(
        "judge/rules/look", fault=[], examples=examples, tags=tags, ended=going, **proposal.holdings()
    )


def _change(rule: HouseRule) -> str:
    """The address at which it is changed, unless it is of a row that was dropped."""
    if rule.part:
        return (
            f"house-rules?{urlencode({'change': rule.name})}" if rule.part.fixed != rule.part.values else ""
        )
    return f"house-rules?topic={topic_of(rule.keys[0])}#rule-{rule.keys[0]}"


def _can_go_back(campaign: Campaign, rule: HouseRule) -> bool:
    with suppress(Refusal, Malformed):
        return bool(campaign.execute(SetRules.of({"settings": assignments(rule.back)}), dry_run=True))
    return False


def _made(view: View, number: int | None, by_setting: bool) -> list[str] | None:
    """What an entry set, in words. It is read from the log, so the page cannot claim more."""
    if number is None or number > view.number:
        return None
    made = view.entry(number).events_of(HouseRuleMade) if number and view.history.stands(number) else []
    if not made:
        return []
    # Later entries may have changed what is held.
    held = list(Holdings(view.at(number - 1), view.state.rules).sentences()) if number == view.number else []
    if by_setting:
        return [*(f"{setting_in_words(rule.key)}: {value_in_words(rule.value)}." for rule in made), *held]
    said = [in_words(sentence).removeprefix(MADE) for sentence in said_of(view, view.entry(number))]
    return [*(said or ["The rules read as before."]), *held]


def _in_words(error: LedgerError) -> list[str]:
    return [*map(in_words, error.sentences)]
