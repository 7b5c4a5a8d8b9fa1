"""Skills, enhancements and the members of a link, as plain inputs."""

from cli.verbs.parts import Part, Parts, choices_of
from ledger.gurps.state import GurpsState
from projections.view import View


def _member(view: View[GurpsState], label: str = "Member", written: str = "{}") -> Part:
    return Part(label, written, [(who, view.name(who)) for who in view.in_play()], needed=True)


def _enhancement(view: View[GurpsState], who: str | None) -> list[Part]:
    usual = choices_of(view.system.suggest(view.state, "enhancement", who))
    return [Part("Enhancement", "{}", usual, "Another…", needed=True), Part("Its level", "={}", number=True)]


PARTS = {
    "skill": Parts(
        lambda view, who: [Part("Skill", needed=True), Part("Its level", "={}", number=True, needed=True)],
        "Another skill",
    ),
    "enhancement": Parts(_enhancement, "Another enhancement"),
    "remote": Parts(
        lambda view, who: [
            _member(view),
            Part("Contact", "={}", choices_of(("one-way", "two-way")), needed=True),
        ],
        "Another member",
    ),
    "via": Parts(lambda view, who: [_member(view), _member(view, "Through", "={}")], "Another member"),
    "without": Parts(lambda view, who: [_member(view)], "Another member", "They lend only their Talent."),
    "share": Parts(
        lambda view, who: [_member(view), Part("FP", "={}", number=True, needed=True)],
        "Another member",
        "The leader pays the rest.",
    ),
}
