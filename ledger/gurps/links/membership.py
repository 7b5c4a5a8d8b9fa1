"""Joining a link, and dropping out of one."""

from ledger.event import Personal
from ledger.gurps.state import GurpsDecision, GurpsState, Link, SheetChange
from ledger.names import Names, key


class _Membership(SheetChange):
    parties = ("who", "link")

    link: str


class MemberLinked(_Membership):
    kind = "member_linked"
    in_scene = True
    told = "{who} is linked"

    def apply(self, state: GurpsState) -> None:
        state.links[self.link].members.append(self.who)


class MemberBridged(_Membership):
    kind = "member_bridged"
    told = "{who} is out, but still a bridge for others"

    def apply(self, state: GurpsState) -> None:
        state.links[self.link].bridges.append(self.who)


class MemberUnlinked(_Membership):
    kind = "member_unlinked"
    tone = "warn"
    withheld = ("reason",)

    reason: str

    def apply(self, state: GurpsState) -> None:
        link = state.links[self.link]
        group = link.members if self.who in link.members else link.bridges
        group.remove(self.who)

    def tell(self, names: Names) -> str:
        text = f'{names[self.who]} drops out of "{names[self.link]}"'
        return f"{text}: {self.reason}" if self.reason else text


class Stunned(Personal):
    kind = "stunned"
    in_scene = True
    plain_sight = True
    told = "{who} is stunned"


def can_reach(state: GurpsState, who: str, source: str) -> bool:
    """A sheet may call it "Telecommunication (Telesend)", so any name that holds the word will do."""
    sheet = state.sheets[who]
    powers = sheet.working_powers(source)
    return any(
        key(contact) in key(name) and ability.power in powers and not sheet.disabled(name)
        for name, ability in sheet.abilities.items()
        for contact in state.words("link.contacts")
    )


def contact_held(state: GurpsState, link: Link, who: str) -> bool:
    """Whether either end of a remote member's mental contact has a working ability for it."""
    ends = [who, link.via[who]] if who in link.via else link.connected
    return any(can_reach(state, end, link.source) for end in ends)


def unlink(decision: GurpsDecision, link: str, who: str, reason: str) -> None:
    decision.emit(MemberUnlinked(who=who, link=link, reason=reason))


def is_felled(state: GurpsState, who: str) -> bool:
    """Whether injury has reached the point of a roll against death, which is taken to incapacitate (ruling)."""
    sheet, times = state.sheets[who], state.number("link.falls_at")
    return bool(times and sheet.injury) and sheet.hp <= -times * sheet.attributes["HP"]


def reason_to_drop(state: GurpsState, link: Link, who: str) -> str:
    """Why someone cannot stay in a link, or an empty string if they can."""
    if state.unconscious(who):
        return "unconscious"
    if is_felled(state, who):
        return "felled by injury"
    if state.roster[who].retired:
        return "retired"
    if not state.sheets[who].working_powers(link.source):
        return f"no working {link.source} power"
    if who in link.via and link.via[who] not in link.connected:
        return "cut off from the group"
    if who in link.remote and not contact_held(state, link, who):
        return "mental contact lost"
    return ""


def drop_unfit_members(decision: GurpsDecision) -> None:
    """Drop whoever can no longer be linked, until no one else follows them out."""
    for link, group in decision.state.links.items():
        while leaving := [
            (who, reason) for who in group.connected if (reason := reason_to_drop(decision.state, group, who))
        ]:
            for who, reason in leaving:
                unlink(decision, link, who, reason)
