"""Each fall is drafted once, as a victory or a defeat: at the end of its fight, or else at once (F9)."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import Self, cast

from ledger.advice import advise, retry
from ledger.command import Past
from ledger.event import Event
from ledger.faserip.fight_state import HEROES
from ledger.faserip.state import Faserip
from ledger.model.decision import Decision
from ledger.story.drafts import Dismiss, DraftsSettled, SettlesDrafts, draft, drafted_in, keeps_drafts

VICTORY, DEFEAT = "victory", "defeat"


class FallsCounted(Event):
    """The end of the fight that is on has nothing to draft about these `fighters`, for these `heroes`."""

    kind = "falls_counted"
    drafting = True

    fighters: tuple[str, ...]
    heroes: tuple[str, ...]

    def apply(self, state: Faserip) -> None:
        if fight := state.fight:
            for who in self.fighters:
                fight.counted[who] = list(dict.fromkeys([*fight.counted.get(who, ()), *self.heroes]))


class SettlesFalls(SettlesDrafts):
    """The base of `victory` and `defeat`. One that is recorded during its fight is not drafted at the end."""

    def terms_for(self, state: Faserip, fallen: tuple[str, ...], heroes: tuple[str, ...]) -> DraftsSettled:
        session = self.for_session
        if session is None and not self.drafts and _fighting(state, fallen):
            session = state.open_session  # It is for tonight, whatever an earlier evening left waiting.
        return DraftsSettled(
            verb=self.verb,
            subjects=fallen,
            heroes=heroes,
            shared=self.divides(state, loss=False),
            entries=self.drafts,
            session=session,
        )

    def try_out(self, history: Past, stored: Self, note: str) -> None:
        """Refuses to repeat a settled part of a draft whose rest still waits."""
        state, terms = history.state, stored.terms(history.state)
        found = {} if stored.drafts else terms.matches(state.drafts)
        entries = {waiting.entry for waiting in found.values()}
        drafted = (whole for whole in drafted_in(history, entries) if whole.verb == self.verb)
        earned = {pair for whole in drafted for pair in product(whole.subjects, whole.heroes)}
        # What was recorded during the fight was left out of its drafts.
        for fight in filter(None, (cast(Faserip, history.state_after(end - 1)).fight for end in entries)):
            earned |= {(who, hero) for who, heroes in fight.counted.items() for hero in heroes}
        for who, hero in product(terms.subjects, terms.heroes):
            if (who, hero) in earned and not (who in found and hero in found[who].heroes):
                owed = next(iter(found.values())).heroes
                victors = tuple(state.named(one) for one in terms.heroes if one in owed)
                foes = tuple(state.named(foe) for foe in found if found[foe].heroes == owed)
                what, rest = f"victory over {state.name_of(who)}", retry(who=victors, foe=foes)
                if self.verb == DEFEAT:
                    what, rest = DEFEAT, retry(who=tuple(map(state.named, found)))
                advice = advise("Record only what still waits", rest.labelled("Record the rest"))
                raise state.refusal(hero, f"has already had that {what} recorded or dismissed.", advice)

    def settle(self, decision: Decision[Faserip]) -> None:
        state, terms = decision.state, self.terms(decision.state)
        drafted = terms.matches(state.drafts)
        fighters = tuple(who for who in _fighting(state, terms.subjects) if who not in drafted)
        super().settle(decision)
        if fighters and self.for_session in (None, decision.session) and keeps_drafts(decision):
            heroes = (*terms.heroes, *decision.resolver.party()) if terms.shared else terms.heroes
            decision.emit(FallsCounted(fighters=fighters, heroes=tuple(dict.fromkeys(heroes))))


class DismissFall(Dismiss):
    """Drop a drafted victory or defeat without recording it.

    N is the entry that drafted it. `pending` lists them.
    """

    verb = "dismiss"
    section = "Karma"
    example = "dismiss 12 --about Siren"


def _fighting(state: Faserip, characters: Iterable[str]) -> list[str]:
    return [who for who in characters if state.fight and who in state.fight.sides]


def draft_falls(decision: Decision[Faserip], verb: str, fallen: Iterable[str], heroes: Sequence[str]) -> None:
    """One draft for each group, less what the fight that is on has counted."""
    state, fight = decision.state, decision.state.fight
    alike: dict[tuple[str, tuple[str, ...]], list[str]] = {}
    for who in fallen:
        if not (fight and who in fight.joined_down):
            due = tuple(hero for hero in heroes if not (fight and hero in fight.counted.get(who, ())))
            alike.setdefault((state.roster[who].group or who, due), []).append(who)
    for (_, due), subjects in alike.items():
        draft(decision, verb, subjects, due)


def victors(state: Faserip) -> list[str]:
    """The players' heroes who have fought, or all in the fight if only the foes' wounds were recorded."""
    sides = (state.fought(HEROES), state.fight.side(HEROES) if state.fight else [])
    fought, present = ([who for who in side if not state.roster[who].npc] for side in sides)
    return fought or present


def draft_felled(decision: Decision[Faserip], felled: Iterable[str]) -> None:
    """For NPCs who have just fallen outside any fight, or beside one that they had not joined."""
    state, fight = decision.state, decision.state.fight
    # A foe who gets up and falls again before the Judge has decided is one victory.
    waiting = {who for older in state.drafts if older.session == decision.session for who in older.subjects}
    foes = tuple(who for who in felled if fight or who not in waiting)
    heroes = tuple(victors(state) or decision.resolver.party())
    draft_falls(decision, VICTORY, foes, heroes)
    if fight and keeps_drafts(decision):
        decision.emit(FallsCounted(fighters=foes, heroes=heroes))
