"""Letters written a minute when nobody is spelling."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from benchmarks.common import DATA, print_machine
from gesture_app.core.finding import NONE, WORD, Finding
from gesture_app.core.settings import Settings
from gesture_app.media.videos import Clip
from gesture_app.tasks.answers import answer
from gesture_app.tasks.catalogue import choose
from gesture_app.training.datasets import read_dataset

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


def on_idle_landmarks(task) -> None:
    idle = [s.motion for s in read_dataset(SIGNS / "traduttore") if s.label == NONE]
    findings = [found for motion in idle for found in task.read_landmarks(motion)]
    show("traduttore idle", findings, sum(len(m.times_s) * m.times_s[1] for m in idle))


def main() -> None:
    print_machine()
    task = choose(Settings(), "letters").load()
    on_clips(task, "not-signing", SIGNS.glob("not-signing/*/*.mp4"))
    on_idle_landmarks(task)
    # There is no footage of talking with the hands. Whole signs are a harder stand-in: the hands
    # are up all the time, and many signs hold a letter's very shape.
    on_clips(task, "whole signs: webcam-clips", SIGNS.glob("webcam-clips/*/*.mp4"))
    on_clips(task, "whole signs: wlasl100/validation", SIGNS.glob("wlasl100/validation/*/*.mp4"))


if __name__ == "__main__":
    main()
