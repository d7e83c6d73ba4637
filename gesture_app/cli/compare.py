"""`gesture-app compare`."""

import argparse

from gesture_app.cli.console import emit, load_settings, progress_bars, tell
from gesture_app.core.errors import UserError
from gesture_app.core.storage import check_writable, write_atomically
from gesture_app.training import comparison
from gesture_app.training.recipe_files import find_recipe, task_for
from gesture_app.training.run import read_data


def run(args: argparse.Namespace) -> int:
    recipes = [find_recipe(name) for name in dict.fromkeys(args.recipes)]
    shared = [task for task in recipes[0].tasks if all(task in r.tasks for r in recipes)]
    if not (args.task or shared):
        raise UserError("These recipes train different tasks. Compare those of one task.")
    task = args.task or shared[0]
    for recipe in recipes:
        task_for(recipe, task)
    if args.report:
        check_writable(args.report)
    with progress_bars() as progress:
        data = read_data([args.data], args.validation, task, progress)
        entries = comparison.compare(recipes, task, data, load_settings(args), progress)
    if args.json:
        for entry in entries:
            emit(entry.to_json())
    else:
        table = [comparison.HEADINGS, *(entry.cells() for entry in entries)]
        first, *widths = (max(map(len, column)) for column in zip(*table, strict=True))
        for name, *cells in table:
            emit("  ".join([name.ljust(first), *map(str.rjust, cells, widths)]))
    tell("\n".join([f"Task: {task}.", *comparison.notes_on(entries)]))
    if args.report:
        is_csv = args.report.suffix.lower() == ".csv"
        page = args.report.with_suffix(".html") if is_csv else args.report
        write_atomically(page, comparison.comparison_html(entries))
        write_atomically(
            args.report if is_csv else page.with_suffix(".csv"), comparison.comparison_csv(entries)
        )
    return int(any(entry.error for entry in entries))
