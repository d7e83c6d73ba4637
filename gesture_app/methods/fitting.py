"""The training loop that every network shares."""

import logging
import warnings
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn

Batch = tuple[tuple[Tensor, ...], Tensor]
"""A network's inputs and the class of each row."""


def fit(
    network: nn.Module,
    next_batch: Callable[[], Batch],
    steps: int,
    on_step: Callable[[int], None] = lambda step: None,
    learning_rate: float = 3e-3,
    weight_decay: float = 0.05,
) -> None:
    """AdamW on a one-cycle schedule, with smoothed labels. Leaves the network in eval mode."""
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=weight_decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, learning_rate, total_steps=steps, pct_start=0.15
    )
    network.train()
    for step in range(1, steps + 1):
        inputs, classes = next_batch()
        loss = nn.functional.cross_entropy(network(*inputs), classes, label_smoothing=0.1)
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
        schedule.step()
        on_step(step)
    network.eval()


def predict(network: nn.Module, inputs: Tensor) -> np.ndarray:
    """Logits for every row, computed in batches so that memory stays flat."""
    with torch.no_grad():
        return torch.cat([network(part.float()) for part in inputs.split(256)]).numpy()


def to_onnx(network: nn.Module, example: Tensor) -> bytes:
    """A self-contained ONNX file for inputs shaped like `example`."""
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(network, (example.float(),), dynamo=True, verbose=False)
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
    return bytes(model.SerializeToString())
