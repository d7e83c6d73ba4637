"""Choosing what to train on, and seeing what it holds."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from gesture_app.media.takes import takes_dir
from gesture_app.training.datasets import Sample, read_dataset
from gesture_app.ui.background import Background
from gesture_app.ui.samples_view import SamplesView
from gesture_app.ui.widgets import announce, button, column, flush, label, row

_NO_TAKES = "You have no takes for this task yet. Record some under Teach, or choose a folder."


class DataPicker(QWidget):
    """`path` is None until data has been read and found good."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.path: Path | None = None
        self._wanted: Path | None = None
        self._task = ""
        self.summary = label(
            "A folder holds one folder of pictures or clips for each label.", "muted", wrap=True
        )
        self.labels = SamplesView("Labels in the data", 44, 3)
        self.reader = Background(self)
        self.reader.yielded.connect(self._show)
        self.reader.ended.connect(self._on_end)
        sources = row(
            button("My takes", lambda: self.choose(takes_dir())),
            button("A folder…", self._ask_for_folder),
            button("A zip file…", self._ask_for_zip),
        )
        layout = column(sources, self.summary, self.labels)
        self.setLayout(flush(layout))

    def set_task(self, task: str) -> None:
        self._task = task
        if self._wanted == takes_dir():  # each take was made for one task
            self.choose(self._wanted)

    def choose(self, path: Path) -> None:
        self.path, self._wanted, task = None, path, self._task
        self.summary.setText("Reading…")
        self.labels.show_rows([])

        def read(check: Callable[..., None]) -> Iterator[list[Sample]]:
            yield read_dataset(path, task, check)

        self.reader.start(read)
        self.changed.emit()

    def close_down(self) -> None:
        self.reader.cancel()
        self.labels.loader.cancel()

    def _show(self, samples: list[Sample]) -> None:
        by_label = defaultdict(list)
        for sample in samples:
            by_label[sample.label].append(sample)
        counts = {name: len({s.take or s for s in members}) for name, members in by_label.items()}
        self.labels.show_rows(
            [
                (f"{name}: {counts[name]}", [s.path for s in by_label[name]])
                for name in sorted(counts)
            ]
        )
        self.path = self._wanted
        assert self.path
        self._tell(f"{self.path.name}: {len(counts)} labels, {sum(counts.values())} samples")

    def _on_end(self, problem: str) -> None:
        if problem:
            self._tell(_NO_TAKES if self._wanted == takes_dir() else problem)

    def _tell(self, words: str) -> None:
        self.summary.setText(words)
        announce(self, words)
        self.changed.emit()

    def _ask_for_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Choose a folder of labelled folders"):
            self.choose(Path(folder))

    def _ask_for_zip(self) -> None:
        path, _ = QFileDialog.getOpenFileName(self, "Choose a zip file", "", "Zip (*.zip *.ZIP)")
        if path:
            self.choose(Path(path))
