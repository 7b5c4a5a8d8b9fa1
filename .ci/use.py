"""Uses the karmaledger that is installed beside this Python, in the current folder, until each dependency has run."""

import json
import os
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import ProxyHandler, Request, build_opener

import xlsxwriter

PROGRAM = Path(sys.executable).with_name("karmaledger")
DOCS = Path(__file__).parents[1] / "docs"
RANKS = dict.fromkeys(("Fighting", "Agility", "Strength", "Endurance", "Reason", "Intuition", "Psyche"), "Gd")
EXPORTS = {
    "journal": "out.txt", "jsonl": "out.jsonl", "csv": "out.csv", "xlsx": "out.xlsx", "markdown": "out.md",
    "hledger": "out.hledger", "html": "site",
}  # fmt: skip


def run(*words, game="faserip"):
    return subprocess.check_output([PROGRAM, "-f", f"{game}.karma", *words], text=True)


def fetch(address, data=None, headers=None):
    with build_opener(ProxyHandler({})).open(Request(address, data, headers or {}), timeout=60) as answer:
        return answer.read().decode()


def sheet(name):
    return "".join(f"{label}: {value}\n" for label, value in {"Name": name, **RANKS}.items())


def play_the_demos():
    for game in ("faserip", "gurps", "storypath"):
        assert "What to type next" in run("demo", "--system", game, game=game)
        run("verify", game=game)


def import_files():
    Path("old.txt").write_bytes(sheet("Zoë Café").encode("cp1252"))
    Path("new.yaml").write_text(sheet("Cinder"), "utf-8")
    with xlsxwriter.Workbook("log.xlsx") as book:
        rows = book.add_worksheet()
        rows.write_row(0, 0, ["Character", "Amount", "Reason"])
        rows.write_row(1, 0, ["Cinder", 25, "mended the weir"])
    for file in ("old.txt", "new.yaml", "log.xlsx"):
        run("import", file)
    assert "Zoë Café" in run("status") and "mended the weir" in run("statement", "Cinder")


def export_files():
    for kind, file in EXPORTS.items():
        run("export", "--format", kind, "-o", file)
    run("export", "--format", "pocket", "--character", "Cinder", "-o", "pocket.html")
    assert all(Path(file).stat().st_size for file in (*EXPORTS.values(), "site/index.html", "pocket.html"))


def use_the_page(home):
    judge = urljoin(home, re.search(r'href="(/\w{32}/)"', fetch(home))[1])
    assert "Log" in fetch(judge) and "Invite" in fetch(judge + "invite")
    assert "from the page" in fetch(judge + "do", b"line=note+from+the+page")
    heading = 'Content-Disposition: form-data; name="files"; filename="a.txt"'
    upload = f"--x\r\n{heading}\r\n\r\n{sheet('Ember')}\r\n--x--\r\n"
    assert "Ember" in fetch(
        judge + "import", upload.encode(), {"Content-Type": "multipart/form-data; boundary=x"}
    )
    pages = [page for part in ("judge", "players", "rules") for page in (DOCS / part).glob("*.md")]
    assert pages
    for page in pages:
        assert "<article" in fetch(urljoin(home, f"/help/{page.parent.name}-{page.stem}"))


def serve():
    line = [PROGRAM, "open", "--no-browser", "--port", "0", "--json"]
    with subprocess.Popen(line, stdout=subprocess.PIPE) as server:
        try:
            use_the_page(json.loads(server.stdout.readline())["url"])
        finally:
            server.terminate()


for variable in ("KARMALEDGER_DATA", "KARMALEDGER_CAMPAIGNS", "XDG_STATE_HOME"):
    os.environ[variable] = str(Path(variable.lower()).absolute())
play_the_demos()
import_files()
export_files()
serve()
for module in ("cli.discord.client.bot", "cli.terminal.prompt.session", "cli.terminal.progress_bar"):
    import_module(module)
