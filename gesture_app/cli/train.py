"""`gesture-app train`."""

import argparse

from gesture_app.cli.console import emit, load_settings, progress_bars, tell
from gesture_app.training.recipe_files import find_recipe, task_for
from gesture_app.training.run import read_data, train_model


def run(args: argparse.Namespace) -> int:
    recipe = find_recipe(args.recipe)
    task, settings = task_for(recipe, args.task), load_settings(args)
    with progress_bars() as progress:
        data = read_data([args.data, *args.add], args.validation, task, progress)
        outcome = train_model(recipe, task, data, args.out, settings, progress)
    for line in outcome.skipped:
        tell(f"Skipped {line}")
    emit("\n".join([f"Saved {args.out}: {', '.join(outcome.card.all_labels)}", *outcome.summary]))
    return 0
