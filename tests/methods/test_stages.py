"""Each stage against a fact that does not come from our own code."""

import itertools
import math
import time

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import fft, stats
from scipy.linalg import subspace_angles
from sklearn.datasets import load_iris, make_moons
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import f_classif
from sklearn.utils.estimator_checks import check_estimator

from gesture_app.methods import classifiers, moments, selectors, textures
from gesture_app.methods.export import layers_of
from gesture_app.methods.layers import Layer, run_layers
from gesture_app.methods.optimisers.coyote import coyote
from gesture_app.methods.optimisers.genetic import genetic
from gesture_app.methods.optimisers.hawks import hawks
from gesture_app.methods.optimisers.search import minimise
from gesture_app.methods.optimisers.tiger import tiger
from gesture_app.methods.sda import SubclassDiscriminant
from gesture_app.training.estimators import make_classifier
from gesture_app.training.recipes import stage
from gesture_app.training.stages import CLASSIFIERS, NETWORKS

SWARMS = [selectors.GeneticSelector, selectors.TigerSelector, selectors.CoyoteSelector]
OPTIMISERS = [genetic, tiger, coyote, hawks]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "estimator",
    [
        *(swarm(population=6, evaluations=12) for swarm in SWARMS),
        selectors.FRatioSelector(2),
        selectors.SvmSelector(),
        selectors.VisualVocabulary(words=3, width=2),
        classifiers.ExtremeLearningMachine(50),
        classifiers.RbfNetwork(20),
        classifiers.KlmsRbfNetwork(12),
        classifiers.KlmsRbfNetwork(12, unit="gaussian"),
        SubclassDiscriminant(),
    ],
    ids=repr,
)
def test_scikit_learns_own_checks(estimator):
    results = check_estimator(estimator, on_fail=None, on_skip=None)
    assert [(r["check_name"], r["exception"]) for r in results if r["status"] == "failed"] == []
    assert len(results) > 30


@pytest.mark.parametrize(("size", "p"), [(5, 0.5), (20, 0.3), (64, 0.5)])
def test_krawtchouk_polynomials_are_orthonormal_and_match_their_definition(size, p):
    basis, last = moments.krawtchouk_basis(size, p), size - 1
    assert basis @ basis.T == pytest.approx(np.eye(size), abs=1e-9)
    for n, x in itertools.product(range(4), range(size)):
        series = sum(
            (-1 / p) ** k * math.comb(n, k) * math.comb(x, k) / math.comb(last, k)
            for k in range(n + 1)
        )
        norm = ((1 - p) / p) ** n / math.comb(last, n)
        assert basis[n, x] == pytest.approx(
            series * math.sqrt(stats.binom.pmf(x, last, p) / norm), abs=1e-9
        )


def test_all_krawtchouk_moments_rebuild_the_picture():
    picture, basis = np.random.default_rng(0).random((64, 64)), moments.krawtchouk_basis(64)
    assert basis.T @ moments.krawtchouk(picture, 64).reshape(64, 64) @ basis == pytest.approx(
        picture
    )


def test_dct_comes_in_jpegs_zigzag_order():
    picture = np.random.default_rng(0).random((8, 8))
    jpeg_order = [0, 1, 8, 16, 9, 2, 3, 10, 17, 24]
    assert moments.dct(picture, 10) == pytest.approx(
        fft.dctn(picture, norm="ortho").ravel()[jpeg_order]
    )


def test_wavelets_keep_a_blocky_pictures_energy():
    picture = np.kron(np.random.default_rng(0).random((32, 32)), np.ones((2, 2)))
    assert np.square(moments.dwt(picture, "haar")).sum() == pytest.approx(np.square(picture).sum())


def test_a_discs_outline_is_even_and_its_blocks_sum_to_its_area():
    disc = cv2.circle(np.zeros((64, 64), np.uint8), (32, 32), 24, 255, -1)
    reach, blocks = np.split(moments.combined(disc), 2)
    assert reach.min() > 0.94 and 64 * blocks.sum() == pytest.approx(math.pi * 24**2, rel=0.02)


def planted(count=300, size=60):
    rng = np.random.default_rng(0)
    classes, x = rng.integers(3, size=count), rng.standard_normal((count, size))
    x[:, 7::12] += 2.5 * np.array([[1, 0, -1, 1, -1], [-1, 1, 0, 0, 1], [0, -1, 1, -1, 0]])[classes]
    return x, classes, set(range(7, size, 12))


def test_f_ratios_rank_as_anova_does():
    x, classes, _ = planted()
    assert list(np.argsort(selectors.f_ratios(x, classes))) == list(
        np.argsort(f_classif(x, classes)[0])
    )


@pytest.mark.parametrize(
    "selector",
    [*(swarm(share=0.25, informed=False) for swarm in SWARMS), selectors.SvmSelector(0.25)],
    ids=repr,
)
def test_selectors_recover_planted_features(selector):
    x, classes, real = planted()
    chosen = set(selector.fit(x, classes).get_support(indices=True))
    assert len(chosen) <= 15 and len(chosen & real) >= 4


def sphere(offset):
    return float(np.square(offset).sum())


def rastrigin(offset):
    return float((np.square(10 * offset) + 10 - 10 * np.cos(20 * np.pi * offset)).sum())


