"""Results as CSV, JSON and SRT."""

import json
from collections.abc import Sequence

from gesture_app.core.subtitles import cues_of, srt_text
from gesture_app.core.tables import csv_text
from gesture_app.live.batch import FileResult

_COLUMNS = ("file", "text", "kind", "label", "confidence", "sure", "start_s", "end_s", "error")


def to_json(results: Sequence[FileResult]) -> str:
    return json.dumps([result.to_json() for result in results], indent=2) + "\n"


def to_srt(result: FileResult) -> str:
    """Empty unless it is a video in which something was signed."""
    return srt_text(cues_of(result.findings))


def to_csv(results: Sequence[FileResult]) -> str:
    """A row for each finding, or one for a file that has none."""
    files = (result.to_json() for result in results)
    return csv_text(_COLUMNS, ({**f, **found} for f in files for found in f["findings"] or [{}]))
