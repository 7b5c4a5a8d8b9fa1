"""What can wait in GURPS: a crippling check, and a stunt to use or maintain."""

from collections.abc import Iterator

from ledger.advice import TO_FILL, Advice, advise, suggest
from ledger.common.clock import span
from ledger.gurps.state import GurpsState
from ledger.gurps.stunts.attempts import ENHANCE, IMPROVISE, stunt_cost
from projections.lens import Finder, Pending, Urgency
from projections.view import View


def crippling_checks(view: View[GurpsState]) -> Iterator[Pending]:
    for who in view.in_play():
        for name, power in view.state.sheets[who].powers.items():
            if power.check_owed:
                yield Pending(who, _crippling_check(view.state, who, name))


def stunts(view: View[GurpsState]) -> Iterator[Pending]:
    for who in view.in_play():
        if not view.state.unconscious(who):
            yield from _stunts(view.state, who)


def _crippling_check(state: GurpsState, who: str, power: str) -> Advice:
    owner = state.named(who)
    results = [suggest("cripple", name=owner, power=power, no=True).labelled(f"Passed the check on {power}")]
    if state.rules["crippling"]:
        results += [
            suggest("cripple", name=owner, power=power, length=TO_FILL).labelled("Crippled for a time"),
            suggest("cripple", name=owner, power=power, permanent=True).labelled("Crippled for good"),
        ]
    return advise(f"{owner.name} owes a crippling check on {power}", *results)


def _stunts(state: GurpsState, who: str) -> Iterator[Pending]:
    """The stunts that can be used or maintained. Prices are in FP."""
    sheet, owner = state.sheets[who], state.named(who)
    for name, stunt in sheet.stunts.items():
        if stunt.spent or not sheet.available(stunt.ability):
            continue
        if stunt.until is None:
            cost = sheet.abilities[stunt.ability].fp_cost
            use = suggest("use", name=owner, ability=name).labelled(f"Use {name}", cost or None)
            yield Pending(who, advise(f"{owner.name}'s stunt with {name} is ready for one use", use))
        else:
            cost = stunt_cost(state, ENHANCE if name == stunt.ability else IMPROVISE, stunt.extra_fp)
            maintain = suggest("maintain", name=owner, ability=name).labelled(
                f"Maintain {name}", cost or None
            )
            ends = f"in {span(stunt.until - state.clock)}" if stunt.until > state.clock else "now"
            yield Pending(who, advise(f"{owner.name}'s stunt with {name} ends {ends}", maintain))


PENDING: dict[Finder, Urgency] = {crippling_checks: Urgency.OWED, stunts: Urgency.OPEN}
