from tests.cli.web.hosting.hosted import hosted


def test_on_a_phone_a_judge_moves_a_campaign_in_and_out(visit, night_watch, tmp_path):
    with hosted(tmp_path / "data", "http://127.0.0.1:{port}/karma") as host:
        page = visit(f"{host.url}join/{host.hosting.invitations.for_owner(again=True)}")
        page.get_by_role("button").click()
        page.set_input_files("#files", night_watch)
        page.get_by_role("button", name="Import").click()
        page.wait_for_url("**-judge/")
        page.goto(f"{host.url}home/")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        page.get_by_role("link", name="download or delete").click()
        with page.expect_download() as saved:
            page.get_by_role("link", name="Download", exact=True).click()
        assert saved.value.suggested_filename.startswith("night-watch-")
        page.get_by_label("Type the word").fill("delete")
        page.get_by_role("button", name="Delete it for good").click()
        assert "Night Watch is deleted" in page.get_by_role("status").inner_text()
