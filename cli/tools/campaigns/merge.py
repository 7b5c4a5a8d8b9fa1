from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from cli.application.files.merging import merge_copy
from cli.terminal.questions import Unanswered
from cli.terminal.shell import Shell, campaigns_here
from cli.verbs.verb import Tool
from ledger.advice import Advice, advise, retry, suggest
from ledger.campaign import Campaign
from ledger.copies.merge import MergeQuestions
from ledger.copies.questions import KEYS, Question
from ledger.errors import Malformed
from ledger.grammar import Label, arg, opt
from ledger.names import key, listed
from ledger.spans import FieldName, say
from projections.document import Block, Line, Report, Verbatim
from projections.history.merges import MergeJson


class Merge(Tool):
    """Bring in what was played on another copy of this campaign.

    OTHER is a file or a PostgreSQL URL, and is only read. Its later entries are decided again here with the
    dice that were rolled. What both copies changed, or may have recorded twice, is asked. All is stored or
    nothing, one undo takes it back, and merging again doubles nothing.
    """

    verb = "merge"
    section = "Files"
    example = "merge from-the-laptop.karma --dry-run"

    other: Annotated[str, arg("OTHER", refers="file")]
    dry_run: Annotated[bool, opt("Show what would come in, and what would be asked. Store nothing.")] = False
    answers: Annotated[
        tuple[Label, ...],
        opt(
            "Answer a question with here, there, once or both. Without an ID, every question that takes it.",
            "[ID=]ANSWER",
            flag="--answer",
            many=True,
        ),
    ] = ()
    skip_bad: Annotated[bool, opt("Merge the rest, and keep what is in conflict as skipped.")] = False

    def run(self, shell: Shell) -> Report:
        # A sync conflict leaves both copies in one folder, and then the one that is not named is meant.
        rest = [name for name in campaigns_here() if Path(name).resolve() != Path(self.other).resolve()]
        location = rest[0] if len(rest) == 1 and not shell.given else shell.location
        answers, usual = self._given()
        asks = shell.interactive and not (shell.json or self.dry_run)
        with Campaign.open(location) as campaign:
            # An answer can raise a further question, as taking two characters for one does.
            while True:
                try:
                    report = merge_copy(
                        campaign,
                        location,
                        self.other,
                        dry_run=self.dry_run,
                        skip_bad=self.skip_bad,
                        answers=answers,
                        usual=usual,
                    )
                except MergeQuestions as refusal:
                    if not asks:
                        refusal.advice = _how_to_answer(refusal.advice)
                        raise
                    _ask_all(shell, refusal.merge.open_questions, answers)
                else:
                    blocks = [*report.blocks, *_ending(report.data)]
                    return report._replace(blocks=blocks, advice=_how_to_answer(report.advice))

    def _given(self) -> tuple[dict[str, str], list[str]]:
        """The answers to single questions by their ids, and those for any."""
        parts = [key(text).rpartition("=") for text in self.answers]
        for _, _, answer in parts:
            if answer not in KEYS:
                raise Malformed(say(FieldName("answers"), f' takes {listed(KEYS, "or")}, not "{answer}".'))
        return {id_: answer for id_, _, answer in parts if id_}, [
            answer for id_, _, answer in parts if not id_
        ]


def _how_to_answer(advice: tuple[Advice, ...]) -> tuple[Advice, ...]:
    """The answers that a program would pass, as they are typed."""
    ways = (way.fields.get("answers") for part in advice for way in part.suggestions)
    if not isinstance(answers := next(ways, None), dict):
        return advice
    return (
        advise(advice[0].text, retry(answers=tuple(f"{id_}={answer}" for id_, answer in answers.items()))),
        advise("Or give one answer to all that take it", retry(answers=("here", "once"))),
    )


def _ask_all(shell: Shell, questions: list[Question], answers: dict[str, str]) -> None:
    try:
        for question in questions:
            answers[question.id] = _ask(shell, question)
    except (KeyboardInterrupt, EOFError):
        raise Unanswered([f"--answer {id_}={answer}" for id_, answer in answers.items()]) from None


def _ask(shell: Shell, question: Question) -> str:
    keys = [option.key for option in question.options]
    shell.out.blocks(
        [
            Line(question.about, "strong"),
            Line(say("here: ", question.here), indented=True),
            Line(say("there: ", question.there), indented=True),
        ]
    )
    prompt = f"{listed((f'{label} ({answer})' for answer, label in question.options), 'or')}?"
    while True:
        reply = key(shell.ask(prompt))
        if meant := [answer for answer in keys if reply and answer.startswith(reply)]:
            return meant[0]
        shell.say(f"Answer {listed(keys, 'or')}, or leave it with Ctrl-C.")


def _ending(merge: MergeJson) -> Iterator[Block]:
    """What only a terminal is told."""
    stored = merge["outcome"] != "nothing_new"
    if merge["dry_run"] and stored:
        yield Line("A dry run: nothing was stored.", "dim")
        return
    if not merge["identical"]:
        yield Line(
            f"Replace {merge['other']} with this copy, so that both go on from the same place.", "strong"
        )
    if merge["outcome"] == "merged":
        yield Line("To take it all back", "dim", suggestions=(suggest("undo").labelled("Undo the merge"),))
    if merge["backup"]:
        yield Line(f"This copy as it was before is kept in {merge['backup']}", "dim")
    if stored:
        yield Verbatim(f"Seal {merge['seal']}")
