"""`gesture-app evaluate`."""

import argparse

from gesture_app.cli.console import chosen_task, emit, progress_bars
from gesture_app.core.storage import write_atomically
from gesture_app.models.card import read_card
from gesture_app.training.datasets import read_dataset
from gesture_app.training.evaluation import evaluate
from gesture_app.training.report import html_report, summary_lines


def run(args: argparse.Namespace) -> int:
    choice = chosen_task(args)
    with progress_bars() as progress:
        evaluation = evaluate(choice, read_dataset(args.data, choice.task, progress), progress)
    emit(evaluation.to_json() if args.json else "\n".join(summary_lines(evaluation)))
    if args.report:
        title = f"{choice.folder.resolve().name} on {args.data.resolve().name}"
        results = evaluation.results(f"all of {args.data.resolve().name}")
        search = read_card(choice.folder).settings.get("search", {}).get("history", ())
        page = html_report(title, results, summary_lines(evaluation), search)
        write_atomically(args.report, page)
    return 0
