from cli.gurps.demo import DEMO


def test_the_demo_tours_every_report_and_its_next_steps_work(table):
    tour = table.text("demo --system gurps")
    assert all(remark in tour for remark, _ in DEMO.tour)
    assert "impossible" not in table.text("log --players")
    assert table("combine Hoist Winch Telekinesis")["level"] == 33
    for line in DEMO.next_steps[:3]:
        table(line)


def test_a_long_demo_balances_and_replays_from_its_journal(table, tmp_path):
    table("demo --system gurps --entries 250 --seed 3")
    assert table("audit")["balanced"]
    copy = type(table)(tmp_path / "copy.karma")
    copy.text("run -", table.text("export --format journal"))
    assert copy("status")["characters"] == table("status")["characters"]
    assert copy("stunts") == table("stunts")
