"""Letters written a minute when nobody is spelling."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from benchmarks.common import DATA, print_machine
from gesture_app.core.finding import WORD, Finding
from gesture_app.core.settings import Settings
from gesture_app.media.videos import Clip
from gesture_app.perception.hand import Hand
from gesture_app.tasks.answers import answer
from gesture_app.tasks.catalogue import choose

SIGNS = DATA / "signs"


def show(name: str, findings: Iterable[Finding], seconds: float) -> None:
    letters = Counter(finding.label for finding in findings if finding.kind != WORD)
    rate = 60 * letters.total() / seconds
    print(
        f"{name:38}{rate:5.2f} a minute: {letters.total()} in {seconds:.0f} s",
        letters.most_common(5),
    )


def on_clips(task, name: str, paths: Iterable[Path]) -> None:
    findings, seconds = [], 0.0
    for clip in map(Clip, sorted(paths)):
        findings += answer(task, clip).findings
        seconds += clip.frame_count / clip.fps
    show(name, findings, seconds)


def on_idle_landmarks(task, fps: int) -> None:
    """The set records neither frame size nor rate: 640x480 is assumed, and two rates are tried."""
    with np.load(SIGNS / "traduttore" / "sequences.npz") as stored:
        idle = stored["hands"][stored["labels"] == "idle"] * np.float32([640, 480, 640])
    findings = []
    for sequence in idle:
        for number, slots in enumerate(sequence):
            hands = [Hand(p, identity=i + 1) for i, p in enumerate(slots) if np.isfinite(p).all()]
            findings += task.follow(hands, number / fps).committed
        task.finish()
    show(f"traduttore idle, at {fps} frames/s", findings, idle.shape[0] * idle.shape[1] / fps)


def main() -> None:
    print_machine()
    task = choose(Settings(), "letters").load()
    on_clips(task, "not-signing", SIGNS.glob("not-signing/*/*.mp4"))
    for fps in (15, 30):
        on_idle_landmarks(task, fps)
    # There is no footage of talking with the hands. Whole signs are a harder stand-in: the hands
    # are up all the time, and many signs hold a letter's very shape.
    on_clips(task, "whole signs: webcam-clips", SIGNS.glob("webcam-clips/*/*.mp4"))
    on_clips(task, "whole signs: wlasl100/validation", SIGNS.glob("wlasl100/validation/*/*.mp4"))


if __name__ == "__main__":
    main()
