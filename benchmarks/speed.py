"""A whole pipeline against MediaPipe alone, clip by clip in one run.

`letters` (the default) runs against MediaPipe Hands, and `signs` against MediaPipe Holistic.

Decoding is outside both timings. The first run installs MediaPipe in an environment of its own.
"""

import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from benchmarks.common import DATA, print_machine
from gesture_app.core.paths import cache_dir
from gesture_app.core.settings import Settings
from gesture_app.media.videos import Clip
from gesture_app.tasks.catalogue import choose

ROUNDS = 5
PEERS = {"letters": "Hands", "signs": "Holistic"}
SAME_HAND_PALMS = 1.0


def peer_command(kind: str) -> list:
    folder = cache_dir() / "benchmark-peer"
    python = folder / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    if not (folder / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", "mediapipe==0.10.21"], check=True)
        (folder / "ready").touch()
    return [python, Path(__file__).with_name("mediapipe_peer.py"), kind]


def gap_in_palms(theirs: np.ndarray, ours: list) -> float:
    gaps_px = [np.linalg.norm(hand.points_px[:, :2] - theirs, axis=1).mean() for hand in ours]
    return min(gaps_px, default=np.inf) / np.linalg.norm(theirs[0] - theirs[9])


def main() -> None:
    print_machine()
    name = sys.argv[1] if sys.argv[1:] else "letters"
    task = choose(Settings(), name).load()
    clips = sorted((DATA / "signs" / "webcam-clips").glob("*/*.mp4"))
    command = peer_command(PEERS[name])
    pipe = subprocess.PIPE
    seconds = np.zeros((ROUNDS, 2, 2))  # round, (theirs, ours), (wall, CPU)
    gaps, our_hands, frame_count = [], 0, 0
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as peer:
        for turn in range(ROUNDS):
            for path in clips:
                peer.stdin.write(f"{path}\n".encode())
                peer.stdin.flush()
                theirs = json.loads(peer.stdout.readline())
                frames = list(Clip(path))
                wall_s, cpu_s = time.perf_counter(), time.process_time()
                readings = [task.update(frame) for frame in frames]
                task.finish()
                seconds[turn, 1] += time.perf_counter() - wall_s, time.process_time() - cpu_s
                seconds[turn, 0] += theirs["wall_s"], theirs["cpu_s"]
                if turn == 0:
                    frame_count += len(frames)
                    for hands, reading in zip(theirs["hands"], readings, strict=True):
                        our_hands += len(reading.hands)
                        gaps += [gap_in_palms(np.array(hand), reading.hands) for hand in hands]
    medians = np.median(seconds, axis=0) * 1000 / frame_count
    for who, (wall_ms, cpu_ms) in zip((f"MediaPipe {PEERS[name]}", name), medians, strict=True):
        print(f"{who:20}{wall_ms:6.2f} ms a frame, {cpu_ms:6.2f} ms of CPU")
    ratios = seconds[:, 0, 0] / seconds[:, 1, 0]
    print(f"{np.median(ratios):.2f}x faster (rounds: {ratios.min():.2f} to {ratios.max():.2f})")
    matched = [gap for gap in gaps if gap < SAME_HAND_PALMS]
    print(
        f"Hands in {frame_count} frames: {our_hands / len(gaps):.1%} of MediaPipe's {len(gaps)}; "
        f"{len(matched) / len(gaps):.1%} of its own hands matched, "
        f"at a median gap of {np.median(matched):.1%} of palm length"
    )


if __name__ == "__main__":
    main()
