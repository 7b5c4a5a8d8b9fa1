from collections.abc import Iterable
from pathlib import Path
from typing import IO, Annotated

from cli.terminal.shell import Shell
from cli.tools.files.destination import binary, check_replaceable, replacing, send
from cli.verbs.reports.log import Filtering
from cli.verbs.verb import Tool
from ledger.errors import Malformed, Refusal
from ledger.grammar import opt
from ledger.names import listed
from projections.document import Line, Report
from projections.exports.selection import Selection

FORMATS = ("journal", "jsonl", "csv", "xlsx", "markdown", "html", "hledger", "pocket")
WHOLE = ("journal", "jsonl")
ENDINGS = {f".{name}": name for name in FORMATS if name not in ("html", "pocket")} | {".md": "markdown"}

# These hold the log itself, up to an entry, so for them a point means what was recorded by then.
COPIES = ("journal", "jsonl", "html")


class Export(Tool, Filtering):
    """Write the campaign out for a spreadsheet, a wiki, hledger or safe keeping.

    journal is a script that `run` plays again, and `import` restores jsonl with the same seal. Those two are
    always whole, with every secret. The others take the filters of `log`. html is a folder of pages.
    pocket is one page for the player of --character to keep between sessions, with only what they may see.
    """

    verb = "export"
    section = "Files"
    example = "export --format xlsx -o karma.xlsx"

    kind_of_file: Annotated[
        str | None,
        opt("The kind of file. Without it, the ending of -o says.", flag="--format", choices=FORMATS),
    ] = None
    output: Annotated[str, opt("Write here, not to standard output.", "PATH", short="-o", refers="file")] = (
        "-"
    )

    def run(self, shell: Shell) -> Report | None:
        path = None if self.output == "-" else Path(self.output)
        form = self.kind_of_file or ENDINGS.get(Path(self.output).suffix.lower())
        if form is None:
            raise Malformed(f"export needs --format, which is {listed(FORMATS, 'or')}.", field="kind_of_file")
        if form in WHOLE and (
            self.players or self.as_player is not None or self.filters().keys() - {"struck"}
        ):
            raise Malformed(
                f"A {form} export is always whole, with every secret, so it takes no filter, "
                "no --players and no --as-player.\n"
                "Use --format markdown, csv or xlsx for a part, or for the players."
            )
        if path:
            check_replaceable(path, shell.location)
        with shell.campaign.store.connected():
            selection = self._pocket(shell) if form == "pocket" else self._selection(shell, form)
            if path is None:
                _print(form, selection, shell)
                return None
            save_export(form, selection, path)
            view = selection.view
            data = {"file": self.output, "format": form, "entries": view.number, "seal": view.history.seal}
        return Report(data, [Line(f"Wrote {self.output} ({form}), as of entry {view.number}.")])

    def _selection(self, shell: Shell, form: str) -> Selection:
        view = shell.application.view_for(self)
        caveat = view.caveat
        if view.cut and self.as_of and form in COPIES:
            cut, view = view.cut, view.then(view.cut.today).as_recorded(self.as_of)
            caveat = cut.caveat_of_copy(view.number)
        if caveat:
            shell.say(caveat)
        return Selection(view, **self.filters())

    def _pocket(self, shell: Shell) -> Selection:
        """--character names the reader here, as --as-player does."""
        now = shell.application.view()
        readers = [now.as_player(name) for name in (self.character, self.as_player) if name is not None]
        if len({reader.hero for reader in readers}) != 1 or self.filters().keys() - {"character"}:
            raise Malformed(
                "A pocket sheet is for one hero's player, and takes no other filter.\n"
                "Name the hero: --format pocket --character NAME."
            )
        view = readers[0] if self.as_of is None else readers[0].at(self.as_of)
        if view.hero not in view.player_characters():
            raise Refusal("Only a hero in play has a pocket sheet.", "Name another.", field="character")
        return Selection(view)


def save_export(form: str, selection: Selection, path: Path) -> None:
    """`form` is one of `FORMATS`."""
    if form == "html":
        from cli.web.site.export import export_site

        export_site(selection.view, path, **selection.filters)
        return
    with replacing(path) as file:
        _write(form, selection, file)


def _print(form: str, selection: Selection, shell: Shell) -> None:
    if form == "html":
        raise Refusal("An html export is a folder of pages. Name one for it: -o site.")
    if form != "xlsx":
        send(_text(form, selection), shell.out)
    elif stream := binary(shell.out):
        _write(form, selection, stream)
    else:
        raise Refusal("A workbook cannot be shown here. Name a file for it: -o karma.xlsx.")


def _write(form: str, selection: Selection, file: IO[bytes]) -> None:
    if form == "xlsx":
        from projections.exports.xlsx import write_workbook

        write_workbook(selection, file)
        return
    if form == "csv":
        file.write("\ufeff".encode())  # Without it, Excel misreads every accent.
    file.writelines(piece.encode() for piece in _text(form, selection))


def _text(form: str, selection: Selection) -> Iterable[str]:
    from cli.tools.files.journal import journal
    from projections.exports.csv import comma_separated
    from projections.exports.hledger import hledger_journal
    from projections.exports.markdown import chronicle

    if form == "pocket":
        from cli.web.pocket.sheet import pocket_sheet

        return [pocket_sheet(selection.view)]
    history = selection.view.history
    if form == "jsonl":  # Each entry's stored bytes, with the secrets and the struck ones.
        return (entry.raw.decode() + "\n" for entry in history.log.read(0, history.number, ""))
    if form == "journal":
        return journal(history)
    return {"csv": comma_separated, "markdown": chronicle, "hledger": hledger_journal}[form](selection)
