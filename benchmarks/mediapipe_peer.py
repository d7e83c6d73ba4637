"""MediaPipe Hands or Holistic with its defaults, in an environment of its own. Started by `speed`.

For each clip's path on standard input, prints its times and landmarks as a JSON line.
`Stills` takes a folder instead, in still-image mode.
"""

import json
import sys
import time
from pathlib import Path

import cv2
import mediapipe as mp


def hands_in(result) -> list:
    if sys.argv[1] == "Hands":
        return result.multi_hand_landmarks or []
    return list(filter(None, (result.left_hand_landmarks, result.right_hand_landmarks)))


def time_stills(folder: Path) -> float:
    wall_s = 0.0
    with mp.solutions.hands.Hands(static_image_mode=True) as hands:
        for path in sorted(folder.iterdir()):
            picture = cv2.cvtColor(cv2.imread(str(path)), cv2.COLOR_BGR2RGB)
            wall_s -= time.perf_counter()
            hands.process(picture)
            wall_s += time.perf_counter()
    return wall_s


for line in sys.stdin:
    if sys.argv[1] == "Stills":
        print(json.dumps({"wall_s": time_stills(Path(line.strip()))}), flush=True)
        continue
    capture = cv2.VideoCapture(line.strip())
    frames = []
    while (read := capture.read())[0]:
        frames.append(cv2.cvtColor(read[1], cv2.COLOR_BGR2RGB))
    height, width = frames[0].shape[:2]
    with getattr(getattr(mp.solutions, sys.argv[1].lower()), sys.argv[1])() as hands:
        hands.process(frames[0] * 0)  # start-up is not timed
        wall_s, cpu_s = time.perf_counter(), time.process_time()
        results = [hands.process(frame) for frame in frames]
        wall_s, cpu_s = time.perf_counter() - wall_s, time.process_time() - cpu_s
    found = [
        [[(p.x * width, p.y * height) for p in hand.landmark] for hand in seen]
        for seen in map(hands_in, results)
    ]
    print(json.dumps({"wall_s": wall_s, "cpu_s": cpu_s, "hands": found}), flush=True)
