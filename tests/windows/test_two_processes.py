"""A long log is verified and audited with the help of a second process."""

import subprocess
import sys
from pathlib import Path

from ledger.integrity import worker
from tests.windows.program import PATIENCE, data, karmaledger

# Prints the flags that the second process is started with, and then its console window, which is 0 if it has none.
WINDOW = """
import subprocess
from ledger.integrity.worker import in_another_process
start = subprocess.Popen
subprocess.Popen = lambda *words, **options: print(options.get("creationflags")) or start(*words, **options)
with in_another_process(eval, "__import__('ctypes').windll.kernel32.GetConsoleWindow()") as window:
    print(window())
"""


def test_two_processes_give_the_verdict_and_the_audit_of_one(harbor, monkeypatch):
    karmaledger("run", "-", stdin="award Łukasz 1 patrol\n" * 300)
    alone = data("verify"), data("audit")
    answers, communicate = [], subprocess.Popen.communicate

    def overheard(process):
        output, errors = communicate(process)
        answers.append((process.returncode, output not in (b"null", b"false")))
        return output, errors

    monkeypatch.setattr(subprocess.Popen, "communicate", overheard)
    monkeypatch.setattr(worker, "LONG_LOG", 100)
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    assert (data("verify"), data("audit")) == alone
    # After a failure one process does it all, with the same result.
    assert len(answers) >= 2 and set(answers) == {(0, True)}
    harbor.replace("logs/moved.karma")  # Neither left it open.


def test_a_second_process_of_the_windowless_program_opens_no_window():
    words = [Path(sys.executable).with_name("pythonw.exe"), "-c", WINDOW]
    done = subprocess.run(words, input=b"", capture_output=True, timeout=PATIENCE)
    # Wine without a display has no windows at all, so there only the flag tells.
    assert ([*map(int, done.stdout.split())], done.stderr) == ([subprocess.CREATE_NO_WINDOW, 0], b"")
