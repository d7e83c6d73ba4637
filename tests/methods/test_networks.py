import numpy as np
import pytest
import torch

from gesture_app.methods.fitting import predict, to_onnx
from gesture_app.methods.fusion import calibration_error, fit_weights, softmax
from gesture_app.methods.geometry import GeometryNetwork
from gesture_app.methods.msdcnn import MSDCNN
from gesture_app.runtime.network import load_onnx


def test_geometry_ignores_place_size_and_handedness():
    torch.manual_seed(0)
    network, points = GeometryNetwork(5).eval(), torch.rand(8, 21, 3)
    moved = points * torch.tensor([-40.0, 40, 40]) + 300
    assert predict(network, moved) == pytest.approx(predict(network, points), abs=1e-3)


@pytest.mark.parametrize(("kind", "shape"), [(GeometryNetwork, (21, 3)), (MSDCNN, (2, 64, 64))])
def test_an_exported_network_answers_as_it_did_in_torch(tmp_path, kind, shape):
    torch.manual_seed(0)
    network, values = kind(5).eval(), 255 * torch.rand(1, *shape)
    (tmp_path / "n.onnx").write_bytes(packed := to_onnx(network, values))
    loaded = load_onnx(tmp_path / "n.onnx")
    loaded.inputs[0][:] = values.numpy()
    assert loaded.run()[0] == pytest.approx(predict(network, values), abs=1e-3)
    assert b".py" not in packed


def test_fusion_recovers_a_planted_temperature_and_ignores_noise():
    rng = np.random.default_rng(0)
    true = 2 * rng.normal(size=(4000, 5))
    classes = (softmax(true).cumsum(axis=1) > rng.random((4000, 1))).argmax(axis=1)
    weights = fit_weights(np.stack([2 * true, rng.normal(size=true.shape)]), classes)
    assert weights == pytest.approx([0.5, 0.05], abs=0.04)
    chances = softmax(true)
    assert calibration_error(chances.max(axis=1), chances.argmax(axis=1) == classes) < 0.03
    assert calibration_error(np.ones(4), np.array([True, False] * 2)) == 0.5
