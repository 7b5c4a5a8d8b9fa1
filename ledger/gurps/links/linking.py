"""Linking up: who may be in a link, and each member's roll to join it."""

from collections.abc import Iterable, Mapping
from typing import Annotated

from pydantic import Field

from ledger.advice import TO_FILL, advise, retry, suggest
from ledger.command import Command
from ledger.common.characters import enlist
from ledger.errors import Malformed, Refusal
from ledger.event import Event
from ledger.grammar import Label, WhoArg, Wording, arg, opt
from ledger.gurps.characters.fatigue import require_awake
from ledger.gurps.characters.powers import owe_check
from ledger.gurps.links.membership import MemberBridged, MemberLinked, contact_held, is_felled
from ledger.gurps.repeats import count_attempt, repeat_penalty
from ledger.gurps.rolls import Attempt, Mod
from ledger.gurps.state import LINK, GurpsDecision, GurpsState, Link
from ledger.model.state import Listing
from ledger.names import counted, key, listed, pick, same
from ledger.spans import FieldName, say

MOST_MEMBERS = 100
ONE_WAY, TWO_WAY = "one-way", "two-way"
MemberValues = Annotated[tuple[Label, ...], Field(max_length=MOST_MEMBERS)]


class LinkAttempted(Event):
    """Whoever was in the link before has to roll again, so it starts empty."""

    kind = "link_attempted"
    told = 'Linking up "{name}" ({source})'
    parties = ("link",)

    link: str
    name: str
    source: str
    remote: Mapping[str, str] = {}
    via: Mapping[str, str] = {}
    # A link of NPCs alone is as hidden as their sheets.
    npc: bool = False

    def apply(self, state: GurpsState) -> None:
        enlist(state, self.link, Listing(self.name, LINK, self.npc))
        state.links[self.link] = Link(self.source, dict(self.remote), dict(self.via))


def in_all(lists: Iterable[Iterable[str]]) -> list[str]:
    """The names that are in every list, as the first spells them."""
    first, *rest = ({key(name): name for name in names} for names in lists)
    return [name for found, name in first.items() if all(found in other for other in rest)]


def _require_contacts(state: GurpsState, plan: Link) -> None:
    for who in plan.remote:
        if not contact_held(state, plan, who):
            needed = f"a working {plan.source} {listed(state.words('link.contacts'), 'or')}"
            add = suggest(
                "ability add", name=state.named(who), ability=TO_FILL, power=TO_FILL, points=TO_FILL
            )
            advice = advise("Bring them within reach, or add the ability", add.labelled("Add an ability"))
            raise state.refusal(
                who, f"is remote, so one end of the contact needs {needed}.", advice, field="remote"
            )


