"""An attack as controls: with what, how, and on whom."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from cli.common import sheets
from cli.faserip.controls.parts import attack_forms
from cli.verbs.controls import Button, Group, Menu, Option
from ledger.advice import TO_FILL, Suggestion, retry, suggest
from ledger.errors import Refusal
from ledger.faserip.fight_state import HEROES, AttackTerms
from ledger.faserip.fights.means import attack_meant, means_of, stunts_to_attack_with
from ledger.faserip.forms import BARE_HANDS, GRAPPLING, can_kill, color_to_hit, result_of
from ledger.faserip.prices import price_of_attempt, quoted
from ledger.faserip.ranks import COLORS
from ledger.faserip.state import ABILITIES, Attack, Faserip
from ledger.names import same
from projections.view import View

# The form that is picked for a stunt, if neither it nor its power is listed as an attack.
STUNT_FORM = "force"
# More further targets than these are folded away, or they would push the buttons off a phone.
MOST_IN_VIEW = 8


def noted(state: Faserip, who: str, trait: str, detail: str = "") -> str:
    """A button's small print, with the note on the power or gear of its name."""
    return ": ".join(filter(None, (detail, state.heroes[who].note_on_trait(trait))))


def on_sheet(view: View[Faserip], who: str) -> Iterator[Button]:
    state, named = view.state, view.state.named(who)
    attacks = state.heroes[who].attacks
    for name, attack in attacks.items():
        if view.players and state.is_up(who) and _lacks_damage(state, who, name):
            plea = suggest(
                "note", text=f"{named.name} attacks with {name}, which has no damage on the sheet."
            )
            yield Button(plea.labelled(name), "The Judge must give its damage")
        else:
            yield _by_name(state, who, name, name, attack.form and f"{attack.form} attack", *attack.qualities)
    if all(attack.form != BARE_HANDS for attack in attacks.values()):
        bare = suggest("attack", who=(named,), form=BARE_HANDS)
        yield Button(bare.labelled("Bare hands"), f"{BARE_HANDS} attack")
    group = state.roster[who].group
    if len(view.resolver.groups().get(group, ())) > 1:
        yield Button(suggest("attack", who=(group,)).labelled(f"Every {group}"), "attack together")
    if _unlisted(state, who):
        with_one = suggest("attack", who=(named,), attack=TO_FILL, form=TO_FILL)
        yield Button(with_one.labelled("Power or gear"), "as an attack")
    yield Button(suggest("attack", who=(named,), form=TO_FILL).labelled("Other attack"))


def with_stunts(state: Faserip, who: str) -> Iterator[Button]:
    """Those that the sheet does not list as attacks."""
    hero = state.heroes[who]
    for name in stunts_to_attack_with(state, who):
        if not (hero.stunts[name].forbidden or same(name, hero.attacks)):
            yield _by_name(state, who, name, f"Attack with {name}")


def _by_name(state: Faserip, who: str, name: str, label: str, *details: str) -> Button:
    stunt, hero = _stunt_tried(state, who, name), state.heroes[who]
    needs = stunt and f"needs {state.stunt_needs(hero.stunts[stunt].successes)}"
    attack = suggest("attack", who=(state.named(who),), attack=name).labelled(label, _fee(state, who, name))
    return Button(attack, noted(state, who, name, ", ".join(filter(None, (*details, needs)))))


def _stunt_tried(state: Faserip, who: str, name: str) -> str:
    """The stunt of this name, if an attack with it is an attempt."""
    stunt = same(name, stunts_to_attack_with(state, who))
    return stunt if stunt and not state.heroes[who].stunts[stunt].mastered else ""


def _fee(state: Faserip, who: str, name: str) -> int | None:
    stunt = _stunt_tried(state, who, name)
    return quoted(price_of_attempt, state, who, stunt) if stunt else None


def _lacks_damage(state: Faserip, who: str, attack: str) -> bool:
    try:
        means_of(state, who, AttackTerms(target=(), attack=attack))
    except Refusal:
        return True
    return False


def _unlisted(state: Faserip, who: str) -> list[str]:
    """Powers and gear that the sheet does not list as attacks. An imported sheet seldom lists any."""
    hero = state.heroes[who]
    return [name for name in dict.fromkeys([*hero.powers, *hero.gear]) if name not in hero.attacks]


def means(state: Faserip, attackers: tuple[str, ...]) -> Menu | None:
    if len(attackers) != 1 or (who := attackers[0]) not in state.in_play():
        return None
    offered = [
        Button(retry(attack=name).labelled(name), noted(state, who, name)) for name in _unlisted(state, who)
    ]
    return Menu("Attack with what?", [Group("", offered)])


def forms(state: Faserip, given: Mapping[str, Any]) -> Menu:
    """A power may also be resisted, and then needs no form."""
    offered = [Button(retry(form=form).labelled(label)) for form, label in attack_forms(state)]
    resisted = [Button(way.filled(form=None)) for way in _resisted() if given.get("attack")]
    return Menu("Kind of attack", [Group("", offered), Group("With no roll to hit", resisted)])


def _resisted() -> list[Suggestion]:
    return [retry(resisted_by=ability).labelled(f"Resisted by {ability}") for ability in ABILITIES]


