"""Spreading independent jobs over the cores."""

import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

CORES = min(4, os.cpu_count() or 1)
"""How many cores one job may use. Networks this small gain nothing from more."""

Tool = TypeVar("Tool")
Item = TypeVar("Item")
Result = TypeVar("Result")


def map_on_cores(
    make_tool: Callable[[], Tool],
    work: Callable[[Tool, Item], Result],
    items: Iterable[Item],
    on_exit: Callable[[], None] = lambda: None,
) -> Generator[Result, None, None]:
    """`work(tool, item)` for each item, in order. Each thread makes one tool of its own.

    Only a few items are in hand at once, so memory stays flat and closing stops the work.
    `on_exit` is called before those are awaited, so that long ones can be told to give up.
    """
    local = threading.local()

    def run(item: Item) -> Result:
        if not hasattr(local, "tool"):
            local.tool = make_tool()
        return work(local.tool, item)

    pool = ThreadPoolExecutor(CORES, thread_name_prefix="gesture-app-batch")
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(run, item))
            if len(pending) > 4 * CORES:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        on_exit()
        pool.shutdown(cancel_futures=True)
