"""Several recipes on one split."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from gesture_app.core.errors import UserError
from gesture_app.core.progress import Progress
from gesture_app.core.settings import Settings
from gesture_app.core.tables import csv_text
from gesture_app.training.charts import convergence_chart, roc_chart
from gesture_app.training.recipes import Recipe
from gesture_app.training.report import RATE_HEADINGS, html_list, html_page, html_table
from gesture_app.training.results import Results
from gesture_app.training.run import Data, train_model
from gesture_app.training.splits import apart_from, hold_out

HEADINGS = ("Recipe", "Accuracy", *RATE_HEADINGS, "Features", "Training, s", "A sample, ms")
_COLUMNS = (
    "recipe accuracy sensitivity precision specificity f_measure features training_s "
    "ms_per_sample samples error"
).split()


class Entry(NamedTuple):
    """One recipe's outcome; or its `error`, with no rows of results."""

    recipe: str
    results: Results
    features: int | None = None
    training_s: float | None = None
    ms_per_sample: float | None = None
    search: Sequence[float] = ()
    error: str = ""

    @classmethod
    def from_message(cls, message: Sequence[Any]) -> "Entry":
        return cls(message[0], Results.from_json(message[1]), *message[2:])

    def to_message(self) -> list[Any]:
        return [self.recipe, self.results.to_json(), *self[2:]]

    def to_json(self) -> dict[str, Any]:
        shares = (self.results.accuracy, *self.results.mean_rates)
        rates = [None if self.error else round(share, 4) for share in shares]
        figures = self.features, self.training_s, self.ms_per_sample, len(self.results.rows)
        return dict(zip(_COLUMNS, (self.recipe, *rates, *figures, self.error), strict=True))

    def cells(self) -> list[str]:
        values = list(self.to_json().values())
        shares = ["" if share is None else f"{share:.1%}" for share in values[1:6]]
        return [self.recipe, *shares, *("" if v is None else f"{v:g}" for v in values[6:9])]


def compare(
    recipes: Sequence[Recipe], task: str, data: Data, settings: Settings, progress: Progress
) -> list[Entry]:
    """Best first. One that fails stops no other. Without validation data, a part is held out."""
    if not data.validation:
        held, how = hold_out(data.samples)
        data = Data(apart_from(held, data.samples), [s for s in data.samples if s in held], how)
    entries = []
    for recipe in recipes:

        def report(stage: str, done: int, total: int, name: str = recipe.name) -> None:
            progress(f"{name}: {stage}", done, total)

        try:
            with tempfile.TemporaryDirectory() as scratch:
                card, results, *_ = train_model(
                    recipe, task, data, Path(scratch, "model"), settings, report
                )
        except UserError as error:
            entries.append(Entry(recipe.name, Results(data.split, []), error=str(error)))
            continue
        facts = card.settings
        timing = facts["training_s"], card.validation.get("ms_per_sample")
        search = facts.get("search", {}).get("history", ())
        entries.append(Entry(recipe.name, results, facts.get("feature_count"), *timing, search))
    return sorted(entries, key=lambda entry: (bool(entry.error), -entry.results.accuracy))


def notes_on(entries: Sequence[Entry]) -> list[str]:
    counts = sorted({len(entry.results.rows) for entry in entries if not entry.error})
    lines = [f"Split: {entries[0].results.split}; {' or '.join(map(str, counts)) or 'no'} samples."]
    lines.append("Rates are one label against the rest, averaged over the labels.")
    lines.append("Training time includes any features that were not yet cached.")
    return lines + [f"{entry.recipe} failed: {entry.error}" for entry in entries if entry.error]


def comparison_chart(entries: Sequence[Entry]) -> str:
    curves = {entry.recipe: entry.results.roc() for entry in entries if not entry.error}
    return roc_chart(curves, "ROC, all labels pooled (area)")


def comparison_html(entries: Sequence[Entry]) -> str:
    searches = {entry.recipe: entry.search for entry in entries if entry.search}
    return html_page(
        "Recipes compared",
        html_table(HEADINGS, (entry.cells() for entry in entries)),
        html_list(notes_on(entries)),
        comparison_chart(entries),
        convergence_chart(searches) if searches else "",
    )


def comparison_csv(entries: Sequence[Entry]) -> str:
    return csv_text(_COLUMNS, (entry.to_json() for entry in entries))
