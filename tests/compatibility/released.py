"""What release 1.0.0 wrote and answered, and the means to ask today's program the same from outside.

The files in `release-1.0.0` were made by that release, commit 4cfab09. Never make them again.
"""

import gzip
import json
import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

import httpx

from tests.table import PROGRAM

HERE = Path(__file__).parent
SYSTEMS = ("faserip", "gurps", "storypath")


def released(name):
    path = HERE / "release-1.0.0" / name
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def released_lines(name):
    return [json.loads(line) for line in released(name).splitlines()]


def frozen_campaign(system):
    return HERE / "format-1" / f"{system}.karma"


def frozen_reports(system):
    return json.loads(gzip.decompress(frozen_campaign(system).with_suffix(".json.gz").read_bytes()))


def unpacked(name, folder):
    path = folder / name.removesuffix(".gz")
    path.write_bytes(released(name))
    return path


@contextmanager
def served(campaign, *options):
    """Runs `serve` on loopback. Gives a client, and each link by the first word of its label."""
    line = [*PROGRAM, "-f", campaign, "serve", "--port", "0", "--json", *options]
    environment = os.environ | {"XDG_STATE_HOME": str(campaign.parent)}
    with subprocess.Popen(line, stdout=subprocess.PIPE, env=environment, encoding="utf-8") as server:
        try:
            links = {it["for"].split()[0]: it["url"] for it in _first_json(server.stdout)["links"]}
            with httpx.Client(trust_env=False, timeout=60) as client:
                yield client, links
        finally:
            server.kill()


def _first_json(lines):
    text = ""
    for line in lines:
        text += line
        try:
            return json.loads(text)
        except json.JSONDecodeError:
            continue
    raise AssertionError(f"`serve` ended without printing its links: {text}")
