"""Whatever rules a table chooses, play that was made under others is decided or skipped."""

from ledger import Campaign
from tests.fuzz.chance import cases, prompt
from tests.table import Table


def other_value(chance, setting, value):
    if isinstance(value, list):
        return ",".join(chance.sample(value, chance.randint(0, len(value))))
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return chance.choice([setting.least, setting.most, value + 1, value * 2, value // 2])
    return chance.choice(setting.choices or [value, "x", ""])


def test_fork_under_any_rules_verifies_and_replays(original, tmp_path):
    with Campaign.open(original.path) as campaign:
        settings, rules = campaign.system.settings, campaign.history().state.rules
    forks = 0
    for case, chance in enumerate(cases(2)):
        fork, replayed = Table(tmp_path / f"{case}.karma"), Table(tmp_path / f"{case}.again")
        changes = []
        with prompt(original) as taken:
            for key in chance.sample(list(rules), 12):
                change = f"{key}={other_value(chance, settings.find(key), rules[key])}"
                changes += [change] * taken(["rules", "set", "--dry-run", *changes, change])
            if not taken(["fork", str(fork.path), *(f"--set={change}" for change in changes)]):
                continue
        assert changes
        forks += 1
        replayed.text("run -", fork.text("export --format journal"))
        assert replayed("status")["characters"] == fork("status")["characters"], changes
        assert fork.call("audit").status == 0, changes
    assert forks
