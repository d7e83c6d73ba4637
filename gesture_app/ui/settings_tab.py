"""The Settings tab. Every change takes effect at once and is remembered."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QDoubleSpinBox,
    QFileDialog,
    QFormLayout,
    QFrame,
    QLayout,
    QWidget,
)

from gesture_app.core.settings import CHOICES, RANGES, Settings
from gesture_app.ui.controller import Controller
from gesture_app.ui.models_panel import ModelsPanel
from gesture_app.ui.widgets import (
    STRETCH,
    Choice,
    button,
    card,
    column,
    is_confirmed,
    label,
    row,
    switch,
)

_THRESHOLDS = ("min_confidence", "hold_s", "pause_s")
_FACINGS = [("Ask me", ""), ("Toward me", "user"), ("Away from me", "away")]
_WHISPERS = [("Quickest", "tiny"), ("Usual", "base"), ("Most careful, and slow", "small")]
_HANDS = [("Whichever is raised", ""), ("Left", "left"), ("Right", "right")]
_OUTPUTS = [("This app's voice", "voice"), ("My screen reader", "screen reader")]
_TALK = [
    (title, talk)
    for talk, title in enumerate(
        ("Only what I ask", "People and vehicles", "Everything new", "Also what moves or goes")
    )
]


class SettingsTab(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._refreshers: list[Callable[[], object]] = []
        camera = _form(
            "Camera and look",
            ("Camera", self._choice("source", "Camera", lambda: controller.sources(""))),
            (
                "Theme",
                self._choice("theme", "Theme", lambda: [(t.title(), t) for t in CHOICES["theme"]]),
            ),
            ("", self._switch("mirror", "Mirror the preview")),
        )
        self.models = ModelsPanel(controller)
        self._weights = label(look="muted", wrap=True)
        weights_buttons = row(
            button("Use a folder…", self._ask_for_weights),
            button("Use the download", lambda: controller.change("weights_dir", "")),
            STRETCH,
        )
        networks = card("Pretrained networks", weights_buttons, self._weights)
        self._profile = label(look="muted", wrap=True)
        palms = card(
            "Palms",
            row(button("Delete all palms", self._delete_palms), STRETCH),
            self._profile,
        )
        voice = _form(
            "Voice",
            ("Voice", self._choice("voice", "Voice", self._voices)),
            ("Rate", self._number("rate_wpm", "Speaking rate", " words a minute", 10)),
            ("Volume", self._number("volume", "Volume", "%", 5, scale=100)),
            (
                "",
                row(
                    button("Test the voice", lambda: controller.say("This is how I sound")), STRETCH
                ),
            ),
        )
        confidence = self._number("min_confidence", "Confidence needed", "%", 5, scale=100)
        confidence.setSpecialValueText("The model's own")
        spelling = _form(
            "Spelling",
            ("Dominant hand", self._choice("dominant_hand", "Dominant hand", lambda: _HANDS)),
            ("Confidence needed", confidence),
            (
                "Hold a letter for",
                self._number("hold_s", "Hold a letter for", " ms", 50, scale=1000),
            ),
            (
                "End a word after",
                self._number("pause_s", "End a word after", " ms", 100, scale=1000),
            ),
            ("", row(button("Restore defaults", self._restore_thresholds), STRETCH)),
        )
        seeing = _form(
            "Seeing",
            (
                "The camera faces",
                self._choice("camera_faces", "The camera faces", lambda: _FACINGS),
            ),
            ("Tell me through", self._choice("output", "Tell me through", lambda: _OUTPUTS)),
            ("Speak of", self._choice("talk", "Speak of", lambda: _TALK)),
            ("", self._switch("guess_gender", "Guess gender from faces")),
        )
        conversation = _form(
            "Conversation",
            ("Text size", self._number("text_pt", "Text size", " points", 2)),
            ("Captions", self._choice("whisper", "Captions", lambda: _WHISPERS)),
        )
        halves = row(
            column(camera, voice, conversation, networks, STRETCH),
            column(seeing, spelling, palms, STRETCH),
        )
        halves.setStretch(0, 1)
        halves.setStretch(1, 1)
        self.setLayout(column(halves, card("Models", self.models)))
        controller.settings_changed.connect(self._list_models)
        for signal in (
            controller.settings_changed,
            controller.sources_changed,
            controller.dialogue.speech_changed,
        ):
            signal.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()
        self._list_models()
        super().showEvent(event)

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        for refresh in self._refreshers:
            refresh()
        person = self._controller.settings.profile
        self._profile.setText(
            f"These are {person}'s settings." if person else "Nobody has been greeted."
        )
        chosen = self._controller.settings.weights_dir
        self._weights.setText(chosen or "Downloaded once, then kept in the cache.")

    def _list_models(self) -> None:
        if self.isVisible():
            self.models.refresh()

    def _choice(
        self, name: str, title: str, options: Callable[[], Sequence[tuple[str, Any]]]
    ) -> Choice:
        box = Choice(title, partial(self._controller.change, name))
        self._refreshers.append(
            lambda: box.offer(options(), getattr(self._controller.settings, name))
        )
        return box

    def _switch(self, name: str, title: str) -> QCheckBox:
        box = switch(title, partial(self._controller.change, name))
        self._refreshers.append(lambda: box.setChecked(getattr(self._controller.settings, name)))
        return box

    def _number(
        self, name: str, title: str, unit: str, step: int, scale: int = 1
    ) -> QDoubleSpinBox:
        low, high = RANGES[name]
        box = QDoubleSpinBox(decimals=0, suffix=unit, singleStep=step)
        box.setKeyboardTracking(False)
        box.setAccessibleName(title)
        box.setRange(low * scale, high * scale)

        def show() -> None:
            box.blockSignals(True)
            box.setValue(getattr(self._controller.settings, name) * scale)
            box.blockSignals(False)

        self._refreshers.append(show)
        box.valueChanged.connect(lambda value: self._controller.change(name, value / scale))
        return box

    def _voices(self) -> list[tuple[str, str]]:
        return [("System default", ""), *((n, n) for n in self._controller.speaker.voice.names)]

    def _ask_for_weights(self) -> None:
        if folder := QFileDialog.getExistingDirectory(
            self, "Choose the folder of pretrained networks"
        ):
            self._controller.change("weights_dir", folder)

    def _delete_palms(self) -> None:
        question = "Delete every enrolled palm and profile, for good? Alt+Y says yes."
        self._controller.inform(question)
        if is_confirmed(self, "Delete all palms", question):
            self._controller.forget_palms()

    def _restore_thresholds(self) -> None:
        for name in _THRESHOLDS:
            self._controller.change(name, getattr(Settings, name))


def _form(heading: str, *lines: tuple[str, QWidget | QLayout]) -> QFrame:
    form = QFormLayout()
    form.setSpacing(10)
    form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for title, field in lines:
        name = label(title)
        name.setMinimumHeight(32)
        form.addRow(name, field)
    return card(heading, form)
