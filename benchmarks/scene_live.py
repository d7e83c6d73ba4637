"""The real window in the scene task: preview rate, time to speak, and cost when still.

Needs a screen. The scenes are objects/coco photos, panned and with sensor noise.
"""

import os
import statistics
import tempfile
import time
from pathlib import Path

from PySide6.QtWidgets import QApplication

from benchmarks.common import DATA, print_machine
from benchmarks.screen import wait
from gesture_app.core.settings import Settings, SettingsFile
from gesture_app.live.events import Captured, Recognised
from gesture_app.ui.app import open_window
from gesture_app.ui.preview import Preview
from tests.helpers import RecordingVoice
from tests.staging import film

SCENES = {
    297343: "stop sign",
    555705: "cat",
    359937: "bus",
    244592: "zebra",
    357501: "scissors",
    551780: "clock",
}
SHOT_S = 3


class TimedVoice(RecordingVoice):
    def say(self, text, settings, cut):
        self.spoken.append((time.monotonic(), text))


def main() -> None:
    print_machine()
    photos = [DATA / "objects" / "coco" / "images" / f"{number:012}.jpg" for number in SCENES]
    painted, shown_s, followed_s = {}, [], []
    paint = Preview.paintEvent

    def counted_paint(preview, event):
        paint(preview, event)
        if preview.frame:
            painted[preview.frame.time_s] = time.monotonic()

    def note(event):
        if isinstance(event, Captured | Recognised):
            (shown_s if isinstance(event, Captured) else followed_s).append(time.monotonic())

    Preview.paintEvent = counted_paint
    with tempfile.TemporaryDirectory() as folder:
        os.environ["GESTURE_APP_HOME"] = folder
        SettingsFile().save(Settings(camera_faces="away", welcomed=True))
        moving = film(*((p, SHOT_S, -30, 30) for p in photos)).save(Path(folder, "moving.mp4"))
        still = film((photos[0], 16)).save(Path(folder, "still.mp4"))
        app, voice = QApplication([]), TimedVoice()
        window = open_window(str(still), "scene", "", voice)
        window.controller.happened.connect(note)
        while not shown_s:
            wait(0.1)
        wait(4)
        began_s = time.process_time()
        wait(10)
        said = [text for _, text in voice.spoken if text]
        print(f"Still scene: {10 * (time.process_time() - began_s):.0f}% of one core; said {said}")

        window.controller.open(str(moving))
        for record in (painted, shown_s, followed_s):
            record.clear()
        wait(SHOT_S * len(photos) + 0.5)
        length_s = shown_s[-1] - shown_s[0]
        print(
            f"Panning: preview {len(painted) / length_s:.1f} frames/s, boxes "
            f"{len(followed_s) / length_s:.1f}"
        )
        waits_s = [
            next(at_s for at_s, text in voice.spoken if name in text and at_s > shown_s[0])
            - (shown_s[0] + SHOT_S * number)
            for number, name in enumerate(SCENES.values())
        ]
        print(
            f"A new object is spoken after {statistics.median(waits_s):.2f} s, "
            f"{max(waits_s):.2f} s at most"
        )
        window.close()
        app.quit()


if __name__ == "__main__":
    main()
