"""Runs the installed program. A start takes seconds under Wine, so a command that can runs in this process."""

import io
import json
import subprocess
import sysconfig
from contextlib import contextmanager
from pathlib import Path
from threading import Timer
from unittest.mock import patch
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from cli.main import invoke

PROGRAM = Path(sysconfig.get_path("scripts"), "karmaledger.exe")
PATIENCE = 120


def started(*words, stdin="", warning=""):
    """The output of the program as a process of its own, which must succeed with no warning but `warning`."""
    done = subprocess.run([PROGRAM, *words], input=stdin.encode(), capture_output=True, timeout=PATIENCE)
    err = done.stderr.decode()
    assert done.returncode == 0, err
    assert warning in err if warning else not err
    return done.stdout.decode()


def call(*words, stdin=""):
    out, err = io.StringIO(), io.StringIO()
    with patch("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()))):
        return invoke([str(word) for word in words], out, err), out.getvalue(), err.getvalue()


def karmaledger(*words, stdin=""):
    """The output of a command that must succeed without a warning."""
    status, out, err = call(*words, stdin=stdin)
    assert (status, err) == (0, "")
    return out


def data(*words):
    return json.loads(karmaledger(*words, "--json"))


def seal(file):
    return data("-f", file, "verify")["seal"]


def earned(file="harbor.karma"):
    return data("-f", file, "show", "Łukasz")["karma"]["earned"]


@contextmanager
def running(*words, program=PROGRAM):
    pipe = subprocess.PIPE
    with subprocess.Popen([program, *words], stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe) as process:
        # A read that gets no answer ends when the process does.
        watchdog = Timer(PATIENCE, process.kill)
        watchdog.start()
        try:
            yield process
        finally:
            watchdog.cancel()
            process.kill()


def fetch(url, **form):
    request = Request(url, urlencode(form).encode() if form else None)
    with build_opener(ProxyHandler({}), HTTPCookieProcessor()).open(request, timeout=PATIENCE) as response:
        return response.read().decode()
