"""Who made each data set, and on what terms, for a model's card."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from gesture_app.core.paths import shipped_dir
from gesture_app.models.card import read_card
from gesture_app.models.library import find_model
from gesture_app.models.signs import SPOTTER
from gesture_app.training.datasets import Sample


def credit_sources(samples: Sequence[Sample]) -> list[dict[str, Any]]:
    counts = Counter(sample.collection for sample in samples)
    return [
        {"name": _name(folder.resolve()), "samples": count, **_terms(folder)}
        for folder, count in sorted(counts.items())
    ]


def borrowed_spotter() -> tuple[dict[str, bytes], list[dict[str, Any]]]:
    """The shipped spotter with its credits. Signs start and end alike in any vocabulary."""
    folder = find_model("signs")
    credits = [{**source, "for": "the spotter"} for source in read_card(folder).data]
    return {SPOTTER: (folder / SPOTTER).read_bytes()}, credits


def _name(folder: Path) -> str:
    return folder.parent.name if folder.name == "train" else folder.name


def _terms(folder: Path) -> dict[str, str]:
    """A public set is known by the author whom its SOURCE.md names. Others state their licence."""
    notes = filter(Path.is_file, (folder / "SOURCE.md", folder.resolve().parent / "SOURCE.md"))
    text = next((note.read_text("utf-8", errors="replace") for note in notes), "")
    known = json.loads((shipped_dir("trained") / "sources.json").read_text("utf-8"))
    for author, terms in known.items():
        if author in text:
            return dict(terms)
    stated = (line.partition("Licence:")[2].strip() for line in text.splitlines())
    return {"credit": "", "licence": next(filter(None, stated), "not stated")}
