"""Working through samples on every core, where one that fails is listed and stops no other."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from gesture_app.core.errors import UserError, explain
from gesture_app.core.progress import Progress
from gesture_app.core.workers import map_on_cores
from gesture_app.training.datasets import Sample

Tool = TypeVar("Tool")
Item = TypeVar("Item", Sample, Path)
Result = TypeVar("Result")


def each_or_why_not(
    stage: str,
    make_tool: Callable[[], Tool],
    work: Callable[[Tool, Item], Result],
    items: Sequence[Item],
    progress: Progress,
) -> Iterator[Result | str]:
    """For each item its result, or a line that names it and says what was wrong."""

    def attempt(tool: Tool, item: Item) -> Result | str:
        try:
            return work(tool, item)
        except (UserError, OSError) as error:
            return f"{item if isinstance(item, Path) else item.path}: {explain(error)}"

    for done, result in enumerate(map_on_cores(make_tool, attempt, items), 1):
        progress(stage, done, len(items))
        yield result
