"""From a motion as it was filmed to even steps in time, placed relative to the face.

Steps are (t, 2, 21, 2) arrays with NaN for a missing hand.
"""

import numpy as np

from gesture_app.core.motion import PALM, Motion, palm_lengths

_LOWEST_HAND = 3.6  # face widths below the face: about the waist
_BRIDGE_S = 0.3  # hands that cross or blur vanish for about this long at most
_PALM_PER_FACE = 0.53  # a palm's length in face widths, at the median of the training clips
_FACE_ABOVE_HANDS = 1.0


def centres(hands: np.ndarray) -> np.ndarray:
    return np.asarray(hands[..., PALM, :].mean(axis=-2))


def link(hands: np.ndarray) -> np.ndarray:
    """Order the two slots so that each follows one hand from frame to frame."""
    middles = centres(hands.astype(np.float32))
    places = (middles[..., 0] + 1j * middles[..., 1]).tolist()
    lengths = palm_lengths(hands[:200].astype(np.float32))
    unseen_cost = 3 * float(np.nanmedian(lengths)) if np.isfinite(lengths).any() else 1.0
    last: list[complex | None] = [None, None]
    swapped = np.zeros(len(hands), bool)

    def cost(first: complex, second: complex) -> float:
        pairs = ((now, then) for now, then in zip((first, second), last, strict=True) if now == now)
        return sum(unseen_cost if then is None else abs(now - then) for now, then in pairs)

    for index, (first, second) in enumerate(places):
        if cost(second, first) < cost(first, second):
            swapped[index], first, second = True, second, first
        last = [
            now if now == now else then for now, then in zip((first, second), last, strict=True)
        ]
    return np.where(swapped[:, None, None, None], hands[:, ::-1], hands)


def resample(times_s: np.ndarray, hands: np.ndarray, at_s: np.ndarray) -> np.ndarray:
    """Linked hands at other times. Short gaps are bridged, and longer ones stay NaN."""
    steps = np.full((len(at_s), *hands.shape[1:]), np.nan, np.float32)
    half_frame_s = float(np.median(np.diff(times_s))) / 2 + 1e-4 if len(times_s) > 1 else 0.0
    for slot in range(hands.shape[1]):
        seen = np.isfinite(hands[:, slot, 0, 0])
        if not seen.any():
            continue
        known_s, known = times_s[seen], hands[seen, slot]
        after = np.searchsorted(known_s, at_s).clip(max=len(known_s) - 1)
        before = (after - 1).clip(min=0)
        gap_s = known_s[after] - known_s[before]
        share = ((at_s - known_s[before]) / np.maximum(gap_s, 1e-9)).clip(0, 1)
        bridged = (gap_s <= _BRIDGE_S) & (at_s >= known_s[0]) & (at_s <= known_s[-1])
        near = np.minimum(abs(at_s - known_s[before]), abs(at_s - known_s[after])) <= half_frame_s
        share = np.where(bridged, share, share.round())[:, None, None]
        steps[bridged | near, slot] = (known[before] * (1 - share) + known[after] * share)[
            bridged | near
        ]
    return steps


def place(motion: Motion) -> tuple[np.ndarray, bool]:
    """Linked hands in face widths from the face's middle, and whether a face was seen.

    Without one, the hands' own size and mean place stand in for it.
    """
    has_face = np.isfinite(motion.face[:, 0])
    if has_face.any():
        # Each frame takes the latest face, and those before the first take the first.
        latest = np.maximum.accumulate(
            np.where(has_face, np.arange(len(has_face)), has_face.argmax())
        )
        face = motion.face[latest][:, None, None]
        hands = (motion.hands - face[..., :2]) / face[..., 2:]
        # A standing signer's hanging hands are in view, and a seated one's are not.
        hands[centres(hands)[..., 1] > _LOWEST_HAND] = np.nan
        return link(hands), True
    return link(without_face(motion.hands)), False


def without_face(hands: np.ndarray) -> np.ndarray:
    seen = hands[np.isfinite(hands[..., 0, 0])]
    if not len(seen):
        return hands
    face_side = np.median(palm_lengths(seen)) / _PALM_PER_FACE + 1e-9
    about_hands = (hands - centres(seen).mean(axis=0)) / face_side
    return np.asarray(about_hands + np.array([0, _FACE_ABOVE_HANDS], np.float32))


def even_times(start_s: float, end_s: float, rate_hz: float) -> np.ndarray:
    return np.asarray(start_s + np.arange(int((end_s - start_s) * rate_hz + 1e-6) + 1) / rate_hz)


def active_span(steps: np.ndarray, rate_hz: float) -> tuple[int, int]:
    """The first and last step of a lone sign, without the rest or the rise and fall around it."""
    depth = np.nan_to_num(centres(steps)[..., 1], nan=np.inf).min(axis=1)
    seen = np.flatnonzero(np.isfinite(depth))
    if len(seen) < 2:
        return 0, len(steps) - 1
    top = np.quantile(depth[seen], 0.1)
    rest = max(depth[seen[0]], depth[seen[-1]], top + 1.2)
    raised = np.flatnonzero(depth < top + 0.7 * (rest - top))
    first, last = int(raised[0]), int(raised[-1])
    sinking = np.gradient(np.interp(np.arange(len(depth)), seen, depth[seen])) * rate_hz
    most = min(round(0.3 * rate_hz), (last - first) // 4)
    rising = np.append(sinking[first : first + most] < -2.5, False).argmin()
    falling = np.append(sinking[last - most + 1 : last + 1][::-1] > 2.5, False).argmin()
    return first + int(rising), last - int(falling)
