"""`gesture-app models`."""

import argparse
from dataclasses import asdict

from gesture_app.cli.console import emit
from gesture_app.models.library import list_models, own_models_dir


def run(args: argparse.Namespace) -> int:
    for model in list_models():
        if args.json:
            card = asdict(model.card) if model.card else {"error": model.problem}
            card.pop("mean_shapes", None)
            emit(
                {"name": model.name, "folder": str(model.folder), "shipped": model.shipped, **card}
            )
        else:
            emit(f"{model.name}: {model.description}")
    if not args.json:
        emit(f"Your own models are listed from {own_models_dir()}")
    return 0
