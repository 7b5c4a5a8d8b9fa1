from ledger.campaign import Campaign
from projections import View
from projections.audit import audit, reconciliation

EQUATION = ("opening", "gains", "losses", "spending", "closing")


def figures(row):
    return tuple(row[column] for column in EQUATION)


def test_every_session_opens_where_the_last_closed(heroes):
    heroes.script("""
        character add Cy --stats "Ty Ty Ty Ty Ty Ty Ty" --earned 100
        session start
        award Cy 50 dam
        bank Cy 20
        session end
        spend Cy 5 taxi
        session start
        defeat Cy
        award Cy 7 forgotten --for-session 1
    """)
    (cy,) = heroes("audit Cy")["accounts"]
    assert figures(cy) == (100, 75, 25, 5, 145)
    assert [(it["period"], *figures(it)) for it in cy["sessions"]] == [
        ("before any", 100, 18, 0, 0, 118),
        ("1", 118, 57, 0, 0, 175),
        ("after 1", 175, 0, 0, 5, 170),
        ("2", 170, 0, 25, 0, 145),
    ]
    assert {"cause": "defeat", "column": "losses", "amount": 25} in cy["causes"]
    assert cy["closing"] == heroes("statement Cy")["closing"]


def test_pools_are_reconciled_and_minions_share_a_line(heroes):
    heroes.script("""
        character add Thug --stats "Ty Ty Ty Ty Ty Ty Ty" --minion --count 3
        award Ada 50 dam
        pool create Watch Ada,Bo
        pool give Watch Ada 40
        spend Bo 15 taxi --pool Watch
    """)
    accounts = {it["name"]: figures(it) for it in heroes("audit")["accounts"]}
    assert accounts["Watch"] == (0, 40, 0, 15, 25)
    assert accounts["Ada"] == (0, 86, 0, 40, 46)
    assert accounts["(minions)"] == (0, 54, 0, 0, 54)


def test_old_sessions_are_summed_up_unless_one_name_is_audited(heroes, monkeypatch):
    monkeypatch.setattr(reconciliation, "MOST_PERIODS", 2)
    heroes.script("session start\naward Ada 5 x\nsession end\n" * 8 + "award Ada 1 late --for-session 1")
    ada = heroes("audit")["accounts"][0]
    assert [(it["period"], it["closing"]) for it in ada["sessions"]] == [
        ("earlier", 67),
        ("7", 72),
        ("8", 77),
    ]
    assert len(heroes("audit Ada")["accounts"][0]["sessions"]) == 9


def test_a_sheet_that_is_not_the_sum_of_its_entries_fails_the_audit(heroes):
    with Campaign.open(heroes.path) as campaign:
        view = View.of(campaign)
        view.state.books["@2:luck"] += 5
        report = audit(view)
    assert not report.data["balanced"]
    assert "Ada's luck account shows 41, but its entries come to 36" in report.failure


def test_an_overdrawn_account_exits_1(heroes, monkeypatch):
    with monkeypatch.context() as faulty:
        faulty.setattr(
            "ledger.faserip.karma.awards.spend",
            lambda t, who, n, *_: t.move(f"{who}:earned", "sinks:x", n, "x"),
        )
        heroes("spend Ada 5 taxi")
    result = heroes.call("audit")
    assert result.status == 1
    assert "After entry 4, Ada's earned account is below zero" in result.err
    assert "decided-differently: #4" in result.out


def test_a_row_says_why_it_opens_higher_than_the_last_closed(heroes):
    heroes.script('session start\nsession end\ncharacter add Cy --stats "Ty Ty Ty Ty Ty Ty Ty" --earned 100')
    before, after = heroes("audit")["totals"]["Karma"]["sessions"]
    assert after["opening"] - before["closing"] == after["brought"] == 100
    assert 'Row "after 1" opens higher than the row above closed: 100 Karma' in heroes.text("audit")
