"""MediaPipe Hands or Holistic with its defaults, in an environment of its own. Started by `speed`.

For each clip's path on standard input, prints its times and landmarks as a JSON line.
"""

import json
import sys
import time

import cv2
import mediapipe as mp


def hands_in(result) -> list:
    if sys.argv[1] == "Hands":
        return result.multi_hand_landmarks or []
    return list(filter(None, (result.left_hand_landmarks, result.right_hand_landmarks)))


for line in sys.stdin:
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
