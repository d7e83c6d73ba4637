"""The order in which a person would read the lines on a page, a label or a sign."""

import numpy as np

_CORE = 0.25  # of a line's height, trimmed from top and bottom: neighbours' boxes overlap
_PROSE_CHARACTERS, _PROSE_LINES = 18, 3  # columns of text, as against the cells of a table
_GUTTER_HEIGHTS = 0.3


def reading_order(corners_px: np.ndarray, characters: np.ndarray) -> list[list[int]]:
    """Rows of indices into (n, 4, 2) boxes, whose first edge runs the way the text does.

    Columns of prose are read one after the other. Tables and receipts are read across.
    """
    if not len(corners_px):
        return []
    across = (corners_px[:, 1] - corners_px[:, 0]).sum(axis=0)
    cos, sin = across / max(np.linalg.norm(across), 1e-6)
    level = corners_px @ np.array([[cos, -sin], [sin, cos]])
    low, high = level.min(axis=1), level.max(axis=1)
    heights = np.linalg.norm(level[:, 3] - level[:, 0], axis=1)
    middles = level[..., 1].mean(axis=1)
    down = np.stack([middles - (0.5 - _CORE) * heights, middles + (0.5 - _CORE) * heights], 1)
    along = np.stack([low[:, 0], high[:, 0]], 1)
    gutter_px = _GUTTER_HEIGHTS * float(np.median(heights))

    def columns(lines: list[int]) -> list[list[int]]:
        return _runs(along, lines, gutter_px)

    def is_prose(lines: list[int]) -> bool:
        return len(lines) >= _PROSE_LINES and np.median(characters[lines]) >= _PROSE_CHARACTERS

    def read(lines: list[int]) -> list[list[int]]:
        rows: list[list[int]] = []
        bands = _runs(down, lines, 0)
        while bands:
            # The tallest block from here that has a gutter, and has prose on both sides of it.
            block, best = [], None
            for count, band in enumerate(bands, 1):
                block += band
                parts = columns(block)
                if len(parts) > 1 and all(map(is_prose, parts)):
                    best = count, parts
                elif len(parts) == 1 and count > 1:
                    break
            if best:
                rows += [row for part in best[1] for row in read(part)]
                del bands[: best[0]]
            else:
                rows += _level_rows(bands.pop(0), middles, heights, along[:, 0])
        return rows

    return read(list(range(len(level))))


def _runs(spans: np.ndarray, lines: list[int], gap: float) -> list[list[int]]:
    """Groups of lines whose (start, end) spans are more than `gap` apart, in order."""
    runs: list[list[int]] = []
    end = -np.inf
    for line in sorted(lines, key=lambda line: spans[line, 0]):
        if spans[line, 0] > end + gap:
            runs.append([])
        runs[-1].append(line)
        end = max(end, spans[line, 1])
    return runs


def _level_rows(
    band: list[int], middles: np.ndarray, heights: np.ndarray, starts: np.ndarray
) -> list[list[int]]:
    """One large word can bind several small lines into a band: part them again."""
    rows: list[list[int]] = []
    for line in sorted(band, key=lambda line: middles[line]):
        if rows and middles[line] - middles[rows[-1][0]] < heights[[line, *rows[-1]]].min() / 2:
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=lambda line: starts[line]) for row in rows]
