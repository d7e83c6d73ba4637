"""Running a TFLite or ONNX network on OpenVINO."""

import contextlib
import functools
import hashlib
import os
import sys
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from gesture_app.core.errors import UserError
from gesture_app.core.paths import cache_dir
from gesture_app.core.storage import write_atomically
from gesture_app.runtime.hub import damaged_network

# OpenVINO reports usage through this module, and stays quiet when it cannot be imported.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]

import openvino as ov


@functools.cache
def _core() -> Any:
    return ov.Core()


def cpu_name() -> str:
    return str(_core().get_property("CPU", "FULL_DEVICE_NAME")).strip()


def fast_precision() -> str:
    """`bf16` where the CPU has it, otherwise `f32`. GESTURE_APP_PRECISION=f32 forces the latter."""
    has_bf16 = "BF16" in _core().get_property("CPU", "OPTIMIZATION_CAPABILITIES")
    return "bf16" if has_bf16 and os.environ.get("GESTURE_APP_PRECISION") != "f32" else "f32"


def _options(precision: str, threads: int) -> dict[str, Any]:
    return {
        "INFERENCE_PRECISION_HINT": precision,
        "NUM_STREAMS": 1,
        "INFERENCE_NUM_THREADS": threads,
        # Pinned, every one-thread network would share core 0.
        "ENABLE_CPU_PINNING": False,
    }


def _compile(model: Any, precision: str, threads: int) -> Any:
    return _core().compile_model(model, "CPU", _options(precision, threads))


def _compile_once(path: Path, zoom: float, threads: int) -> Any:
    """For MediaPipe's networks, which never change. Loading one compiled is four times faster.

    The file starts with its checksum, so that a damaged one is never loaded.
    """
    options = _options(fast_precision(), threads)
    made_for = repr((path.name, zoom, options, ov.get_version(), cpu_name()))
    kept = cache_dir() / "compiled" / hashlib.sha256(made_for.encode()).hexdigest()[:32]
    with contextlib.suppress(OSError, RuntimeError):
        stored = kept.read_bytes()
        if stored[:32] == hashlib.sha256(stored[32:]).digest():
            return _core().import_model(stored[32:], "CPU", options)
    model = _core().read_model(path)
    if zoom != 1:
        _resize(model, zoom)
    compiled = _core().compile_model(model, "CPU", options)
    packed = compiled.export_model().getvalue()
    with contextlib.suppress(UserError):  # a full disk costs only time
        write_atomically(kept, hashlib.sha256(packed).digest() + packed)
    return compiled


class Network:
    """Fill `inputs` in place, then `run`. Use each network from one thread at a time."""

    def __init__(self, compiled: Any) -> None:
        self._request = request = compiled.create_infer_request()
        self.inputs: list[np.ndarray] = [request.get_tensor(port).data for port in compiled.inputs]
        self.outputs: list[np.ndarray] = [request.get_tensor(p).data for p in compiled.outputs]

    def run(self) -> list[np.ndarray]:
        """The outputs, which the next run overwrites."""
        self._request.infer(share_outputs=True)
        return self.outputs

    def feed(self, *values: Any) -> np.ndarray:
        """Run on values that broadcast to the inputs, and return the first output."""
        for buffer, value in zip(self.inputs, values, strict=True):
            buffer[...] = value
        return self.run()[0]


class PictureNetwork(Network):
    """A network that wants one square RGB picture from 0 to 1. Fill `picture_bgr`, then `run`."""

    def __init__(self, path: Path, threads: int, signed: bool = False, zoom: float = 1.0) -> None:
        """A `signed` one wants -1 to 1. One that is all convolutions can take a picture of another
        size: `zoom` times its own."""
        super().__init__(_compile_once(path, zoom, threads))
        self._signed = signed
        self.picture_bgr = np.zeros(self.inputs[0].shape[1:], np.uint8)

    def run(self) -> list[np.ndarray]:
        # Five times faster here than as OpenVINO's own preprocessing steps.
        rgb = cv2.cvtColor(self.picture_bgr, cv2.COLOR_BGR2RGB)
        np.multiply(rgb, np.float32((1 + self._signed) / 255), out=self.inputs[0][0])
        if self._signed:
            self.inputs[0] -= 1
        return super().run()


def _resize(model: Any, zoom: float) -> None:
    for step in model.get_ops():
        if step.get_type_name() == "Interpolate":  # these name their sizes outright
            sizes = step.input_value(1).get_node().get_data()
            resized = ov.op.Constant((zoom * sizes).round().astype(sizes.dtype))
            step.input(1).replace_source_output(resized.output(0))
    side_px = round(zoom * model.input(0).shape[1])
    model.get_parameters()[0].set_partial_shape(ov.PartialShape([1, side_px, side_px, 3]))
    model.validate_nodes_and_infer_types()


class ConvertedNetwork:
    """A pretrained network for pictures of any size. Use it from one thread at a time."""

    def __init__(self, path: Path, threads: int) -> None:
        try:
            model = _core().read_model(path)
        except RuntimeError as error:
            raise damaged_network(path.parent) from error
        self._request = _compile(model, fast_precision(), threads).create_infer_request()

    def run(self, picture_bgr: np.ndarray) -> list[np.ndarray]:
        planes = np.ascontiguousarray(picture_bgr.transpose(2, 0, 1)[None], np.float32)
        return list(self._request.infer([planes]).to_tuple())


def convert_and_save(network: Any, example: Any, path: Path) -> None:
    """Trace a torch module that takes one picture, and save it with half-precision weights."""
    ov.save_model(ov.convert_model(network, example_input=example, input=[1, 3, -1, -1]), path)


def load_onnx(path: Path, tap_width: int = 0, first_shape: tuple[int, ...] = ()) -> Network:
    """Load a self-contained ONNX file at full precision.

    With `tap_width`, the vectors of that width from which the logits are made are outputs too.
    `first_shape` fixes the first input's, where the file leaves it open.
    """
    try:
        model = _core().read_model(path.read_bytes())
        if first_shape:
            model.reshape({0: list(first_shape)})
        logits = list(model.output(0).partial_shape)
        for step in model.get_ordered_ops() if tap_width else ():
            is_last = (
                step.get_type_name() == "MatMul" and list(step.output(0).partial_shape) == logits
            )
            if is_last and step.input_value(0).shape[-1] == tap_width:
                model.add_outputs(step.input_value(0))
        return Network(_compile(model, "f32", threads=1))
    except (RuntimeError, OSError) as error:
        raise UserError(
            f"The weights in {path} are missing or damaged. Copy or train the model again."
        ) from error
