"""Palms: identification, strangers, whole hands, speed, and fusion with faces."""

import time
from dataclasses import replace

import numpy as np

from benchmarks.common import DATA, print_machine
from gesture_app.models.palms import Sighting, make_matcher
from gesture_app.training.datasets import read_dataset
from gesture_app.training.job import Job
from gesture_app.training.palms import sightings, templates
from gesture_app.training.recipes import RECIPES


def seen_in(folder, with_faces=False):
    samples = read_dataset(DATA / folder)
    seen, skipped = sightings(Job(RECIPES["palm"], "palm", samples), with_faces)
    if skipped:
        print(
            f"  {len(skipped)} of {len(samples)} in {folder} were refused: "
            f"{skipped[0].split(': ')[-1]}"
        )
    return samples, seen


def scores_of(recipe, enrolled, queries, subclasses=True):
    """(queries, people) ranking and proving scores, and whether each is the query's own person."""
    name, people = RECIPES[recipe].settings["matcher"], sorted({s.label for s, _ in enrolled})
    lessons, arrays = templates(name, enrolled, people, subclasses)
    matcher = make_matcher(name, lessons, people, arrays)
    ranks, proofs = np.array([matcher.match(sighting) for _, sighting in queries]).swapaxes(0, 1)
    return ranks, proofs, np.array([sample.label for sample, _ in queries])[:, None] == people


def accepted(recipe, ranks, proofs, is_own):
    """Of each query: whether it was given a name, and whether that was its own."""
    best = np.arange(len(ranks)), ranks.argmax(axis=1)
    passes = proofs[best] >= RECIPES[recipe].settings["sure"]
    return passes, passes & is_own[best]


def equal_error_rate(scores, is_own):
    bars = np.sort(scores[is_own])
    false_accepts = np.array([(scores[~is_own] >= bar).mean() for bar in bars])
    return np.maximum(false_accepts, np.arange(len(bars)) / len(bars)).min()


def main() -> None:
    print_machine()
    (_, first), (later, second) = (seen_in(f"palms/tongji/session{n}") for n in (1, 2))
    half = set(sorted({sample.label for sample, _ in first})[:40])
    for recipe in ("palm", "palm-sift", "palm-sda"):
        ranks, proofs, is_own = scores_of(recipe, first, second)
        right = is_own[np.arange(len(ranks)), ranks.argmax(axis=1)].sum() / len(later)
        named = accepted(recipe, ranks, proofs, is_own)[1].sum() / len(later)
        ranks_, proofs_, own_ = scores_of(recipe, [p for p in first if p[0].label in half], second)
        passes, rightly = accepted(recipe, ranks_, proofs_, own_)
        known = own_.any(axis=1)
        print(
            f"{recipe} on tongji: first choice {right:.2%}, named {named:.2%}, equal error rate "
            f"{equal_error_rate(ranks, is_own):.2%}. Half enrolled: strangers accepted "
            f"{passes[~known].mean():.1%}, enrolled {rightly[known].mean():.1%}",
            flush=True,
        )

    samples, hands = seen_in("palms/11k-hands")
    firsts = set({sample.label: sample for sample in reversed(samples)}.values())
    enrolled, queries = ([p for p in hands if (p[0] in firsts) == side] for side in (True, False))
    ranks, proofs, is_own = scores_of("palm", enrolled, queries)
    rightly = accepted("palm", ranks, proofs, is_own)[1]
    strangers = accepted("palm", ranks * ~is_own, proofs, is_own)[0]
    count = len(samples) - len(firsts)
    print(f"11k-hands: {rightly.sum()} of {count} named; as strangers, {strangers.sum()} accepted")

    crowd = [(replace(s, label=str(n)), p) for n, (s, p) in enumerate((first * 3)[:1000])]
    people = [sample.label for sample, _ in crowd]
    matcher, began_s = (
        make_matcher("code", templates("code", crowd, people)[0], people, {}),
        time.perf_counter(),
    )
    for _, sighting in second[:50]:
        matcher.match(sighting)
    print(f"One query against 1,000 templates: {20 * (time.perf_counter() - began_s):.0f} ms")
    fusion(first, second)


def fusion(first, second):
    """london's people are paired with tongji's palms. One face and one palm of each are
    enrolled."""
    faces = seen_in("faces/london", with_faces=True)[1]
    palms = sorted({sample.label for sample, _ in first})
    owner = dict(zip(sorted({sample.signer for sample, _ in faces}), palms, strict=False))
    face_of = {(owner[s.signer], "smiling" in s.path.name): seen.face for s, seen in faces}
    once = {sample.label: (sample, seen) for sample, seen in first}.values()

    def paired(visit, smiling, with_palm=True, with_face=True):
        return [
            (
                s,
                Sighting(
                    seen.palm if with_palm else None,
                    face_of[s.label, smiling] if with_face else None,
                ),
            )
            for s, seen in visit
            if (s.label, smiling) in face_of
        ]

    for name, parts, subclasses in (
        ("Face alone", (False, True), True),
        ("Palm alone", (True, False), True),
        ("Both, plain LDA", (True, True), False),
        ("Both, SDA", (True, True), True),
    ):
        ranks, _, is_own = scores_of(
            "palm-sda", paired(once, False, *parts), paired(second, True, *parts), subclasses
        )
        right = is_own[np.arange(len(ranks)), ranks.argmax(axis=1)].mean()
        print(
            f"{name}: {right:.1%} of {len(ranks)}, equal error rate "
            f"{equal_error_rate(ranks, is_own):.1%}"
        )


if __name__ == "__main__":
    main()
