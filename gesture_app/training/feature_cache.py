"""Arrays extracted from a file, kept by its content so that a second run starts at once."""

import contextlib
import hashlib
import io
import threading
import zipfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from gesture_app.core.errors import UserError
from gesture_app.core.paths import cache_dir
from gesture_app.core.storage import write_atomically

_VERSION = 1  # raise it when perception or augmentation changes what is extracted

# NumPy reads headers with `ast`, which Python 3.11 cannot run in two threads at once.
_parsing = threading.Lock()

Arrays = dict[str, np.ndarray]


def cached(path: Path, kind: str, extract: Callable[[int], Arrays]) -> Arrays:
    """`extract` gets a seed that depends on the file's content alone."""
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()[:32]
    stored_at = cache_dir() / "features" / f"{_VERSION}-{kind}-{digest}.npz"
    try:
        with _parsing, np.load(stored_at) as stored:
            return dict(stored)
    except (OSError, ValueError, EOFError, zipfile.BadZipFile):
        arrays = extract(int(digest, 16))
    packed = io.BytesIO()
    np.savez_compressed(packed, allow_pickle=False, **arrays)
    with contextlib.suppress(UserError):  # a full disk costs the cache, and no sample
        write_atomically(stored_at, packed.getvalue(), private=True)
    return arrays
