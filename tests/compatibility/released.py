"""What each release wrote and answered, and the means to ask today's program the same from outside.

The files in a `release-*` folder were made by that release: 1.0.0 is commit 4cfab09, and 1.1.0 is c3b1281.
Never make them again. In the answers beside a campaign, null stands for a refusal.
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
RELEASES = ("1.0.0", "1.1.0")


def released(name, release="1.0.0"):
    path = HERE / f"release-{release}" / name
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def released_lines(name, release="1.0.0"):
    return [json.loads(line) for line in released(name, release).splitlines()]


def frozen_campaign(system, release="1.0.0"):
    folder = "format-1" if release == "1.0.0" else f"release-{release}"
    return HERE / folder / f"{system}.karma"


def frozen_reports(system, release="1.0.0"):
    return json.loads(gzip.decompress(frozen_campaign(system, release).with_suffix(".json.gz").read_bytes()))


def unpacked(name, folder, release="1.0.0"):
    path = folder / name.removesuffix(".gz")
    path.write_bytes(released(name, release))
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
