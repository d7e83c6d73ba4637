"""Both gait recipes on gait/ewalk: each walker held out in turn, and five folds as published."""

import sys

import numpy as np
from scipy.stats import binomtest

from benchmarks.common import DATA, print_machine
from gesture_app.core.progress import silent
from gesture_app.methods.layers import run_layers
from gesture_app.training.datasets import read_dataset
from gesture_app.training.estimators import fit_classifier, fit_preparation
from gesture_app.training.job import Job
from gesture_app.training.recipes import RECIPES
from gesture_app.training.subjects import describe_samples


def main() -> None:
    print_machine()
    clips = read_dataset(DATA / "gait" / "ewalk")
    truth = np.unique([clip.label for clip in clips], return_inverse=True)[1]
    print(f"The commonest label: {np.bincount(truth).max() / len(truth):.1%}, balanced 25.0%")
    protocols = {
        "by walker": np.array([clip.signer for clip in clips]),
        "five folds": np.random.default_rng(0).permutation(len(clips)) % 5,
    }
    for recipe in (RECIPES[name] for name in sys.argv[1:] or ("gait-pose", "gait-texture")):
        rows = describe_samples(Job(recipe, "gait", clips), clips)
        places = np.array([clips.index(sample) for sample in rows.samples])
        x = rows.features[rows.plain]
        for name, folds in protocols.items():
            answers = np.full(len(clips), -1)  # a clip that is refused counts as wrong
            for held in (folds[places] == fold for fold in np.unique(folds)):
                layers = fit_preparation(recipe, x[~held], truth[places[~held]])
                ready = run_layers(layers, x)
                fitted = fit_classifier(
                    recipe.classifier, ready[~held], truth[places[~held]], "", silent
                )
                answers[places[held]] = fitted.scores(ready[held]).argmax(axis=1)
            right = answers == truth
            low, high = binomtest(int(right.sum()), len(right)).proportion_ci(method="wilson")
            balanced = np.mean([right[truth == label].mean() for label in np.unique(truth)])
            print(
                f"{recipe.name}, {name}: {right.mean():.1%} (95% interval {low:.0%} to "
                f"{high:.0%}), "
                f"balanced {balanced:.1%}; {len(rows.skipped)} of {len(clips)} refused",
                flush=True,
            )
        print(*rows.skipped, sep="\n")


if __name__ == "__main__":
    main()