class LinkUp(Command):
    """Link powers of one source. Each member rolls IQ, in the order given.

    Run it again with the whole group to retry or to bring in a latecomer: everyone rolls again.
    """

    verb = "link"
    caption = "Link powers"
    section = "Combining powers"
    example = "link Circle Ada,Bo,Cy --remote Cy=one-way --via Cy=Ada"

    link: Annotated[Label, arg("LINK"), Wording("The link's name")]
    who: Annotated[WhoArg, Wording("Members")]
    remote: Annotated[
        MemberValues,
        opt("A member in mental contact.", "NAME=one-way|two-way", many=True, refers="character="),
        Wording("In mental contact", usual=True, example="Bo=one-way or Bo=two-way", parts="remote"),
    ] = ()
    via: Annotated[
        MemberValues,
        opt(
            "A member connected only through another.", "NAME=OTHER", many=True, refers="character=character"
        ),
        Wording("Connected through another", "Bo=Ada means that Bo is connected through Ada.", parts="via"),
    ] = ()
    source: Annotated[Label, opt("The source, if they share several.", "SOURCE", refers="source")] = ""
    skill: Annotated[Label, opt("Each rolls the better of IQ and this skill.", "SKILL", refers="skill")] = ""
    mod: Mod = 0

    def decide(self, decision: GurpsDecision) -> None:
        if not 2 <= len(self.who) <= MOST_MEMBERS:
            raise Refusal(
                f"A link takes from 2 to {MOST_MEMBERS} characters.",
                "Name everyone in the group.",
                field="who",
            )
        for who in self.who:
            require_awake(decision.state, who)
            if is_felled(decision.state, who):
                heal = suggest("heal", name=decision.state.named(who), amount=TO_FILL).labelled("Heal")
                hurt = f"is too badly hurt to link, at {decision.state.sheets[who].hp} HP."
                raise decision.state.refusal(
                    who, hurt, advise("Leave them out, or heal them", heal), field="who"
                )
            if decision.state.roster[who].retired:
                member = decision.state.named(who)
                back = suggest("character return", who=(member,)).labelled(f"Bring back {member.name}")
                advice = advise("Leave them out, or bring them back", back)
                raise decision.state.refusal(who, "has retired.", advice, field="who")
        plan = Link(self._source(decision), self._remote(decision), self._via(decision), list(self.who))
        _require_contacts(decision.state, plan)
        if link := decision.resolver.exactly(self.link, LINK):
            name = decision.name(link)
        else:
            decision.resolver.check_new(self.link)
            link, name = decision.new_id(), self.link
        npc = all(decision.state.roster[who].npc for who in self.who)
        decision.emit(
            LinkAttempted(link=link, name=name, source=plan.source, remote=plan.remote, via=plan.via, npc=npc)
        )
        powers = in_all(decision.state.sheets[who].working_powers(plan.source) for who in self.who)
        attempts = [self._attempt(decision, link, who, bool(powers)) for who in self.who]
        for attempt in attempts:
            attempt.quote(decision, fp=0)
        for attempt in attempts:
            self._join(decision, link, attempt, powers)

    def _join(self, decision: GurpsDecision, link: str, attempt: Attempt, powers: list[str]) -> None:
        who, rolled = attempt.who, attempt.roll(decision)
        count_attempt(decision, who, f"link:{link}", rolled.success)
        if rolled.success:
            decision.emit(MemberLinked(who=who, link=link))
        elif not rolled.critical:
            decision.emit(MemberBridged(who=who, link=link))
        else:
            sheet = decision.state.sheets[who]
            common = same(powers[0], sheet.powers) if powers else None
            owe_check(decision, who, common or sheet.best_power(decision.state.links[link].source))

    def _attempt(self, decision: GurpsDecision, link: str, who: str, one_power: bool) -> Attempt:
        rule, sheet, plan = decision.state.number, decision.state.sheets[who], decision.state.links[link]
        trait, base = "IQ", sheet.attributes["IQ"]
        if self.skill:
            known = {key(name): name for member in self.who for name in decision.state.sheets[member].skills}
            skill = same(pick(self.skill, known.values(), "skill in this group"), sheet.skills)
            if skill and sheet.skills[skill] > base:
                trait, base = skill, sheet.skills[skill]
        others = len(self.who) - 1
        modifiers = [
            (f"for {counted(others, 'other')}", -others * rule("link.each_other")),
            ("one-way contact", -rule("link.one_way") if plan.remote.get(who) == ONE_WAY else 0),
            ("Talent", sheet.talent(sheet.best_power(plan.source))),
            ("one shared power", rule("link.same_power") if one_power else 0),
            repeat_penalty(decision.state, who, f"link:{link}"),
            ("situation", self.mod),
        ]
        return Attempt(who, "linking up", trait, base, modifiers)

    def _source(self, decision: GurpsDecision) -> str:
        held = {who: decision.state.sheets[who].sources() for who in self.who}
        if not (common := in_all(held.values())):
            each = "; ".join(f"{decision.name(who)} has {listed(its) or 'none'}" for who, its in held.items())
            raise Refusal(
                f"Only working powers of one source can be combined: {each}.",
                advise(
                    "Leave someone out, or give them a power",
                    suggest("power add", name=TO_FILL, power=TO_FILL, source=TO_FILL).labelled("Add a power"),
                ),
                field="who",
            )
        if self.source:
            return pick(self.source, common, "source that they all share")
        if len(common) > 1:
            raise Refusal(
                f"They share {listed(common)}.",
                advise("Choose one", *(retry(source=it).labelled(f"Link {it} powers") for it in common)),
            )
        return common[0]

    def _pairs(
        self, decision: GurpsDecision, texts: tuple[str, ...], field: str, example: str
    ) -> dict[str, str]:
        """Read a field whose values are `member=word`."""
        pairs: dict[str, str] = {}
        for text in texts:
            who, equals, value = text.partition("=")
            if not equals:
                raise Malformed(say(FieldName(field), f' takes two words joined by =, such as "{example}".'))
            self._require_in_group(decision, who, field)
            if pairs.setdefault(who, value) != value:
                raise Refusal(say(FieldName(field), f" names {decision.name(who)} twice."), "Give it once.")
        return pairs

    def _require_in_group(self, decision: GurpsDecision, who: str, field: str) -> None:
        if who not in self.who:
            outsider = decision.state.named(who)
            group = (*map(decision.state.named, self.who), outsider)
            raise Refusal(
                say(FieldName(field), f" names {outsider.name}, who is not in the group."),
                advise("Add them to it", retry(who=group).labelled(f"Add {outsider.name}")),
            )

    def _remote(self, decision: GurpsDecision) -> dict[str, str]:
        typed = self._pairs(decision, self.remote, "remote", f"Bo={ONE_WAY}")
        remote = {who: key(way) for who, way in typed.items()}
        for way in remote.values():
            if way not in (ONE_WAY, TWO_WAY):
                raise Malformed(f'A remote contact is {ONE_WAY} or {TWO_WAY}, not "{way}".', field="remote")
        return remote

    def _via(self, decision: GurpsDecision) -> dict[str, str]:
        via = self._pairs(decision, self.via, "via", "Bo=Ada")
        for who, other in via.items():
            self._require_in_group(decision, other, "via")
            seen, step = {who}, other
            while step in via and step not in seen:
                seen.add(step)
                step = via[step]
            if step in seen:
                raise Refusal(
                    say(FieldName("via"), f" leads {decision.name(who)} in a circle, never to the group."),
                    "Take one out.",
                )
        return via
