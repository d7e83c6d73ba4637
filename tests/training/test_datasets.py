from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gesture_app.core.errors import UserError
from gesture_app.training.datasets import Sample, read_dataset
from gesture_app.training.splits import apart_from, folds

COLUMNS = ",".join(f"{axis}{point}" for point in range(21) for axis in "xy")


def make(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()


def test_folders_indexes_and_tables_are_read_together(tmp_path):
    make(tmp_path, "one/a/s01_1.JPG", "one/None/x.png", "one/a/.DS_Store", "two/pics/p.jpg")
    (tmp_path / "two" / "index.csv").write_text("file;label;signer\npics\\p.jpg;B;t1\n")
    (tmp_path / "points.csv").write_text(f"label,{COLUMNS}\nC,{','.join(['0.5'] * 42)}\n")
    samples = read_dataset(tmp_path)
    assert sorted((s.label, s.signer) for s in samples) == [
        ("A", "s01"),
        ("B", "t1"),
        ("C", ""),
        ("none", ""),
    ]
    assert all(sample.path.is_file() for sample in samples)


def test_a_bad_cell_is_named_with_its_line(tmp_path):
    (tmp_path / "points.csv").write_text(f"label,{COLUMNS}\nC,oops\n")
    with pytest.raises(UserError, match="line 2: x0 is 'oops'"):
        read_dataset(tmp_path)


def test_an_empty_folder_says_how_to_fill_it(tmp_path):
    with pytest.raises(UserError, match="folder of its name"):
        read_dataset(tmp_path)


@given(st.lists(st.tuples(st.sampled_from("AB"), st.sampled_from("pqrstuv")), min_size=2))
def test_no_signer_is_on_both_sides(rows):
    samples = [Sample(Path(f"{n}.jpg"), label, Path(), who) for n, (label, who) in enumerate(rows)]
    (held,), how = folds(samples, "AB")
    if len({who for _, who in rows}) > 1:
        assert held and how == "by signer"
        assert {s.signer for s in held}.isdisjoint(s.signer for s in samples if s not in held)
    else:
        assert "one signer on both sides" in how


def test_unnamed_signers_are_split_by_range_of_numbers():
    samples = [Sample(Path(f"img{n}.jpg"), "A", Path()) for n in range(5, 15)]
    assert {s.path.stem for s in folds(samples, "A")[0][0]} == {"img13", "img14"}


def test_only_another_sets_copy_of_a_held_out_recording_is_kept_from_training():
    held, namesake, copy = (
        Sample(Path("1.mp4"), "book", Path(name), signer, recording="1")
        for name, signer in (("clips", "p"), ("clips", "q"), ("table", ""))
    )
    assert apart_from({held}, [held, namesake, copy]) == [namesake]


def test_three_sets_are_each_left_out_in_turn():
    samples = [Sample(Path("1.jpg"), label, Path(name)) for name in "xyz" for label in "AB"]
    assert [{s.collection.name for s in fold} for fold in folds(samples, "AB")[0]] == [
        {n} for n in "xyz"
    ]
