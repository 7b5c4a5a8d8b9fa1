def test_a_judge_starts_a_campaign_that_only_they_and_the_owner_see(host, judge):
    made = judge.post("home/new", data={"name": "Harbor Lights", "game": "faserip/case"})
    assert "Harbor Lights" in judge.get(made.headers["location"]).text
    assert "Harbor Lights" in judge.get("home/").text
    assert "Judge: Jo." in host.owner.get("home/").text
    assert "Harbor Lights" not in host.judge("Kim").get("home/").text


def test_a_player_sees_their_heroes_and_can_make_nothing(host, key):
    sam = host.player(key, "Ada")
    page = sam.get("home/").text
    assert host.at(key, "Ada") in page
    assert host.at(key, "Bo") not in page
    assert "Start the campaign" not in page
    assert sam.post("home/new", data={"name": "Mine", "game": "faserip/case"}).status_code == 403
