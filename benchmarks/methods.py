"""The published methods on equal terms. Name the parts to run, or none for all."""

import sys
import time
from dataclasses import replace

import numpy as np

from benchmarks.common import DATA, print_machine
from gesture_app.core.labels import gloss_of
from gesture_app.core.paths import shipped_dir
from gesture_app.core.progress import silent
from gesture_app.core.settings import Settings
from gesture_app.methods.layers import run_layers
from gesture_app.tasks.catalogue import choose
from gesture_app.training.comparison import HEADINGS, compare
from gesture_app.training.datasets import read_dataset
from gesture_app.training.estimators import fit_classifier, fit_preparation
from gesture_app.training.evaluation import evaluate
from gesture_app.training.job import Job
from gesture_app.training.recipes import RECIPES, stage
from gesture_app.training.run import Data, train_model
from gesture_app.training.subjects import describe_samples

STILL = set("ABCDEFGHIKLMNOPQRSTUVWXY")
TABLE = [
    f"{f}-{c}"
    for f in ("krawtchouk", "dct", "combined", "dwt")
    for c in ("mlp", "rbf", "klms-gaussian", "klms-rbf")
]


def rank(title, names, task, data):
    print(
        f"\n{title}: {len(data.samples)} to learn, {len(data.validation)} to "
        f"score\n{' | '.join(HEADINGS)}"
    )
    for name in names:
        [entry] = compare([RECIPES[name]], task, data, Settings(), silent)
        print(" | ".join([*entry.cells(), entry.error]), flush=True)


def massey_splits():
    photos = [s for s in read_dataset(DATA / "handshapes/train/massey") if s.label in STILL]
    is_held = np.random.default_rng(0).random(len(photos)) < 0.25
    at_random = [
        [s for s, held in zip(photos, is_held, strict=True) if held == side] for side in (0, 1)
    ]
    by_signer = [
        [s for s in photos if (s.signer in ("s03", "s04", "s05")) == side] for side in (0, 1)
    ]
    return {"massey, at random": Data(*at_random), "massey, by signer": Data(*by_signer)}


def table():
    for title, data in massey_splits().items():
        rank(title, [*TABLE, "dwt-klms-rbf-ga", "dct-klms-rbf-ga"], "letters", data)


def hands():
    names = ["msdcnn", "msdcnn-vgg16", "tiger-elm", "letters"]
    rank("massey, by signer", names, "letters", massey_splits()["massey, by signer"])


def objects_and_faces():
    def part(name, count):
        faces = read_dataset(DATA / "faces/utkface" / name)
        of_each = ([s for s in faces if s.label == label] for label in ("man", "woman"))
        spread = [m[i] for m in of_each for i in np.linspace(0, len(m) - 1, count).astype(int)]
        return read_dataset(DATA / "vehicles/zenodo-tiny" / name) + spread

    return Data(part("train", 130), part("validation", 50), "separate data, validation")


def objects():
    names = [name for name in RECIPES if name.startswith("sift-")] + ["deep-svm-lasso", "image"]
    rank("vehicles and faces", names, "image", objects_and_faces())


def ship_image():
    """Rebuilds trained/image. It runs only when named."""
    out = shipped_dir("trained") / "image"
    print(
        train_model(RECIPES["image"], "image", objects_and_faces(), out, Settings(), silent).summary
    )


def selectors():
    """On 2,000 of the deep features of 1,000 of those pictures, with least squares after."""
    data, recipe = objects_and_faces(), RECIPES["image"]
    columns = np.linspace(0, 4351, 2000).astype(int)
    parts = []
    for samples in (data.samples, data.validation):
        rows = describe_samples(Job(recipe, "image", samples), samples)
        classes = np.unique([sample.label for sample in rows.samples], return_inverse=True)[1]
        kept = np.linspace(0, len(classes) - 1, min(1000, len(classes))).astype(int)
        parts += [rows.features[kept][:, columns], classes[kept]]
    x, classes, unseen, truth = parts
    for name in ("", "genetic", "tiger", "coyote", "svm"):
        began_s = time.perf_counter()
        layers = fit_preparation(
            replace(recipe, selection=name and stage("selection", name)), x, classes
        )
        took_s, chosen = time.perf_counter() - began_s, run_layers(layers, x)
        fitted = fit_classifier(recipe.classifier, chosen, classes, "", silent)
        right = (fitted.scores(run_layers(layers, unseen)).argmax(axis=1) == truth).mean()
        print(
            f"{name or 'no selection'}: {chosen.shape[1]} features, {right:.2%}, {took_s:.0f} s",
            flush=True,
        )


def wlasl_subset():
    """Every fourth gloss of wlasl100."""
    clips = read_dataset(DATA / "signs/wlasl100")
    glosses = sorted({clip.label for clip in clips})[::4]
    return Data(
        *([c for c in clips if c.label in glosses and c.for_training == side] for side in (1, 0))
    )


def clips():
    data = wlasl_subset()
    rank("wlasl100, 25 glosses", ["resnet-bilstm", "resnet-bilstm-hho"], "signs", data)
    shipped = choose(Settings(), "signs", only=sorted({gloss_of(s.label) for s in data.samples}))
    print(
        f"The shipped landmark model: {evaluate(shipped, data.validation).results('').accuracy:.1%}"
    )


if __name__ == "__main__":
    print_machine()
    for part in sys.argv[1:] or ("table", "hands", "objects", "selectors", "clips"):
        globals()[part]()
