"""What can wait in FASERIP: an open roll, a due check, someone dying or held, a group's attack, and drafted awards.

Every write loads this, so the rules behind each are imported only when it waits.
"""

from collections.abc import Iterator
from dataclasses import asdict
from functools import partial

from ledger.advice import Advice, Named, Question, Suggestion, advise, suggest
from ledger.faserip.conditions import turns_left, ways_to_help, ways_to_survive
from ledger.faserip.fight_state import Unfinished
from ledger.faserip.prices import quoted, share_of
from ledger.faserip.state import ATTACKS, DEAD, DYING, Faserip, OpenRoll, effect_title
from ledger.model.story import Draft
from ledger.names import counted, listed
from projections.document import Cell
from projections.faserip.drafts import as_typed, drafts
from projections.lens import Finder, Pending, Urgency
from projections.pending import for_its_audience
from projections.view import View


def open_rolls(view: View[Faserip]) -> Iterator[Pending]:
    """A secret roll is not in the players' state, so its prices cannot give the die away."""
    state = view.state
    for who in state.undecided:
        from ledger.faserip.rolls.feats import ways_to_settle

        named, roll, ways = state.named(who), state.heroes[who].open_roll, ways_to_settle(state, who)
        assert roll is not None
        verbs = {way.verb for way in ways}
        choice = f"{'soften' if 'soften' in verbs else 'mend a roll' if 'use' in verbs else 'pay'} or pass"
        alarm = Cell(f"{named.name}: {choice}", "warn")
        text = f"{named.name}{' has rolled a kill, and' if 'soften' in verbs else ''} must {choice}"
        yield Pending(who, advise(text, *ways), alarm, _pay_or_pass(named, roll, ways))


def _pay_or_pass(named: Named, roll: OpenRoll, answers: tuple[Suggestion, ...]) -> Question:
    paying: dict[object, Suggestion] = {}
    for way in answers:
        if way.verb == "pay":
            paying.setdefault(way.fields["to"], way)
    colors = listed((f"{way.label.removeprefix('Pay for ')} ({way.price})" for way in paying.values()), "or")
    ways = [f"pay for {colors}"] if paying else []
    ways += [priced(way) for way in answers if way.verb == "use"]
    ways += [
        f"{way.label[0].lower()}{way.label[1:]} ({way.price})" for way in answers if way.verb == "soften"
    ][:1]
    text = f"{', '.join(ways)}, or pass?" if ways else "no better color can be afforded now. Pass?"
    return Question(f"{named.name}, {roll.trait}: {text}", answers, named, paying.get(roll.need))


def priced(use: Suggestion) -> str:
    """A use as a question offers it. Its name is the answer."""
    return f"{use.label[0].lower()}{use.label[1:]} [{use.price:,}]"


def due_checks(view: View[Faserip]) -> Iterator[Pending]:
    state = view.state
    for who in state.due:
        from ledger.faserip.health.checks import check_title, ways_to_resist

        named, check = state.named(who), state.heroes[who].due
        assert check is not None
        name, ways = check_title(check), ways_to_resist(state, who)
        alarm, question = Cell(f"{named.name}: {name} due", "warn"), _declare_or_roll(named, name, ways)
        yield Pending(who, advise(f"{named.name} must make a {name}", *ways), alarm, question)


