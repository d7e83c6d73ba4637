"""Writing files so that a crash or a full disk never leaves half of one."""

import os
import uuid
from pathlib import Path

from gesture_app.core.errors import UserError


def draft_path(path: Path) -> Path:
    """A hidden, unused name beside `path`, from which a rename is atomic."""
    return path.with_name(f".{uuid.uuid4().hex}.part")


def write_atomically(path: Path, content: bytes | str, private: bool = False) -> None:
    """Replace `path` with `content` (text as UTF-8), or leave it untouched and raise.

    A `private` file can be read by its owner alone.
    """
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = draft_path(path)
        try:
            draft.touch(0o600 if private else 0o666)
            with draft.open("wb") as file:
                file.write(
                    content.encode(errors="replace") if isinstance(content, str) else content
                )
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except (OSError, ValueError) as error:
        raise UserError(
            f"Could not write {path}: {getattr(error, 'strerror', error)}. "
            "Choose a file in a folder you can write to, or free some disk space."
        ) from error
