"""The training loop that every network shares."""

import logging
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from gesture_app.core.progress import CurvePoint, Progress, plot, silent
from gesture_app.runtime.network import fast_precision

_CURVE_POINTS = 40
_FEWEST_TO_HALVE = 2000
_SMOOTHED = nn.CrossEntropyLoss(label_smoothing=0.1)

Batch = tuple[tuple[Any, ...], Any]
"""A network's inputs, and what its loss compares the output with."""


class Part(NamedTuple):
    """Which of `total` equal stretches of a schedule to run."""

    number: int
    total: int


WHOLE = Part(0, 1)


def device() -> torch.device:
    """Where the sequence networks train: on a GPU if there is one."""
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def fit(
    network: nn.Module,
    next_batch: Callable[[], Batch],
    steps: int,
    stage: str = "Training",
    progress: Progress = silent,
    loss_of: Callable[[Tensor, Any], Tensor] = _SMOOTHED,
    learning_rate: float = 3e-3,
    weight_decay: float = 0.05,
    part: Part = WHOLE,
) -> None:
    """AdamW on a one-cycle schedule. Leaves the network on the CPU, in eval mode."""
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=weight_decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, learning_rate, total_steps=steps, pct_start=0.15
    )
    recurrent = any(isinstance(layer, nn.LSTM) for layer in network.modules())
    halved = fast_precision() == "bf16"
    network.train()
    first, last = (steps * number // part.total for number in (part.number, part.number + 1))
    with warnings.catch_warnings(action="ignore"):  # that no step has been taken yet
        for _ in range(first):
            schedule.step()
    for step in range(first + 1, last + 1):
        inputs, targets = next_batch()
        optimiser.zero_grad()
        with torch.autocast("cpu", torch.bfloat16, enabled=halved):
            logits = network(*inputs)
        loss = loss_of(logits.float(), targets)
        torch.autograd.backward(loss)
        if recurrent:
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        progress(stage, step, steps)
        if step % max(1, steps // _CURVE_POINTS) == 0:
            plot(progress, CurvePoint(stage, step, loss.item(), _accuracy(logits, targets)))
    network.cpu().eval()


def _accuracy(logits: Tensor, targets: Any) -> float | None:
    classes = targets[0] if isinstance(targets, tuple) else targets
    if logits.ndim != 2:
        return None
    return float((logits.argmax(dim=1) == classes).float().mean())


def predict(network: nn.Module, inputs: Tensor) -> np.ndarray:
    """Logits for every row, computed in batches so that memory stays flat."""
    with torch.no_grad():
        return torch.cat([network(part.float()) for part in inputs.split(256)]).numpy()


def to_onnx(network: nn.Module, *examples: Tensor) -> bytes:
    """One ONNX file, with half-precision weights, for inputs shaped like `examples`."""
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            network, tuple(e.float() for e in examples), dynamo=True, verbose=False
        )
    assert program
    model = program.model_proto
    # The exporter notes the source path of each step, which would name the trainer's folders.
    graph = model.graph
    for part in (
        graph,
        *graph.node,
        *graph.input,
        *graph.output,
        *graph.value_info,
        *graph.initializer,
    ):
        del part.metadata_props[:]
    for weights in graph.initializer:
        values = onnx.numpy_helper.to_array(weights)
        if values.dtype == np.float32 and values.size > _FEWEST_TO_HALVE:
            name = weights.name
            weights.CopyFrom(
                onnx.numpy_helper.from_array(values.astype(np.float16), f"{name}.half")
            )
            widen = onnx.helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT)
            graph.node.insert(0, widen)
    return bytes(model.SerializeToString())
