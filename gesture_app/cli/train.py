"""`gesture-app train`."""

import argparse
from dataclasses import replace

from gesture_app.cli.console import emit, load_settings, progress_bars, tell
from gesture_app.core.errors import UserError
from gesture_app.models.card import check_destination, write_card, write_model
from gesture_app.tasks.catalogue import TaskChoice
from gesture_app.training.datasets import read_dataset
from gesture_app.training.evaluation import evaluate
from gesture_app.training.job import Job
from gesture_app.training.recipes import RECIPES
from gesture_app.training.report import summary_lines


def run(args: argparse.Namespace) -> int:
    task = args.recipe
    if args.task not in ("", task):
        raise UserError(f"The recipe {args.recipe} trains {task}. Use the recipe {args.task}.")
    settings = load_settings(args)
    validation = read_dataset(args.validation) if args.validation else []
    kept_back = {sample.path.resolve() for sample in validation}
    found = [sample for folder in (args.data, *args.add) for sample in read_dataset(folder)]
    samples = [s for s in found if s.for_training and s.path.resolve() not in kept_back]
    if not samples:
        raise UserError(
            "All of the data is in --validation or marked for testing. Give more to train on."
        )
    check_destination(args.out)

    with progress_bars() as progress:
        job = Job(args.recipe, task, samples, settings.weights_dir, progress)
        card, files, skipped = RECIPES[args.recipe](job)
        write_model(args.out, card, files)
        for line in skipped:
            tell(f"Skipped {line}")
        emit(f"Saved {args.out}: {', '.join(card.labels)}")
        if "accuracy" in (held := card.validation):
            emit(f"Held out {held['split']}: {held['accuracy']:.1%} of {held['samples']} samples")
        if validation:
            scored = evaluate(TaskChoice(task, args.out, settings), validation, progress)
            figures = {name: scored.to_json()[name] for name in ("samples", "accuracy", "by_group")}
            split = f"separate data, {args.validation.resolve().name}"
            write_card(
                args.out, replace(card, validation={"split": split, **figures, "held_out": held})
            )
            emit("\n".join(summary_lines(scored)))
    return 0
