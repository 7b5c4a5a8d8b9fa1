"""A chat with slips, pasted into the page's Import."""

from tests.cli.test_slips import award, waiting, written
from tests.cli.web.test_judges_pages import Judge


def test_a_pasted_chat_is_shown_then_stored_as_requests_and_can_be_taken_back(served, evening):
    judge, before = Judge(served), waiting(evening)
    dear = written(evening, "Bo", "spend", name="Bo", amount=9000, reason="a jet")
    chat = f"Sam: hi\r\nKim: {award(evening, '<b>pluck')}\r\nSam: {dear}"
    shown = judge.go("import", "POST", data={"text": chat}, files={"files": ("", b"")})
    assert "Ada asks for an award of 20" in shown and "cannot pay" in shown
    assert "<b>pluck" not in judge.page.text and waiting(evening) == before
    assert "Stored: 1 new, 1 left out" in judge.press("Store it")
    assert len(waiting(evening)) == len(before) + 1
    assert "taken back" in judge.press("Undo the import") and waiting(evening) == before
