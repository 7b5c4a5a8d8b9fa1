"""The manual's server, made by its own commands in a folder, on loopback. The test stands in for systemd."""

import configparser
import os
import re
import shlex
import shutil
import subprocess
import sysconfig
import time
from contextlib import ExitStack, suppress

import httpx
import pytest

from cli.web.server.listening import listen
from tests.table import ROOT

MANUAL = (ROOT / "docs" / "hosting" / "debian.md").read_text(encoding="utf-8")
_, WHERE, CADDY, UNIT, START = re.findall(r"```sh\n(.*?)```", MANUAL, re.DOTALL)
ON_LOOPBACK = "{\nadmin off\nskip_install_trust\nauto_https disable_redirects\n"


def program(name):
    if not (found := shutil.which(name)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return found


def once_it_answers(address):
    for _ in range(600):
        with suppress(httpx.TransportError):
            return httpx.get(address, verify=False, trust_env=False, timeout=60)
        time.sleep(0.1)
    pytest.fail(f"Nothing answers at {address}")


class Debian(ExitStack):
    def __init__(self, root, under=""):
        super().__init__()
        self.root, self.under = root, under
        with listen("127.0.0.1", 0) as one, listen("127.0.0.1", 0) as other:
            self.site, self.port = f"127.0.0.1:{one.getsockname()[1]}", other.getsockname()[1]
        self.url = f"https://{self.site}{under}/"
        for folder in ("etc/caddy", "etc/systemd/system", "var/lib/karmaledger", "opt/karmaledger"):
            (root / folder).mkdir(parents=True)
        (root / "opt/karmaledger/bin").symlink_to(sysconfig.get_path("scripts"))
        self.unit = root / "etc/systemd/system/karmaledger.service"
        self.run("")

    def run(self, commands):
        """In a shell that has been through steps 2 and 3."""
        script = re.sub(r"(?<![\w.])/(etc|opt|var)/", rf"{self.root}\g<0>", WHERE + CADDY + UNIT + commands)
        ours = {"games.example.org": self.site, "UNDER=\n": f"UNDER={self.under}\n", "8420": str(self.port)}
        script = re.sub("|".join(ours), lambda found: ours[found[0]], script)
        stand_ins = 'systemctl() { :; }; runuser() { shift 3; "$@"; }; export no_proxy=127.0.0.1\n'
        words = [program("bash"), "-ec", stand_ins + script]
        return subprocess.run(words, stdout=subprocess.PIPE, text=True, check=True, timeout=120).stdout

    def start_caddy(self):
        written = (self.root / "etc/caddy/Caddyfile").read_text().removeprefix("{\n")
        written = written.replace(f"{self.site} {{", f"{self.site} {{\nbind 127.0.0.1\ntls internal")
        (self.root / "Caddyfile").write_text(ON_LOOPBACK + written)
        folders = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(self.root))
        caddy = self._start([program("caddy"), "run"], cwd=self.root, env=folders)
        once_it_answers(self.url)
        return caddy

    def start_service(self):
        unit = configparser.ConfigParser()
        unit.read(self.unit)
        assert (unit["Service"]["StandardOutput"], unit["Service"]["StandardError"]) == ("null", "journal")
        return self._start(shlex.split(unit["Service"]["ExecStart"]))

    def journal(self):
        return (self.root / "journal").read_text()

    def _start(self, words, **options):
        journal = self.enter_context((self.root / "journal").open("a"))
        process = self.enter_context(
            subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=journal, **options)
        )
        self.callback(process.kill)
        return process
