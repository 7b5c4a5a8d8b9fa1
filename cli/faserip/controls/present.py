"""A sheet as its form opens on it."""

from collections.abc import Iterable, Sequence

from cli.common import present
from cli.verbs.present import Among, Held, Holdings, Present, dropped_by_name, held
from ledger.faserip.characters.notes import NOTED
from ledger.faserip.state import ABILITIES, POPULARITY, RESOURCES, Attack, Faserip, Rating
from projections.view import View


def _sheet(view: View[Faserip], who: str) -> Holdings:
    state, hero = view.state, view.state.heroes[who]
    has_details = state.rules["sheets.details"]

    def rank(rating: Rating | None) -> Rating | None:
        """A standard number goes by its rank's name."""
        if isinstance(rating, int) and rating and (found := state.ladder.of(rating)).standard == rating:
            return found.name
        return rating

    def items(sort: str, rows: Iterable[Sequence[object]]) -> list[Held]:
        if sort in NOTED and has_details:
            rows = ((*row, hero.note(sort, str(row[0]))) for row in rows)
        return dropped_by_name(rows, "drop", f"{sort}:")

    def unusual(attack: Attack) -> Sequence[object]:
        switches = (switch and "yes" for switch in (attack.mental, attack.area))
        return (attack.kind, rank(attack.material), *switches, attack.resisted_by) if has_details else ()

    powers = ((name, rank(hero.traits[name]), cost != 1 and cost) for name, cost in hero.powers.items())
    attacks = (
        (name, attack.form or "none", rank(attack.damage), attack.trait, *unusual(attack))
        for name, attack in hero.attacks.items()
    )
    return {
        **present.casting(view, who),
        "stats": held(*(rank(hero.traits[ability]) for ability in ABILITIES)),
        "power": items("power", powers),
        "attack": items("attack", attacks),
        "talent": items(
            "talent", ((name, talent.tier, talent.helps) for name, talent in hero.talents.items())
        ),
        "gear": items("gear", ((name, rank(number)) for name, number in hero.gear.items())),
        "contact": items("contact", zip(hero.contacts)),
        "quirk": items("quirk", zip(hero.quirks)),
        "tag": dropped_by_name(zip(hero.tags), "untag"),
        "untag": Among(),
        "drop": Among([(f"stunt:{name}", f"The stunt {name}") for name in hero.stunts]),
        "armor": held(rank(hero.armor), armor="0"),
        "force_field": held(rank(hero.force_field), force_field="0"),
        "protection": [
            held(trait, ", ".join(kinds), protection=(f"{trait}=none",))
            for trait, kinds in hero.protections.items()
        ],
        "real_name": held(hero.real_name, real_name=""),
        "about": held(hero.about, about=""),
        "resources": held(rank(hero.traits[RESOURCES])),
        "popularity": held(hero.traits[POPULARITY]),
        "secret_identity": held(hero.civilian_popularity is not None, public_identity=True),
        "public_identity": Among(),
        "civilian_popularity": held(hero.civilian_popularity),
        "ethos": held(hero.ethos),
        "starting_karma": held(hero.starting_karma),
        "earned": held(state.balance(who, "earned")),
        "luck": held(state.balance(who, "luck")),
        "banked": held(state.balance(who, "advancement")),
        "health": held(hero.body.points),
        "lost_ranks": held(
            state.ladder.of(hero.traits["Endurance"]).place - state.ladder.of(hero.current("Endurance")).place
        ),
        **({"minion": Among()} if state.roster[who].minion else {}),
    }


PRESENT = {**present.PRESENT, "character edit": Present(("name",), _sheet)}
