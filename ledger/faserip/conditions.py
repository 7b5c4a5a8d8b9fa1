"""What a character's condition keeps them from doing, and the way out of it."""

from ledger.advice import Advice, Suggestion, advise, suggest
from ledger.faserip.state import ACTIONS, DEAD, WELL, Faserip, stamina


def check_can_act(state: Faserip, who: str, what: str = ACTIONS) -> None:
    """Refuses someone who is down, or whom an effect bars from ATTACKS or from all ACTIONS."""
    if (status := state.heroes[who].status) != "conscious":
        raise state.refusal(who, f"is {status} and cannot act.", remedy(state, who))
    if not (effect := state.barring(who) or state.barring(who, what)):
        return
    if effect.by:
        name, holder = state.named(who), state.named(effect.by)
        raise state.refusal(
            who,
            f"is held by {holder.name}, and can only try to escape.",
            advise("Roll for it", suggest("escape", name=name).labelled("Escape")),
            advise("Or end the hold", suggest("release", name=holder, held=name).labelled("Let go")),
        )
    turn = advise("That lasts until the clock moves", suggest("turn").labelled("Next turn"))
    raise state.refusal(who, "is evading, and cannot attack.", turn)


def check_alive(state: Faserip, who: str, mental: bool = False) -> None:
    hero = state.heroes[who]
    if DEAD in (hero.body.condition, hero.track(mental).condition):
        raise state.refusal(who, f"is {hero.status}.", remedy(state, who))


def check_in_play(state: Faserip, who: str) -> None:
    if state.roster[who].retired:
        back = suggest("character return", who=(state.named(who),)).labelled("Bring back")
        raise state.refusal(who, "has retired.", advise("Bring them back first", back))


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
    """Aid for someone who is dying, and hold and rally if they can pay, or else a pool of theirs can."""
    name, track = state.named(who), _track_fields(mental)
    ways = [suggest("aid", who=(name,), **track).labelled("Aid")]
    for verb, label in (("hold", "Hold on"), ("rally", "Rally")):
        price = state.number(f"karma.{verb}")
        pools = [state.named(it) for it in state.pools_open_to(who) if state.balance(it, "earned") >= price]
        if state.balance(who, "earned") >= price:
            ways.append(suggest(verb, name=name, **track).labelled(label, price))
        elif pools:
            from_pool = suggest(verb, name=name, **track, pool=pools[0])
            ways.append(from_pool.labelled(f"{label}, from {pools[0].name}", price))
    return tuple(ways)


def ways_to_help(state: Faserip, who: str, mental: bool) -> tuple[Suggestion, ...]:
    """Aid for someone who is dying, from each hero who is there and can give it (H12)."""
    aid = suggest("aid", who=(state.named(who),), **_track_fields(mental))
    present = (hero for hero, listing in state.current().items() if not (listing.npc or listing.absent))
    able = [state.named(hero) for hero in present if hero in state.heroes and state.can_act(hero)]
    return tuple(aid.filled(helper=hero).labelled(f"Aid by {hero.name}") for hero in able)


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
