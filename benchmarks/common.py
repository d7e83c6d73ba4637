"""What the benchmarks share."""

import os
from pathlib import Path

from gesture_app.runtime.network import cpu_name, fast_precision

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("GESTURE_APP_TEST_DATA", ROOT.parent / "shared" / "data"))


def print_machine() -> None:
    print(f"{cpu_name()}, {os.cpu_count()} cores, pretrained networks in {fast_precision()}")
