"""The light and dark looks."""

from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication


class Colours(NamedTuple):
    """Every text colour has a contrast of at least 4.5 on its background."""

    window: str
    card: str
    button: str
    border: str
    text: str
    muted: str
    accent: str
    on_accent: str
    warning: str


LIGHT = Colours(
    "#f1f4f6",
    "#ffffff",
    "#ffffff",
    "#c9d1d9",
    "#16202a",
    "#566370",
    "#0f766e",
    "#ffffff",
    "#9a3412",
)
DARK = Colours(
    "#12171c",
    "#1b232b",
    "#26313b",
    "#3a4855",
    "#e8eef3",
    "#9dabb8",
    "#2dd4bf",
    "#06231f",
    "#fdba74",
)

_SHEET = """
QTabWidget::pane {{ border: 0; border-top: 1px solid {border}; }}
QTabBar::tab {{ padding: 10px 22px; color: {muted}; font-weight: 600; background: transparent;
    border: 0; border-bottom: 3px solid transparent; }}
QTabBar::tab:selected {{ color: {text}; border-bottom-color: {accent}; }}
QTabBar::tab:focus {{ background: {card}; }}
QFrame#card {{ background: {card}; border: 1px solid {border}; border-radius: 10px; }}
QLabel#heading {{ font-weight: 600; }}
QLabel#muted {{ color: {muted}; }}
QLabel#warning {{ color: {warning}; }}
QLabel#speaking, QLabel#recording {{ border-radius: 9px; font-weight: 600; margin: 2px;
    background: {accent}; color: {on_accent}; }}
QLabel#recording {{ background: #b91c1c; color: white; }}
QLabel#title {{ font-size: 18pt; font-weight: 600; }}
QLabel#guess {{ font-size: 13pt; font-weight: 600; }}
QPushButton {{ background: {button}; border: 1px solid {border}; border-radius: 7px;
    padding: 7px 11px; }}
QPushButton:hover {{ border-color: {accent}; }}
QPushButton:pressed {{ background: {border}; }}
QPushButton#primary {{ background: {accent}; color: {on_accent}; border-color: {accent};
    font-weight: 600; }}
QPushButton:focus, QPushButton#primary:focus {{ border: 2px solid {text};
    padding: 6px 10px; outline: 0; }}
QPushButton:disabled, QPushButton#primary:disabled {{ background: transparent; color: {muted};
    border-color: {border}; font-weight: 400; }}
QCheckBox::indicator:unchecked {{ width: 12px; height: 12px; border: 1px solid {muted};
    border-radius: 2px; background: {card}; }}
QComboBox, QAbstractSpinBox, QLineEdit {{ min-height: 30px; }}
QPlainTextEdit {{ font-size: 26pt; font-weight: 600; background: {card}; border: 1px solid {border};
    border-radius: 10px; padding: 4px 8px; }}
QPlainTextEdit#small {{ font-size: 12pt; font-weight: 400; }}
QPushButton::menu-indicator {{ subcontrol-position: right center; right: 3px; }}
QTableView, QListWidget {{ border: 1px solid {border}; }}
QListWidget#lines::item {{ padding: 3px 2px; }}
QListWidget#lines::item:selected {{ background: {accent}; color: {on_accent}; }}
QHeaderView::section {{ background: {card}; color: {muted}; border: 0; padding: 6px 4px;
    border-bottom: 1px solid {border}; }}
QPlainTextEdit:focus, QTableView:focus, QListWidget:focus {{ border: 2px solid {accent}; }}
QProgressBar {{ background: {border}; border: 0; border-radius: 4px; max-height: 8px; }}
QProgressBar::chunk {{ background: {accent}; border-radius: 4px; }}
QStatusBar::item {{ border: 0; }}
QStatusBar QLabel {{ padding: 2px 10px; }}
"""


def apply_theme(name: str) -> None:
    """`light`, `dark`, or `system` to follow the desktop."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    desktop_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    colours = DARK if name == "dark" or (name == "system" and desktop_is_dark) else LIGHT
    palette = QPalette(QColor(colours.button), QColor(colours.window))
    role = QPalette.ColorRole
    for roles, colour in (
        ((role.Base, role.ToolTipBase), colours.card),
        ((role.AlternateBase,), colours.window),
        ((role.Text, role.WindowText, role.ButtonText, role.ToolTipText), colours.text),
        ((role.PlaceholderText,), colours.muted),
        ((role.Highlight, role.Accent, role.Link), colours.accent),
        ((role.HighlightedText,), colours.on_accent),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    app.setPalette(palette)
    app.setStyleSheet(_SHEET.format(**colours._asdict()))
