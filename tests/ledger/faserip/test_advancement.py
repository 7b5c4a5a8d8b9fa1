import pytest


@pytest.fixture
def rich(heroes):
    heroes("award Ada 20000 savings")
    return heroes


def test_a1_purchases_draw_on_the_pool_then_earned_karma_and_never_luck(heroes):
    heroes.plays("""
        award Ada 120 savings
        bank Ada 100
        spend Ada 21 taxi => refused 'cannot pay 21'
        advance Ada S --to 11
        show Ada => karma.advancement=0 karma.earned=10
        advance Bo S --to 7 => refused 70
    """)


def test_a2_each_point_costs_ten_times_the_new_number_times_a_power_s_cost(rich):
    rich.plays("""
        character edit Ada --power "Mimicry=Gd,cost=3" --note forgotten
        advance Ada Mimicry --to 12 => events.0.price=690
        advance Ada resources --to 7 => refused 'Resources cannot be bought'
        advance Ada popularity --to 7 => refused 'Popularity cannot be bought'
    """)


def test_a3_each_tier_of_a_talent_is_paid_in_full(rich):
    prices = [
        rich(f"buy Ada talent {it} --note study")["events"][0]["price"]
        for it in ("Law --double", "law", "LAW")
    ]
    assert prices == [2000, 4000, 6000]
    rich.refused("buy Ada talent Law --note again", because="tier 3")


def test_a4_a_contact_is_priced_by_resources_and_a_power_by_the_judge(rich):
    rich.plays("""
        buy Ada contact Banker --resources Am => events.0.price=1000
        buy Ada power Radar --rank Gd --note accident => refused --price
        buy Ada payoff Armor --price 40 => events.0.price=40
    """)


def test_a5_a_leap_needs_a_note(rich):
    rich.plays("""
        advance Ada S --to 26 => refused --note
        advance Ada S --to 25
        buy Ada power Radar --rank Gd --price 10 => refused --note
    """)


def test_a6_the_report_has_deposits_purchases_and_next_prices(rich):
    rich.script("bank Ada 150\nadvance Ada S --to 12\nadvance Ada S --to 13")
    (pool,) = rich("advancement Ada")["pools"]
    assert [it["amount"] for it in pool["deposits"]] == [150]
    assert [(it["price"], it["from_pool"]) for it in pool["purchases"]] == [(230, 150), (130, 0)]
    strength = pool["prices"]["Strength"]
    assert (strength["next_point"], strength["next_rank"], strength["next_rank_price"]) == (
        140,
        "Excellent",
        450,
    )
