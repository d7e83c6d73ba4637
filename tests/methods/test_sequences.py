import itertools
import math

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from gesture_app.core.motion import Motion
from gesture_app.methods.bilstm import SignClassifier
from gesture_app.methods.ctc import beam_search, spikes
from gesture_app.methods.steps import link, place, resample

SHAPE = np.random.default_rng(0).normal(0, 0.1, (21, 2))


def two_hands(times_s):
    """One moves right along the top, the other left along the bottom."""
    places = np.stack(
        [np.stack([times_s, 0 * times_s], 1), np.stack([-times_s, 0 * times_s + 2], 1)], 1
    )
    return places[:, :, None] + SHAPE


@given(st.lists(st.booleans(), min_size=2, max_size=30))
def test_linking_undoes_any_swapping_of_slots(swaps):
    hands = two_hands(np.arange(len(swaps)) / 30)
    linked = link(np.where(np.reshape(swaps, (-1, 1, 1, 1)), hands[:, ::-1], hands))
    assert np.array_equal(linked, hands[:, ::-1] if swaps[0] else hands)


@given(st.integers(10, 60))
def test_steps_are_the_same_at_any_frame_rate(fps):
    times_s, at_s = np.arange(fps + 1) / fps, np.linspace(0, 1, 24)
    assert resample(times_s, two_hands(times_s), at_s) == pytest.approx(two_hands(at_s), abs=1e-5)


def test_short_gaps_are_bridged_and_long_ones_are_not():
    times_s = np.arange(60) / 30
    hands = two_hands(times_s)
    hands[10:15, 0] = hands[30:50, 0] = np.nan
    steps = resample(times_s, hands, times_s)
    assert steps[12] == pytest.approx(two_hands(times_s)[12], abs=1e-5)
    assert np.isnan(steps[40, 0]).all() and np.isfinite(steps[40, 1]).all()


@given(st.floats(0.5, 300), st.floats(-500, 500), st.booleans())
def test_placing_ignores_the_framing(zoom, shift, has_face):
    times_s = np.arange(10) / 30
    face = np.tile([0.0, -0.5, 1.0], (10, 1)) * (1 if has_face else np.nan)
    near = Motion(times_s, two_hands(times_s), face)
    far = Motion(times_s, near.hands * zoom + shift, face * zoom + np.array([shift, shift, 0]))
    assert place(far)[0] == pytest.approx(place(near)[0], abs=1e-3)
    assert place(far)[1] == has_face


def test_the_order_of_the_hands_never_matters():
    torch.manual_seed(0)
    network, steps = SignClassifier(5).eval(), torch.randn(2, 24, 2, 21, 2)
    steps[0, 5:9, 1] = 0
    assert torch.allclose(
        network(steps, torch.ones(2)), network(steps.flip(2), torch.ones(2)), atol=1e-3
    )


@given(st.integers(0, 1000))
def test_the_beam_agrees_with_summing_every_path(seed):
    chances = np.random.default_rng(seed).dirichlet([5, 5, 5], 4)
    totals = {}
    for path in itertools.product(range(3), repeat=4):
        text = "".join(" AB"[i] for i, _ in itertools.groupby(path)).replace(" ", "")
        totals[text] = totals.get(text, 0) + math.prod(chances[range(4), path])
    assert dict(beam_search(chances, "AB")[:5]) == pytest.approx(
        dict(sorted(totals.items(), key=lambda pair: -pair[1])[:5])
    )


@pytest.mark.parametrize(("chance_of_b", "text"), [(0.6, "A"), (0.995, "B")])
def test_a_known_word_is_preferred_but_not_forced(chance_of_b, text):
    chances = np.array([[0, 1 - chance_of_b, chance_of_b], [1, 0, 0]])
    assert [spike.letter for spike in spikes(chances)] == [2]
    assert beam_search(chances, "AB", word_bonus=lambda word: 3 * (word == "A"))[0][0] == text
