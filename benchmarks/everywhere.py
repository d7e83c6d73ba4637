"""Every task through the window, `watch` and `classify`, on small and large inputs.

Needs a screen, and takes about 25 minutes. Name tasks to time only those, and `--photos N` for a
smaller folder. Whole commands are timed, start-up included. A cold start has the app, its
libraries and its networks dropped from the system's file cache, which only Linux allows.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.common import DATA, ROOT, print_machine
from benchmarks.speed import peer_command
from gesture_app.core.paths import cache_dir
from gesture_app.core.settings import Settings, SettingsFile
from gesture_app.media.files import expand
from gesture_app.runtime.weights import weights_folder
from gesture_app.tasks.catalogue import TASKS
from tests.helpers import ffmpeg

CLIP_S = 6
SIZES_PX = {"480p": (854, 480), "1080p": (1920, 1080), "4K": (3840, 2160)}
SIGNING, WALKING = "signs/webcam-clips/milk/milk.mp4", "gait/ewalk/happy/walker18_070.mp4"
PASSING = "signs/not-signing/walking/one-by-one.mp4"
INPUTS = {  # a clip, and photos where the task reads them
    "letters": (SIGNING, "handshapes/validation"),
    "digits": (SIGNING, "handshapes/train"),
    "signs": (SIGNING, ""),
    "scene": (PASSING, "objects/coco/images"),
    "text": (PASSING, "text/icdar2003/images"),
    "gender": (PASSING, "faces/london"),
    "image": (PASSING, "vehicles"),
    "palm": (SIGNING, "palms/11k-hands"),
    "gait": (WALKING, ""),
}


def command(*arguments: object) -> tuple[float, float]:
    """Its seconds, and its peak memory in MB."""
    began_s = time.perf_counter()
    line = [sys.executable, "-m", "gesture_app", *map(str, arguments)]
    app = subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(app.pid, 0)
    assert status == 0, arguments
    return time.perf_counter() - began_s, usage.ru_maxrss / 1000


def window(task: str, job: str, *paths: Path) -> list[float]:
    line = [sys.executable, "-m", "benchmarks.in_window", task, job, str(time.time()), *paths]
    return json.loads(subprocess.check_output(line, stderr=subprocess.DEVNULL))


def chill() -> None:
    for root in (
        Path(sys.prefix),
        ROOT / "gesture_app",
        ROOT / "trained",
        cache_dir() / "compiled",
        weights_folder(),
    ):
        for parent, _, names in os.walk(root):
            for name in names:
                with Path(parent, name).open("rb") as file:
                    os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def clip_of(source: str, size: str, length_s: float, scratch: Path) -> Path:
    path, (width, height) = scratch / f"{Path(source).stem}-{size}-{length_s}.mp4", SIZES_PX[size]
    fit = f"scale={width}:{height}:force_original_aspect_ratio=decrease,pad={width}:{height}:-1:-1"
    if not path.exists():
        looped = ("-stream_loop", -1, "-i", DATA / source, "-t", length_s, "-r", 30)
        ffmpeg(*looped, "-vf", fit, "-preset", "ultrafast", "-pix_fmt", "yuv420p", path)
    return path


def folder_of(source: str, count: int, scratch: Path) -> Path:
    """Spread evenly over the set. A smaller set is repeated; nothing is remembered of a photo."""
    photos, folder = expand([DATA / source]), Path(tempfile.mkdtemp(dir=scratch))
    spread = [photos[n * len(photos) // count] for n in range(count)]
    for number, photo in enumerate(spread):
        shutil.copy(photo, folder / f"{number:05}{photo.suffix}")
    return folder


def show(name: str, values: object, form: str = "{:.2f}") -> None:
    print(f"  {name:56}{'  '.join(form.format(value) for value in values)}")


def time_videos(task: str, scratch: Path) -> None:
    source = INPUTS[task][0]
    short = clip_of(source, "480p", 0.2, scratch)
    starts = {
        "window, to its first reading": lambda: window(task, "start", short)[0],
        "watch": lambda: command("watch", short, "--task", task, "--fast")[0],
        "classify": lambda: command("classify", short, "--task", task)[0],
    }
    command("classify", short, "--task", task)  # any download
    for name, start in starts.items():
        chill()
        show(f"Start of {name}: cold, warm (s)", [start(), start()])
    clips = [clip_of(source, size, CLIP_S, scratch) for size in SIZES_PX]
    show("window, 480p, 1080p, 4K (frames read a second)", window(task, "live", *clips), "{:.0f}")
    small, large = window(task, "cost", *clips[:2])
    show("A frame read and drawn, 480p, 1080p (ms); ratio", [small, large, large / small])
    clips.append(clip_of(source, "480p", 10 * CLIP_S, scratch))
    for name, *options in (("watch", "--fast"), ("classify",)):
        seconds, megabytes = zip(
            *(command(name, clip, "--task", task, *options) for clip in clips), strict=True
        )
        show(f"{name}, {CLIP_S} s of 480p, 1080p, 4K; tenfold (s)", seconds, "{:.1f}")
        show("  peak memory (MB)", megabytes, "{:.0f}")


def time_photos(task: str, count: int, scratch: Path) -> None:
    folder = folder_of(INPUTS[task][1], count, scratch)
    one, large = min(folder.iterdir()), scratch / "large.jpg"
    ffmpeg("-i", one, "-vf", "scale=8000:6000", large)
    paths, names = (one, large, folder), f"one photo, 48 MP, {count} photos"
    seconds, megabytes = zip(*(command("classify", p, "--task", task) for p in paths), strict=True)
    show(f"classify, {names} (s)", seconds, "{:.1f}")
    show("  peak memory (MB)", megabytes, "{:.0f}")
    show(f"Files tab, {names} (s)", window(task, "files", *paths), "{:.1f}")
    if task == "letters":
        race_mediapipe(folder)


def race_mediapipe(folder: Path) -> None:
    """MediaPipe's time is that of finding hands alone: without its start-up, or decoding."""
    for _ in range(3):
        began_s = time.perf_counter()
        said = subprocess.run(
            peer_command("Stills"), input=f"{folder}\n".encode(), capture_output=True, check=True
        )
        whole_s, finding_s = time.perf_counter() - began_s, json.loads(said.stdout)["wall_s"]
        ours_s = command("classify", folder)[0]
        print(
            f"  classify {ours_s:.1f} s. MediaPipe finds the hands in {finding_s:.1f} s "
            f"({finding_s / ours_s:.2f}x); as a command, {whole_s:.1f} s ({whole_s / ours_s:.2f}x)"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", default=list(TASKS))
    parser.add_argument("--photos", type=int, default=1000)
    args = parser.parse_args()
    print_machine()
    print(f"--help: {max(command('--help')[0] for _ in range(3)):.2f} s")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        os.environ["GESTURE_APP_HOME"] = name
        command("train", "palm", DATA / INPUTS["palm"][1], "--out", scratch / "models" / "people")
        SettingsFile().save(Settings(welcomed=True, camera_faces="away", models={"palm": "people"}))
        for task in args.tasks:
            print(task)
            time_videos(task, scratch)
            if INPUTS[task][1]:
                time_photos(task, args.photos, scratch)


if __name__ == "__main__":
    main()
