import xml.etree.ElementTree as ET

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from gesture_app.core.errors import UserError
from gesture_app.training.charts import label_roc_chart
from gesture_app.training.datasets import Sample
from gesture_app.training.recipe_files import read_recipe
from gesture_app.training.results import Results, area_under, scored
from gesture_app.training.splits import hold_out, in_turn

LABELS = ["<b>&", "B", "C"]


@given(st.integers(0, 999))
def test_rates_and_curves_agree_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    truth, chances = [*LABELS, *rng.choice(LABELS, 20)], rng.random((23, 3)).round(1)
    results = Results("", scored([Sample("x", label, "") for label in truth], LABELS, chances))
    answers = [row.answer for row in results.rows]
    precision, recall, f_measure, _ = metrics.precision_recall_fscore_support(
        truth, answers, zero_division=0
    )
    negatives = metrics.multilabel_confusion_matrix(truth, answers)[:, 0]
    expected = np.array([recall, precision, negatives[:, 0] / negatives.sum(axis=1), f_measure]).T
    assert np.array(list(results.rates.values())) == pytest.approx(expected)
    area = metrics.roc_auc_score([label == "B" for label in truth], chances[:, 1])
    assert area_under(results.roc("B")) == pytest.approx(area)
    assert "<b>&" in "".join(ET.fromstring(label_roc_chart(results)).itertext())


@given(st.lists(st.integers(2, 9), min_size=2, max_size=4))
def test_a_split_never_parts_a_take_or_loses_a_label(tmp_path_factory, counts):
    root = tmp_path_factory.getbasetemp()
    samples = [
        Sample(root / f"{still}.jpg", f"L{label}", root, take=f"{label}-{take}")
        for label, count in enumerate(counts)
        for take in range(count)
        for still in range(3)
    ]
    groups, how = in_turn(samples)
    assert how == hold_out(samples)[1] == "by take" and set().union(*groups) == set(samples)
    for held in [*groups, hold_out(samples)[0]]:
        rest = [sample for sample in samples if sample not in held]
        assert {s.take for s in held}.isdisjoint(s.take for s in rest)
        assert len({s.label for s in rest}) == len(counts)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('features = "dct"', "no classifier"),
        ('features = "dtc"\nclassifier = "mlp"', "Use one of"),
        ("features = “dct”", "straight quotes"),
        ('features = "dct"\n[classifier]\nname = "mlp"\nunits = "9"', "same kind"),
        ('features = "dct"\n[classifier]\nname = "mlp"\nunits = -1', "cannot be -1"),
        ('features = "dct"\n[classifier]\nname = "mlp"\nunit = 9', "not a setting"),
        ('features = "dct"\nclassifier = "msdcnn"', "reads the features segmented"),
        ('features = "dct"\nclassifier = "bilstm"', "reads clips"),
        (
            'features = "dct"\nclassifier = "mlp"\n[search]\nname = "hawks"\nranges = {units = 3}',
            "two numbers",
        ),
    ],
)
def test_a_wrong_recipe_names_its_fault(tmp_path, text, cause):
    (tmp_path / "r.toml").write_text(text)
    with pytest.raises(UserError, match=cause):
        read_recipe(tmp_path / "r.toml")
