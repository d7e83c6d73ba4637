"""`gesture-app models`."""

import argparse
from dataclasses import asdict
from pathlib import Path

from gesture_app.cli.console import emit, printable, tell
from gesture_app.models.exchange import export_model, import_model
from gesture_app.models.library import find_model, list_models, own_models_dir
from gesture_app.tasks.catalogue import check_model


def run(args: argparse.Namespace) -> int:
    if args.export:
        export_model(find_model(args.export[0]), Path(args.export[1]))
        tell(f"Saved {args.export[1]}")
        return 0
    if args.imported:
        tell(f"Imported as “{import_model(args.imported, check_model).name}”")
    for model in list_models():
        if args.json:
            card = asdict(model.card) if model.card else {"error": model.problem}
            card.pop("mean_shapes", None)
            emit(
                {"name": model.name, "folder": str(model.folder), "shipped": model.shipped, **card}
            )
        else:
            emit(printable(f"{model.name}: {model.description}"))
    if not args.json:
        emit(f"Your own models are listed from {own_models_dir()}")
    return 0
