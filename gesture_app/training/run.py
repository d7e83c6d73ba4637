"""Training from start to end, for the Train tab and for `train` alike."""

import importlib
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from gesture_app.core.errors import UserError
from gesture_app.core.progress import Progress
from gesture_app.core.settings import Settings
from gesture_app.models.card import Card, check_destination, write_card, write_model
from gesture_app.runtime.network import cpu_name
from gesture_app.tasks.catalogue import TaskChoice
from gesture_app.training.datasets import Sample, read_dataset
from gesture_app.training.evaluation import evaluate, time_per_sample
from gesture_app.training.job import Job, Trained
from gesture_app.training.recipes import Recipe
from gesture_app.training.report import summary_lines
from gesture_app.training.results import Results


class Data(NamedTuple):
    """`split` says where `validation` came from. It is only ever scored."""

    samples: list[Sample]
    validation: list[Sample]
    split: str = ""


class Outcome(NamedTuple):
    """`results` are on the validation data if there was any, and otherwise on held-out samples."""

    card: Card
    results: Results
    summary: list[str]
    skipped: list[str]


def read_data(
    folders: Sequence[Path], validation: Path | None, task: str, progress: Progress
) -> Data:
    scored = read_dataset(validation, task, progress) if validation else []
    kept_back = {sample.path.resolve() for sample in scored}
    found = [sample for folder in folders for sample in read_dataset(folder, task, progress)]
    samples = [s for s in found if s.for_training and s.path.resolve() not in kept_back]
    if not samples:
        raise UserError(
            "All of the data is in --validation or marked for testing. Give more to train on."
        )
    return Data(
        samples, scored, f"separate data, {validation.resolve().name}" if validation else ""
    )


def train_model(
    recipe: Recipe, task: str, data: Data, out: Path, settings: Settings, progress: Progress
) -> Outcome:
    check_destination(out)
    began_s = time.monotonic()
    module, _, function = recipe.trainer.rpartition(".")
    trainer = getattr(importlib.import_module(f"gesture_app.training.{module}"), function)
    trained: Trained = trainer(Job(recipe, task, data.samples, settings.weights_dir, progress))
    card, results = trained.card, trained.results
    card.settings["training_s"] = round(time.monotonic() - began_s, 1)
    write_model(out, card, trained.files)

    choice, figures = TaskChoice(task, out, settings), card.validation
    summary = [f"Held out {results.split}: {results.accuracy:.1%} of {len(results.rows)} samples"]
    summary *= bool(results.rows)
    if data.validation:
        evaluation = evaluate(choice, data.validation, progress)
        results = evaluation.results(data.split)
        figures = {**results.figures(), "held_out": figures}
        if by_group := evaluation.to_json()["by_group"]:
            figures["by_group"] = by_group
        summary += summary_lines(evaluation)
    progress("Timing", 0, 1)
    if ms := time_per_sample(choice, data.validation or data.samples):
        figures = {**figures, "ms_per_sample": ms, "timed_on": cpu_name()}
    card = replace(card, validation=figures)
    write_card(out, card)
    return Outcome(card, results, summary, trained.skipped)
