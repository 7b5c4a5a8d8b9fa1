"""Karma for beating a foe, a group or several, and for being beaten (K4, K6, K12, E4)."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Annotated, NamedTuple, Self, cast

from ledger.audience import EVERYONE, JUDGE_ALONE, Audience
from ledger.command import FollowUp, Past
from ledger.common.several import OneOrSeveral, each_of, stored_form, typed_parts
from ledger.errors import Refusal
from ledger.event import Event, retold_tag
from ledger.faserip.health.wounds import Died, DyingBegan, KnockedOut, WentInsane, Woke
from ledger.faserip.karma.awards import Rewarding
from ledger.faserip.karma.falls import SettlesFalls
from ledger.faserip.payments import lose
from ledger.faserip.prices import Price, by_formula, has_formula, same_for_all, share_of
from ledger.faserip.ranks import named_rank
from ledger.faserip.settings import USUAL
from ledger.faserip.state import ABILITIES, Faserip
from ledger.grammar import WhoArg, Wording, arg, opt
from ledger.model.decision import Decision
from ledger.model.state import CHARACTER
from ledger.names import Names, counted, created_in, listed, several
from ledger.story.drafts import DraftsSettled, drafted_in

MOST_FOES = 1000
FALLS = (KnockedOut, DyingBegan, Died, WentInsane)


class Worth(NamedTuple):
    """What beating one foe earns, and the figures behind it."""

    karma: int
    highest: int
    # How many traits are within a rank of the highest, and the columns that they and `enhanced` add.
    peers: int = 1
    columns: int = 0
    enhanced: bool = False


def worth_of(state: Faserip, foe: str, enhanced: bool = False) -> Worth:
    """The foe's highest number, a column up for each doubling of the traits within a rank of it (K4).

    A talent that helps that trait makes it `enhanced` (K15). `foe` is an id or a rank. Gear and stunts do not count.
    """
    ladder = state.ladder
    if hero := state.heroes.get(foe):
        traits = {trait: hero.traits[trait] for trait in (*ABILITIES, *hero.powers)}
        numbers = list(traits.values())
        helped = (traits.get(talent.helps) for talent in hero.talents.values())
        enhanced = enhanced or (state.rules["victory.talents"] and max(numbers) in helped)
    else:
        numbers = [ladder.number(foe)]
    highest = max(numbers)
    if highest < state.number("victory.least"):
        return Worth(0, highest)
    if not state.rules["victory.shifts"]:
        return Worth(highest, highest)
    rank = ladder.of(highest)
    peers = sum(ladder.of(number).place >= rank.place - 1 for number in numbers)
    columns = peers.bit_length() - 1 + int(enhanced)
    karma = max(highest, ladder.shifted(rank, columns).standard) if columns else highest
    return Worth(karma, highest, peers, columns, enhanced)


def worth_to(state: Faserip, who: str, foes: Sequence[str], worths: Sequence[int]) -> Price:
    """What foes of these usual worths are worth to one hero, before it is split (U1)."""
    if not has_formula(state, "victory"):
        return Price(sum(worths))
    best = max(state.heroes[who].traits[ability] for ability in ABILITIES)
    cases = [{USUAL: worth, "best": best} for worth in worths]
    return by_formula(
        state, who, "formulas.victory", cases, tuple(foe for foe in foes if foe in state.roster)
    )


def worth_shown(state: Faserip, victors: Sequence[str], foes: Sequence[str]) -> int | None:
    """For a button. Under a formula it is what each victor gains, or None unless they all gain the same."""
    worths = [worth_of(state, foe).karma for foe in foes]
    if not (has_formula(state, "victory") or has_formula(state, "gain")):
        return sum(worths)
    parts = len(victors) if state.word("karma.group") == "split" else 1
    return same_for_all(
        victors, lambda who: share_of(state, who, "gain", worth_to(state, who, foes, worths).amount // parts)
    )


class VictoryAssessed(Event):
    """The working for `count` foes who are alike. `foes` is empty where only a rank was given."""

    kind = "victory_assessed"
    in_scene = True
    parties = ("foes",)

    foes: tuple[str, ...] = ()
    count: int = 1
    worth: int
    highest: int
    peers: int = 1
    columns: int = 0
    enhanced: bool = False

    def tags(self) -> Iterable[str]:
        return (*super().tags(), *map(retold_tag, self.foes))

    def tell(self, names: Names) -> str:
        steps = [f"highest number {self.highest}"]
        if doublings := self.columns - self.enhanced:
            steps.append(f"{doublings:+} CS for {self.peers} traits within a rank of it")
        if self.enhanced:
            steps.append("+1 CS enhanced")
        if self.highest and not self.worth:
            steps.append("too low to count")
        who = listed(names[foe] for foe in self.foes) or counted(self.count, "foe")
        total = f"{self.count} x {self.worth} = {self.count * self.worth:,}" if self.count > 1 else self.worth
        return f"{who}: {', '.join(steps)}; worth {total}"


class Victory(FollowUp, SettlesFalls, Rewarding):
    """Give Karma for beating a foe, by the foe's highest number.

    FOE is a character, a group or a rank, or several with commas between. Several are worth their sum.
    """

    verb = "victory"
    example = "victory party Siren"
    secret_fields = (*FollowUp.secret_fields, *SettlesFalls.secret_fields)

    foe: Annotated[OneOrSeveral, arg("FOE", refers="foe")]
    enhanced: Annotated[
        bool, opt("A quirk boosts that trait, or a talent that the sheet does not tie to it.")
    ] = False

    def terms(self, state: Faserip) -> DraftsSettled:
        """A rank names nobody, so it settles nothing."""
        return self.terms_for(state, tuple(foe for foe in each_of(self.foe) if foe in state.roster), self.who)

    def audience_followed(self, history: Past) -> Audience:
        """Those who were told of every foe's fall."""
        state = cast(Faserip, history.state)
        audience, terms = EVERYONE, self.terms(state)
        for draft in terms.matches((*state.drafts, *drafted_in(history, self.drafts))).values():
            audience = audience.within(history.audience(history.entry(draft.entry)))
        # A fall in a fight is drafted only by the fight's end, which may be public or still to come.
        for foe in terms.subjects:
            if foe in state.heroes and not state.is_up(foe):
                audience = audience.within(_saw_fall(history, foe))
        return audience

    def with_ids(self, history: Past, today: str) -> Self:
        command = super().with_ids(history, today)
        # The comma of 1,000 parts nothing.
        texts = typed_parts(tuple(re.sub(r"(?<=\d),(?=\d{3}\b)", "", text) for text in each_of(self.foe)))
        if not 1 <= len(texts) <= MOST_FOES:
            raise Refusal(
                f"A victory is over 1 to {MOST_FOES:,} foes.", "Name them, or their ranks.", field="foe"
            )
        foes: list[str] = []
        for text in texts:
            # A character counts once, however often named. Two of one rank are two foes.
            foes += [it for it in _foes(history, text) if it not in foes or it not in history.state.roster]
        return command.model_copy(update={"foe": stored_form(tuple(foes))})

    def decide(self, decision: Decision[Faserip]) -> None:
        state, foes = decision.state, each_of(self.foe)
        alike: dict[tuple[str, Worth], list[str]] = {}
        for foe in foes:
            if foe in self.who:
                raise state.refusal(
                    foe, "cannot be both victor and foe.", "Name the victors one by one.", field="who"
                )
            worth = worth_of(state, foe, self.enhanced)
            kind = (state.roster[foe].group or foe) if foe in state.roster else ""
            alike.setdefault((kind, worth), []).append(foe)
        worths = [worth.karma for (_, worth), them in alike.items() for _ in them]
        for who in self.who:
            total = worth_to(state, who, foes, worths)
            self.reward(decision, who, total.amount, "victory", f"victory over {_described(state, foes)}")
            total.recorded(decision)
        for (kind, worth), them in alike.items() if state.rules["rolls.working"] else ():
            decision.emit(
                VictoryAssessed(
                    foes=tuple(them) if kind else (),
                    count=len(them),
                    worth=worth.karma,
                    highest=worth.highest,
                    peers=worth.peers,
                    columns=worth.columns,
                    enhanced=worth.enhanced,
                )
            )
        self.settle(decision)


