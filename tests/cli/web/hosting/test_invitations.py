def test_an_invitation_seats_one_browser_once(host, key):
    link, sam, late = host.invitation(key, "Ada"), host.browser(), host.browser()
    assert sam.post(link).headers["location"] == host.at(key, "Ada")
    assert "Night Watch" in sam.get(host.at(key, "Ada")).text
    assert sam.get(host.at(key, "Judge")).status_code == 403
    assert late.post(link).status_code == late.get(host.at(key, "Ada")).status_code == 403
