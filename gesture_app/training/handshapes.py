"""Training a handshape model: two branches, fused and calibrated on held-out hands."""

import math
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from gesture_app.core.errors import UserError
from gesture_app.core.finding import NONE
from gesture_app.core.progress import Progress
from gesture_app.media.files import is_video
from gesture_app.methods.fitting import Batch, fit, predict, to_onnx
from gesture_app.methods.fusion import calibration_error, fit_weights, softmax
from gesture_app.methods.geometry import GeometryNetwork, normalise, rotate, turn_at_random
from gesture_app.methods.msdcnn import MSDCNN as MsdcnnNetwork  # noqa: N811
from gesture_app.models.card import Card
from gesture_app.models.handshapes import BRANCHES, GEOMETRY, MSDCNN, HandshapeModel
from gesture_app.models.letter_sequence import SEQUENCE
from gesture_app.models.library import find_model
from gesture_app.perception.skin import SIDE_PX
from gesture_app.runtime.weights import HAND, ensure_weights
from gesture_app.tasks.words import common_words
from gesture_app.training.credits import credit_sources
from gesture_app.training.datasets import Sample
from gesture_app.training.hand_labels import HAND_LABELS, MOVING_LETTERS
from gesture_app.training.hand_rows import HandRows, build_rows
from gesture_app.training.job import Job, Trained
from gesture_app.training.letter_sequence import fit_letter_sequence, sequence_to_onnx
from gesture_app.training.results import Results
from gesture_app.training.results import scored as scored_as
from gesture_app.training.splits import folds, hold_out

_SEED = 0
_BATCH = {GEOMETRY: 256, MSDCNN: 128}
_EPOCHS = {GEOMETRY: 14, MSDCNN: 3}
_STEP_RANGE = {GEOMETRY: (300, 4000), MSDCNN: (60, 2000)}  # more gained little on unseen sets
# Altered forms of each photo. A small set gets more, since it has the time and the need.
_FEWEST_VARIANTS, _MOST_VARIANTS, _QUICK_ROWS = 3, 16, 3000
_SAME_ALPHABET = 0.7
_SPELLED_WORDS, _MOST_SPELLING_HANDS = 20_000, 40_000
_SURE = 0.6  # a sure letter is half again as likely as all other answers together


def train_handshapes(job: Job) -> Trained:
    recipe, found, progress = HAND_LABELS[job.task], job.samples, job.progress
    weights = ensure_weights(job.weights_dir, progress)
    stills = [sample for sample in found if not (sample.motion or is_video(sample.path))]
    thorough = job.recipe.settings.get("thorough", False)
    photo_count = sum(sample.points is None for sample in stills)
    affordable = next(
        (n for n in (_MOST_VARIANTS, 8) if n * photo_count <= _QUICK_ROWS), _FEWEST_VARIANTS
    )
    rows = build_rows(recipe, stills, _MOST_VARIANTS if thorough else affordable, weights, progress)
    groups, how = folds([s for s in rows.samples if s.points is None], rows.labels)
    if not thorough and len(groups) > 1:
        groups, how = groups[:1], "by set of photos"
    scored, logits = _held_out_logits(rows, groups, progress)
    classes = rows.classes[scored]
    # Strangers are harder than held-out photos and easier than altered ones: weigh both alike.
    plain = rows.plain[scored]
    mixed = plain | (np.random.default_rng(_SEED).random(len(plain)) < plain.mean())
    fused = fit_weights(logits[:, mixed], classes[mixed])
    alone = [fit_weights(one[None, mixed], classes[mixed])[0] for one in logits]
    photos = plain & [rows.samples[i].label in rows.labels for i in rows.sample[scored]]

    final = _fit_branches(rows, rows.of([True] * len(rows.samples)), "Training", progress)
    card = Card(
        task=job.task,
        labels=rows.labels,
        recipe=job.recipe.name,
        settings={"seed": _SEED, "weight_fused": _named(fused), "weight_alone": _named(alone)},
        preprocessing={"landmarks": HAND, "skin": "SGM + k-means", "skin_side_px": SIDE_PX},
        thresholds={"sure": _SURE},
        mean_shapes=_mean_shapes(rows),
        data=credit_sources(rows.samples),
        validation={"split": how, **_figures(logits[:, photos], fused, classes[photos])},
    )
    files = {f"{b}.onnx": to_onnx(final[b], _inputs(rows, b)[:1]) for b in BRANCHES}
    # The sequence network's output is text, one character to a class.
    if recipe.spells_fluently and all(len(label) == 1 for label in rows.labels[:-1]):
        moving = [sample for sample in found if sample.motion and sample.label in MOVING_LETTERS]
        if thorough or moving:
            files[SEQUENCE] = _own_sequence(card, moving, rows, final[GEOMETRY], progress)
        else:
            files |= _shipped_sequence(card, rows)
    samples = [rows.samples[index] for index in rows.sample[scored][photos]]
    chances = softmax(np.tensordot(fused, logits[:, photos], 1))
    return Trained(
        card, files, rows.skipped, Results(how, scored_as(samples, rows.labels, chances))
    )