class Defeat(SettlesFalls):
    """Take Karma for a defeat."""

    verb = "defeat"
    section = "Karma"
    example = "defeat Ada --public"

    who: WhoArg
    public: Annotated[bool, opt("People saw it."), Wording("In public")] = False

    def terms(self, state: Faserip) -> DraftsSettled:
        return self.terms_for(state, self.who, self.who)

    def decide(self, decision: Decision[Faserip]) -> None:
        due = decision.state.number("karma.defeat_public" if self.public else "karma.defeat")
        reason = "a public defeat" if self.public else "a defeat"
        for who in self.who:
            lose(decision, who, due, "defeat", reason, self.for_session)
        self.settle(decision)


def _saw_fall(history: Past, foe: str) -> Audience:
    """Those who were told that a foe who is down went down, in body or in mind, since they last woke."""
    told, woken = JUDGE_ALONE, set()
    for entry in history.entries(tag=f"seen:{foe}", newest_first=True):
        for event in reversed(entry.events):
            if isinstance(event, Woke) and event.who == foe:
                woken.add(event.mental)
            elif isinstance(event, FALLS) and event.who == foe and event.mental not in woken:
                if not (audience := history.audience(entry)).secret:
                    return EVERYONE
                told = told.widened(*audience.heroes)
    return told


def _foes(history: Past, text: str) -> list[str]:
    """The ids that one name stands for, or the text itself if it is a rank."""
    resolver = history.resolver
    if who := resolver.exactly(text, CHARACTER):
        return [who]
    if newest := resolver.newest_member(text):
        return _added_with(history, newest) if history.state.rules["victory.sums"] else [newest]
    if text[0].isdecimal() or named_rank(text.partition("(")[0]) is not None:
        return [text]
    return [resolver.find(text, CHARACTER)]


def _added_with(history: Past, member: str) -> list[str]:
    """The whole group, its dead included. Those who retired early count only once all have retired."""
    roster = history.state.roster
    group = [who for who in history.entry(created_in(member)).names if created_in(who) == created_in(member)]
    return [who for who in group if not roster[who].retired] or group


def _described(state: Faserip, foes: tuple[str, ...]) -> str:
    """Such as "Gaff and Thug x6"."""
    groups = Counter(state.roster[foe].group for foe in foes if foe in state.roster)
    words: Counter[str] = Counter()
    for foe in foes:
        if listing := state.roster.get(foe):
            words[listing.group if listing.group and groups[listing.group] > 1 else listing.name] += 1
        else:
            words[f"a foe of {state.ladder.of(state.ladder.number(foe)).name} rank"] += 1
    return listed(word if count == 1 else several(word, count) for word, count in words.items())
