import stat

import pytest

from silkline.store.private import write_private


def test_the_file_and_its_folder_are_closed_to_others(tmp_path):
    file = tmp_path / "keys" / "one.key"
    for text in ("first", "é"):
        write_private(file, text)
    assert file.read_text(encoding="utf-8") == "é"
    assert [stat.S_IMODE(one.stat().st_mode) for one in (file.parent, *file.parent.iterdir())] == [0o700, 0o600]


def test_a_failed_write_leaves_no_copy_of_the_text(tmp_path):
    (tmp_path / "taken").mkdir()
    with pytest.raises(OSError):
        write_private(tmp_path / "taken", "a key")
    assert [one.name for one in tmp_path.iterdir()] == ["taken"]
