"""Recording today what belongs to an earlier evening."""

from typing import Annotated, Self

from ledger.command import Command, Past, params
from ledger.common.sessions import party_at
from ledger.errors import Refusal
from ledger.grammar import Count, Wording, opt
from ledger.names import key


class Filed(Command):
    """The base of the verbs that can be filed under an earlier session."""

    for_session: Annotated[
        Count | None,
        opt("File it under an earlier session's number, whose party is then meant.", "N"),
        Wording("Earlier session"),
    ] = None

    def resolved(self, history: Past, today: str) -> Self:
        command, session = self, self.for_session
        if session is not None and not any(history.entries(tag=f"session:{session}")):
            history.session_span(session)
        # A session that is known only from an imported log does not say who was there.
        if session is not None and history.state.has_played(session):
            command = self._with_party_of(session, history)
        return super(Filed, command).resolved(history, today)

    def _with_party_of(self, session: int, history: Past) -> Self:
        changed = {}
        for field in (param.name for param in params(type(self)) if param.refers == "who"):
            if "party" in map(key, named := getattr(self, field)):
                if not (party := party_at(history, session)):
                    raise Refusal(
                        f"No player character was at session {session}.", "Name someone.", field=field
                    )
                changed[field] = tuple(
                    who for text in named for who in (party if key(text) == "party" else [text])
                )
        return self.model_copy(update=changed)
