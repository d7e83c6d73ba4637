"""Who made each data set, and on what terms, for a model's card."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from gesture_app.core.paths import shipped_dir
from gesture_app.training.datasets import Sample


def credit_sources(samples: Sequence[Sample]) -> list[dict[str, Any]]:
    counts = Counter(sample.collection for sample in samples)
    return [
        {"name": folder.resolve().name, "samples": count, **_terms(folder)}
        for folder, count in sorted(counts.items())
    ]


def _terms(folder: Path) -> dict[str, str]:
    """A public set is known by the author whom its SOURCE.md names. Others state their licence."""
    note = folder / "SOURCE.md"
    text = note.read_text("utf-8", errors="replace") if note.is_file() else ""
    known = json.loads((shipped_dir("trained") / "sources.json").read_text("utf-8"))
    for author, terms in known.items():
        if author in text:
            return dict(terms)
    stated = (line.partition("Licence:")[2].strip() for line in text.splitlines())
    return {"credit": "", "licence": next(filter(None, stated), "not stated")}
