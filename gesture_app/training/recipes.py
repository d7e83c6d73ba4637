"""The table of recipes. Importing it is cheap: a trainer loads only when it is run."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from gesture_app.methods.deep import DINO, RESNET
from gesture_app.methods.describers import FEATURES, Stage
from gesture_app.training.stages import CLASSIFIERS, SEARCHES, SELECTIONS

HANDS, PICTURES = ("letters", "digits"), ("image", "gender")
PIPELINE = "pipelines.train_pipeline"


@dataclass(frozen=True)
class Recipe:
    """`tasks` are those that it can train, the default first. `trainer` names a function in this
    package. A pipeline has stages; any other trainer has `settings`."""

    name: str
    summary: str
    tasks: tuple[str, ...]
    trainer: str = PIPELINE
    features: tuple[Stage, ...] = ()
    selection: Stage | None = None
    classifier: Stage = field(default_factory=dict)
    search: Stage | None = None
    settings: dict[str, Any] = field(default_factory=dict)


TABLES = {
    "features": {name: defaults for name, (_, defaults) in FEATURES.items()},
    "selection": SELECTIONS,
    "classifier": CLASSIFIERS,
    "search": SEARCHES,
}


def stage(kind: str, name: str, **settings: Any) -> Stage:
    """With every default spelled out, so that a card still says all if the defaults change."""
    return {"name": name, **TABLES[kind][name], **settings}


def _pipeline(
    name: str,
    summary: str,
    tasks: tuple[str, ...],
    features: tuple[Stage, ...] | str,
    classifier: Stage | str,
    selection: str = "",
    search: Stage | None = None,
) -> Recipe:
    return Recipe(
        name,
        summary,
        tasks,
        features=(stage("features", features),) if isinstance(features, str) else features,
        selection=stage("selection", selection) if selection else None,
        classifier=stage("classifier", classifier) if isinstance(classifier, str) else classifier,
        search=search,
    )


_DEEP = (
    stage("features", "backbone", backbone=DINO, mirror=True),
    # Not mirrored, so that pictures which differ only in the way they point stay apart.
    stage("features", "backbone", backbone="timm/mobilenetv3_large_100.ra_in1k"),
)
_FRAMES = (stage("features", "backbone", backbone=RESNET, side_px=160, bilateral=True),)
_HANDSHAPES, _HANDS_FIRST, _PICTURES_FIRST = (
    "handshapes.train_handshapes",
    HANDS + PICTURES,
    PICTURES + HANDS,
)


def _defaults() -> Iterator[Recipe]:
    for task in HANDS:
        yield Recipe(task, "Landmark geometry fused with the MSDCNN", (task,), _HANDSHAPES)
    thorough = "The same, slowly, with four times the altered photos and its own J and Z"
    yield Recipe("handshapes-thorough", thorough, HANDS, _HANDSHAPES, settings={"thorough": True})
    yield Recipe("signs", "BiLSTMs on hand landmarks", ("signs",), "signs.train_signs")
    yield _pipeline(
        "image",
        "DINOv2 and MobileNet features, least squares",
        _PICTURES_FIRST,
        _DEEP,
        "least-squares",
    )
    face = (stage("features", "backbone", side_px=168, mirror=True),)
    yield _pipeline(
        "gender",
        "DINOv2 features of aligned faces, ridge logistic regression",
        ("gender",),
        face,
        stage("classifier", "ridge", c=0.002),
    )


def _people() -> Iterator[Recipe]:
    for name, summary, matcher, sure in (
        ("palm", "Gabor line directions, matched block by block", "code", 0.43),
        ("palm-sift", "SIFT key points, matched by the ratio test", "sift", 0.135),
        ("palm-sda", "Face and palm fused by subclass discriminant analysis", "sda", 0.43),
    ):
        yield Recipe(
            name, summary, ("palm",), "palms.enrol", settings={"matcher": matcher, "sure": sure}
        )
    pose = "Posture and movement of MediaPipe's pose, linear discriminant"
    yield _pipeline("gait", "The same as gait-pose", ("gait",), "pose", "lda")
    yield _pipeline("gait-pose", pose, ("gait",), "pose", "lda")
    texture = "Skeleton, LDP, LTP and LOOP, ResNet-50, coyote selection, BiLSTM"
    yield _pipeline("gait-texture", texture, ("gait",), "gait-texture", "bilstm", "coyote")


def _published() -> Iterator[Recipe]:
    yield _pipeline(
        "msdcnn",
        "The multi-scale dual-branch network on the segmented hand",
        HANDS,
        "segmented",
        "msdcnn",
    )
    yield _pipeline(
        "msdcnn-vgg16",
        "Frozen VGG-16, then conv6 to conv11",
        _HANDS_FIRST,
        "vgg16-maps",
        "vgg16-head",
    )
    yield _pipeline(
        "tiger-elm",
        "Three-scale CNN features, tiger selection, extreme learning machine",
        _HANDS_FIRST,
        "three-scale",
        "elm",
        "tiger",
    )
    frames = "Bilateral filter, ResNet-18 on each frame, BiLSTM"
    yield _pipeline("resnet-bilstm", frames, ("signs",), _FRAMES, "bilstm")
    yield _pipeline(
        "resnet-bilstm-hho",
        f"{frames}, tuned by Harris hawks",
        ("signs",),
        _FRAMES,
        "bilstm",
        search=stage("search", "hawks"),
    )
    yield _pipeline(
        "sift-svm-lasso",
        "Multi-scale SIFT words, SVM selection, LASSO",
        _PICTURES_FIRST,
        "sift",
        "lasso",
        "svm",
    )
    yield _pipeline(
        "deep-svm-lasso",
        "DINOv2 and MobileNet features, SVM selection, LASSO",
        _PICTURES_FIRST,
        _DEEP,
        "lasso",
        "svm",
    )
    for rival in ("lasso", "ridge", "elastic-net", "naive-bayes", "random-forest", "svm"):
        name, words = (
            ("gaussian-svm", "Gaussian SVM") if rival == "svm" else (rival, rival.replace("-", " "))
        )
        yield _pipeline(
            f"sift-{name}", f"Multi-scale SIFT words, {words}", _PICTURES_FIRST, "sift", rival
        )


def _rbf_table() -> Iterator[Recipe]:
    features = {
        "krawtchouk": "Krawtchouk moments",
        "dct": "DCT coefficients",
        "combined": "Contour signature and block occupancy",
        "dwt": "DWT coefficients ranked by F-ratio",
    }
    classifiers = {
        "mlp": ("MLP", stage("classifier", "mlp")),
        "rbf": ("RBF network", stage("classifier", "rbf")),
        "klms-gaussian": (
            "KLMS-RBF with Gaussian units",
            stage("classifier", "klms-rbf", unit="gaussian"),
        ),
        "klms-rbf": ("KLMS-RBF with composite sigmoid units", stage("classifier", "klms-rbf")),
    }
    for kind, kind_words in features.items():
        for name, (words, classifier) in classifiers.items():
            yield _pipeline(
                f"{kind}-{name}", f"{kind_words}, {words}", _HANDS_FIRST, kind, classifier
            )
            summary = f"{kind_words}, genetic selection, {words}"
            yield _pipeline(f"{kind}-{name}-ga", summary, _HANDS_FIRST, kind, classifier, "genetic")


RECIPES = {
    recipe.name: recipe for recipe in (*_defaults(), *_people(), *_published(), *_rbf_table())
}
"""A task's default recipe has the task's name."""
