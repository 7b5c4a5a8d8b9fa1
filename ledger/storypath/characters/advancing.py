"""Buying the next dot of a trait."""

from ledger.common import experience
from ledger.storypath.characters.editing import TraitChanged
from ledger.storypath.derived import rating
from ledger.storypath.events import StorypathDecision
from ledger.storypath.state import StorypathState


class Advance(experience.Advance):
    """Pay experience for the next dot of an Attribute or a Skill, and raise it."""

    verb = "advance"
    caption = "Raise a trait"
    example = "advance Ilsa Might --to 4"

    @staticmethod
    def raises(state: StorypathState, who: str) -> dict[str, list[experience.Raise]]:
        return {
            kind.capitalize(): [
                experience.Raise(trait, now, state.number(f"prices.{kind}"))
                for trait in state.words(f"traits.{kind}")
                if (now := rating(state, who, trait)) < state.number("traits.most")
            ]
            for kind in ("attributes", "skills")
        }

    def buy(self, decision: StorypathDecision, trait: str, price: int) -> None:
        experience.Spend.of(self.payment(decision, trait, price)).decide(decision)
        decision.emit(TraitChanged(who=self.name, trait=trait, old=self.to - 1, new=self.to))
