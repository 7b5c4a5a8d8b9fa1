import os
import shlex
import shutil

import pexpect
import pytest

from cli.verbs.lines import quoted
from tests.table import PROGRAM, karmaledger

NAME = "Iron O'Hara $(echo x) `y`"
STARTS = {
    "bash": (["--norc"], 'eval "$(karmaledger completion bash)"'),
    "zsh": (["-f"], 'autoload -U compinit; compinit -u -D; eval "$(karmaledger completion zsh)"'),
    "fish": (["--no-config"], "karmaledger completion fish | source"),
}


@pytest.fixture
def odd(heroes):
    heroes(f'character add {quoted(NAME)} --stats "Ty Ty Ty Ty Ty Ty Ty"')
    return heroes


@pytest.mark.parametrize("shell", STARTS)
def test_tab_in_a_real_shell_gives_a_name_that_stays_text(odd, tmp_path, shell):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    (program := tmp_path / "karmaledger").write_text(f'#!/bin/sh\nexec {shlex.join(PROGRAM)} "$@"\n')
    program.chmod(0o755)
    environment = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "HOME": str(tmp_path), "TERM": "dumb"}
    options, setup = STARTS[shell]
    with pexpect.spawn(shell, options, env=environment, cwd=tmp_path, encoding="utf-8", timeout=60) as child:
        child.sendline(f"{setup}; echo ready$HOME")
        child.expect_exact(f"ready{tmp_path}")
        child.send("karmaledger -f ~/test.karma show ir\t --json\r")
        child.expect(r'"name": "(.*?)"')
        assert child.match[1] == NAME
        child.close(force=True)


@pytest.mark.parametrize(
    ("line", "word", "expected"),
    [
        ("show ir", "ir", r"Iron\ O\'Hara\ \$\(echo\ x\)\ \`y\`"),
        ('show "ir', "ir", r"Iron O'Hara \$(echo x) \`y\`"),
        ("show 'ir", "ir", r"Iron O'\''Hara $(echo x) `y`"),
        ("rules set dice=a", "a", "ask"),
        ("log --character=b", "b", "Bo"),
    ],
)
def test_bash_gets_only_the_part_that_it_replaces_quoted_to_suit(odd, line, word, expected):
    result = karmaledger("completion", "bash", f"--line=karmaledger -f {odd.path} {line}", f"--word={word}")
    assert result.out.splitlines() == ["words", expected]


def test_verbs_are_completed_without_a_campaign(tmp_path):
    result = karmaledger("completion", "zsh", f"--line=karmaledger -f {tmp_path}/none.karma ini")
    assert result == (0, "words\ninit\ninitiative\n", "")


def test_the_campaigns_file_is_left_to_the_shell():
    assert karmaledger("completion", "fish", "--line=karmaledger -f ").out == "files\n"


def test_an_unknown_verb_or_name_suggests_the_nearest(heroes):
    heroes.refused("damgae Ada 5", 2, because='Did you mean "damage"')
    heroes.refused("damage Adda 5", because='Did you mean "Ada"')
