"""Training the network that reads J, Z and fluent spelling."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from gesture_app.core.motion import Motion
from gesture_app.core.progress import Progress
from gesture_app.methods.bilstm import LetterSequence
from gesture_app.methods.fitting import Batch, device, fit, to_onnx
from gesture_app.methods.geometry import normalise
from gesture_app.methods.letter_streams import STEPS, StreamMaker, film
from gesture_app.methods.steps import centres, link

_BATCH, _FEWEST_FRAMES = 64, 10
_MOST_STREAMS, _MOST_STEPS = 60_000, 5000
_STREAMS_PER_HAND, _EPOCHS = 2, 6


def facing_one_way(points: np.ndarray) -> np.ndarray:
    """(n, 21, 3) hands, normalised and mirrored so that thumb and fingers lie to the right."""
    hands = normalise(torch.from_numpy(points)).numpy()
    hands[_facing(hands) < 0, :, 0] *= -1
    return hands


def _facing(hands: np.ndarray) -> np.ndarray:
    # An upright hand's side shows in its knuckles and thumb; a level one's in where it points.
    return np.asarray((hands[:, 5, 0] - hands[:, 17, 0]) + (hands[:, 2, 0] - hands[:, 0, 0]))


def _drawings(takes: Sequence[tuple[str, Motion]]) -> dict[str, list[np.ndarray]]:
    """The drawing hand of each take, as (t, 21, 3) in the still hands' units and facing."""
    drawn = defaultdict(list)
    for letter, motion in takes:
        hand = link(motion.hands)
        hand = hand[:, np.isfinite(hand[:, :, 0, 0]).sum(axis=0).argmax()]
        hand = hand[np.isfinite(hand[:, 0, 0])]
        if len(hand) >= _FEWEST_FRAMES:
            hand = hand / np.sqrt(((hand - centres(hand)[:, None]) ** 2).sum(axis=2).mean())
            hand[..., 0] *= 1 if _facing(hand[:3]).mean() > 0 else -1
            drawn[letter].append(np.pad(hand, ((0, 0), (0, 0), (0, 1))))
    return drawn


def fit_letter_sequence(
    hands: Mapping[str, np.ndarray],
    takes: Sequence[tuple[str, Motion]],
    words: list[str],
    progress: Progress,
) -> tuple[LetterSequence, list[str]]:
    """From each label's (n, 21, 3) still hands, and real takes of J and Z.

    Returns the network and the letters it reads.
    """
    torch.manual_seed(0)
    shapes = {label: facing_one_way(points) for label, points in hands.items() if len(points)}
    maker = StreamMaker(shapes, _drawings(takes), words, np.random.default_rng(0))
    count = min(_MOST_STREAMS, _STREAMS_PER_HAND * sum(map(len, shapes.values())))
    next_batch = _batches(maker, count, progress)
    steps = min(_MOST_STEPS, max(20, _EPOCHS * count // _BATCH))
    network = LetterSequence(len(maker.letters) + 1).to(device())
    fit(network, next_batch, steps, "Training sequence", progress, _ctc_loss)
    return network, maker.letters


def sequence_to_onnx(network: LetterSequence) -> bytes:
    return to_onnx(network, torch.rand(2, STEPS, 21, 2))


def _batches(maker: StreamMaker, count: int, progress: Progress) -> Callable[[], Batch]:
    streams, texts = torch.empty(count, STEPS, 21, 3, dtype=torch.float16), []
    for number in range(count):
        points, classes = maker.make()
        streams[number] = torch.from_numpy(points)
        texts.append(torch.tensor(classes, dtype=torch.long))
        progress("Making up spelling", number + 1, count)

    def next_batch() -> Batch:
        drawn = torch.randint(count, (_BATCH,))
        return (film(streams[drawn].to(device()).float()),), [texts[i] for i in drawn]

    return next_batch


def _ctc_loss(logits: Tensor, texts: list[Tensor]) -> Tensor:
    log_chances = logits.log_softmax(dim=2).transpose(0, 1)
    lengths = torch.full((len(texts),), STEPS), torch.tensor([len(text) for text in texts])
    targets = torch.cat(texts).to(logits.device)
    loss = nn.functional.ctc_loss(
        log_chances, targets, *lengths, reduction="sum", zero_infinity=True
    )
    return loss / max(len(targets), 1)
