"""Enrolling a folder of people's palms. Nothing of them is cached."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
import safetensors.numpy

from gesture_app.core.errors import UserError
from gesture_app.media.files import is_media, is_video
from gesture_app.media.images import read_image
from gesture_app.methods.palm_codes import WIDTH, line_energy
from gesture_app.methods.sda import SubclassDiscriminant
from gesture_app.models.card import read_card
from gesture_app.models.lessons import Lesson, pack_lessons
from gesture_app.models.library import find_model
from gesture_app.models.palms import PROJECTION, Sighting, make_matcher, threshold_for
from gesture_app.runtime.weights import ensure_weights
from gesture_app.tasks.palm import UNKNOWN, sight
from gesture_app.training.credits import credit_sources
from gesture_app.training.datasets import Sample
from gesture_app.training.job import Job, Trained
from gesture_app.training.motions import Networks, load_networks
from gesture_app.training.results import Results, Scored
from gesture_app.training.skipping import each_or_why_not

_JITTERS, _MOST_TRIED = 6, 100
Seen = Sequence[tuple[Sample, Sighting]]


def enrol(job: Job) -> Trained:
    matcher = job.recipe.settings["matcher"]
    seen, skipped = sightings(job, with_faces=matcher == "sda")
    people = sorted({sample.label for sample, sighting in seen if sighting.palm is not None})
    if not people:
        raise UserError(
            "\n".join(
                [
                    "No picture shows an open palm. Put each person's in a folder of their name.",
                    *skipped[:5],
                ]
            )
        )
    seen = [pair for pair in seen if pair[0].label in people]
    lessons, arrays = templates(matcher, seen, people)
    entries, files = pack_lessons(lessons)
    if arrays:
        files[PROJECTION] = safetensors.numpy.save(arrays)
    card = replace(
        read_card(find_model("palm")),
        recipe=job.recipe.name,
        settings={"matcher": matcher},
        thresholds={"sure": job.recipe.settings["sure"]},
        data=credit_sources([sample for sample, _ in seen]),
        lessons=entries,
    )
    results = _try_last_photos(job, matcher, seen, people, threshold_for(card, len(lessons)))
    return Trained(
        replace(card, validation=results.figures() if results.rows else {}), files, skipped, results
    )


def sightings(job: Job, with_faces: bool) -> tuple[list[tuple[Sample, Sighting]], list[str]]:
    photos = [s for s in job.samples if is_media(s.path) and not is_video(s.path)]
    weights = ensure_weights(job.weights_dir, job.progress)

    def look(networks: Networks, photo: Sample) -> tuple[Sample, Sighting]:
        image = read_image(photo.path).image_bgr
        return photo, sight(networks[0], networks[1] if with_faces else None, image)[0]

    results = list(
        each_or_why_not(
            "Cutting out palms", lambda: load_networks(weights), look, photos, job.progress
        )
    )
    return [r for r in results if not isinstance(r, str)], [
        r for r in results if isinstance(r, str)
    ]


def templates(
    matcher: str, seen: Seen, people: Sequence[str], subclasses: bool = True
) -> tuple[list[Lesson], dict[str, np.ndarray]]:
    arrays = _fit_projection(seen, subclasses) if matcher == "sda" else {}
    maker = make_matcher(matcher, [], people, arrays)
    rows = (
        (sample.label, maker.template(sighting).astype(np.float32)) for sample, sighting in seen
    )
    return [Lesson(label, str(n), each) for n, (label, each) in enumerate(rows)], arrays


def _fit_projection(seen: Seen, subclasses: bool) -> dict[str, np.ndarray]:
    """One picture cannot show how a person varies, so each is also moved a little."""
    rng, rows, owners, kinds = np.random.default_rng(0), [], [], []
    for sample, sighting in seen:
        for kind, picture in enumerate(sighting):
            for _ in range(_JITTERS if picture is not None else 0):
                assert picture is not None
                move = cv2.getRotationMatrix2D((64, 64), rng.normal(0, 2.5), rng.normal(1, 0.02))
                move[:, 2] = move[:, 2] + rng.normal(0, 2.5, 2)
                moved = cv2.warpAffine(picture, move, picture.shape, borderMode=cv2.BORDER_REFLECT)
                rows.append(line_energy(moved))
                owners.append(sample.label)
                kinds.append(kind)
    x, kind_of = np.array(rows), np.array(kinds)
    # Faces and palms differ far more than people do. Each is taken about its own mean.
    means = np.array([x[kind_of == k].mean(axis=0) if k in kinds else 0 * x[0] for k in (0, 1)])
    fitted = SubclassDiscriminant().fit(x - means[kind_of], owners, kind_of if subclasses else None)
    weights = fitted.layers_[0].arrays[0][:, :WIDTH]
    return {"means": means.astype(np.float32), "weights": np.ascontiguousarray(weights, np.float32)}


def _try_last_photos(
    job: Job, matcher: str, seen: Seen, people: list[str], threshold: float
) -> Results:
    """Each person's last palm, against a trial enrolment without it."""
    palms = [pair for pair in seen if pair[1].palm is not None]
    last = {pair[0].label: pair for pair in palms}
    repeated = {sample.label for sample, _ in palms if sample is not last[sample.label][0]}
    held = [last[person] for person in sorted(repeated)][:_MOST_TRIED]
    left_out = {sample for sample, _ in held}
    lessons, arrays = templates(matcher, [pair for pair in seen if pair[0] not in left_out], people)
    trial, rows = make_matcher(matcher, lessons, people, arrays), list[Scored]()
    for sample, sighting in held:
        job.progress("Validating", len(rows), len(held))
        ranks, proofs = trial.match(sighting)
        best = int(ranks.argmax())
        answer = people[best] if proofs[best] >= threshold else UNKNOWN
        rows.append(
            Scored(str(sample.path), sample.label, answer, {people[best]: float(proofs[best])})
        )
    return Results("by photo, each person's last", rows)
