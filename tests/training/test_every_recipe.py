"""Every recipe is trained, saved, and loaded in a new process, which must give the same answers."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest

from gesture_app.core.progress import Watcher, silent
from gesture_app.core.settings import Settings
from gesture_app.models.exchange import export_model, import_model
from gesture_app.tasks.catalogue import check_model
from gesture_app.training import handshapes, letter_sequence, signs
from gesture_app.training.datasets import read_dataset
from gesture_app.training.recipes import RECIPES
from gesture_app.training.run import Data, train_model

ELSEWHERE = """
import json, sys
from gesture_app.core.settings import Settings
from gesture_app.media.reading import open_media
from gesture_app.tasks.answers import answer
from gesture_app.tasks.catalogue import choose
from pathlib import Path
for line in sys.stdin:
    folder, paths = json.loads(line)
    task = choose(Settings(), model=folder).load()
    best = [answer(task, open_media(Path(path))).findings[0] for path in paths]
    assert not {"torch", "sklearn"} & set(sys.modules)
    print(json.dumps([(found.label, found.confidence) for found in best]), flush=True)
"""


@pytest.fixture(scope="module")
def elsewhere():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", ELSEWHERE], **pipes) as process:

        def answers(folder, paths):
            print(json.dumps([str(folder), paths]), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield answers


@pytest.fixture(scope="module")
def data_for(data):
    def some(folder, labels, count, step=1):
        found = read_dataset(data / folder)
        of_each = [[s for s in found if s.label == label][::step][: count + 1] for label in labels]
        return Data([s for each in of_each for s in each[:-1]], [each[-1] for each in of_each])

    return {
        "letters": some("handshapes/train/massey", "ALW", 8, step=7),
        "digits": some("handshapes/train/massey", "135", 4, step=7),
        "image": some("vehicles/zenodo-tiny/train", ["bike", "car"], 5, step=9),
        "gender": some("faces/london", ["man", "woman"], 5, step=2),
        "signs": some("signs/wlasl100/train", ["book", "drink"], 4),
        "palm": some("palms/11k-hands", ["0000008_left", "0000010_right"], 1),
        "gait": some("gait/ewalk", ["angry", "sad"], 4),
    }


def brief(stage, **most):
    return stage and {**stage, **{name: value for name, value in most.items() if name in stage}}


@pytest.mark.parametrize("name", RECIPES)
def test_a_recipe_gives_the_same_answers_in_a_new_process(
    name, data_for, elsewhere, tmp_path, monkeypatch
):
    monkeypatch.setattr(handshapes, "_STEP_RANGE", {"geometry": (60, 60), "msdcnn": (4, 4)})
    monkeypatch.setattr(signs, "_STEP_RANGE", (10, 10))
    monkeypatch.setattr(signs, "_MEMBERS", 1)
    monkeypatch.setattr(letter_sequence, "_MOST_STREAMS", 64)
    monkeypatch.setattr(letter_sequence, "_MOST_STEPS", 4)
    recipe = RECIPES[name]
    recipe = replace(
        recipe,
        selection=brief(recipe.selection, evaluations=50),
        classifier=brief(recipe.classifier, batch=8, epochs=1),
        search=brief(recipe.search, evaluations=5, population=4),
    )
    task, points = recipe.tasks[0], []
    outcome = train_model(
        recipe, task, data_for[task], tmp_path / "m", Settings(), Watcher(silent, points.append)
    )
    assert outcome.card.recipe == name and (points or task == "palm")
    export_model(tmp_path / "m", tmp_path / "m.gesture-model")
    rows = outcome.results.rows
    again = elsewhere(
        import_model(tmp_path / "m.gesture-model", check_model), [row.path for row in rows]
    )
    assert [label for label, _ in again] == [row.answer for row in rows]
    assert [share for _, share in again] == pytest.approx(
        [row.chances[row.answer] for row in rows], abs=0.02
    )
    if task in ("letters", "digits", "palm"):
        assert outcome.results.accuracy >= 2 / 3
