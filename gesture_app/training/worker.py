"""The child process in which the Train tab trains and compares."""

import os
import sys
import time
from pathlib import Path

from gesture_app.core.children import Message, Send, serve
from gesture_app.core.progress import Watcher
from gesture_app.core.settings import Settings
from gesture_app.training.comparison import compare
from gesture_app.training.recipe_files import find_recipe
from gesture_app.training.run import read_data, train_model

_REPORT_EVERY_S = 0.1


def work(request: Message, send: Send) -> None:
    """With `out` it trains the one recipe; without, it compares them."""
    if sys.platform != "win32":
        os.nice(15)  # live recognition comes first
    told = "", 0.0

    def report(stage: str, done: int, total: int) -> None:
        nonlocal told
        if stage != told[0] or time.monotonic() - told[1] > _REPORT_EVERY_S:
            told = stage, time.monotonic()
            send({"progress": [stage, done, total]})

    progress = Watcher(report, lambda point: send({"point": point}))
    task, settings = request["task"], Settings(weights_dir=request["weights_dir"])
    recipes = [find_recipe(name) for name in request["recipes"]]
    data = read_data([Path(request["data"])], None, task, progress)
    if "out" not in request:
        send(
            {"compared": [e.to_message() for e in compare(recipes, task, data, settings, progress)]}
        )
        return
    outcome = train_model(recipes[0], task, data, Path(request["out"]), settings, progress)
    search = outcome.card.settings.get("search", {}).get("history", [])
    send({"trained": outcome.results.to_json(), "skipped": outcome.skipped, "search": search})


if __name__ == "__main__":
    serve(work)
