"""Training a model, or comparing recipes, in a child process."""

import time
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QProgressBar,
    QStackedWidget,
    QWidget,
)

from gesture_app.core.children import Message, run_child
from gesture_app.core.errors import UserError
from gesture_app.core.progress import CurvePoint
from gesture_app.models.exchange import folder_for, free_name
from gesture_app.tasks.catalogue import TASKS
from gesture_app.training import comparison
from gesture_app.training.charts import learning_charts
from gesture_app.training.recipe_files import list_recipes
from gesture_app.training.recipes import RECIPES
from gesture_app.training.report import html_report
from gesture_app.training.results import Results
from gesture_app.ui.background import Background
from gesture_app.ui.controller import Controller
from gesture_app.ui.data_picker import DataPicker
from gesture_app.ui.results_view import ChartView, ResultsView
from gesture_app.ui.widgets import (
    STRETCH,
    Choice,
    Table,
    ask_where_to_save,
    button,
    card,
    column,
    label,
    page_of,
    row,
)

_NAME = Qt.ItemDataRole.UserRole
_CURVES, _RESULTS, _COMPARISON = range(3)


class TrainPanel(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._points: list[CurvePoint] = []
        self._stage = "", 0.0, 0
        self._task = ""
        self._out: Path | None = None
        self._trained: tuple[str, Path] | None = None
        self._exports: dict[str, str] = {}
        self.job = Background(self)
        self.job.yielded.connect(self._on_message)
        self.job.ended.connect(self._on_end)

        self.task = Choice("Task to train", lambda task: self._show_recipes())
        self.task.offer(((k.title, n) for n, k in TASKS.items() if n in RECIPES), "image")
        self.data = DataPicker()
        self.data.changed.connect(self._refresh)
        self.recipes = QListWidget()
        self.recipes.setAccessibleName("Recipes. Space ticks one for comparison")
        self.recipes.currentItemChanged.connect(self._refresh)
        self.recipes.itemChanged.connect(self._refresh)
        self._about = label(look="muted", wrap=True)
        self.name = QLineEdit(placeholderText="The model's name")
        self.name.setAccessibleName("The model's name")
        self._train = button("Train", self._start_training, look="primary")
        self._compare = button("Compare ticked", self._start_comparing)
        self._cancel = button("Cancel", self._stop)
        steps = column(
            card("1  Task and data", self.task, self.data),
            card(
                "2  Recipe",
                self.recipes,
                self._about,
                self.name,
                row(self._train, self._compare, self._cancel),
            ),
        )

        self.status, self._bar = (
            label("Choose data, then Train.", "heading", wrap=True),
            QProgressBar(textVisible=False),
        )
        self._bar.setAccessibleName("Training progress")
        self._loss, self._hits = ChartView("Loss curve"), ChartView("Accuracy curve")
        self.results, self.ranking = ResultsView(), Table("Recipes compared")
        self._rocs = ChartView("ROC curves of the recipes")
        self._pages = QStackedWidget()
        self._pages.addWidget(page_of(row(self._loss, self._hits)))
        self._pages.addWidget(self.results)
        self._pages.addWidget(page_of(ranked := column(self.ranking, self._rocs)))
        ranked.setStretch(0, 1)
        ranked.setStretch(1, 1)
        self._use = button("Use this model", self._activate, look="primary")
        self._save = {
            ".html": button("Save report…", lambda: self._export("report.html")),
            ".csv": button("Save CSV…", lambda: self._export("comparison.csv")),
        }
        outcome = card(
            "3  Results",
            self.status,
            self._bar,
            self._pages,
            row(self._use, *self._save.values(), STRETCH),
        )
        page = row(steps, outcome)
        page.setStretch(0, 2)
        page.setStretch(1, 4)
        self.setLayout(page)
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        if not self.job.busy:
            self._show_recipes()

    def close_down(self) -> None:
        self.job.cancel()
        self.data.close_down()
        self.results.samples.loader.cancel()

    def _items(self) -> list[QListWidgetItem]:
        return [self.recipes.item(number) for number in range(self.recipes.count())]

    def _show_recipes(self) -> None:
        task, (recipes, problems) = self.task.currentData(), list_recipes()
        self.data.set_task(task)
        fitting = sorted((r for r in recipes if task in r.tasks), key=lambda r: r.name != task)
        if fitting != [item.data(_NAME) for item in self._items()]:
            self.recipes.clear()
            for recipe in fitting:
                item = QListWidgetItem(recipe.name + " (default)" * (recipe.name == task))
                item.setData(_NAME, recipe)
                item.setCheckState(Qt.CheckState.Unchecked)
                self.recipes.addItem(item)
            self.recipes.setCurrentRow(0)
        if not self.name.isModified():
            self.name.setText(free_name(f"my {task}"))
        for problem in problems:
            self._controller.failed.emit(problem)

    def _ticked(self) -> list[str]:
        return [
            i.data(_NAME).name for i in self._items() if i.checkState() == Qt.CheckState.Checked
        ]

    def _refresh(self) -> None:
        chosen, is_ready = self.recipes.currentItem(), bool(self.data.path) and not self.job.busy
        self._about.setText(chosen.data(_NAME).summary if chosen else "")
        self._train.setEnabled(is_ready and bool(chosen))
        self._compare.setEnabled(is_ready and len(self._ticked()) > 1)
        self._cancel.setEnabled(self.job.busy)
        self._bar.setVisible(self.job.busy)
        self._use.setVisible(bool(self._trained))
        for suffix, each in self._save.items():
            each.setVisible(suffix in self._exports)

    def _start_training(self) -> None:
        try:
            self._out = folder_for(self.name.text())
        except UserError as error:
            self._tell(str(error))
            return
        self._start(
            {"recipes": [self.recipes.currentItem().data(_NAME).name], "out": str(self._out)}
        )

    def _start_comparing(self) -> None:
        self._start({"recipes": self._ticked()})

    def _start(self, request: Message) -> None:
        self._task = self.task.currentData()
        weights_dir = self._controller.settings.weights_dir
        request |= {"task": self._task, "data": str(self.data.path), "weights_dir": weights_dir}
        self._points, self._trained, self._exports = [], None, {}
        self._show_curves()
        self._bar.setValue(0)
        self._pages.setCurrentIndex(_CURVES)
        self.job.start(lambda check: run_child("gesture_app.training.worker", request, "Training"))
        self._tell("Starting…")

    def _stop(self) -> None:
        self.job.cancel()
        self._tell("Cancelled. The features found so far are kept for next time.")

    def _on_message(self, message: Message) -> None:
        if "progress" in message:
            self._show_progress(*message["progress"])
        elif "point" in message:
            self._points.append(CurvePoint(*message["point"]))
            self._show_curves()
        elif "trained" in message:
            assert self._out
            results = Results.from_json(message["trained"])
            summary = f"{results.accuracy:.1%} right on {len(results.rows)} held-out samples"
            self.results.show_results(results, message["skipped"], message["search"])
            self._trained = self._task, self._out
            self._exports = {
                ".html": html_report(self._out.name, results, [summary], message["search"])
            }
            self._pages.setCurrentIndex(_RESULTS)
            self.name.setText(free_name(f"my {self._task}"))
            self._tell(f"Saved “{self._out.name}”: {summary}, split {results.split}.")
        elif "compared" in message:
            entries = [comparison.Entry.from_message(each) for each in message["compared"]]
            self.ranking.show_rows(comparison.HEADINGS, [entry.cells() for entry in entries])
            self._rocs.show_chart(comparison.comparison_chart(entries))
            self._exports = {
                ".html": comparison.comparison_html(entries),
                ".csv": comparison.comparison_csv(entries),
            }
            self._pages.setCurrentIndex(_COMPARISON)
            notes = comparison.notes_on(entries)
            self._tell(" ".join([notes[0], *notes[3:]]))

    def _show_progress(self, stage: str, done: int, total: int) -> None:
        if stage != self._stage[0]:
            self._stage = stage, time.monotonic(), done
        spent_s, gained = time.monotonic() - self._stage[1], done - self._stage[2]
        left = ""
        if gained > 0 and spent_s > 1:
            left_s = spent_s * (total - done) / gained
            left = (
                f" About {f'{left_s / 60:.0f} min' if left_s > 90 else f'{left_s:.0f} s'} "
                "left in this step."
            )
        self.status.setText(f"{stage}…{left}")
        self._bar.setValue(100 * done // max(total, 1))

    def _show_curves(self) -> None:
        for view, chart in zip(
            (self._loss, self._hits), learning_charts(self._points), strict=True
        ):
            view.show_chart(chart)

    def _on_end(self, problem: str) -> None:
        if problem:
            self._tell(problem)
        self._refresh()

    def _tell(self, words: str) -> None:
        self.status.setText(words)
        self._controller.inform(words)
        self._refresh()

    def _activate(self) -> None:
        if self._trained and self._controller.use_model(self._trained[0], self._trained[1].name):
            self._controller.switch_to(self._trained[0], quietly=True)
            self._tell(f"“{self._trained[1].name}” is now in use, on the Live and Files tabs.")

    def _export(self, name: str) -> None:
        if path := ask_where_to_save(self, "Save the results", name):
            self._controller.save(path, self._exports[Path(name).suffix])
