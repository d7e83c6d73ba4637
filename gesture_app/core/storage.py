"""Writing files so that a crash or a full disk never leaves half of one."""

import contextlib
import itertools
import os
import re
import shutil
import time
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path

import filelock

from gesture_app.core.errors import UserError

_ABANDONED_S = 24 * 3600
_DRAFT = re.compile(r"\.[0-9a-f]{32}\.")


def draft_path(path: Path) -> Path:
    """A hidden, unused name beside `path`, from which a rename is atomic."""
    return path.with_name(f".{uuid.uuid4().hex}.part")


@contextlib.contextmanager
def locked(folder: Path, while_waiting: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Keep other threads, and other copies of the app, from changing `folder` meanwhile.

    The system lets go of the lock when its process dies.
    """
    lock = filelock.FileLock(folder / ".lock")
    while not lock.is_locked:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            lock.acquire(timeout=0.2)
        except filelock.Timeout:
            while_waiting()
        except OSError as error:
            raise _unwritable(folder, error) from error
    try:
        yield
    finally:
        lock.release()


@contextlib.contextmanager
def drafted(folder: Path, private: bool = False) -> Iterator[Path]:
    """A hidden folder to fill. If nothing goes wrong it takes `folder`'s place, whole."""
    draft, earlier = draft_path(folder), _earlier(folder)
    for left in folder.parent.glob(f".{'[0-9a-f]' * 32}.part"):  # by a run that was killed
        with contextlib.suppress(OSError):
            if time.time() - left.stat().st_mtime > _ABANDONED_S:
                shutil.rmtree(left)
    try:
        draft.mkdir(0o700 if private else 0o777, parents=True)
        yield draft
        if folder.exists():
            shutil.rmtree(earlier, ignore_errors=True)
            folder.rename(earlier)
        draft.rename(folder)
        shutil.rmtree(earlier, ignore_errors=True)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        recover(folder)


def _earlier(folder: Path) -> Path:
    return folder.with_name(f".{folder.name}.earlier")


def recover(folder: Path) -> None:
    """Put back a folder whose replacement was stopped between its two renames."""
    with contextlib.suppress(OSError, ValueError):
        if not folder.exists():
            _earlier(folder).rename(folder)


def recover_all(parent: Path) -> None:
    for path in parent.glob(".*.earlier"):
        recover(parent / path.name[1:].removesuffix(".earlier"))


def unused(path: Path) -> Path:
    """`path`, with a number after its name if that is taken."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    return next(each for each in itertools.chain([path], numbered) if not each.exists())


def check_writable(path: Path) -> None:
    """Fail now, and not after the long job whose result belongs there."""
    probe = draft_path(path.resolve())
    write_atomically(probe, b"")
    probe.unlink()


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
        raise _unwritable(path, error) from error


def _unwritable(path: Path, error: Exception) -> UserError:
    """A draft's name would mean nothing to the user, so its folder is named."""
    draft = next((each for each in (path, *path.parents) if _DRAFT.match(each.name)), None)
    return UserError(
        f"Could not write {f'in {draft.parent}' if draft else path}: "
        f"{getattr(error, 'strerror', error)}. "
        "Free some disk space, or use a folder that you can write to."
    )