def targets(view: View[Faserip], attackers: tuple[str, ...], given: Mapping[str, Any]) -> Menu | None:
    """The other side first, then everyone else. Further targets are picked before the last is tapped."""
    state, groups = view.state, view.resolver.groups()
    own = [who for named in attackers for who in groups.get(named, [named]) if who in state.in_play()]
    if not own:
        return None
    sides = state.fight.sides if state.fight else {}

    def is_hero(who: str) -> bool:
        return sides[who] == HEROES if who in sides else not state.roster[who].npc

    def is_opponent(who: str) -> bool:
        in_reach = who in sides or not sides
        return in_reach and is_hero(who) != is_hero(own[0]) and state.is_up(who)

    others = [who for who in state.in_play() if who not in own and not state.roster[who].absent]
    opponents = [who for who in others if is_opponent(who)]
    name = str(given.get("attack", ""))
    attack, fee = _attack_so_far(state, own[0], given), _fee(state, own[0], name) if len(own) == 1 else None
    menu = sheets.targets(
        [
            *_whole_groups(state, opponents if attack.area else (), fee),
            *(_target(view, who, fee) for who in opponents),
        ],
        [_target(view, who, fee) for who in others if who not in opponents],
    )
    options = [
        *([] if attack.form or attack.resisted_by else [_how_a_stunt_attacks(state, own[0], name)]),
        *_further_targets(view, attack, opponents, [who for who in others if state.is_up(who)]),
        *_manners(state, attack),
    ]
    return menu._replace(options=options)


def _attack_so_far(state: Faserip, who: str, given: Mapping[str, Any]) -> Attack:
    """It has no form if that is still to be chosen."""
    terms = {
        name: given[name] for name in ("attack", "form", "area", "mental", "resisted_by") if name in given
    }
    with suppress(Refusal):
        return attack_meant(state, who, AttackTerms((), **terms))[1]
    return Attack("")


def _target(view: View[Faserip], who: str, fee: int | None) -> Button:
    hero = view.state.heroes[who]
    if hero.status != "conscious":
        detail = "down"
    else:
        detail = f"Health {hero.body.points}/{hero.maximum()}" if view.sees(who) else ""
    return Button(retry(target=(view.state.named(who),)).labelled(view.name(who), fee), detail)


def _whole_groups(state: Faserip, opponents: Sequence[str], fee: int | None) -> Iterator[Button]:
    """For an attack on an area: each group among them, and then all of them."""
    crowds: dict[str, list[str]] = {}
    for who in opponents:
        if group := state.roster[who].group:
            crowds.setdefault(f"Every {group}", []).append(who)
    if list(opponents) not in crowds.values():
        crowds["All of them"] = list(opponents)
    for label, crowd in crowds.items():
        if len(crowd) > 1:
            yield Button(
                retry(target=tuple(map(state.named, crowd))).labelled(label, fee), f"{len(crowd)} targets"
            )


def _how_a_stunt_attacks(state: Faserip, who: str, name: str) -> Option:
    """It stands picked as the stunt's power attacks."""
    hero, harmless = state.heroes[who], state.words("forms.harmless")
    stunt = hero.stunts.get(name)
    like = hero.attacks.get(same(stunt.power, hero.attacks) or "") if stunt else None
    usual = like.form if like and like.form else STUNT_FORM
    ways = {
        form: retry(form=form).labelled(label)
        for form, label in attack_forms(state)
        if form not in harmless or form in (GRAPPLING, usual)
    }
    return Option("Kind of attack", list(ways.values()), picked=[ways[usual]] if usual in ways else [])


def _further_targets(
    view: View[Faserip], attack: Attack, opponents: Sequence[str], standing: Sequence[str]
) -> Iterator[Option]:
    """Where the form strikes only one, they are for the Judge, who can have it cover an area."""
    state = view.state
    is_free = attack.area or bool(attack.resisted_by)
    is_shifted = not is_free and attack.form in ("", *state.words("forms.several"))
    can_spread = is_free or is_shifted
    if (
        len(standing) < 2
        or not (attack.area or state.rules["targets.each"])
        or (view.players and not can_spread)
    ):
        return
    cost = f" (-{state.number('targets.penalty')} CS)" if is_shifted else ""
    likely = opponents if can_spread and 1 < len(opponents) <= MOST_IN_VIEW else ()
    for title, them in (
        (f"For several{cost}, pick these first", likely),
        (f"Further targets{cost}", [who for who in standing if who not in likely]),
    ):
        picks = [retry(target=(state.named(who),)).labelled(f"Also {view.name(who)}") for who in them]
        yield Option(title, picks, several=True, rare=them is not likely)


def _manners(state: Faserip, attack: Attack) -> Iterator[Option]:
    unusual = [
        *([] if attack.area else [retry(area=True).labelled("Covers an area")]),
        *([] if attack.mental else [retry(mental=True).labelled("Strikes the mind")]),
    ]
    yield Option("This time it", unusual, several=True, rare=True)
    if attack.resisted_by:
        return
    if not (form := attack.form):
        yield Option("With no roll to hit", _resisted(), rare=True)
    elif not can_kill(state, form):
        colors = COLORS[COLORS.index(color_to_hit(state, form)) : -1]
        pulls = [retry(pull=color).labelled(f"At most: {result_of(state, form, color)}") for color in colors]
        yield Option("Pull the blow", pulls, rare=True)
