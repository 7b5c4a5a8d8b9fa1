"""Refusals and choices as a Python caller gets them: data, whose suggestions work when they are followed."""

import pytest

from ledger import Campaign
from ledger.advice import Named
from ledger.errors import Refusal
from ledger.spans import FieldName, spans_of
from projections import View
from projections.pending import offered


@pytest.fixture
def campaign(heroes):
    with Campaign.open(heroes.path) as campaign:
        yield campaign


def refusal_of(campaign, verb, **fields):
    with pytest.raises(Refusal) as raised:
        campaign.execute(campaign.command(verb, **fields))
    return raised.value


def suggestions(advice):
    return [suggestion for it in advice for suggestion in it.suggestions]


def follow(campaign, suggestion, refused_verb="", **refused_fields):
    def plain(value):
        if isinstance(value, Named):
            return value.id
        return tuple(map(plain, value)) if isinstance(value, tuple) else value

    fields = {name: plain(it) for name, it in (refused_fields | dict(suggestion.fields)).items()}
    given = {name: it for name, it in fields.items() if it is not None}
    return campaign.execute(campaign.command(suggestion.verb or refused_verb, **given))


def choices(campaign, name, players=False):
    view = View.of(campaign, players=players)
    return suggestions(pending.advice for pending in offered(view) if pending.who == view.find(name))


def test_a_hero_who_cannot_pay_is_offered_a_pool_that_can(heroes, campaign):
    heroes("pool create Watch Ada,Bo --balance 220")
    fields = {"name": "Ada", "amount": 100, "reason": "a taxi"}
    refusal = refusal_of(campaign, "spend", **fields)
    assert "cannot pay 100 Karma" in refusal.summary
    [from_pool] = suggestions(refusal.advice)
    follow(campaign, from_pool, "spend", **fields)
    assert heroes.show("Watch", "balance") == 120


def test_banking_too_much_blames_the_amount_and_offers_what_there_is(heroes, campaign):
    heroes("award Ada 30 rescue")
    refusal = refusal_of(campaign, "bank", name="Ada", amount=31)
    assert refusal.field == "amount"
    assert [(it.label, it.fields) for it in suggestions(refusal.advice)] == [("Bank 30", {"amount": 30})]


def test_fields_that_a_purchase_cannot_use_are_named_as_fields(campaign):
    refusal = refusal_of(campaign, "buy", name="Ada", sort="talent", what="Law", rank="Gd", price=5)
    assert [span for span in spans_of(refusal.cause) if isinstance(span, FieldName)] == ["rank", "price"]
    assert [it.fields for it in suggestions(refusal.advice)] == [{"rank": None, "price": None}]
    assert "--" not in str(refusal)


def test_a_power_with_stunts_can_be_dropped_with_them(heroes):
    heroes.script("stunt add Ada Boom --power Flight\nstunt add Ada Loop --power Flight")
    line = "character edit Ada --note lost"
    heroes.refused(f"{line} --drop Flight", because="--drop Boom --drop Loop --drop Flight")
    heroes(f"{line} --drop Boom --drop Loop --drop Flight")
    assert heroes.show("Ada", "powers") == {}


@pytest.mark.parametrize(
    ("harm", "then"),
    [
        ("condition Ada unconscious", "conscious"),
        ("condition Ada dying", "unconscious"),
        ("condition Ada dead", "unconscious"),
        ("damage Ada 36 --mental -d 1", "unconscious"),
        ("damage Ada 36 --mental -d 99,5", "conscious"),
    ],
)
def test_a_hero_who_cannot_act_is_offered_the_remedy_that_works(heroes, campaign, harm, then):
    heroes.script(f"rules set health.mental=separate\n{harm}")
    refusal = refusal_of(campaign, "roll", who=("Ada",), trait="Agility")
    assert "cannot act" in refusal.summary
    [remedy] = suggestions(refusal.advice)
    follow(campaign, remedy)
    assert heroes.show("Ada", "status") == then


def test_an_open_roll_offers_each_color_at_the_price_that_it_charges(heroes, campaign):
    assert choices(campaign, "Ada") == []
    heroes("roll Ada agility --karma ask -d 55")
    luck = heroes.show("Ada", "karma.luck")
    yellow, *_, last = choices(campaign, "Ada", players=True)
    assert (yellow.label, last.label) == ("Pay for yellow", "Pass")
    follow(campaign, yellow)
    assert heroes.show("Ada", "karma.luck") == luck - yellow.price


def test_a_secret_roll_offers_its_prices_to_the_judge_alone(heroes, campaign):
    heroes("roll Ada agility --karma ask -d 55 --secret")
    assert choices(campaign, "Ada")
    assert choices(campaign, "Ada", players=True) == []
    assert "pay" not in heroes.text("show Ada --players")


@pytest.mark.parametrize(
    ("earned", "pooled", "paid_for"),
    [
        (250, 0, [("Hold on", 50), ("Rally", 250)]),
        (249, 0, [("Hold on", 50)]),
        (49, 0, []),
        (50, 250, [("Hold on", 50), ("Rally, from Crew", 250)]),
    ],
)
def test_the_dying_are_offered_aid_and_what_can_be_paid_for(heroes, campaign, earned, pooled, paid_for):
    heroes(f"character edit Ada --earned {earned} --note set")
    heroes(f"pool create Crew Ada,Bo --balance {pooled}")
    heroes("condition Ada dying")
    assert [(it.label, it.price) for it in choices(campaign, "Ada")] == [("Aid", None), *paid_for]
