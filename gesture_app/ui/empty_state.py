"""What stands in for a picture when there is none."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from gesture_app.core.paths import shipped_dir
from gesture_app.ui.widgets import STRETCH, column, label, page_of, row


def app_icon() -> QIcon:
    return QIcon(str(shipped_dir("assets") / "icon.svg"))


class EmptyState(QFrame):
    def __init__(self, *buttons: QWidget) -> None:
        super().__init__()
        self.setObjectName("card")
        icon = label()
        icon.setPixmap(app_icon().pixmap(56, 56))
        self.title, self.advice = label(look="title", wrap=True), label(look="muted", wrap=True)
        for each in (icon, self.title, self.advice):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName("Download progress")
        self.bar.hide()
        actions = page_of(row(STRETCH, *buttons, STRETCH))
        self._extras = icon, actions
        layout = column(STRETCH, icon, self.title, self.advice, self.bar, actions, STRETCH)
        layout.setContentsMargins(40, 8, 40, 8)
        self.setLayout(layout)

    def set_compact(self, on: bool) -> None:
        for each in self._extras:
            each.setVisible(not on)

    def say(self, title: str, advice: str = "", share_done: float | None = None) -> None:
        self.title.setText(title)
        self.advice.setText(advice)
        self.bar.setVisible(share_done is not None)
        self.bar.setValue(round(100 * (share_done or 0)))
