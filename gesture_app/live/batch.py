"""Classifying many files, for the Files tab and `classify`."""

import contextlib
import threading
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from gesture_app.core.errors import CancelledError, explain
from gesture_app.core.finding import NONE, WORD, WRITTEN, Finding
from gesture_app.core.frame import Frame
from gesture_app.core.progress import Progress, silent
from gesture_app.core.workers import CORES, map_on_cores
from gesture_app.live.annotate import AnnotatedCopy, annotate
from gesture_app.media.files import expand
from gesture_app.media.images import TEXT_SIDE_PX, WORKING_SIDE_PX, from_jpeg, read_image, to_jpeg
from gesture_app.media.reading import open_media
from gesture_app.media.videos import Clip
from gesture_app.tasks.answers import answer
from gesture_app.tasks.catalogue import TaskChoice
from gesture_app.tasks.protocol import Reading, Task
from gesture_app.tasks.transcript import Transcript

READING = "Reading files"
_STEPS_PER_FILE = 100


@dataclass
class FileResult:
    """A photo keeps its `reading`; a video, a marked `key_frame_jpeg` of its first finding."""

    path: Path
    text: str = ""
    findings: list[Finding] = field(default_factory=list)
    note: str = ""
    error: str = ""
    reading: Reading | None = None
    key_frame_jpeg: bytes = b""

    def to_json(self) -> dict[str, Any]:
        findings = [finding.to_json() for finding in self.findings]
        remarks = {name: getattr(self, name) for name in ("note", "error") if getattr(self, name)}
        return {"file": str(self.path), "text": self.text, "findings": findings, **remarks}

    def picture(self) -> Frame | None:
        """Photos are decoded again, so that thousands of results stay small."""
        if self.error:
            return None
        return read_image(self.path) if self.reading else Frame(from_jpeg(self.key_frame_jpeg))

    @property
    def confidence(self) -> float | None:
        words = [found.confidence for found in self.findings if found.kind == WORD]
        if self.note and not self.text:
            return None
        return min(words or [found.confidence for found in self.findings[:1]], default=None)

    @property
    def summary(self) -> str:
        if said := self.error or self.text or self.note:
            return said
        if not self.findings:
            return "Nothing was recognised"
        best = self.findings[0]
        return (
            f"A hand, but no {best.kind}"
            if best.label == NONE
            else f"Not sure: perhaps {best.label}"
        )


class Batch:
    """Reads files on every core and yields results in order. One that fails stops no other."""

    def __init__(
        self, choice: TaskChoice, annotate_dir: Path | None = None, progress: Progress = silent
    ) -> None:
        self._choice, self._annotate_dir, self._progress = choice, annotate_dir, progress
        self._cancelled = threading.Event()
        self._counting = threading.Lock()
        self._done = self._total = 0

    def cancel(self) -> None:
        """From any thread. `results` then raises `CancelledError`."""
        self._cancelled.set()

    def results(self, paths: Sequence[Path]) -> Generator[FileResult, None, None]:
        files = expand(paths)
        self._total = len(files) * _STEPS_PER_FILE
        self._choice.fetch_weights(self._report)
        threads = max(1, CORES // len(files))
        results = map_on_cores(lambda: self._choice.load(threads), self._read, files, self.cancel)
        with contextlib.closing(results):
            yield from results

    def _report(self, stage: str, done: int, total: int) -> None:
        if self._cancelled.is_set():
            raise CancelledError
        self._progress(stage, done, total)

    def _advance(self, steps: int) -> None:
        with self._counting:
            self._done += steps
            self._report(READING, self._done, self._total)

    def _read(self, task: Task, path: Path) -> FileResult:
        result, copy, caption, counted = FileResult(path), None, Transcript(), 0

        has_found = False

        def on_frame(frame: Frame, reading: Reading) -> None:
            nonlocal counted, has_found
            if not isinstance(media, Clip):
                result.reading = replace(reading, guesses=reading.shown)
            else:
                share = min(1.0, frame.time_s * media.fps / max(media.frame_count, 1))
                steps = int(share * _STEPS_PER_FILE) - counted
                counted += steps
                self._advance(steps)
                if not has_found and (reading.committed or not result.key_frame_jpeg):
                    result.key_frame_jpeg = to_jpeg(annotate(frame, reading))
            for found in reading.committed:
                if found.kind in WRITTEN:
                    caption.commit(found)
                has_found = True
            if copy:
                copy.add(annotate(frame, reading, caption.text))

        self._advance(0)
        try:
            media = open_media(
                path, TEXT_SIDE_PX if self._choice.task == "text" else WORKING_SIDE_PX
            )
            if self._annotate_dir:
                fps = media.fps if isinstance(media, Clip) else None
                copy = AnnotatedCopy(self._annotate_dir, path, fps)
            result.text, result.findings, result.note = answer(task, media, on_frame)
            if copy:
                copy.keep()
        except CancelledError:
            raise
        except Exception as error:
            result.error = explain(error)
        finally:
            if copy:
                copy.close()
        self._advance(_STEPS_PER_FILE - counted)
        return result
