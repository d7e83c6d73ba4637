"""Validation clips joined into videos and read by `watch`: word errors, and the wait for a word.

A sign's extent comes from the hands' rise and fall, by the rule that marks the training takes.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np
from rapidfuzz.distance import Levenshtein

from benchmarks.common import DATA, print_machine
from benchmarks.signs import GLOSSES, WLASL
from gesture_app.core.progress import silent
from gesture_app.core.settings import Settings
from gesture_app.media.videos import Clip
from gesture_app.methods.spotting import cut_lone_sign
from gesture_app.tasks.catalogue import choose
from gesture_app.training.motions import track_clips

FPS, STREAMS = 25, 6


def join(clips: list, video: Path, keep_rest: bool) -> list[float]:
    """Returns when each sign ends."""
    writer = cv2.VideoWriter(str(video), cv2.VideoWriter.fourcc(*"FFV1"), FPS, (256, 256))
    ends_s, count = [], 0
    for path, cut in clips:
        frames = [
            f for f in Clip(path) if keep_rest or cut.start_s - 0.04 <= f.time_s <= cut.end_s + 0.04
        ]
        ends_s.append(count / FPS + cut.end_s - frames[0].time_s)
        for frame in frames:
            writer.write(frame.image_bgr)
        count += len(frames)
    writer.release()
    return ends_s


def watch(video: Path, *options: object) -> list[str]:
    command = [
        sys.executable,
        "-m",
        "gesture_app",
        "watch",
        video,
        "--task",
        "signs",
        "--json",
        "--fast",
    ]
    return [
        json.loads(line)["label"]
        for line in subprocess.check_output([*command, *options]).splitlines()
    ]


def waits_s(task, video: Path, glosses: list[str], ends_s: list[float]) -> list[float]:
    written = [
        (found.label, frame.time_s)
        for frame in Clip(video)
        for found in task.update(frame).committed
    ]
    task.finish()
    blocks = Levenshtein.opcodes(glosses, [label for label, _ in written]).as_matching_blocks()
    return [written[b + n][1] - ends_s[a + n] for a, b, size in blocks for n in range(size)]


def main() -> None:
    print_machine()
    choice = choose(Settings(), "signs", only=GLOSSES)
    paths = sorted(WLASL.glob("validation/*/*.mp4"))
    cuts = map(cut_lone_sign, track_clips(paths, choice.fetch_weights(), silent))
    clips = list(zip(paths, cuts, strict=True))
    order = np.array_split(np.random.default_rng(0).permutation(len(clips)), STREAMS)
    with tempfile.TemporaryDirectory() as name:
        labels = Path(name, "labels.txt")
        labels.write_text("\n".join(GLOSSES))
        for keep_rest in (True, False):
            edits = {"replace": 0, "delete": 0, "insert": 0}
            for number, part in enumerate(order):
                video, glosses = Path(name, "stream.mkv"), [clips[i][0].parent.name for i in part]
                ends_s = join([clips[i] for i in part], video, keep_rest)
                for edit in Levenshtein.editops(glosses, watch(video, "--labels", labels)):
                    edits[edit.tag] += 1
                if number == 0:
                    waits = waits_s(choice.load(), video, glosses, ends_s)
            print(
                f"Rest {'kept' if keep_rest else 'cut away'}: word error rate "
                f"{sum(edits.values()) / len(clips):.1%} of {len(clips)} {edits}; "
                f"median wait {1000 * np.median(waits):.0f} ms over {len(waits)} words",
                flush=True,
            )
    idle = sorted((DATA / "signs" / "not-signing").glob("*/*.mp4"))
    seconds = sum(clip.frame_count / clip.fps for clip in map(Clip, idle))
    print(f"not-signing, {seconds:.0f} s:", [word for path in idle for word in watch(path)])


if __name__ == "__main__":
    main()
