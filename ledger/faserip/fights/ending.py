"""The end of a fight: who fell, and what that would be worth (F9)."""

from dataclasses import dataclass
from itertools import filterfalse

from ledger.advice import TO_FILL, advise, suggest
from ledger.errors import Refusal
from ledger.event import Event, Hidden
from ledger.faserip.fight_state import FOES, HEROES
from ledger.faserip.fight_steps import FightStep
from ledger.faserip.fights.joining import current_fight
from ledger.faserip.karma.falls import DEFEAT, VICTORY, draft_falls, victors
from ledger.faserip.karma.victories import worth_of
from ledger.faserip.state import Faserip
from ledger.model.decision import Decision
from ledger.names import Names, counted, listed


@dataclass(frozen=True, slots=True)
class Fallen:
    """A foe, or the fallen of a `group`, and what a victory over them is worth, which players are not told."""

    who: tuple[str, ...]
    worth: int | None
    group: str = ""

    def name(self, names: Names) -> str:
        return f"{self.group} ({len(self.who)})" if len(self.who) > 1 else names[self.who[0]]


class FightEnded(Event):
    """`heroes` are the players' characters who fought, and `defeated` those of them who were down at the end."""

    kind = "fight_ended"

    turns: int
    heroes: tuple[str, ...] = ()
    defeated: tuple[str, ...] = ()
    beaten: tuple[Fallen, ...] = ()
    # What a defeat would cost.
    defeat: int = 0
    public_defeat: int = 0

    def apply(self, state: Faserip) -> None:
        current_fight(state)
        state.fight = None

    def involves(self) -> tuple[str, ...]:
        return (*self.heroes, *self.defeated, *(who for fallen in self.beaten for who in fallen.who))

    def tell(self, names: Names) -> str:
        # A hero who fought against the others is both beaten and defeated.
        foes = (fallen.name(names) for fallen in self.beaten if set(fallen.who) - set(self.defeated))
        fell = [*foes, *(names[who] for who in self.defeated)]
        ends = f"The fight ends after {counted(self.turns, 'turn')}"
        return f"{ends}. Down: {listed(fell)}" if fell else ends

    def without_sheets(self, hidden: Hidden) -> Event:
        # A foe's worth is a number on its sheet, and it may have fallen in secret. Those without one were seen to fall.
        seen = tuple(fallen for fallen in self.beaten if fallen.worth is None)
        heroes, defeated = (tuple(filterfalse(hidden, them)) for them in (self.heroes, self.defeated))
        return self.model_copy(update={"heroes": heroes, "defeated": defeated, "beaten": seen})


def end_fight(decision: Decision[Faserip]) -> None:
    state, fight = decision.state, current_fight(decision.state)
    fought = {*state.fought(HEROES), *state.fought(FOES)}
    down = {who for who in fought if not state.is_up(who)}
    groups: dict[str, list[str]] = {}
    for who in state.fought(FOES):
        if who in down:
            groups.setdefault(state.roster[who].group or who, []).append(who)
    beaten = tuple(
        Fallen(tuple(them), sum(worth_of(state, who).karma for who in them), state.roster[them[0]].group)
        for them in groups.values()
    )
    players = [who for who in dict.fromkeys([*fight.order, *fight.fought]) if not state.roster[who].npc]
    ended = FightEnded(
        turns=state.fight_turn,
        heroes=tuple(who for who in players if who in state.fought(HEROES)),
        defeated=tuple(who for who in players if who in down),
        beaten=beaten,
        defeat=state.number("karma.defeat"),
        public_defeat=state.number("karma.defeat_public"),
    )
    draft_falls(
        decision, VICTORY, (who for fallen in beaten for who in fallen.who), ended.heroes or victors(state)
    )
    for hero in ended.defeated:
        draft_falls(decision, DEFEAT, [hero], [hero])
    decision.emit(ended)


class EndFight(FightStep):
    """End the fight, and draft each victory and defeat. They wait until you award or dismiss them."""

    verb = "fight end"
    section = "Fights"

    def decide(self, decision: Decision[Faserip]) -> None:
        if decision.state.fight is None:
            begin = suggest("initiative", foes=TO_FILL).labelled("Begin a fight")
            raise Refusal("There is no fight to end.", advise("Begin one", begin))
        end_fight(decision)
