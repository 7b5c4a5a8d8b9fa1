import pytest

from ledger.model.accounts import Transfer
from ledger.release import FOLD
from ledger.story.notes import NoteTaken
from tests.compatibility import folds
from tests.compatibility.released import SYSTEMS


@pytest.mark.parametrize("system", SYSTEMS)
def test_what_the_caches_hold_changes_only_with_the_fold(system):
    assert folds.digests(system) == folds.recorded().get(str(FOLD), {}).get(system), (
        "The state or the tags changed. Run `python -m tests.compatibility.folds`, and raise FOLD if it says so."
    )


def test_a_changed_apply_or_tag_changes_its_digest(monkeypatch):
    before = folds.digests("faserip")
    monkeypatch.setattr(NoteTaken, "apply", lambda self, state: state.marks.update(noted=1))
    monkeypatch.setattr(Transfer, "tags", lambda self: ())
    after = folds.digests("faserip")
    assert {part for part in before if before[part] != after[part]} == {"states", "tags"}


def test_a_released_fold_is_never_recorded_again(monkeypatch, tmp_path):
    monkeypatch.setattr(folds, "RECORD", tmp_path / "folds.json")
    monkeypatch.setattr(folds, "LAST_RELEASED_FOLD", FOLD)
    monkeypatch.setattr(folds, "digests", lambda system: "changed")
    folds.RECORD.write_text("{}")
    with pytest.raises(SystemExit, match="Raise FOLD"):
        folds.record()
    assert folds.recorded() == {}
