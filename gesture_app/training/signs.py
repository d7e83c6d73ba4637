"""Training a signs model: a classifier and a spotter, calibrated on held-out signers."""

import io
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from gesture_app.core.finding import NONE
from gesture_app.core.labels import gloss_of
from gesture_app.core.paths import shipped_dir
from gesture_app.core.progress import Progress
from gesture_app.core.tables import read_labels
from gesture_app.media.files import is_video
from gesture_app.methods.bilstm import Committee, SignClassifier, SignSpotter
from gesture_app.methods.fitting import WHOLE, Batch, Part, device, fit, to_onnx
from gesture_app.methods.fusion import calibration_error, fit_weights
from gesture_app.methods.spotting import SIGN_STEPS, WINDOW_HZ, WINDOW_STEPS, cut_sign
from gesture_app.models.card import Card
from gesture_app.models.signs import CLASSIFIER, EXAMPLES, SPOTTER, vocabulary_chances
from gesture_app.runtime.weights import FACE, HAND, ensure_weights
from gesture_app.training.credits import credit_sources
from gesture_app.training.datasets import Sample
from gesture_app.training.job import Job, Trained, check_counts
from gesture_app.training.results import Results, Scored, scored
from gesture_app.training.sign_batches import sign_batches, window_batches
from gesture_app.training.sign_corpus import Take, read_takes
from gesture_app.training.sign_examples import typical_steps
from gesture_app.training.splits import apart_from, hold_out

_SEED, _MEMBERS = 0, 3
_STEPS_PER_TAKE = {"classifier": 0.8, "spotter": 0.6}
_STEP_RANGE = (120, 6000)
_MARGIN = 3.0  # taken off the right gloss's logit in training, to push look-alikes apart
_SURE = 0.4
_LARGEST_VOCABULARY = 400  # a table with more glosses than this mostly serves for pre-training
_USABLE = "videos that show the face and hands"


def moving_samples(found: Collection[Sample]) -> list[Sample]:
    """A recording keeps its label as it was typed."""
    return [
        sample if sample.take else replace(sample, label=gloss_of(sample.label))
        for sample in found
        if (sample.motion or is_video(sample.path))
        and not (sample.motion and len(sample.label) == 1)  # a table's letters are not signs
    ]


def train_signs(job: Job) -> Trained:
    progress = job.progress
    moving = moving_samples(job.samples)
    glosses = {sample.label for sample in moving}
    check_counts(moving, glosses, _USABLE)
    takes, skipped = read_takes(moving, ensure_weights(job.weights_dir, progress), progress)
    usable = [take.sample for take in takes]
    check_counts(usable, {sample.label for sample in usable}, _USABLE, skipped)
    card, files, results = fit_signs(takes, progress)
    return Trained(replace(card, data=credit_sources(usable)), files, skipped, results)


def fit_signs(takes: Sequence[Take], progress: Progress) -> tuple[Card, dict[str, bytes], Results]:
    labels, classes = _vocabulary([take.sample for take in takes])
    held, how = hold_out([take.sample for take in takes])
    kept = set(apart_from(held, [take.sample for take in takes]))
    rest = [take for take in takes if take.sample in kept]
    trial = fit_classifier(rest, classes, _SEED, "Calibrating", progress)
    filmed = {take.sample.label for take in takes if is_video(take.sample.path)}
    weight, figures, rows = _calibrate(
        trial, [t for t in takes if t.sample in held], labels, classes, filmed
    )

    classifier = Committee(
        [
            fit_classifier(
                takes, classes, _SEED + n, f"Training classifier {n}/{_MEMBERS}", progress
            )
            for n in range(1, _MEMBERS + 1)
        ]
    )
    spotter = fit_spotter(takes, progress)
    examples = io.BytesIO()
    np.savez_compressed(examples, steps=typical_steps(takes, labels[:-1]))
    files = {
        CLASSIFIER: classifier_to_onnx(classifier),
        SPOTTER: to_onnx(spotter, torch.rand(1, WINDOW_STEPS, 2, 21, 2), torch.ones(1)),
        EXAMPLES: examples.getvalue(),
    }
    card = signs_card(labels, {"weight": weight, "pretraining_glosses": len(classes) - len(labels)})
    return replace(card, validation={"split": how, **figures}), files, Results(how, rows)


def signs_card(labels: list[str], settings: dict[str, Any]) -> Card:
    steps = {"sign_steps": SIGN_STEPS, "window_hz": WINDOW_HZ}
    return Card(
        task="signs",
        labels=labels,
        recipe="signs",
        settings={"seed": _SEED, **settings},
        preprocessing={"landmarks": HAND, "face": FACE, **steps},
        thresholds={"sure": _SURE},
        data=[],
        validation={},
    )


def classifier_to_onnx(network: nn.Module) -> bytes:
    return to_onnx(network, torch.rand(4, SIGN_STEPS, 2, 21, 2), torch.ones(4))


