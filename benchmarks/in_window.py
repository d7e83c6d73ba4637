"""One job in the real window, for `everywhere`. Prints its figures as JSON."""

import json
import statistics
import sys
import time
from pathlib import Path

from PySide6.QtWidgets import QApplication

from benchmarks.screen import wait_for
from gesture_app.core.memory import share_one_heap
from gesture_app.live.events import Recognised, SourceChanged, SourceState
from gesture_app.media.videos import Clip
from gesture_app.speech.voice import SystemVoice
from gesture_app.ui.app import open_window

task, job, began_s, *paths = sys.argv[1:]
share_one_heap()
app = QApplication([])
window = open_window(paths[0], task, "", SystemVoice())
read_s, ends = [], []


def note(event) -> None:
    if isinstance(event, Recognised) and not event.reading.is_end:
        read_s.append(time.time())
    elif isinstance(event, SourceChanged) and event.state == SourceState.ENDED:
        ends.append(event)


def live(path: str) -> float:
    read_s.clear()
    ends.clear()
    window.controller.open(path)
    wait_for(lambda: ends)
    return (len(read_s) - 1) / (read_s[-1] - read_s[0])


def cost(path: str) -> float:
    """Milliseconds to recognise and draw a frame once it is decoded, slow looks included."""
    preview, spent_s = window.live.preview, []
    for frame in Clip(Path(path)):
        started_s = time.perf_counter()
        preview.show_reading(reader.update(frame))
        preview.show_frame(frame)
        preview.repaint()
        spent_s.append(time.perf_counter() - started_s)
    reader.finish()
    return 1000 * statistics.mean(spent_s)


def files(path: str) -> float:
    started_s = time.perf_counter()
    window.files.add([Path(path)])
    wait_for(lambda: not window.files.busy, 3600)
    return time.perf_counter() - started_s


window.controller.happened.connect(note)
wait_for(lambda: read_s if job in ("start", "live") else ends)
if job == "start":
    figures = [read_s[0] - float(began_s)]
elif job == "cost":
    reader = window.controller.choice().load()
    rounds = [[cost(path) for path in paths] for _ in range(3)]
    figures = list(map(statistics.median, zip(*rounds, strict=True)))
else:
    window.tabs.setCurrentIndex(int(job == "files"))
    figures = [{"live": live, "files": files}[job](path) for path in paths]
window.close()
print(json.dumps(figures))
