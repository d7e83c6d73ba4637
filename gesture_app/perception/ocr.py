"""RapidOCR's two networks on OpenVINO: one finds lines, and the other reads them."""

import math
from typing import Any, NamedTuple

import cv2
import numpy as np
from rapidocr import EngineType, RapidOCR

import gesture_app.runtime.network  # noqa: F401  RapidOCR must find OpenVINO's telemetry blocked

_PAD_PX = 24  # letters that touch the edge are otherwise missed
_LINE_PX = 48
_FINEST_CUT_PX = 3 * _LINE_PX  # enough to average down from; taller only costs time
_LONGEST_LINE_PX, _STEP = 3200, 1.05


class Cut(NamedTuple):
    """A way to cut a line out: margins in line heights, and a stretch along it."""

    wider: float = 0.0
    taller: float = 0.0
    stretch: float = 1.0
    flatten_colour: bool = False


class Ocr:
    def __init__(self, threads: int) -> None:
        self._engine: Any = RapidOCR(
            params={
                **{f"{step}.engine_type": EngineType.OPENVINO for step in ("Det", "Cls", "Rec")},
                "Global.log_level": "critical",
                "Global.use_preprocess_img": False,
                "Global.use_vertical_padding": False,
                "Det.limit_side_len": 32,
                # Lower than its own, since a line that cannot be read is dropped anyway.
                "Det.thresh": 0.2,
                "Det.box_thresh": 0.35,
                "Rec.rec_img_shape": [3, _LINE_PX, 96],
                "EngineConfig.openvino.inference_num_threads": threads,
                "EngineConfig.openvino.enable_cpu_pinning": False,
            }
        )

    def find(self, image_bgr: np.ndarray, long_side_px: float) -> list[np.ndarray]:
        """Each line's (4, 2) corners in the picture's own pixels, clockwise from the top left."""
        zoom = long_side_px / max(image_bgr.shape[:2])
        size = [max(1, round(side * zoom)) for side in image_bgr.shape[1::-1]]
        filtering = cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC
        scaled = cv2.resize(image_bgr, size, interpolation=filtering)
        padded = cv2.copyMakeBorder(
            scaled, _PAD_PX, _PAD_PX, _PAD_PX, _PAD_PX, cv2.BORDER_REPLICATE
        )
        found = self._engine(padded, use_det=True, use_cls=False, use_rec=False)
        boxes = getattr(found, "boxes", None)
        return [] if boxes is None else list((np.asarray(boxes, np.float32) - _PAD_PX) / zoom)

    def read(self, image_bgr: np.ndarray, corners_px: np.ndarray, cut: Cut) -> tuple[str, float]:
        """A line's text and confidence."""
        width, height = sides_px(corners_px)
        along = (corners_px[1] - corners_px[0]) * cut.wider * height / width
        down = (corners_px[3] - corners_px[0]) * cut.taller
        outline = corners_px + np.array([-along - down, along - down, along + down, down - along])
        width, height = sides_px(outline)
        zoom = np.clip(height, _LINE_PX, _FINEST_CUT_PX) / height
        right, bottom = max(2, round(width * zoom)), round(height * zoom)
        flat = np.array([(0, 0), (right, 0), (right, bottom), (0, bottom)], np.float32)
        warp = cv2.getPerspectiveTransform(outline.astype(np.float32), flat)
        crop = cv2.warpPerspective(
            image_bgr, warp, (right, bottom), None, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE
        )
        # In steps, because OpenVINO keeps memory for every width that it meets.
        wanted_px = np.clip(cut.stretch * _LINE_PX * width / height, 8, _LONGEST_LINE_PX)
        length_px = round(_STEP ** round(math.log(wanted_px, _STEP)))
        crop = cv2.resize(crop, (length_px, _LINE_PX), interpolation=cv2.INTER_AREA)
        crop = _flattened(crop) if cut.flatten_colour else crop
        found = self._engine(crop, use_det=False, use_cls=False, use_rec=True)
        text = "".join(getattr(found, "txts", None) or ()).strip()
        return text, float(found.scores[0]) if text else 0.0


def aspect_of(corners_px: np.ndarray) -> float:
    length, height = sides_px(corners_px)
    return length / height


def sides_px(corners_px: np.ndarray) -> list[float]:
    """A line's length and height."""
    return list(np.linalg.norm(corners_px[[1, 3]] - corners_px[0], axis=1).clip(min=1).tolist())


def _flattened(crop_bgr: np.ndarray) -> np.ndarray:
    """Dark on light at full contrast, along the colour in which the line varies most."""
    pixels = crop_bgr.reshape(-1, 3).astype(np.float32)
    ink = (pixels @ np.linalg.eigh(np.cov(pixels.T))[1][:, -1]).reshape(crop_bgr.shape[:2])
    low, high = np.percentile(ink, (2, 98))
    grey = (255 * (ink - low) / (high - low + 1e-3)).clip(0, 255).astype(np.uint8)
    is_light = np.median(grey[[0, 1, -2, -1]]) > 127
    return np.asarray(cv2.cvtColor(grey if is_light else 255 - grey, cv2.COLOR_GRAY2BGR))
