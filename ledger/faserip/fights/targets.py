"""Whom an attack is on: one, each of several, or the first of a group who is still up (F3, F11)."""

from collections.abc import Container, Iterator, Sequence

from ledger.advice import advise, retry
from ledger.errors import Refusal
from ledger.faserip.conditions import check_alive, check_in_play
from ledger.faserip.fights.means import Means
from ledger.faserip.state import Faserip
from ledger.model.resolver import NameResolver
from ledger.names import key, listed

MOST_TARGETS = 100


def each_named(state: Faserip, resolver: NameResolver, typed: Sequence[str], area: bool) -> tuple[str, ...]:
    """`party` means those of it who are up. So does a group in an `area`, and otherwise it means the first."""

    def meant(text: str) -> Iterator[str]:
        named = resolver.who((text,))
        up = [who for who in named if state.is_up(who)]
        if len(named) > 1 and not up:
            raise _all_are_down()
        yield from named if len(named) == 1 else up if area or key(text) == "party" else up[:1]

    return tuple(dict.fromkeys(who for text in typed for who in meant(text)))


def target_among(state: Faserip, named: tuple[str, ...]) -> str | None:
    """The first of several who is still up. One who is named alone can be struck while alive."""
    if len(named) == 1:
        return None if state.heroes[named[0]].status == "dead" else named[0]
    return next((who for who in named if state.is_up(who)), None)


def still_targets(state: Faserip, targets: Sequence[str], standing: Container[str]) -> tuple[str, ...]:
    """For the next of a group of attackers: not the dead, nor those who were `standing` and have fallen."""
    return tuple(
        who
        for who in targets
        if state.is_up(who) or (who not in standing and state.heroes[who].status != "dead")
    )


def check_targets(state: Faserip, attackers: Sequence[str], named: tuple[str, ...], each: bool) -> None:
    for who in named:
        check_in_play(state, who)
        if who in attackers:
            raise state.refusal(
                who, "cannot be both attacker and target.", "Name someone else.", field="target"
            )
        if each or len(named) == 1:
            check_alive(state, who)
    if not each and target_among(state, named) is None:
        raise _all_are_down()
    if each and len(named) > MOST_TARGETS:
        raise Refusal(f"One attack has at most {MOST_TARGETS} targets.", "Split it up.", field="target")


def check_reach(state: Faserip, means: Means, targets: Sequence[str]) -> None:
    """Only some forms strike several with one roll, unless the attack covers an area."""
    forms = state.words("forms.several")
    if len(targets) > 1 and not (means.area or means.resisted_by or means.form in forms):
        first = state.named(targets[0])
        raise Refusal(
            f"One {means.form} attack cannot strike several targets"
            + (f": only {listed(forms)} can." if forms else "."),
            advise("Attack one at a time", retry(target=(first,)).labelled(f"Only {first.name}")),
            advise("Or let it cover an area", retry(area=True).labelled("As an area attack")),
            field="target",
        )


def _all_are_down() -> Refusal:
    return Refusal("All of them are down.", "To strike one who is down, name that one.", field="target")
