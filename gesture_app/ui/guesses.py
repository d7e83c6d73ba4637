"""The top three guesses."""

from PySide6.QtWidgets import QGridLayout, QProgressBar, QWidget

from gesture_app.core.finding import NONE, Finding, Guess
from gesture_app.ui.widgets import label


class Guesses(QWidget):
    def __init__(self) -> None:
        super().__init__()
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(2)
        self._rows = []
        for rank in range(3):
            name, bar, share = label(look="guess"), QProgressBar(), label(look="muted")
            bar.setTextVisible(False)
            bar.setAccessibleName(f"Confidence of guess {rank + 1}")
            # Fixed sizes, or each new guess would lay out the whole window again.
            name.setFixedSize(self.fontMetrics().horizontalAdvance("m" * 11), 28)
            share.setFixedSize(self.fontMetrics().horizontalAdvance("100% "), 28)
            for place, widget in enumerate((name, bar, share)):
                grid.addWidget(widget, rank, place)
            self._rows.append((name, bar, share))
        self.show_finding(None)

    def show_finding(self, found: Finding | None) -> None:
        guesses = [Guess(found.label, found.confidence), *found.alternatives] if found else []
        for rank, (name, bar, share) in enumerate(self._rows):
            text, confidence = guesses[rank] if rank < len(guesses) else ("–", 0.0)
            name.setText("None" if text == NONE else text)
            bar.setValue(round(100 * confidence))
            share.setText(f"{confidence:.0%}" if rank < len(guesses) else "")
