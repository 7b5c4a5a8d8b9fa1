"""Whether a crime is a gain or a loss for an ethos, and asking where the rules do not say (K10, K13)."""

from typing import Annotated

from pydantic import Field

from ledger.advice import Suggestion, advise, retry
from ledger.common.founding import HouseRuleMade
from ledger.errors import Malformed, OpenQuestion, Refusal
from ledger.faserip.settings import ETHOSES
from ledger.faserip.state import Faserip
from ledger.grammar import Label
from ledger.model.decision import Decision
from ledger.names import key, listed
from ledger.spans import cited, say

WAYS = ("gain", "loss")
RULINGS = "ETHOS=gain|loss"
Rulings = Annotated[tuple[Label, ...], Field(max_length=len(ETHOSES))]
_DOINGS = {
    "stop": "stopping",
    "arrest": "an arrest for",
    "commit": "committing",
    "allow": "allowing",
    "escape": "escaping from",
}


def read_rulings(texts: tuple[str, ...], field: str) -> dict[str, str]:
    """Gain or loss by ethos, from texts such as `chaotic=gain`."""
    rulings = {}
    for text in texts:
        ethos, _, way = map(key, text.partition("="))
        if ethos not in ETHOSES or way not in WAYS:
            raise Malformed(
                f'"{text}" is not a ruling. Write "chaotic=gain" or "chaotic=loss".',
                f"An ethos is {listed(ETHOSES, 'or')}.",
                field=field,
            )
        rulings[ethos] = way
    return rulings


def keep_as_house_rules(decision: Decision[Faserip], role: str, rulings: dict[str, str]) -> None:
    for ethos, way in rulings.items():
        setting = f"ethos.{ethos}.{role}"
        if decision.state.word(setting) == "ask":
            decision.emit(HouseRuleMade(key=setting, value=way))
        else:
            _check_agrees(decision.state, setting, way, "house_rule")


def gain_or_loss(
    state: Faserip,
    who: str,
    role: str,
    everyone: tuple[str, ...],
    once: tuple[str, ...],
    kept: tuple[str, ...],
) -> str:
    """By the table, or else by the rulings made `once`. Failing both it asks, and an answer keeps the earlier ones."""
    ethos = state.heroes[who].ethos
    setting, ruled = f"ethos.{ethos}.{role}", read_rulings(once, "ruling").get(ethos)
    if (way := state.word(setting)) != "ask":
        _check_agrees(state, setting, ruled or way, "ruling")
        return way
    if ruled:
        return ruled
    # A plain gain or loss would also decide it for companions of another ethos.
    alike = all(state.heroes[other].ethos == ethos for other in everyone)

    def this_once(way: str) -> Suggestion:
        answer = retry(**{way: True}) if alike else retry(ruling=(*once, f"{ethos}={way}"))
        return answer.labelled(way.capitalize())

    def always(way: str) -> Suggestion:
        return retry(house_rule=(*kept, f"{ethos}={way}")).labelled(f"Always {way}")

    name = state.named(who)
    raise OpenQuestion(
        f"The rules do not say whether {name.name}, who is {ethos}, gains or loses by this.",
        f"{name.name} is {ethos}. Is {_DOINGS[role]} a crime a gain or a loss? "
        'To keep it as a house rule, answer "always gain" or "always loss".',
        advise("Decide this once", *map(this_once, WAYS)),
        advise("Or keep the answer as a house rule", *map(always, WAYS)),
        who=name,
    )


def _check_agrees(state: Faserip, setting: str, way: str, field: str) -> None:
    if state.word(setting) != way:
        raise Refusal(
            say(f"The rules already say that this is a {state.word(setting)}", cited(setting), "."),
            advise("Follow them", retry(**{field: None}).labelled("Follow the rules")),
        )
