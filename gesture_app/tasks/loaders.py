"""Putting each task together from its model and networks."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from gesture_app.core.finding import Finding
from gesture_app.core.frame import Frame
from gesture_app.core.progress import Progress
from gesture_app.core.settings import Talk
from gesture_app.methods.deep import DINO, Backbone
from gesture_app.methods.describers import pretrained_for
from gesture_app.models.card import Card, damaged, read_card
from gesture_app.models.handshapes import HandshapeModel
from gesture_app.models.head import Head
from gesture_app.models.lessons import Examples, read_lessons
from gesture_app.models.palms import PalmModel
from gesture_app.models.pictures import PictureModel, is_picture_model
from gesture_app.models.ranking import chosen_labels
from gesture_app.models.signs import SignModel
from gesture_app.perception.bodies import BodyNetworks
from gesture_app.perception.faces import FaceDetector
from gesture_app.perception.objects import ObjectDetector
from gesture_app.perception.search import HandFinder
from gesture_app.runtime.hub import BACKBONE, DETECTOR, Pretrained, ensure_converted, find_converted
from gesture_app.runtime.weights import (
    FOR_BODIES,
    FOR_HANDS,
    ensure_weights,
    missing_weights,
    weights_folder,
)
from gesture_app.tasks.catalogue import TaskChoice, choose
from gesture_app.tasks.gait import GaitTask
from gesture_app.tasks.handshapes import HandshapeTask
from gesture_app.tasks.image import LabelNarrator, look_at
from gesture_app.tasks.own_objects import OwnObjects
from gesture_app.tasks.palm import Greeter, PalmLook
from gesture_app.tasks.protocol import Task
from gesture_app.tasks.scene import FaceLook, SceneLook
from gesture_app.tasks.seeing import Narrator, Pace, SeeingTask
from gesture_app.tasks.signs import SignsTask
from gesture_app.tasks.things import ThingNarrator
from gesture_app.tasks.words import is_word

_OWN_OBJECTS = Pretrained(BACKBONE, DINO)
_LIVE_PACE_S, _FILE_PACE_S = 0.25, 0.5


def fetch_weights(choice: TaskChoice, progress: Progress) -> None:
    """Download and convert, once, every pretrained network that the task needs."""
    for network in _pretrained(choice):
        ensure_converted(network, choice.settings.weights_dir, progress)
    if choice.task not in ("text", "image") and (
        choice.task != "scene" or choice.settings.guess_gender
    ):
        ensure_weights(choice.settings.weights_dir, progress, mediapipe_networks(choice.task))


def check_files(choice: TaskChoice) -> None:
    folder, card = choice.folder, read_card(choice.folder)
    _pretrained(choice)
    read_lessons(folder, card)
    try:
        if is_picture_model(card):
            Head(folder, card)
        elif choice.task == "signs":
            SignModel(folder)
        elif choice.task in ("letters", "digits"):
            HandshapeModel(folder)
        elif choice.task == "palm":
            PalmModel(folder)
        elif choice.task in ("image", "gender", "gait"):
            raise damaged(folder)
    except (KeyError, TypeError, ValueError, IndexError) as error:
        raise damaged(folder) from error


def mediapipe_networks(task: str) -> tuple[str, ...]:
    return FOR_BODIES if task == "gait" else FOR_HANDS


def is_fetched(choice: TaskChoice) -> bool:
    if missing_weights(_mediapipe(choice), mediapipe_networks(choice.task)):
        return False
    return all(find_converted(each, choice.settings.weights_dir) for each in _pretrained(choice))


def _pretrained(choice: TaskChoice) -> list[Pretrained]:
    card = read_card(choice.folder)
    try:
        wanted = pretrained_for(card.preprocessing.get("features", []))
    except (KeyError, TypeError) as error:
        raise damaged(choice.folder) from error
    if choice.task != "scene":
        return wanted
    for_faces = _pretrained(choose(choice.settings, "gender")) * choice.settings.guess_gender
    return [_detector_of(choice, card), *[_OWN_OBJECTS] * bool(card.lessons), *for_faces]


def _detector_of(choice: TaskChoice, card: Card) -> Pretrained:
    name = choice.detector or card.preprocessing.get("detector")
    if not isinstance(name, str):
        raise damaged(choice.folder)
    return Pretrained(DETECTOR, name)


def _mediapipe(choice: TaskChoice) -> Path:
    return weights_folder(choice.settings.weights_dir)


def _thresholds(choice: TaskChoice, card: Card, *names: str) -> list[float]:
    try:
        return [float(card.thresholds[name]) for name in names]
    except (KeyError, TypeError, ValueError) as error:
        raise damaged(choice.folder) from error


def _handshapes(kind: str, choice: TaskChoice, threads: int) -> Task:
    model = HandshapeModel(
        choice.folder, choice.only, choice.branch, choice.settings.weights_dir, threads
    )
    return HandshapeTask(kind, model, HandFinder(_mediapipe(choice), threads), choice.settings)


def _signs(choice: TaskChoice, threads: int) -> Task:
    model, weights = (
        SignModel(choice.folder, choice.only, choice.settings.weights_dir, threads),
        _mediapipe(choice),
    )
    return SignsTask(
        model, HandFinder(weights, threads), FaceDetector(weights, threads), choice.settings
    )


def _seeing(
    choice: TaskChoice,
    look: Callable[[Frame], list[Finding]],
    narrator: Narrator,
    nothing: str,
    **when: bool,
) -> Task:
    pace = Pace(_LIVE_PACE_S if choice.keeps_pace else _FILE_PACE_S, **when)
    return SeeingTask(
        look, narrator, nothing, pace, lambda: choice.settings.camera_faces, choice.keeps_pace
    )


def _things(choice: TaskChoice) -> Narrator:
    """A file is told of in full, however little talk the user wants live."""
    settings = choice.settings if choice.keeps_pace else replace(choice.settings, talk=Talk.USUAL)
    return ThingNarrator(settings, choice.wanted)


def _face_look(choice: TaskChoice, threads: int) -> FaceLook:
    model = PictureModel(choice.folder, choice.only, choice.settings.weights_dir, threads)
    return FaceLook(FaceDetector(_mediapipe(choice), threads), model)


def _gender(choice: TaskChoice, threads: int) -> Task:
    faces, settings = _face_look(choice, threads), choice.settings

    def look(frame: Frame) -> list[Finding]:
        return [replace(face, sure=face.sure and settings.guess_gender) for face in faces(frame)]

    return _seeing(choice, look, _things(choice), "no face found")


def _scene(choice: TaskChoice, threads: int) -> Task:
    settings, card = choice.settings, read_card(choice.folder)
    detector = ObjectDetector(
        ensure_converted(_detector_of(choice, card), settings.weights_dir), threads
    )
    sure, sure_when_large = _thresholds(choice, card, "sure", "sure_when_large")
    own = OwnObjects(
        lambda: Backbone(ensure_converted(_OWN_OBJECTS, settings.weights_dir), threads),
        Examples(choice.folder, card, card.all_labels),
        card.all_labels,
    )
    look = SceneLook(
        detector,
        sure,
        sure_when_large,
        allowed=chosen_labels([*detector.labels, *card.all_labels], choice.only),
        own=own,
        faces=_face_look(choose(settings, "gender"), threads) if settings.guess_gender else None,
    )
    return _seeing(choice, look, _things(choice), "nothing recognised")


def _image(choice: TaskChoice, threads: int) -> Task:
    model = PictureModel(choice.folder, choice.only, choice.settings.weights_dir, threads)
    return _seeing(
        choice,
        partial(look_at, model),
        LabelNarrator(choice.settings),
        "not sure what this is",
        skips_covered=False,
    )


def _palm(choice: TaskChoice, threads: int) -> Task:
    model, weights = PalmModel(choice.folder, choice.only), _mediapipe(choice)
    faces = FaceDetector(weights, threads) if model.uses_face else None
    return _seeing(choice, PalmLook(model, HandFinder(weights, threads), faces), Greeter(), "")


def _gait(choice: TaskChoice, threads: int) -> Task:
    model = PictureModel(choice.folder, choice.only, choice.settings.weights_dir, threads)
    return GaitTask(model, BodyNetworks(_mediapipe(choice), threads))


def _text(choice: TaskChoice, threads: int) -> Task:
    # RapidOCR takes a moment to import, which no other task should pay for.
    from gesture_app.perception.text import TextReader
    from gesture_app.tasks.text import TextLook, TextNarrator

    look = TextLook(
        TextReader(threads, is_word), *_thresholds(choice, read_card(choice.folder), "sure")
    )
    return _seeing(choice, look, TextNarrator(), "no text found", needs_steady=True)


LOADERS: dict[str, Callable[[TaskChoice, int], Task]] = {
    "letters": partial(_handshapes, "letter"),
    "digits": partial(_handshapes, "digit"),
    "signs": _signs,
    "scene": _scene,
    "text": _text,
    "gender": _gender,
    "image": _image,
    "palm": _palm,
    "gait": _gait,
}
