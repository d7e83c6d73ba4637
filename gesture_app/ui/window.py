"""The main window."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFrame, QMainWindow, QTabWidget, QWidget

from gesture_app.tasks.catalogue import TASKS
from gesture_app.ui.controller import Controller
from gesture_app.ui.empty_state import app_icon
from gesture_app.ui.files_tab import FilesTab
from gesture_app.ui.keys import Key, KeyList, install
from gesture_app.ui.live_tab import LiveTab
from gesture_app.ui.self_voicing import SelfVoicing
from gesture_app.ui.settings_tab import SettingsTab
from gesture_app.ui.status_bar import StatusBar
from gesture_app.ui.teach_panel import TeachPanel
from gesture_app.ui.theme import apply_theme
from gesture_app.ui.train_panel import TrainPanel
from gesture_app.ui.widgets import announce, button, column, label, row, scrolling

_MESSAGE_MS = 5000
_COMPACT_PX = QSize(470, 660)


class MainWindow(QMainWindow):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self._theme = controller.settings.theme
        apply_theme(self._theme)
        self.setWindowTitle("gesture-app")
        self.setWindowIcon(app_icon())
        self.setAcceptDrops(True)
        self.live, self.files = LiveTab(controller), FilesTab(controller)
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Sections")
        self.tabs.tabBar().setAccessibleName("Sections")
        self.teach, self.train = TeachPanel(controller), TrainPanel(controller)
        self.training, self.settings = QTabWidget(), SettingsTab(controller)
        for each in (self.training, self.training.tabBar()):
            each.setAccessibleName("Teach or train")
        self.training.addTab(self.teach, "Teach a sign or thing")
        self.training.addTab(self.train, "Train or compare models")
        pages = {
            "Live": self.live,
            "Files": self.files,
            "Settings": self.settings,
            "Train": self.training,
        }
        for title, page in pages.items():
            self.tabs.addTab(scrolling(page, title), title)
        keys = self._keys(list(pages))
        install(self, keys)
        self.live.panel.phrases.install_keys(self)
        self.key_list = KeyList(self, keys, controller.teller)
        SelfVoicing(controller, self)

        self.problem, self._banner = label(look="warning", wrap=True), QFrame()
        self._banner.setObjectName("card")
        line = row(self.problem, button("Dismiss", self._banner.hide))
        line.setStretch(0, 1)
        self._banner.setLayout(line)
        self._banner.hide()
        body, layout = QWidget(), column(self.tabs, self._banner)
        layout.setContentsMargins(4, 0, 4, 0)
        body.setLayout(layout)
        self.setCentralWidget(body)
        self.status = StatusBar(controller.dialogue)
        self.setStatusBar(self.status)
        self._full_size: QByteArray | None = None  # its place, kept while the view is compact
        self.live.conversation.compact_asked.connect(self.switch_compact)
        self.tabs.currentChanged.connect(self._leave_compact)
        controller.settings_changed.connect(self._leave_compact)
        controller.teller.announced.connect(partial(announce, self))
        controller.failed.connect(self._show_problem)
        controller.told.connect(self._show_message)
        controller.settings_changed.connect(self._follow_theme)
        QApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self.resize(self.screen().availableSize().boundedTo(QSize(1180, 800)))

    def _keys(self, tabs: Sequence[str]) -> list[Key]:
        controller, seeing = self.controller, self.live.seeing

        def live(action: Callable[[], object], sees: bool = False) -> Callable[[], None]:
            def go() -> None:
                self.tabs.setCurrentIndex(0)
                if sees and not TASKS[controller.settings.task].sees:
                    controller.switch_to("scene", quietly=True)
                action()

            return go

        return [
            Key("F1", "list the keys", lambda: self.key_list.tell()),
            Key("F2", "read spelling or signs", live(controller.switch_task)),
            Key("F3", "describe everything in view", live(seeing.describe)),
            Key("F4", "read the text in view", live(seeing.read)),
            Key("F5", "repeat", controller.teller.repeat),
            Key("F6", "the colour in the middle", seeing.tell_colour),
            Key("F7", "how light it is", seeing.tell_light),
            Key("F8", "spell the line", seeing.spell),
            Key("F9", "switch between this voice and a screen reader", self._switch_output),
            Key("F10", "correct the last letter or sign", live(self.live.corrector.correct)),
            Key("F11", "a compact conversation that stays on top", live(self.switch_compact)),
            Key("F12", "show or hide the conversation", live(self._switch_conversation)),
            Key("Ctrl+M", "the microphone, for captions, on or off", live(self._switch_microphone)),
            Key("Shift+F1 to Shift+F9", "say a saved phrase"),
            Key("Enter", "say what you have typed or not yet confirmed"),
            Key("Ctrl+=", "larger text", partial(self.live.conversation.resize_text, 1)),
            Key("Ctrl+-", "smaller text", partial(self.live.conversation.resize_text, -1)),
            Key("Esc", "stop speaking, finding or teaching", controller.stop),
            Key("Ctrl+T", "teach a sign or a thing", self._begin_teaching),
            Key("Ctrl+F", "find a thing", live(seeing.wanted.setFocus, sees=True)),
            Key("Ctrl+H", "review the history with Up and Down", live(seeing.review, sees=True)),
            Key("Ctrl+Up", "more talk", partial(seeing.change_talk, 1)),
            Key("Ctrl+Down", "less talk", partial(seeing.change_talk, -1)),
            Key("Ctrl+G", "guesses at gender on or off", self._switch_guesses),
            Key("Ctrl+V", "read a copied picture", live(seeing.paste)),
            Key("Ctrl+O", "open a file"),
            Key("Ctrl+U", "open a stream"),
            Key("Ctrl+Enter", "speak the transcript, or the chosen file's result"),
            Key("Ctrl+Z", "undo in the transcript"),
            Key("Ctrl+L", "clear the transcript or the results"),
            Key("Ctrl+S", "save the transcript or the results"),
            Key("Ctrl+Shift+C", "copy the transcript"),
            Key("1, 2, 3", "pick an offered word; with Alt while typing"),
            *(
                Key(f"Ctrl+{n + 1}", f"the {title} tab", partial(self._show_tab, n))
                for n, title in enumerate(tabs)
            ),
            Key("Ctrl+Q", "quit", self.close),
        ]

    def switch_compact(self) -> None:
        """It is this same window, so every key and indicator stays."""
        full_size, self._full_size = self._full_size, None
        if on := full_size is None:
            self.live.converse()
            self._full_size = self.saveGeometry()
        self.tabs.tabBar().setVisible(not on)
        self.live.set_compact(on)
        # The widget's own `setWindowFlag` hides it, and it comes back without the keyboard.
        self.windowHandle().setFlag(Qt.WindowType.WindowStaysOnTopHint, on)
        if full_size is None:
            room = self.screen().availableGeometry()
            self.setWindowState(Qt.WindowState.WindowNoState)
            self.resize(room.size().boundedTo(_COMPACT_PX))
            self.move(room.right() - self.width() - 16, room.top() + 16)
        else:
            self.restoreGeometry(full_size)
        self.live.panel.editor.setFocus()

    def _leave_compact(self) -> None:
        if self._full_size and (self.tabs.currentIndex() or not self.live.is_conversing):
            self.switch_compact()

    def _switch_conversation(self) -> None:
        self.live.converse(not self.live.is_conversing)

    def _switch_microphone(self) -> None:
        self.live.converse()
        self.live.conversation.switch_microphone()

    def _show_tab(self, index: int) -> None:
        self.tabs.setCurrentIndex(index)
        self.tabs.tabBar().setFocus()

    def _begin_teaching(self) -> None:
        self.tabs.setCurrentIndex(self.tabs.count() - 1)
        self.training.setCurrentWidget(self.teach)
        self.teach.begin()

    def _switch_output(self) -> None:
        to_voice = self.controller.settings.output != "voice"
        if not to_voice:  # said while it can still be heard, in case there is no screen reader
            self.controller.teller.answer("Using your screen reader. F9 brings this voice back.")
        self.controller.change("output", "voice" if to_voice else "screen reader")
        if to_voice:
            self.controller.teller.answer("Using this voice")

    def _switch_guesses(self) -> None:
        guess = not self.controller.settings.guess_gender
        self.controller.teller.answer(f"Guesses at gender are {'on' if guess else 'off'}")
        self.controller.change("guess_gender", guess)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.tabs.setCurrentIndex(1)
        self.files.add([Path(u.toLocalFile()) for u in event.mimeData().urls() if u.isLocalFile()])

    def closeEvent(self, event: QCloseEvent) -> None:
        self.hide()
        self.files.cancel(wait=True)
        self.teach.stop()
        self.live.corrector.flush()
        self.train.close_down()
        self.controller.close()
        event.accept()

    def _follow_theme(self) -> None:
        if self._theme != self.controller.settings.theme:
            self._theme = self.controller.settings.theme
            self._apply_theme()

    def _apply_theme(self) -> None:
        apply_theme(self._theme)

    def _show_problem(self, message: str) -> None:
        self.problem.setText(message)
        self._banner.show()
        self.controller.teller.tell(message)

    def _show_message(self, message: str) -> None:
        self.status.showMessage(message, _MESSAGE_MS)
        self.controller.inform(message)
