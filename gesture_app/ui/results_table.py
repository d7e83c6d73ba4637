"""File results as a Qt table model."""

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt

from gesture_app.live.batch import FileResult

_HEADINGS = ("File", "Result", "Confidence")
_ROOT = QModelIndex()
Index = QModelIndex | QPersistentModelIndex


class ResultsModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.results: list[FileResult] = []

    def append(self, result: FileResult) -> None:
        self.beginInsertRows(_ROOT, len(self.results), len(self.results))
        self.results.append(result)
        self.endInsertRows()

    def clear(self) -> None:
        self.beginResetModel()
        self.results = []
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.results)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(_HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        across = orientation == Qt.Orientation.Horizontal
        return _HEADINGS[section] if across and role == Qt.ItemDataRole.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> str | None:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        result = self.results[index.row()]
        share = "" if result.confidence is None else f"{result.confidence:.0%}"
        return (
            f"{result.path.parent.name}/{result.path.name}",
            result.summary.replace("\n", " / "),
            share,
        )[index.column()]
