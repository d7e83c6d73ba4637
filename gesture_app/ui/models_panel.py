"""The list of models in Settings."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QInputDialog, QWidget

from gesture_app.core.errors import UserError, explain
from gesture_app.models import exchange
from gesture_app.models.library import Listing, list_models, listing_of
from gesture_app.tasks.catalogue import TASKS, check_model
from gesture_app.ui.controller import Controller
from gesture_app.ui.widgets import (
    STRETCH,
    Table,
    ask_where_to_save,
    button,
    column,
    flush,
    label,
    row,
)

_HEADINGS = ("Model", "Task", "In use", "Labels", "Accuracy", "A sample", "Data", "Licence")


class ModelsPanel(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._listings: list[Listing] = []
        self._deleted: list[tuple[Callable[[], Path], str]] = []
        self.table = Table("Models")
        self.table.setMinimumHeight(290)
        self.table.itemSelectionChanged.connect(self._show_chosen)
        self.table.activated.connect(self._guarded(self._use))
        self.details = label(look="muted", wrap=True)
        actions = {
            "Use": self._use,
            "Rename…": self._rename,
            "Delete": self._delete,
            "Undo delete": self._undo,
            "Export…": self._export,
            "Import…": self._import,
            "Use a folder…": self._browse,
        }
        self._buttons = {text: button(text, self._guarded(act)) for text, act in actions.items()}
        self._buttons["Use a folder…"].setAccessibleName("Use a model's folder")
        layout = column(self.table, row(*self._buttons.values(), STRETCH), self.details)
        self.setLayout(flush(layout))

    def refresh(self, select: Path | None = None) -> None:
        select = select or (self._chosen().folder if self._listings else None)
        in_use = [self._controller.settings.models.get(task, task) for task in TASKS]
        listings = list_models()
        outside = set(in_use) - {listing.name for listing in listings}
        listings += [
            listing_of(Path(name), name) for name in sorted(outside) if Path(name).is_dir()
        ]
        rows = [_cells(listing, listing.name in in_use) for listing in listings]
        self._listings = listings
        self.table.show_rows(_HEADINGS, rows)
        self.table.selectRow(next((n for n, m in enumerate(listings) if m.folder == select), 0))
        self._show_chosen()

    def _chosen(self) -> Listing:
        return self._listings[min(max(0, self.table.currentRow()), len(self._listings) - 1)]

    def _show_chosen(self) -> None:
        chosen = self._chosen()
        self.details.setText(_details(chosen))
        for text in ("Use", "Export…"):
            self._buttons[text].setEnabled(bool(chosen.card))
        for text in ("Rename…", "Delete"):
            self._buttons[text].setEnabled(exchange.is_own(chosen.folder))
        self._buttons["Undo delete"].setEnabled(bool(self._deleted))

    def _guarded(self, action: Callable[[], Path | None]) -> Callable[[], None]:
        """An action may return the model to select afterwards."""

        def run() -> None:
            try:
                self.refresh(action())
            except (UserError, OSError) as error:
                self._controller.failed.emit(explain(error))

        return run

    def _use(self) -> None:
        chosen = self._chosen()
        if chosen.card and self._controller.use_model(chosen.card.task, chosen.name):
            self._controller.told.emit(f"“{chosen.name}” is now the model for {chosen.card.task}.")

    def _repoint(self, old: str, new: str | None) -> str:
        """Returns the task that was using the model, or ""."""
        models = self._controller.settings.models
        task = next((task for task, name in models.items() if name == old), "")
        for kept in self._controller.settings.profiles.values():
            theirs = kept.get("models", {})
            theirs.update({each: new or each for each, name in theirs.items() if name == old})
        if task:
            self._controller.change("models", {**models, task: new or task})
        return task

    def _rename(self) -> Path | None:
        chosen = self._chosen()
        name, accepted = QInputDialog.getText(
            self, "Rename", "The model's name", text=chosen.folder.name
        )
        if not accepted or name == chosen.folder.name:
            return None
        folder = exchange.rename_model(chosen.folder, name)
        self._repoint(chosen.name, folder.name)
        return folder

    def _delete(self) -> None:
        chosen = self._chosen()
        undo = exchange.delete_model(chosen.folder)
        self._deleted.append((undo, self._repoint(chosen.name, None)))
        self._controller.told.emit(f"Deleted “{chosen.name}”. Undo delete brings it back.")

    def _undo(self) -> Path:
        undo, task = self._deleted.pop()
        folder = undo()
        if task:
            self._controller.use_model(task, folder.name)
        return folder

    def _export(self) -> None:
        folder = self._chosen().folder
        if file := ask_where_to_save(self, "Export the model", folder.name + exchange.SUFFIX):
            exchange.export_model(folder, file)
            self._controller.told.emit(f"Saved {file.name}.")

    def _import(self) -> Path | None:
        kinds = f"Models (*{exchange.SUFFIX} *.zip);;All files (*)"
        file, _ = QFileDialog.getOpenFileName(self, "Import a model", "", kinds)
        return exchange.import_model(Path(file), check_model) if file else None

    def _browse(self) -> Path | None:
        folder = QFileDialog.getExistingDirectory(self, "Choose a model's folder")
        is_detector = (Path(folder) / "config.json").is_file()
        return (
            Path(folder)
            if folder and self._controller.use_model("scene" * is_detector, folder)
            else None
        )


def _cells(listing: Listing, in_use: bool) -> list[str]:
    card = listing.card
    if card is None:
        return [listing.name, "", "yes" * in_use, "", "", "", "Will not open", ""]
    accuracy, ms = (card.validation.get(name) for name in ("accuracy", "ms_per_sample"))
    licences = list(dict.fromkeys(str(source.get("licence", "")) for source in card.data))
    return [
        listing.name + " (shipped)" * listing.shipped,
        card.task,
        "yes" * in_use,
        str(listing.label_count or ""),
        f"{accuracy:.1%}" if isinstance(accuracy, float | int) else "",
        f"{ms:.0f} ms" if isinstance(ms, float | int) else "",
        ", ".join(dict.fromkeys(str(source.get("name", "")) for source in card.data)),
        "non-commercial" if listing.is_non_commercial else "; ".join(licences),
    ]


def _details(listing: Listing) -> str:
    card = listing.card
    if card is None:
        return listing.problem
    taught = ", ".join(dict.fromkeys(lesson["label"] for lesson in card.lessons))
    sources = "; ".join(dict.fromkeys(f"{s.get('name')} ({s.get('licence')})" for s in card.data))
    lines = {
        "": card.note,
        "Labels: ": ", ".join(card.labels[:40]) + "…" * (len(card.labels) > 40),
        "Taught: ": taught,
        "Scored: ": str(card.validation.get("split", "")),
        "Data: ": sources,
    }
    return "\n".join(title + text[:600] for title, text in lines.items() if text)
