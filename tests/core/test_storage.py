import errno
import os

import pytest

from gesture_app.core.errors import UserError
from gesture_app.core.storage import write_atomically
from gesture_app.core.tables import read_labels, read_table
from gesture_app.core.workers import map_on_cores


def test_a_full_disk_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    write_atomically(tmp_path / "a.txt", "old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(UserError, match="No space left"):
        write_atomically(tmp_path / "a.txt", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("text", ["A\nB\n", "\ufeffA\r\n\r\n B ", '"A",,\r"B",,\r', "A;\nB;"])
def test_labels_read_the_same_however_they_were_saved(tmp_path, text):
    (tmp_path / "l.txt").write_bytes(text.encode())
    assert read_labels(tmp_path / "l.txt") == ["A", "B"]


@pytest.mark.parametrize(
    "text",
    [
        "file,label\na b.jpg,A\n",
        "\ufeffFile;Label\r\na b.jpg;A\r\n;\r\n",
        'My photos\n\nfile\tlabel\n"a b.jpg"\t A \n',
    ],
)
def test_tables_read_the_same_however_they_were_saved(tmp_path, text):
    (tmp_path / "t.csv").write_bytes(text.encode())
    rows = read_table(tmp_path / "t.csv", ("file", "label"))
    assert [row for _, row in rows] == [{"file": "a b.jpg", "label": "A"}]


def test_another_encoding_is_named_as_the_cause(tmp_path):
    (tmp_path / "l.txt").write_text("A\nB", encoding="utf-16")
    with pytest.raises(UserError, match="UTF-8"):
        read_labels(tmp_path / "l.txt")


def test_work_spread_over_cores_keeps_its_order():
    assert list(map_on_cores(lambda: 2, lambda tool, n: tool * n, range(50))) == [*range(0, 100, 2)]
