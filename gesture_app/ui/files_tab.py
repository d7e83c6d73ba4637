"""The Files tab."""

import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtWidgets import (
    QFileDialog,
    QHeaderView,
    QProgressBar,
    QStackedWidget,
    QTableView,
    QWidget,
)

from gesture_app.core.errors import CancelledError, UserError, explain
from gesture_app.core.memory import give_back
from gesture_app.live import export
from gesture_app.live.batch import READING, Batch, FileResult
from gesture_app.speech.phrases import ProgressPhrases
from gesture_app.tasks.protocol import Reading
from gesture_app.ui.controller import Controller
from gesture_app.ui.empty_state import EmptyState
from gesture_app.ui.preview import Preview
from gesture_app.ui.results_table import ResultsModel
from gesture_app.ui.task_choice import TaskBox
from gesture_app.ui.widgets import (
    MEDIA_FILTER,
    STRETCH,
    ask_where_to_save,
    button,
    column,
    label,
    lines_list,
    page_of,
    row,
    style_table,
)


class FilesTab(QWidget):
    _result_ready = Signal(object)
    _progressed = Signal(str, int)
    _finished = Signal(str)

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._running: tuple[Batch, threading.Thread] | None = None
        self._waiting: list[Path] = []
        self._count_before, self._phrases = 0, ProgressPhrases()
        self.model = ResultsModel()
        self._need_results = [
            button("Speak", self._speak, "Ctrl+Return"),
            button("Export CSV…", lambda: self._export("results.csv", export.to_csv), "Ctrl+S"),
            button("Export JSON…", lambda: self._export("results.json", export.to_json)),
            button("Clear", self._clear_results, "Ctrl+L"),
        ]
        self._subtitles = button("Export SRT…", self._export_subtitles)
        toolbar = row(
            button("Add files…", self._ask_for_files, "Ctrl+O", "primary"),
            button("Add a folder…", self._ask_for_folder, "Ctrl+Shift+O"),
            TaskBox(controller),
            STRETCH,
            *self._need_results[:-1],
            self._subtitles,
            self._need_results[-1],
        )
        empty = EmptyState(button("Choose files…", self._ask_for_files))
        empty.say("Drop pictures, videos or folders here", "They are read on this computer alone.")
        self.table, self.preview = self._make_table(), Preview("The chosen file, annotated")
        self.detail = lines_list("The result, line by line")
        self.detail.setMaximumHeight(130)
        both = row(self.table, column(self.preview, self.detail))
        both.setStretch(0, 1)
        both.setStretch(1, 1)
        self._pages = QStackedWidget()
        self._pages.addWidget(empty)
        self._pages.addWidget(page_of(both))
        self.status, self._bar = label(look="muted"), QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._cancel = button("Cancel", self.cancel)
        self.setLayout(column(toolbar, self._pages, row(self.status, self._bar, self._cancel)))

        queued = Qt.ConnectionType.QueuedConnection
        self._result_ready.connect(self._add_result, queued)
        self._progressed.connect(self._show_progress, queued)
        self._finished.connect(self._on_finished, queued)
        self._refresh()

    @property
    def busy(self) -> bool:
        return self._running is not None

    def add(self, paths: Sequence[Path]) -> None:
        self._waiting += paths
        if self._waiting and not self._running:
            self._start()

    def cancel(self, wait: bool = False) -> None:
        self._waiting = []
        if self._running:
            self._running[0].cancel()
            if wait:
                self._running[1].join()

    def _make_table(self) -> QTableView:
        table = QTableView()
        table.setModel(self.model)
        style_table(table, "Results")
        header = table.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(2, QHeaderView.ResizeMode.Fixed)
        table.selectionModel().currentRowChanged.connect(self._show_result)
        return table

    def _start(self) -> None:
        paths, self._waiting = self._waiting, []
        self._count_before, self._phrases = len(self.model.results), ProgressPhrases()
        try:
            batch = Batch(
                self._controller.choice(),
                progress=lambda stage, done, total: self._progressed.emit(
                    stage, 100 * done // max(total, 1)
                ),
            )
        except UserError as error:
            self._controller.failed.emit(str(error))
            return
        worker = threading.Thread(target=self._work, args=(batch, paths), name="gesture-app-files")
        self._running = batch, worker
        worker.start()
        self._show_progress(READING, 0)
        self._refresh()

    def _work(self, batch: Batch, paths: Sequence[Path]) -> None:
        try:
            for result in batch.results(paths):
                self._result_ready.emit(result)
            self._finished.emit("Done.")
        except CancelledError:
            self._finished.emit("Cancelled.")
        except Exception as error:
            self._controller.failed.emit(explain(error))
            self._finished.emit("Stopped.")
        give_back()

    def _show_progress(self, stage: str, percent: int) -> None:
        self.status.setText(f"{stage}…")
        self._bar.setValue(percent)
        if stage != READING:  # a download
            self._controller.teller.tell(self._phrases.update(stage, percent, 100))

    def _add_result(self, result: FileResult) -> None:
        self.model.append(result)
        if len(self.model.results) == 1:
            self._refresh()
            self.table.selectRow(0)

    def _on_finished(self, how: str) -> None:
        self._running = None
        failed = sum(bool(result.error) for result in self.model.results)
        self.status.setText(f"{how} Read: {len(self.model.results) - failed}. Failed: {failed}.")
        results = self.model.results
        is_one = len(results) == self._count_before + 1
        self._controller.inform(results[-1].summary if is_one else self.status.text())
        self._refresh()
        self.add([])

    def _refresh(self) -> None:
        has_results = bool(self.model.results)
        self._pages.setCurrentIndex(int(has_results))
        for each in self._need_results:
            each.setEnabled(has_results)
        self._subtitles.setEnabled(has_results and bool(export.to_srt(self._chosen)))
        self._bar.setVisible(self.busy)
        self._cancel.setVisible(self.busy)

    def _show_result(self, index: QModelIndex) -> None:
        if not index.isValid():
            return
        result = self.model.results[index.row()]
        self._subtitles.setEnabled(bool(export.to_srt(result)))
        self.detail.clear()
        self.detail.addItems(result.summary.splitlines())
        self.preview.show_reading(result.reading or Reading())
        try:
            self.preview.show_frame(result.picture())
        except UserError as error:
            self.preview.show_frame(None)
            self.detail.addItem(str(error))

    @property
    def _chosen(self) -> FileResult:
        return self.model.results[self.table.currentIndex().row()]

    def _speak(self) -> None:
        self._controller.say(self._chosen.summary)

    def _export_subtitles(self) -> None:
        chosen = self._chosen
        self._export(str(chosen.path.with_suffix(".srt")), lambda results: export.to_srt(chosen))

    def _clear_results(self) -> None:
        self.model.clear()
        self.status.clear()
        self._refresh()

    def _export(self, name: str, render: Callable[[Sequence[FileResult]], str]) -> None:
        if path := ask_where_to_save(self, "Export the results", name):
            self._controller.save(path, render(self.model.results))

    def _ask_for_files(self) -> None:
        paths, _ = QFileDialog.getOpenFileNames(self, "Add pictures or videos", "", MEDIA_FILTER)
        self.add([Path(path) for path in paths])

    def _ask_for_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Add a folder"):
            self.add([Path(folder)])
