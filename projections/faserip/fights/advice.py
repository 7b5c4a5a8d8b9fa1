"""What a fight leaves to decide: a due check, the rest of a group's attack, and the awards at its end."""

from collections.abc import Iterator
from dataclasses import asdict

from ledger.advice import Advice, Suggestion, advise, suggest
from ledger.entry import Entry
from ledger.faserip.fight_state import Unfinished
from ledger.faserip.state import Faserip
from ledger.names import listed
from projections.view import View


def due_check(view: View[Faserip], who: str) -> Iterator[Advice]:
    if check := view.state.heroes[who].due:
        from ledger.faserip.health.checks import check_name, ways_to_resist

        yield advise(
            f"{view.name(who)} must make a {check_name(check.result)}", *ways_to_resist(view.state, who)
        )


def still_to_attack(state: Faserip, rest: Unfinished) -> list[str]:
    """Nobody, once the clock has moved or no target is left."""
    from ledger.faserip.fights.attacks import target_among

    if rest.at != state.clock or not target_among(state, rest.terms.target):
        return []
    return [
        it for it in rest.attackers if state.heroes[it].status == "conscious" and not state.roster[it].retired
    ]


def unfinished_attacks(view: View[Faserip], who: str | None = None) -> Iterator[Advice]:
    """The rest of each group's attack that has stopped, or only of those in which `who` is next."""
    state = view.state
    for rest in state.fight.unfinished if state.fight else ():
        if (left := still_to_attack(state, rest)) and who in (None, left[0]):
            text = f"{listed(map(state.name_of, left))} {'has' if len(left) == 1 else 'have'} yet to attack"
            yield advise(text, _go_on(view, rest, left))


def _go_on(view: View[Faserip], rest: Unfinished, left: list[str]) -> Suggestion:
    state = view.state
    fields: dict[str, object] = {name: value for name, value in asdict(rest.terms).items() if value}
    fields |= {"who": tuple(map(state.named, left)), "target": tuple(map(state.named, rest.terms.target))}
    if rest.terms.pool:
        fields["pool"] = state.named(rest.terms.pool)
    if view.is_secret(view.history.entry(rest.entry)):
        fields["secret"] = True
    return suggest("attack", **fields).labelled("Go on with the attack")


def drafted_awards(view: View[Faserip], entry: Entry) -> Iterator[Advice]:
    """Each victory and defeat of a fight that has just ended. The price is the Karma that it is worth."""
    if view.players or all(it.kind != "fight_ended" for it in entry.events):
        return
    from ledger.faserip.fights.ending import FightEnded

    state = view.state
    for ended in entry.events:
        if not isinstance(ended, FightEnded):
            continue
        heroes = tuple(map(state.named, ended.heroes))
        is_party = sorted(ended.heroes) == sorted(view.resolver.party())
        for fallen in ended.beaten if heroes else ():
            foe, whole_group = fallen.name(entry.names_then), view.resolver.groups().get(fallen.group)
            foes: object = tuple(map(state.named, fallen.who))
            if len(fallen.who) > 1 and whole_group == list(fallen.who):
                foes = fallen.group
            victory = suggest("victory", who="party" if is_party else heroes, foe=foes)
            yield advise(
                f"Victory over {foe}", victory.labelled(f"Award the victory over {foe}", fallen.worth)
            )
        for name in map(state.named, ended.defeated):
            private = suggest("defeat", who=(name,)).labelled(f"Defeat for {name.name}", ended.defeat)
            public = suggest("defeat", who=(name,), public=True)
            label = f"Public defeat for {name.name}"
            yield advise(f"{name.name}'s defeat", private, public.labelled(label, ended.public_defeat))
