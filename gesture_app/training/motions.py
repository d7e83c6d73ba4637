"""Turning clips into motions, through the tracker that runs live."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from gesture_app.core.frame import Frame
from gesture_app.core.motion import Motion
from gesture_app.core.progress import Progress
from gesture_app.media.videos import Clip
from gesture_app.perception.faces import FaceDetector
from gesture_app.perception.search import HandFinder
from gesture_app.perception.signer import SignerTracker
from gesture_app.training.feature_cache import cached
from gesture_app.training.skipping import each_or_why_not

Networks = tuple[HandFinder, FaceDetector]


def track_clips(paths: Sequence[Path], weights: Path, progress: Progress) -> list[Motion | str]:
    """For each clip its motion, or why there is none."""
    return list(
        each_or_why_not(
            "Tracking clips", lambda: load_networks(weights), motion_of, paths, progress
        )
    )


def motion_of(networks: Networks, path: Path) -> Motion:
    return Motion(**cached(path, "motion", lambda _: track(networks, Clip(path))._asdict()))


def load_networks(weights: Path) -> Networks:
    return HandFinder(weights, threads=1), FaceDetector(weights, threads=1)


def track(networks: Networks, frames: Iterable[Frame]) -> Motion:
    tracker = SignerTracker(*networks)
    return Motion.join([tracker.update(frame)[1] for frame in frames])
