"""The shipped signs model on lone signs: unseen sites, mirrored, at 10 frames/s, on a webcam."""

from dataclasses import replace

import cv2

from benchmarks.common import DATA, print_machine
from gesture_app.core.progress import silent
from gesture_app.core.settings import Settings
from gesture_app.core.workers import map_on_cores
from gesture_app.media.videos import Clip
from gesture_app.models.card import read_card
from gesture_app.tasks.catalogue import choose
from gesture_app.training.datasets import read_dataset
from gesture_app.training.evaluation import evaluate
from gesture_app.training.motions import load_networks, track, track_clips

WLASL = DATA / "signs" / "wlasl100"
GLOSSES = sorted(path.name for path in (WLASL / "train").iterdir())


def mirrored(clip: Clip):
    return (replace(frame, image_bgr=cv2.flip(frame.image_bgr, 1)) for frame in clip)


def at_10_a_second(clip: Clip):
    return (f for n, f in enumerate(clip) if (n * 10) % clip.fps < 10)


def show(name: str, choice, samples) -> None:
    figures = evaluate(choice, samples).to_json()
    print(
        f"{name:34}top-1 {figures['accuracy']:.1%}, top-5 {figures['accuracy_among_guesses']:.1%} "
        f"of {figures['samples']}; sure of {figures['sure']:.1%}, "
        f"of those {figures['accuracy_when_sure']:.1%} right",
        flush=True,
    )


def main() -> None:
    print_machine()
    whole, hundred = choose(Settings(), "signs"), choose(Settings(), "signs", only=GLOSSES)
    weights, clips = whole.fetch_weights(), read_dataset(WLASL / "validation")

    def with_motions(motions):
        return [replace(clip, motion=m) for clip, m in zip(clips, motions, strict=True)]

    plain = with_motions(track_clips([clip.path for clip in clips], weights, silent))
    show("validation, 100 glosses", hundred, plain)
    show("validation, whole vocabulary", whole, plain)
    for alter in (mirrored, at_10_a_second):
        frames = (alter(Clip(clip.path)) for clip in clips)
        motions = map_on_cores(lambda: load_networks(weights), track, frames)
        show(f"{alter.__name__}, 100 glosses", hundred, with_motions(motions))
    show("webcam-clips, whole vocabulary", whole, read_dataset(DATA / "signs" / "webcam-clips"))
    print("Held-out signers, as measured in training:", read_card(whole.folder).validation)


if __name__ == "__main__":
    main()