@pytest.mark.parametrize("function", [sphere, rastrigin])
@pytest.mark.parametrize("optimiser", OPTIMISERS)
def test_optimisers_beat_random_search_on_shifted_functions(optimiser, function):
    ours, at_random = [], []
    for rng in map(np.random.default_rng, range(5)):
        best, tried = rng.uniform(0.1, 0.9, 8), []

        def cost(point, best=best, tried=tried):
            tried.append(point)
            return function(point - best)

        found = minimise(optimiser, cost, rng.random((18, 8)), rng, 900)
        assert len(tried) == len(found.history) == 900 and 0 <= np.min(tried) <= np.max(tried) <= 1
        assert found.history == sorted(found.history, reverse=True)
        ours.append(function(found.best - best))
        at_random.append(min(function(point - best) for point in rng.random((900, 8))))
    assert np.mean(ours) < 0.85 * np.mean(at_random)


@pytest.mark.parametrize("optimiser", OPTIMISERS)
def test_a_search_repeats_with_its_seed_and_stops_when_time_is_up(optimiser):
    def search(cost, *budget):
        rng = np.random.default_rng(3)
        return minimise(optimiser, cost, rng.random((6, 3)), rng, *budget).history

    assert search(sphere, 60) == search(sphere, 60)
    assert 1 <= len(search(lambda point: time.sleep(0.02) or 0.0, 10_000, 0.1)) < 100


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("labels", [2, 3])
@pytest.mark.parametrize("name", sorted(set(CLASSIFIERS) - set(NETWORKS)))
def test_saved_layers_answer_as_the_estimator_does(name, labels):
    x, classes = (part[-50 * labels :] for part in load_iris(return_X_y=True))
    x, classes = (x - x.mean(axis=0)) / x.std(axis=0), classes - classes.min()
    fitted = make_classifier(stage("classifier", name)).fit(x, classes)
    assert list(run_layers(layers_of(fitted), x).argmax(axis=1)) == list(fitted.predict(x))


@pytest.mark.parametrize("name", ["elm", "rbf", "klms-rbf"])
def test_hidden_layers_part_what_no_line_can(name):
    x, classes = make_moons(600, noise=0.1, random_state=0)
    fitted = make_classifier(stage("classifier", name, ridge=1e-3)).fit(x[:300], classes[:300])
    assert fitted.score(x[300:], classes[300:]) > 0.98


def test_the_composite_sigmoid_is_a_flat_topped_bump():
    unit = Layer("bump", (np.array([2.0]), np.array([8.0])))
    assert run_layers([unit], np.array([[0, 1, 4, 9.0]]))[0] == pytest.approx(
        [1, 1, 0.5, 0], abs=0.01
    )


def test_sda_is_lda_without_subclasses_and_parts_what_lda_cannot():
    x, classes = load_iris(return_X_y=True)
    ours = SubclassDiscriminant(shrinkage=0).fit(x, classes).layers_[0].arrays[0]
    theirs = LinearDiscriminantAnalysis(solver="eigen").fit(x, classes).scalings_[:, :2]
    assert subspace_angles(ours, theirs).max() < 1e-6
    rng, corners = np.random.default_rng(0), np.repeat(np.arange(4), 50)
    x = np.column_stack(
        [np.array([[1, 1], [-1, -1], [1, -1], [-1, 1]])[corners], np.zeros((200, 6))]
    )
    x = x + rng.normal(0, [0.1] * 2 + [3] * 6, x.shape)
    placed = SubclassDiscriminant(shrinkage=0).fit(x, corners // 2, corners % 2).transform(x)
    nearest = np.linalg.norm(placed[:, None] - placed[::50], axis=2).argmin(axis=1)
    assert (nearest == corners).mean() > 0.98


def test_texture_codes_on_a_worked_example():
    patch = np.array([[85, 32, 26], [53, 50, 10], [60, 38, 45]], np.uint8)
    # From the east, anticlockwise, the neighbours are 10, 26, 32, 85, 53, 60, 38 and 45.
    assert list(textures.kirsch(patch)[:, 1, 1]) == [-399, -503, 97, 313, 537, 161, 97, -303]
    assert textures.ldp(patch)[1, 1] == 0b00010011
    assert [code[1, 1] for code in textures.ltp(patch, 6)] == [0b00101000, 0b01000111]
    assert textures.loop(patch)[1, 1] == 2**6 + 2**7 + 2**5  # ranks of the three brighter ones


@given(arrays(np.uint8, (6, 6), elements=st.integers(0, 200)))
def test_texture_codes_ignore_brightness(patch):
    for code in (textures.ldp, textures.ltp, textures.loop):
        assert np.array_equal(code(patch), code(patch + 50))
    assert (np.bitwise_count(textures.ldp(patch)) == 3).all()
    assert textures.grid_histograms(textures.loop(patch)).sum() == pytest.approx(4)


def test_a_figure_is_parted_from_an_unevenly_lit_wall_and_thinned():
    wall = np.tile(np.linspace(130, 220, 128), (128, 1)).astype(np.uint8)
    figure = cv2.rectangle(np.zeros_like(wall), (54, 14), (74, 114), 1, -1) > 0
    picture = np.where(figure, 40, wall).astype(np.uint8)
    found = textures.silhouette(picture)
    assert (found & figure).sum() / (found | figure).sum() > 0.85
    bones = textures.skeleton_and_codes(cv2.cvtColor(picture, cv2.COLOR_GRAY2BGR))[0]
    assert set(np.nonzero(bones[40:90])[1]) <= {63, 64, 65} and bones[40:90].any(axis=1).all()
