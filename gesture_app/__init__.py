"""Speaks ASL letters, listed signs, objects and text from a camera, offline."""

import os

__version__ = "0.3.0"

# Libraries read these once, as they load, so they are set before any of them is imported.
os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")  # slow camera start
os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")  # we report failures in our own words
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")  # the cores belong to the networks
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are tiny; idle workers spin
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
