"""Making one signer's steps look like many signers and cameras. Missing hands are NaN."""

import torch
from torch import Tensor

from gesture_app.methods.bilstm import palm_centres


def vary_signers(steps: Tensor, anchored: Tensor) -> tuple[Tensor, Tensor]:
    """New (n, t, 2, 21, 2) steps, with 0 for a missing hand, and their flags for a face."""
    count, length = steps.shape[:2]

    def normal(spread: float, *shape: int) -> Tensor:
        return spread * torch.randn(count, *shape, device=steps.device)

    def uniform(*shape: int) -> Tensor:
        return torch.rand(count, *shape, device=steps.device)

    eye = torch.eye(2, device=steps.device)
    # The hand that a sign leaves idle may lie in view, on a desk or in the lap.
    unused = steps[..., 0, 0].isnan().all(dim=1, keepdim=True) & (uniform(1, 2) < 0.25)
    other = steps.roll(1, 0)[:, length // 2, None].nanmean(dim=2, keepdim=True)
    lying = other - palm_centres(other)[..., None, :] + normal(0.6, 1, 1, 1, 2).clamp(-0.9, 0.9)
    # Now and then the tracker takes a neck or a lock of hair for it instead.
    lying[..., 1] += torch.where(uniform(1, 1, 1) < 0.75, 3.1, 0.7)
    steps = torch.where(unused[..., None, None], lying, steps)
    centre = palm_centres(steps)[..., None, :]
    shape = steps - centre
    # Each hand's own turn and size, each finger's own bend, and the tracker's jitter.
    turn = normal(0.2, 1, 2, 1, 1) * (eye.flip(0).triu() - eye.flip(0).tril())
    shape = shape @ (eye + turn + normal(0.12, 1, 2, 2, 2)) * normal(0.12, 1, 1, 1, 1).exp()
    shape = (
        shape + normal(0.015, 1, 2, 21, 2) + normal(0.015, length, 2, 21, 2) * uniform(1, 1, 1, 1)
    )
    # Larger or smaller movement about the sign's own place.
    middle = centre.nanmean(dim=1, keepdim=True)
    centre = middle + (centre - middle) * normal(0.2, 1, 1, 1, 2).exp() + normal(0.05, 1, 2, 1, 2)
    # The camera, and left-handers.
    view = (eye + normal(0.07, 1, 1, 2, 2)) * normal(0.1, 1, 1, 1, 1).exp()
    view[..., 0] *= torch.where(uniform(1, 1, 1) < 0.5, -1, 1)
    steps = (centre + shape) @ view + normal(0.13, 1, 1, 1, 2)

    # A seated signer's hands leave the picture higher up; any hand can be missed for a while.
    depth = palm_centres(steps)[..., 1]
    top = depth.nan_to_num(9).amin(dim=(1, 2), keepdim=True)
    hidden = depth > torch.maximum(1.8 + 3 * uniform(1, 1), top + 1.0)
    from_middle = (torch.linspace(0, 1, length, device=steps.device)[:, None] - uniform(1, 2)).abs()
    hidden |= from_middle < 0.2 * uniform(1, 2) * (uniform(1, 2) < 0.3)
    # Palms pressed together are often tracked as one hand.
    near = (palm_centres(steps).diff(dim=2).norm(dim=3) < 0.6 * uniform(1, 1) + 0.2) & (
        uniform(1, 1) < 0.3
    )
    hidden |= near & (uniform(1, 2).argsort(dim=2) == 0)
    steps = torch.where(hidden[..., None, None], torch.nan, steps)

    anchored = anchored * (uniform() > 0.08)
    stand_in = palm_centres(steps)[..., None, :].nanmean(dim=(1, 2), keepdim=True) + normal(
        0.25, 1, 1, 1, 2
    )
    stand_in[..., 1] -= 1
    steps = torch.where(anchored[:, None, None, None, None] > 0, steps, steps - stand_in)
    return steps.nan_to_num(0), anchored
