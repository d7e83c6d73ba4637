"""What training gave: rates, a confusion matrix whose cells open their samples, and ROC curves."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtSvgWidgets import QSvgWidget
from PySide6.QtWidgets import QHeaderView, QSizePolicy, QTableWidgetItem, QTabWidget, QWidget

from gesture_app.training.charts import convergence_chart, label_roc_chart
from gesture_app.training.report import RATE_HEADINGS, rate_rows
from gesture_app.training.results import Results
from gesture_app.ui.samples_view import SamplesView
from gesture_app.ui.widgets import Table, lines_list, row

_MOST_SAMPLES = 200


class ChartView(QSvgWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumSize(200, 150)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def show_chart(self, svg: str) -> None:
        self.load(svg.encode())
        self.renderer().setAspectRatioMode(Qt.AspectRatioMode.KeepAspectRatio)


class ResultsView(QTabWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Results")
        self.tabBar().setAccessibleName("Results")
        self._results = Results("", [])
        self.rates = Table("Rates by label")
        self.matrix = Table(
            "Confusion matrix. Rows are true labels, and columns answers", by_cell=True
        )
        self.matrix.selectionModel().currentChanged.connect(self._open_cell)
        self.samples = SamplesView("The samples in this cell", 64, 1)
        both, layout = QWidget(), row(self.matrix, self.samples)
        layout.setStretch(0, 5)
        layout.setStretch(1, 2)
        both.setLayout(layout)
        self.roc, self._search = ChartView("ROC curves"), ChartView("Convergence of the search")
        self.skipped = lines_list("Skipped files")
        pages = {"By label": self.rates, "Confusion": both, "ROC": self.roc}
        for title, page in {**pages, "Search": self._search, "Skipped": self.skipped}.items():
            self.addTab(page, title)

    def show_results(
        self, results: Results, skipped: Sequence[str], search: Sequence[float]
    ) -> None:
        self._results = results
        self.rates.show_rows(("Label", *RATE_HEADINGS), rate_rows(results))
        self.samples.show_rows([])
        matrix = self.matrix
        matrix.show_rows(results.answers, [])
        matrix.setRowCount(len(results.labels))
        matrix.setVerticalHeaderLabels(results.labels)
        matrix.verticalHeader().show()
        matrix.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        for (truth, answer), count in results.confusion.items():
            item = QTableWidgetItem(str(count))
            item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
            item.setData(Qt.ItemDataRole.AccessibleTextRole, f"{truth} taken for {answer}: {count}")
            item.setBackground(
                QColor(13, 148, 136, 110) if truth == answer else QColor(234, 88, 12, 110)
            )
            matrix.setItem(results.labels.index(truth), results.answers.index(answer), item)
        self.roc.show_chart(label_roc_chart(results))
        self._search.show_chart(convergence_chart({"": search} if search else {}))
        self.skipped.clear()
        self.skipped.addItems(skipped)
        self.setTabText(4, f"Skipped ({len(skipped)})")
        self.setTabVisible(3, bool(search))
        self.setTabVisible(4, bool(skipped))

    def _open_cell(self, index: QModelIndex) -> None:
        if index.isValid():
            cell = self._results.labels[index.row()], self._results.answers[index.column()]
            paths = [Path(each.path) for each in self._results.rows if each[1:3] == cell]
            self.samples.show_rows([(path.name, [path]) for path in paths[:_MOST_SAMPLES]])
