import json
import shutil

import pytest

from gesture_app.core.errors import UserError
from gesture_app.core.settings import Settings
from gesture_app.models.card import read_card, write_model
from gesture_app.models.library import find_model, list_models
from gesture_app.tasks.catalogue import choose


@pytest.fixture
def mine(home):
    return shutil.copytree(find_model("letters"), home / "models" / "mine")


def edit_card(folder, **changes):
    card = json.loads((folder / "model.json").read_text())
    (folder / "model.json").write_text(json.dumps({**card, **changes}))


def test_shipped_models_credit_every_source():
    for model in list_models():
        assert model.card.data or not model.card.labels
        assert all(source["credit"] and source["licence"] for source in model.card.data)


def test_own_models_are_found_by_name_and_by_folder(mine):
    assert find_model("mine") == find_model(str(mine)) == mine
    with pytest.raises(UserError, match=r"one of: .*letters.*mine"):
        find_model("nothing")
    with pytest.raises(UserError, match="a model for letters"):
        choose(Settings(), "digits", "mine")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"format_version": 99}, "newer"),
        ({"labels": 3}, "damaged"),
        ({"labels": ["A", "none"]}, "damaged"),
        ({"settings": {}}, "damaged"),
    ],
)
def test_a_bad_card_is_refused(mine, weights, changes, cause):
    edit_card(mine, **changes)
    with pytest.raises(UserError, match=cause):
        choose(Settings(), model="mine").load()


def test_damaged_weights_are_refused(mine):
    (mine / "msdcnn.onnx").write_bytes(b"cut")
    with pytest.raises(UserError, match=r"msdcnn\.onnx"):
        choose(Settings(), model="mine").load()


def test_saving_replaces_a_model_but_nothing_else(mine):
    card = read_card(mine)
    write_model(mine, card, {"new.onnx": b"1"})
    assert sorted(path.name for path in mine.parent.rglob("*")) == [
        "mine",
        "model.json",
        "new.onnx",
    ]
    (mine / "notes.txt").touch()
    with pytest.raises(UserError, match="other files"):
        write_model(mine, card, {})
    assert (mine / "notes.txt").exists()
