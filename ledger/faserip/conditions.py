"""What a character's condition keeps them from doing, and the way out of it."""

from ledger.advice import Advice, Suggestion, advise, suggest
from ledger.errors import Refusal
from ledger.faserip.state import DEAD, WELL, Faserip, stamina


def check_conscious(state: Faserip, who: str) -> None:
    if (status := state.heroes[who].status) != "conscious":
        raise Refusal(
            f"{state.name_of(who)} is {status} and cannot act.", remedy(state, who), about=[state.named(who)]
        )


def check_alive(state: Faserip, who: str, mental: bool = False) -> None:
    hero = state.heroes[who]
    if DEAD in (hero.body.condition, hero.track(mental).condition):
        raise Refusal(f"{state.name_of(who)} is {hero.status}.", remedy(state, who), about=[state.named(who)])


def check_in_play(state: Faserip, who: str) -> None:
    if state.roster[who].retired:
        name = state.named(who)
        back = suggest("character return", who=(name,)).labelled("Bring back")
        raise Refusal(f"{name.name} has retired.", advise("Bring them back first", back), about=[name])


def remedy(state: Faserip, who: str) -> Advice:
    """What would improve the character's present status."""
    name, status = state.named(who), state.heroes[who].status
    track = _track_fields(status in ("mindless", "fading") or _only_mind_is_out(state, who))
    if status in ("dead", "mindless"):
        return advise("Only a revival changes that", suggest("revive", name=name, **track).labelled("Revive"))
    if status in ("dying", "fading"):
        return advise("Give aid first", suggest("aid", who=(name,), **track).labelled("Aid"))
    heal = suggest("heal", who=(name,), **track).labelled("Heal")
    if status == "unconscious":
        return advise("Let time pass, or heal them", heal)
    return advise("Lost Health can be healed", heal)


def ways_to_survive(state: Faserip, who: str, mental: bool) -> tuple[Suggestion, ...]:
    """Aid, hold and rally for someone who is dying, with their prices."""
    name, track = state.named(who), _track_fields(mental)
    return (
        suggest("aid", who=(name,), **track).labelled("Aid"),
        suggest("hold", name=name, **track).labelled("Hold on", state.number("karma.hold")),
        suggest("rally", name=name, **track).labelled("Rally", state.number("karma.rally")),
    )


def _only_mind_is_out(state: Faserip, who: str) -> bool:
    hero = state.heroes[who]
    return hero.body.condition == WELL and hero.mind.condition != WELL


def _track_fields(mental: bool) -> dict[str, bool]:
    return {"mental": True} if mental else {}


def turns_left(state: Faserip, who: str, mental: bool) -> int:
    """The turn of a dying character's death, counting the next as 1."""
    hero = state.heroes[who]
    ranks = state.ladder.of(hero.current(stamina(mental))).place
    return max(1, ranks + state.number("health.grace_turn")) + hero.track(mental).holds
