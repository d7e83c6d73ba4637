"""The real window for half an hour, with its tasks, models and microphone swapped all the while.

Needs a screen. Memory, threads, processes and open files are read at the same point of each round,
from the end of the first, when everything has been loaded once. Give minutes for another length.
"""

import os
import shutil
import sys
import tempfile
import time
from pathlib import Path

import psutil
from PySide6.QtWidgets import QApplication

from benchmarks.common import DATA, print_machine
from benchmarks.screen import wait
from gesture_app.core.memory import share_one_heap
from gesture_app.core.settings import Settings, SettingsFile
from gesture_app.live.events import Recognised, TaskChanged
from gesture_app.models.library import find_model, own_models_dir
from gesture_app.speech.voice import SystemVoice
from gesture_app.tasks.catalogue import TASKS
from gesture_app.ui.app import open_window
from tests.helpers import ffmpeg
from tests.sound import VirtualSpeaker, synthesised

STEP_S = 6
CLIPS = (
    "signs/webcam-clips/milk/milk.mp4",
    "signs/webcam-clips/please/please.mp4",
    "gait/ewalk/happy/walker18_070.mp4",
)


def footage(folder: Path, minutes: float) -> Path:
    once, looped = folder / "once.mp4", folder / "looped.mp4"
    fitted = "".join(f"[{n}]scale=640:480,setsar=1,fps=30[v{n}];" for n in range(len(CLIPS)))
    joined = "".join(f"[v{n}]" for n in range(len(CLIPS))) + f"concat=n={len(CLIPS)}"
    inputs = [part for clip in CLIPS for part in ("-i", DATA / clip)]
    ffmpeg(*inputs, "-filter_complex", fitted + joined, "-pix_fmt", "yuv420p", once)
    ffmpeg("-stream_loop", -1, "-i", once, "-t", 60 * minutes + 200, "-c", "copy", looped)
    return looped


def footprint() -> tuple[float, int, int, int]:
    me = psutil.Process()
    ours = [child for child in me.children() if "gesture_app" in " ".join(child.cmdline())]
    zombies = [child for child in me.children() if child.status() == psutil.STATUS_ZOMBIE]
    megabytes = sum(process.memory_info().rss for process in (me, *ours)) / 1e6
    return megabytes, me.num_threads(), len(ours) + len(zombies), me.num_fds()


def main() -> None:
    share_one_heap()  # as the command does, before anything else
    print_machine()
    minutes = float(sys.argv[1]) if sys.argv[1:] else 30
    (reply,) = synthesised(["The interpreter is on her way."])
    app = QApplication([])
    with tempfile.TemporaryDirectory() as name, VirtualSpeaker(records=False) as room:
        os.environ.update(room.environment, GESTURE_APP_HOME=name)
        SettingsFile().save(Settings(welcomed=True, camera_faces="user", conversation=True))
        for task in ("letters", "signs"):
            shutil.copytree(find_model(task), own_models_dir() / f"my {task}")
        window = open_window(str(footage(Path(name), minutes)), "letters", "", SystemVoice())
        controller, dialogue, counts = window.controller, window.controller.dialogue, [0, 0]

        def note(event) -> None:
            counts[0] += isinstance(event, Recognised)
            if isinstance(event, TaskChanged):
                counts[1] += 1
                assert not event.problem, event.problem

        controller.happened.connect(note)
        controller.failed.connect(print)
        began_s, rounds = time.monotonic(), []
        while time.monotonic() - began_s < 60 * minutes:
            for task in reversed(TASKS):
                controller.change("task", task)
                wait(STEP_S)
                if task in ("letters", "signs"):
                    controller.use_model(task, f"{'my ' * (len(rounds) % 2)}{task}")
                    dialogue.listen(task == "signs")
                    wait(STEP_S / 2)
                    player = room.play(reply)
                    wait(STEP_S)
                    player.communicate()
            window.live.panel.phrases.say(0)
            wait(STEP_S / 2)
            rounds.append(footprint())
            print(
                "{:4.1f} min: {:.0f} MB, {} threads, {} processes, {} open files".format(
                    (time.monotonic() - began_s) / 60, *rounds[-1]
                )
            )
        print(f"{counts[0]} frames, {counts[1]} swaps, {len(dialogue.conversation.turns)} turns")
        growth = [megabytes - rounds[0][0] for megabytes, *_ in rounds]
        print(f"Growth: {growth[-1]:.0f} MB at the end, {max(growth):.0f} MB at most")
        window.close()
        print("Processes after closing:", footprint()[2])
    app.quit()


if __name__ == "__main__":
    main()
