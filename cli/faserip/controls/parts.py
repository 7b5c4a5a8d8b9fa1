"""A sheet's abilities, powers, attacks, talents and gear, as names to give and ranks to pick."""

from cli.verbs.parts import Part, Parts, choices_of
from ledger.faserip.fight_state import FOES, HEROES, INITIATIVE
from ledger.faserip.forms import BLOCKING, DODGING
from ledger.faserip.ranks import BEYOND
from ledger.faserip.state import ABILITIES, Faserip
from projections.view import View

_A_NUMBER = "Another number…"
_A_POWER = "A power or a number…"


def attack_forms(state: Faserip) -> list[tuple[str, str]]:
    """Dodging and blocking are left out, since `attack` refuses them."""
    return choices_of(form for form in state.family("attacks") if form not in (DODGING, BLOCKING))


def _ranks(view: View[Faserip]) -> list[tuple[str, str]]:
    """From Feeble up, each with the number that its name stands for."""
    return [
        (rank.name, rank.name if rank.name.endswith(str(rank.standard)) else f"{rank.name} {rank.standard}")
        for rank in view.state.ladder.ranks[1:BEYOND]
    ]


def _powers(view: View[Faserip], who: str | None) -> list[tuple[str, str]]:
    return [(power, power) for power in view.state.heroes[who].powers] if who else []


def _abilities(view: View[Faserip], who: str | None) -> list[Part]:
    """On a sheet that is being edited, an ability that is left alone keeps its number."""
    now = view.state.heroes[who].traits if who else {}
    return [
        Part(ability, " {}", _ranks(view), _A_NUMBER, needed=True, otherwise=str(now.get(ability, "")))
        for ability in ABILITIES
    ]


def _power(view: View[Faserip], who: str | None) -> list[Part]:
    return [
        Part("Power", needed=True),
        Part("Its rank", "={}", _ranks(view), _A_NUMBER, needed=True),
        Part("Cost per rank, if not 1", ",cost={}", number=True, cleared="1"),
        *_note(view),
    ]


def _attack(view: View[Faserip], who: str | None) -> list[Part]:
    traits = [*choices_of(ABILITIES), *_powers(view, who)]
    has_details = view.state.rules["sheets.details"]
    formless = [("none", "No kind: its target resists it")] if has_details else []
    return [
        Part("Attack", needed=True),
        Part("Its kind", "={}", [*attack_forms(view.state), *formless], needed=True),
        Part("Damage", ",damage={}", [*_ranks(view), *traits], _A_POWER, cleared="none"),
        Part("Rolls, if unusual", ",trait={}", traits, "A power…", cleared="none"),
        *(_unusual_attack(view) if has_details else ()),
    ]


def _unusual_attack(view: View[Faserip]) -> list[Part]:
    parts = [
        Part("Made of, such as fire", ",kind={}"),
        Part("A weapon's material", ",material={}", _ranks(view), _A_NUMBER),
        Part("Strikes the mind", ",mental={}", [("yes", "Yes")]),
        Part("Covers an area", ",area={}", [("yes", "Yes")]),
        Part("No roll to hit: resisted by", ",resisted_by={}", choices_of(ABILITIES)),
    ]
    return [part._replace(cleared="none", rare=True) for part in parts]


def _note(view: View[Faserip]) -> list[Part]:
    return [Part("Note", ",note={}", cleared="none")] if view.state.rules["sheets.details"] else []


def _talent(view: View[Faserip], who: str | None) -> list[Part]:
    helped = [*choices_of([*view.state.family("attacks"), *ABILITIES]), *_powers(view, who)]
    return [
        Part("Talent", needed=True),
        Part(
            "Tier", ",tier={}", choices_of(range(1, view.state.number("buy.talent_tiers") + 1)), cleared="1"
        ),
        Part(
            "Always helps",
            ",helps={}",
            [*helped, (INITIATIVE, "Initiative"), ("none", "Nothing")],
            "A power…",
            cleared="none",
        ),
        *_note(view),
    ]


def _gear(view: View[Faserip], who: str | None) -> list[Part]:
    return [
        Part("Item", needed=True),
        Part("Rank, if it has one", "={}", _ranks(view), _A_NUMBER),
        *_note(view),
    ]


def _tag(view: View[Faserip], who: str | None) -> list[Part]:
    """Known tags are picked, since no formula would notice one that is misspelled."""
    return [
        Part("Tag", "{}", choices_of(view.system.suggest(view.state, "tag", who)), "A new tag…", needed=True)
    ]


def _protection(view: View[Faserip], who: str | None) -> list[Part]:
    return [Part("Rank", "{}", [("0", "No protection"), *_ranks(view), *_powers(view, who)], _A_POWER)]


def _protections(view: View[Faserip], who: str | None) -> list[Part]:
    return [
        Part("The power or gear that protects", needed=True),
        Part("Against", "={}", attack_forms(view.state), "Fire, cold or the like…", needed=True),
    ]


def _bonus(view: View[Faserip], who: str | None) -> list[Part]:
    names = [(name, name) for name in map(view.name, filter(view.knows, view.state.in_play()))]
    return [
        Part("For", "{}", [*choices_of((HEROES, FOES)), *names], needed=True),
        Part("Add to the roll", "={}", needed=True),
    ]


PARTS = {
    "abilities": Parts(_abilities),
    "power": Parts(_power, "Another power"),
    "attack": Parts(
        _attack,
        "Another attack",
        "With no damage picked, it deals that of the power with its name, or Strength if blunt.",
    ),
    "talent": Parts(_talent, "Another talent"),
    "gear": Parts(_gear, "Another item"),
    "tag": Parts(_tag, "Another tag"),
    "protection": Parts(_protection),
    "protections": Parts(
        _protections,
        "Another protection",
        "It takes its whole number off that kind of damage, where armor or a force field would take less.",
    ),
    "bonus": Parts(_bonus, "Another bonus"),
    "rank": Parts(lambda view, who: [Part("Rank", "{}", _ranks(view), _A_NUMBER)]),
}
