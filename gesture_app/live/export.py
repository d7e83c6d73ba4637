"""Results as CSV and JSON."""

import csv
import io
import json
from collections.abc import Sequence

from gesture_app.live.batch import FileResult

_COLUMNS = ("file", "text", "kind", "label", "confidence", "sure", "start_s", "end_s", "error")


def to_json(results: Sequence[FileResult]) -> str:
    return json.dumps([result.to_json() for result in results], indent=2) + "\n"


def to_csv(results: Sequence[FileResult]) -> str:
    """A row for each finding, or one for a file that has none."""
    text = io.StringIO()
    writer = csv.DictWriter(text, _COLUMNS, extrasaction="ignore")
    writer.writeheader()
    for result in results:
        file = result.to_json()
        for finding in file["findings"] or [{}]:
            writer.writerow({name: _inert(cell) for name, cell in {**file, **finding}.items()})
    return "\ufeff" + text.getvalue()  # the mark makes Excel read it as UTF-8


def _inert(cell: object) -> object:
    """Spreadsheets would run a cell that starts like a formula."""
    if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{cell}"
    return cell