def _own_sequence(
    card: Card, moving: Sequence[Sample], rows: HandRows, geometry: nn.Module, progress: Progress
) -> bytes:
    # One signer's takes are never learned, so that `evaluate` has a stranger's to score.
    unseen = hold_out(moving)[0]
    moving = [sample for sample in moving if sample not in unseen]
    takes = [(sample.label, sample.motion) for sample in moving if sample.motion]
    card.data.extend(credit_sources(moving))
    card.settings["sequence_unseen_signers"] = sorted({sample.signer for sample in unseen})
    hands, words = _clear_hands(rows, geometry), common_words(_SPELLED_WORDS)
    network, card.settings["sequence_letters"] = fit_letter_sequence(hands, takes, words, progress)
    return sequence_to_onnx(network)


def _shipped_sequence(card: Card, rows: HandRows) -> dict[str, bytes]:
    """The shipped network for J, Z and fluent spelling, if the data is most of the same
    alphabet."""
    folder = find_model("letters")
    shipped = HandshapeModel(folder)
    plain = np.flatnonzero(rows.plain & (rows.classes >= 0) & (rows.classes < len(rows.labels) - 1))
    agreeing = [
        shipped.labels[shipped.judge(rows.points[row]).chances.argmax()]
        == rows.labels[rows.classes[row]]
        for row in plain[:: max(1, len(plain) // 200)]
    ]
    if min(np.mean(agreeing), len(rows.labels) / len(shipped.labels)) < _SAME_ALPHABET:
        return {}
    card.settings["sequence_letters"] = shipped.card.settings["sequence_letters"]
    card.data.extend({**source, "for": "the sequence network"} for source in shipped.card.data)
    return {SEQUENCE: (folder / SEQUENCE).read_bytes()}


def _held_out_logits(
    rows: HandRows, groups: Sequence[Collection[Sample]], progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """The rows of the groups, and their (branches, n, classes) logits from fits without them."""
    scored, logits = [], []
    for number, group in enumerate(groups, 1):
        held = rows.of([sample in group for sample in rows.samples])
        if not len(held):
            raise UserError("There are too few photos to hold some out. Add more for each label.")
        rest = rows.of([sample not in group for sample in rows.samples])
        trial = _fit_branches(rows, rest, f"Calibrating {number}/{len(groups)}:", progress)
        scored.append(held)
        logits.append([predict(trial[name], _inputs(rows, name)[held]) for name in BRANCHES])
    return np.concatenate(scored), np.concatenate(logits, axis=1)


def _inputs(rows: HandRows, branch: str) -> Tensor:
    return torch.from_numpy(rows.points if branch == GEOMETRY else rows.skin)


def _fit_branches(
    rows: HandRows, chosen: np.ndarray, stage: str, progress: Progress
) -> dict[str, nn.Module]:
    torch.manual_seed(_SEED)
    networks = {
        GEOMETRY: GeometryNetwork(len(rows.labels)),
        MSDCNN: MsdcnnNetwork(len(rows.labels)),
    }
    for branch, network in networks.items():
        usable = chosen[chosen < len(_inputs(rows, branch))]
        _fit_branch(network, branch, rows, usable, f"{stage} {branch}", progress)
    return networks


def _fit_branch(
    network: nn.Module,
    branch: str,
    rows: HandRows,
    chosen: np.ndarray,
    stage: str,
    progress: Progress,
) -> None:
    size = _BATCH[branch]
    steps = int(np.clip(_EPOCHS[branch] * len(chosen) // size, *_STEP_RANGE[branch]))
    weights = rows.weights(chosen)
    draws = iter(
        np.random.default_rng(_SEED).choice(chosen, (steps, size), p=weights / weights.sum())
    )
    inputs, none = _inputs(rows, branch), rows.labels.index(NONE)

    def next_batch() -> Batch:
        drawn = next(draws)
        values, classes = inputs[drawn].float(), torch.from_numpy(rows.classes[drawn])
        if branch == MSDCNN:
            values[::2] = values[::2].flip(3)
            return (values.contiguous(memory_format=torch.channels_last),), classes
        # Idle hands mostly hang. Raised, the same loose shapes are those of someone talking.
        idle = (classes == none) & torch.from_numpy(drawn >= len(rows.skin))
        roll = idle * (torch.rand(size) < 0.5) * torch.rand(size) * math.tau
        return (turn_at_random(rotate(values, 0 * roll, 0 * roll, roll)),), classes

    fit(network, next_batch, steps, stage, progress)


def _clear_hands(rows: HandRows, geometry: nn.Module) -> dict[str, np.ndarray]:
    """Each label's hands, without the mistracked ones that the geometry branch gets wrong."""
    clear = np.flatnonzero(
        predict(geometry, _inputs(rows, GEOMETRY)).argmax(axis=1) == rows.classes
    )
    weights, count = rows.weights(clear), min(len(clear), _MOST_SPELLING_HANDS)
    drawn = np.random.default_rng(_SEED).choice(clear, count, p=weights / weights.sum())
    return {
        label: rows.points[drawn[rows.classes[drawn] == i]] for i, label in enumerate(rows.labels)
    }


def _mean_shapes(rows: HandRows) -> dict[str, list[list[float]]]:
    """Each label's typical hand as (21, 2) points, all facing one way, for the chart."""
    shapes = {}
    for index, label in enumerate(rows.labels[:-1]):
        hands = normalise(torch.from_numpy(rows.points[rows.plain & (rows.classes == index)]))
        xy = hands[..., :2].numpy()
        xy = xy[:: max(1, len(xy) // 300)]
        both = np.concatenate([xy, xy * (-1, 1)])
        # Signers turn a shape differently, so average only the hands near the most typical one.
        gaps = np.array([np.linalg.norm(both - one, axis=(1, 2)) for one in xy])
        typical = np.quantile(gaps, 0.2, axis=1).argmin()
        mean = both[gaps[typical] <= np.quantile(gaps[typical], 0.2)].mean(axis=0)
        # As a right hand looks in the mirrored preview: thumb and fingertips to the left.
        if mean[[4, 8], 0].mean() > 0:
            mean[:, 0] *= -1
        shapes[label] = mean.astype(float).round(2).tolist()
    return shapes


def _named(weights: Collection[float]) -> dict[str, float]:
    return {name: round(float(weight), 4) for name, weight in zip(BRANCHES, weights, strict=True)}


def _figures(logits: np.ndarray, fused: np.ndarray, classes: np.ndarray) -> dict[str, Any]:
    if not len(classes):
        return {"samples": 0}
    chances = softmax(np.tensordot(fused, logits, 1))
    correct = chances.argmax(axis=1) == classes
    return {
        "samples": len(classes),
        "accuracy": round(float(correct.mean()), 4),
        "accuracy_alone": _named((logits.argmax(axis=2) == classes).mean(axis=1)),
        "calibration_error": round(calibration_error(chances.max(axis=1), correct), 4),
    }
