"""Keeping a long run's memory level. Only glibc needs the help."""

import ctypes
import platform

_IS_GLIBC = platform.libc_ver()[0] == "glibc"
_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Call before any thread starts. With a heap for each, every short-lived thread that runs a
    large network leaves up to 64 MB that is never returned."""
    if _IS_GLIBC:
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def give_back() -> None:
    """Return what has been freed to the system."""
    if _IS_GLIBC:
        ctypes.CDLL(None).malloc_trim(0)
