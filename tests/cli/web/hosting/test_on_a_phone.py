from tests.cli.web.hosting.hosted import hosted
from tests.cli.web.test_accessibility import faults

SCHEMES = ("light", "dark")


def test_a_judge_invites_a_phone_and_shuts_it_out_on_pages_that_fit_one(tmp_path, night_watch, visit):
    from playwright.sync_api import expect

    with hosted(tmp_path / "data", "http://127.0.0.1:{port}/karma") as host:
        key = host.campaign(host.owner, night_watch)
        owner = visit(f"{host.url}join/{host.hosting.invitations.for_owner(again=True)}")
        found = faults(owner, SCHEMES)
        owner.get_by_role("button", name="Accept the invitation").click()
        expect(owner).to_have_url(f"{host.url}home/")

        owner.goto(host.at(key, "Judge", "invite"))
        owner.get_by_role("button", name="Make an invitation : Ada").click()
        phone = visit(owner.locator("#invitation code").inner_text())
        found += faults(owner, SCHEMES)
        phone.get_by_role("button", name="Accept the invitation").dblclick()
        expect(phone.locator("#pulse")).to_have_text("Live")
        assert phone.url == host.at(key, "Ada")

        owner.goto(f"{host.url}home/devices")
        sam = owner.locator(".person", has_text="Sam")
        sam.get_by_text("Remove this device").click()
        sam.get_by_role("button", name="Shut it out").click()
        expect(sam).to_contain_text("No device is signed in.")
        found += faults(owner, SCHEMES)
        expect(phone.get_by_role("heading", name="You need an invitation")).to_be_visible()
        assert found == []
