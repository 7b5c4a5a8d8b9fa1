"""What can wait in FASERIP: an open roll, a due check, someone dying, a group's attack, and drafted awards.

Every write loads this, so the rules behind each are imported only when it waits.
"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from ledger.advice import Advice, Named, Question, Suggestion, advise, suggest
from ledger.faserip.conditions import turns_left, ways_to_survive
from ledger.faserip.fight_state import Unfinished
from ledger.faserip.state import DEAD, DYING, Faserip, OpenRoll
from ledger.names import counted, listed
from projections.document import Cell
from projections.lens import Finder, Pending, Urgency
from projections.pending import Proposal, as_typed, drafted
from projections.view import View


def open_rolls(view: View[Faserip]) -> Iterator[Pending]:
    """A secret roll is not in the players' state, so its prices cannot give the die away."""
    state = view.state
    for who in state.undecided:
        from ledger.faserip.rolls.feats import ways_to_settle, ways_to_soften

        named, roll = state.named(who), state.heroes[who].open_roll
        assert roll is not None
        softening = ways_to_soften(state, who, roll)
        choice = "soften or pass" if softening else "pay or pass"
        yield Pending(
            who,
            advise(f"{named.name} must {choice}", *ways_to_settle(state, who)),
            Cell(f"{named.name}: {choice}", "warn"),
            _pay_or_pass(state, who, roll, softening),
        )


def _pay_or_pass(state: Faserip, who: str, roll: OpenRoll, softening: Sequence[Suggestion]) -> Question:
    from ledger.faserip.rolls.feats import offers

    named, prices = state.named(who), offers(state, who)
    paying = {
        color: suggest("pay", name=named, to=color).labelled(f"Pay for {color}", price)
        for color, price in prices.items()
    }
    colors = listed((f"{color} ({price})" for color, price in prices.items()), "or")
    ways = [f"pay for {colors}"] if prices else []
    ways += [f"{it.label[0].lower()}{it.label[1:]} ({it.price})" for it in softening[:1]]
    text = f"{', '.join(ways)}, or pass?" if ways else "no better color can be afforded now. Pass?"
    answers = (*paying.values(), *softening, suggest("pass", name=named).labelled("Pass"))
    return Question(f"{named.name}, {roll.trait}: {text}", answers, named, paying.get(roll.need or ""))


def due_checks(view: View[Faserip]) -> Iterator[Pending]:
    state = view.state
    for who in state.due:
        from ledger.faserip.health.checks import check_name, ways_to_resist

        named, check = state.named(who), state.heroes[who].due
        assert check is not None
        name, ways = check_name(check.result), ways_to_resist(state, who)
        yield Pending(
            who,
            advise(f"{named.name} must make a {name}", *ways),
            Cell(f"{named.name}: {name} due", "warn"),
            _declare_or_roll(named, name, ways),
        )


def _declare_or_roll(named: Named, check: str, answers: tuple[Suggestion, ...]) -> Question:
    first = answers[0]
    if len(answers) == 1:
        text = f"{named.name}, {check}: roll it now?"
        return Question(text, answers, named, first, may_give_up=True, yes_or_no=True)
    source = f" from {pool.name}" if isinstance(pool := first.fields.get("pool"), Named) else ""
    text = f"{named.name}, {check}: declare Karma ({first.price} down{source}, the rest after the die)?"
    return Question(text, answers, named, first, yes_or_no=True)


def dying(view: View[Faserip]) -> Iterator[Pending]:
    state = view.state
    for who in state.in_play():
        hero = state.heroes[who]
        if DYING not in (hero.body.condition, hero.mind.condition) or hero.body.condition == DEAD:
            continue
        for mental, status in ((False, "dying"), (True, "fading")):
            if hero.track(mental).condition == DYING and view.sees(who):
                name, left = state.name_of(who), counted(turns_left(state, who, mental), "turn")
                yield Pending(
                    who,
                    advise(f"{name} is {status}, {left} left", *ways_to_survive(state, who, mental)),
                    Cell(f"{name} {status.upper()}: {left} left", "bad"),
                    offered=not (hero.open_roll or hero.due),
                )


def unfinished_attacks(view: View[Faserip]) -> Iterator[Pending]:
    """The rest of each group's attack that has stopped. It lapses when the clock moves or no target is left."""
    state = view.state
    for rest in state.fight.unfinished if state.fight else ():
        from ledger.faserip.fights.attacks import target_among

        able = (who for who in rest.attackers if state.heroes[who].status == "conscious")
        left = [who for who in able if not state.roster[who].retired]
        if left and rest.at == state.clock and target_among(state, rest.terms.target):
            text = f"{listed(map(state.name_of, left))} {'has' if len(left) == 1 else 'have'} yet to attack"
            go_on = _go_on(view, rest, left)
            question = Question(
                f"{text}. Go on?", (go_on,), state.named(left[0]), may_give_up=True, yes_or_no=True
            )
            yield Pending(left[0], advise(text, go_on), None, question, not (state.due or state.undecided))


def _go_on(view: View[Faserip], rest: Unfinished, left: list[str]) -> Suggestion:
    state = view.state
    fields: dict[str, object] = {name: value for name, value in asdict(rest.terms).items() if value}
    fields |= {"who": tuple(map(state.named, left)), "target": tuple(map(state.named, rest.terms.target))}
    if rest.terms.pool:
        fields["pool"] = state.named(rest.terms.pool)
    if view.is_secret(view.history.entry(rest.entry)):
        fields["secret"] = True
    return suggest("attack", **fields).labelled("Go on with the attack")


def _victory(view: View[Faserip], proposal: Proposal) -> Advice:
    """The price is the Karma that it is worth."""
    from ledger.faserip.karma.victories import worth_of

    state, foes = view.state, proposal.subjects
    victors, over = as_typed(view, proposal.heroes), as_typed(view, foes)
    group = state.roster[foes[0]].group
    text = f"Victory over {group} ({len(foes)})" if foes[1:] else f"Victory over {view.name(foes[0])}"
    if set(proposal.heroes) == set(view.resolver.party()):
        victors = victors._replace(name="party")
    else:
        text += f", for {listed(map(view.name, proposal.heroes))}"
    # After `victory` a group's name means its dead too, or by an older rule only its newest member.
    if not state.rules["victory.sums"] or sum(
        state.roster[who].group == group for who in state.in_play()
    ) > len(foes):
        over = over._replace(name=",".join(as_typed(view, [foe]).name for foe in foes))
    worth = sum(worth_of(state, foe).karma for foe in foes)
    return advise(text, suggest("victory", who=victors, foe=over).labelled("Award it", worth))


def _defeat(view: View[Faserip], proposal: Proposal) -> Advice:
    state, hero = view.state, view.state.named(proposal.subjects[0])
    return advise(
        f"{hero.name}'s defeat",
        suggest("defeat", who=(hero,)).labelled("Lose Karma", state.number("karma.defeat")),
        suggest("defeat", who=(hero,), public=True).labelled(
            "Lose Karma, in public", state.number("karma.defeat_public")
        ),
    )


PENDING: dict[Finder, Urgency] = {
    open_rolls: Urgency.HOLDS,
    due_checks: Urgency.HOLDS,
    dying: Urgency.URGENT,
    unfinished_attacks: Urgency.URGENT,
    drafted(victory=_victory, defeat=_defeat): Urgency.DRAFT,
}