def fit_classifier(
    takes: Sequence[Take], classes: Sequence[str], seed: int, stage: str, progress: Progress
) -> nn.Module:
    torch.manual_seed(seed)
    network = SignClassifier(len(classes))
    train_classifier(
        network, takes, classes, steps_for("classifier", len(takes)), stage, progress, seed=seed
    )
    return network


def train_classifier(
    network: nn.Module,
    takes: Sequence[Take],
    classes: Sequence[str],
    steps: int,
    stage: str,
    progress: Progress,
    part: Part = WHOLE,
    seed: int = _SEED,
) -> None:
    if part.number:  # or every round would draw the same batches
        torch.manual_seed(seed + part.number)
    rng = np.random.default_rng(seed + part.number)
    draw = sign_batches(takes, np.array([classes.index(take.sample.label) for take in takes]))

    def next_batch() -> Batch:
        inputs, targets = draw()
        share = 0.5 + abs(rng.beta(0.5, 0.5) - 0.5)
        return (*inputs, share), (targets, share)

    network.to(device())
    fit(network, next_batch, steps, stage, progress, _blend_loss, 5e-3, weight_decay=0.2, part=part)


def _blend_loss(logits: Tensor, blend: tuple[Tensor, float]) -> Tensor:
    def loss(targets: Tensor) -> Tensor:
        is_right = torch.arange(logits.shape[1], device=logits.device) == targets[:, None]
        return nn.functional.cross_entropy(
            logits - _MARGIN * is_right, targets, label_smoothing=0.1
        )

    targets, share = blend
    return share * loss(targets) + (1 - share) * loss(targets.roll(1))


def fit_spotter(takes: Sequence[Take], progress: Progress) -> nn.Module:
    torch.manual_seed(_SEED)
    network, steps = SignSpotter().to(device()), steps_for("spotter", len(takes))
    batches = window_batches(takes, np.random.default_rng(_SEED))
    fit(
        network,
        batches,
        steps,
        "Training spotter",
        progress,
        nn.BCEWithLogitsLoss(),
    )
    return network


def steps_for(network: str, takes: int) -> int:
    return int(np.clip(_STEPS_PER_TAKE[network] * takes, *_STEP_RANGE))


def _vocabulary(samples: Sequence[Sample]) -> tuple[list[str], list[str]]:
    """The labels that the model answers with, ending in `none`; then those and all the rest."""
    glosses = {sample.label for sample in samples} - {NONE}
    chosen = glosses
    if len(glosses) > _LARGEST_VOCABULARY:
        everyday = read_labels(shipped_dir("assets") / "everyday-glosses.txt")
        chosen = glosses & {*everyday, *(s.label for s in samples if is_video(s.path))} or glosses
    labels = [*sorted(chosen), NONE]
    return labels, [*labels, *sorted(glosses - chosen)]


def _calibrate(
    network: nn.Module,
    held: Sequence[Take],
    labels: Sequence[str],
    classes: Sequence[str],
    filmed: Collection[str],
) -> tuple[float, dict[str, Any], list[Scored]]:
    """The weight that calibrates the logits, the held-out figures, and the rows behind them."""
    logits = np.array([_logits(network, take) for take in held])
    truth = np.array([classes.index(take.sample.label) for take in held])
    weight = round(float(fit_weights(logits[None], truth)[0]), 4)
    chances = vocabulary_chances(logits, weight, len(labels))[:, :-1]
    correct, confidence = chances.argmax(axis=1) == truth, chances.max(axis=1)
    # A signer's twenty repeats of one gloss count once.
    keys = [
        (
            take.sample.signer or take,
            take.sample.collection,
            take.sample.label,
            take.sample.recording,
        )
        for take in held
    ]
    firsts: dict[object, int] = {}
    is_first = np.array([firsts.setdefault(key, index) == index for index, key in enumerate(keys)])
    listed, unlisted = is_first & (truth < len(labels) - 1), truth >= len(labels)
    figures: dict[str, Any] = {"samples": int(listed.sum())}
    figures["accuracy"] = round(float(correct[listed].mean()), 4)
    figures["calibration_error"] = round(calibration_error(confidence[listed], correct[listed]), 4)
    from_tables = listed & [take.sample.label not in filmed for take in held]
    if from_tables.any():
        figures["samples_without_clips"] = int(from_tables.sum())
        figures["accuracy_without_clips"] = round(float(correct[from_tables].mean()), 4)
    if unlisted.any():
        figures["unlisted_signs_taken_for_listed"] = round(
            float((confidence[unlisted] >= _SURE).mean()), 4
        )
    samples = [take.sample for take, counts in zip(held, listed, strict=True) if counts]
    return weight, figures, scored(samples, labels, chances[listed])


def _logits(network: nn.Module, take: Take) -> np.ndarray:
    cut = cut_sign(take.motion, *take.span_s)
    views = torch.from_numpy(np.nan_to_num(cut.views)).float()
    with torch.no_grad():
        return np.asarray(
            network(views, torch.full((len(views),), float(cut.anchored))).mean(dim=0)
        )
