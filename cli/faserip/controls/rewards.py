"""Karma as buttons: deeds, victories, and a session's last awards."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

from cli.common import foes
from cli.common.experience import for_the_evening
from cli.verbs.controls import Button, Group, Menu, Option
from ledger.advice import TO_FILL, Suggestion, retry, suggest
from ledger.common.clock import WEEK
from ledger.errors import Refusal
from ledger.faserip.karma.deeds import deed_kinds
from ledger.faserip.karma.victories import worth_shown
from ledger.faserip.prices import has_formula, quoted, same_for_all, share_of
from ledger.faserip.state import Faserip
from projections.faserip.drafts import fell_in_secret
from projections.view import View

COUNTS = (2, 3, 4, 5)
ROLES = {"arrest": "Arrested", "commit": "Committed", "allow": "Allowed", "escape": "Let escape"}


def _heroes(view: View[Faserip], given: Mapping[str, Any]) -> tuple[str, ...]:
    """Whom a menu is for, if that is settled."""
    who = given.get("who", ())
    try:
        return view.resolver.who((who,) if isinstance(who, str) else who if isinstance(who, tuple) else ())
    except Refusal:
        return ()


def is_split(view: View[Faserip], given: Mapping[str, Any]) -> bool:
    """Whether the rules will divide a reward, or may once it is known who gets it."""
    is_settled = view.players or any(map(given.get, ("each", "split", "counter")))
    return view.state.word("karma.group") == "split" and not is_settled and len(_heroes(view, given)) != 1


def _splitting(view: View[Faserip], given: Mapping[str, Any]) -> list[str]:
    return (
        ["These rules split what is gained among the heroes, rounding down."] if is_split(view, given) else []
    )


def deeds(view: View[Faserip], given: Mapping[str, Any]) -> Menu:
    state = view.state
    crimes = [*state.family("crimes"), "rescue"]
    kinds, heroes = deed_kinds(state), _heroes(view, given)
    roles = [retry(role=role).labelled(ROLES[role]) for role in state.words("karma.roles") if role in ROLES]
    return Menu(
        "A deed for the party" if given.get("who") == "party" else "Which deed?",
        [
            Group(
                "Crimes: stopped, unless picked above",
                [_deed(state, heroes, it) for it in kinds if it in crimes],
            ),
            Group("Other deeds", [_deed(state, heroes, kind) for kind in kinds if kind not in crimes]),
        ],
        [
            Option("Their part in a crime", roles),
            Option("How many", [retry(count=it).labelled(f"\N{MULTIPLICATION SIGN}{it}") for it in COUNTS]),
            Option("Many", [retry(count=TO_FILL).labelled("Another number")], rare=True),
            Option("Fell short", [retry(failed=True).labelled("Fell short")], rare=True),
            Option("Split", [retry(split=True).labelled("Split among them")], rare=True),
        ],
        notes=_splitting(view, given),
    )


def victories(view: View[Faserip], given: Mapping[str, Any]) -> Menu | None:
    state = view.state
    if view.players:
        return None
    buttons = []
    for them in foes.families(view, (who for who in view.in_play() if state.roster[who].npc)).values():
        worth = worth_shown(state, _heroes(view, given), them)
        secrecy = {"secret": True} if fell_in_secret(view, them, state.drafts) else {}
        award = retry(foe=tuple(map(state.named, them)), **secrecy)
        buttons.append(Button(award.labelled(foes.label(view, them), worth), "in secret" if secrecy else ""))
    ranks = [Button(retry(foe=rank.name).labelled(rank.name)) for rank in state.ladder.ranks[5:11]]
    other = Button(retry().labelled("Other…"), form=True)
    return Menu(
        "Victory over whom?",
        [Group("", buttons), Group("A foe whose best rank is", [*ranks, other])],
        notes=_splitting(view, given),
    )


def session_awards(state: Faserip, who: str) -> list[Button]:
    return [*map(Button, _everyday_deeds(state, who)), for_the_evening(state.named(who), "Other Karma")]


def deeds_from_home(state: Faserip, who: str) -> Group:
    """A plan takes prices off, so what a deed gains is only said."""
    deeds = _everyday_deeds(state, who)
    asked = [Button(it.labelled(it.label), f"worth {it.price}" if it.price else "") for it in deeds]
    other = suggest("deed", who=(state.named(who),), kind=TO_FILL).labelled("Another deed")
    return Group("Deeds", [*asked, Button(other, "such as rescue or robbery")])


def _everyday_deeds(state: Faserip, who: str) -> Iterator[Suggestion]:
    for kind in state.family("deeds"):
        paid = state.heroes[who].weekly.get(kind) == state.clock // WEEK
        if (gain := state.rules.get(f"deeds.{kind}.gain")) and not paid:
            deed = suggest("deed", who=(state.named(who),), kind=kind)
            yield deed.labelled(_title(kind), quoted(share_of, state, who, "gain", gain))


def _title(kind: str) -> str:
    return kind.replace("-", " ").capitalize()


def _worth(state: Faserip, heroes: Sequence[str], way: Literal["gain", "loss"], usual: int) -> str:
    amount: int | None = usual
    if has_formula(state, way):
        amount = same_for_all(heroes, lambda who: share_of(state, who, way, usual))
    return "" if amount is None else f"{'worth' if way == 'gain' else 'loses'} {amount}"


def _deed(state: Faserip, heroes: Sequence[str], kind: str) -> Button:
    rules, crime = state.rules, "imperilment" if kind == "rescue" else kind
    needs = {"donation": {"vs": TO_FILL}}.get(kind, {})
    crime_worth = rules.get(f"crimes.{crime}.stop", rules.get(f"crimes.{crime}.worth"))
    if worth := rules.get(f"deeds.{kind}.gain", crime_worth):
        detail = _worth(state, heroes, "gain", worth)
    else:
        detail = _worth(state, heroes, "loss", loss) if (loss := rules.get(f"deeds.{kind}.loss")) else ""
    return Button(retry(kind=kind, **needs).labelled(_title(kind)), detail, form=kind == "good-deed")