def _declare_or_roll(named: Named, check: str, answers: tuple[Suggestion, ...]) -> Question:
    first = answers[0]
    if len(answers) == 1:
        text = f"{named.name}, {check}: roll it now?"
        return Question(text, answers, named, first, may_give_up=True, yes_or_no=True)
    if any("use" in way.fields for way in answers):
        ways = [
            priced(way) if "use" in way.fields else f"ask for Karma ({way.price} down)"
            for way in answers[:-1]
        ]
        text = f"{named.name}, {check}: {', '.join(dict.fromkeys(ways))}, or just resist?"
        return Question(text, answers, named, by_name=True)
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
            if hero.track(mental).condition != DYING:
                continue
            name, aid = state.name_of(who), ways_to_help(state, who, mental) if view.players else ()
            if not view.sees(who):
                # How long a foe has left is on their sheet.
                yield Pending(who, advise(f"{name} is {status}", *aid))
            else:
                left = counted(turns_left(state, who, mental), "turn")
                yield Pending(
                    who,
                    advise(f"{name} is {status}, {left} left", *ways_to_survive(state, who, mental), *aid),
                    Cell(f"{name} {status.upper()}: {left} left", "bad"),
                    offered=not (hero.open_roll or hero.due),
                )


def unfinished_attacks(view: View[Faserip]) -> Iterator[Pending]:
    """The rest of each group's attack that has stopped. It lapses when the clock moves or no target is left."""
    state = view.state
    for rest in state.fight.unfinished if state.fight else ():
        from ledger.faserip.fights.targets import target_among

        able = (who for who in rest.attackers if state.can_act(who, ATTACKS))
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
    if fields.pop("first", False):
        # Naming each of them would strike them all.
        fields["target"] = (state.roster[rest.terms.target[0]].group,)
    if rest.terms.pool:
        fields["pool"] = state.named(rest.terms.pool)
    fields |= for_its_audience(view, view.history.entry(rest.entry))
    return suggest("attack", **fields).labelled("Go on with the attack")


def held(view: View[Faserip]) -> Iterator[Pending]:
    state = view.state
    for who in state.in_play():
        hero = state.heroes[who]
        if holds := [
            effect_title(it.label, it.by, "", state.name_of) for it in hero.effects.values() if it.by
        ]:
            escape = suggest("escape", name=state.named(who)).labelled("Escape")
            advice = advise(f"{state.name_of(who)} is {listed(holds)}", escape)
            yield Pending(who, advice, offered=not (hero.open_roll or hero.due))


def _victory(view: View[Faserip], draft: Draft) -> Advice:
    """The price is the Karma that it is worth."""
    from ledger.faserip.karma.victories import worth_shown

    state, foes = view.state, draft.subjects
    victors, over = as_typed(view, draft.heroes), as_typed(view, foes)
    group = state.roster[foes[0]].group
    text = f"Victory over {group} ({len(foes)})" if foes[1:] else f"Victory over {view.name(foes[0])}"
    if set(draft.heroes) == set(view.resolver.party()):
        victors = victors._replace(name="party")
    else:
        text += f", for {listed(map(view.name, draft.heroes))}"
    # After `victory` a group's name means its dead too, or by an older rule only its newest member.
    members = [who for who in state.in_play() if state.roster[who].group == group]
    if not state.rules["victory.sums"] or len(members) > len(foes):
        over = over._replace(name=",".join(as_typed(view, [foe]).name for foe in foes))
    worth = worth_shown(state, draft.heroes, foes)
    return advise(text, suggest("victory", who=victors, foe=over).labelled("Award it", worth))


def _defeat(view: View[Faserip], draft: Draft) -> Advice:
    state, hero = view.state, view.state.named(draft.subjects[0])
    defeat = suggest("defeat", who=(hero,))
    private, public = (
        quoted(share_of, state, hero.id, "loss", state.number(setting))
        for setting in ("karma.defeat", "karma.defeat_public")
    )
    return advise(
        f"{hero.name}'s defeat",
        defeat.labelled("Lose Karma", private),
        defeat.filled(public=True).labelled("Lose Karma, in public", public),
    )


PENDING: dict[Finder, Urgency] = {
    open_rolls: Urgency.HOLDS,
    due_checks: Urgency.HOLDS,
    dying: Urgency.URGENT,
    unfinished_attacks: Urgency.URGENT,
    held: Urgency.OPEN,
    partial(drafts, {"victory": _victory, "defeat": _defeat}): Urgency.DRAFT,
}
