"""Label lists and CSV tables, as users and spreadsheets write and read them."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from gesture_app.core.errors import UserError

MAX_TEXT_BYTES = 200_000_000
_DELIMITERS = ",;\t|"
_QUOTED = re.compile(r'"([^"]|"")*"')
_HEADER_WITHIN_LINES = 20


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_TEXT_BYTES:
            raise UserError(f"{path} is over {MAX_TEXT_BYTES // 10**6} MB. Split it.")
        text = path.read_text(encoding="utf-8-sig")
        if "\0" in text:
            raise UnicodeError
    except UnicodeError as error:
        raise UserError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from error
    except OSError as error:
        raise UserError(f"Could not read {path}: {error.strerror}. Check the path.") from error
    return text


def read_lines(path: Path) -> list[str]:
    """One item a line. Blank lines, and a spreadsheet's quotes and empty cells, are dropped."""
    lines = (line.strip().rstrip(_DELIMITERS).strip() for line in read_text(path).splitlines())
    items = (
        line[1:-1].replace('""', '"').strip() if _QUOTED.fullmatch(line) else line for line in lines
    )
    return [item for item in items if item]


def lines_text(items: Iterable[str]) -> str:
    """What `read_lines` gives back unchanged."""
    return "".join(
        '"{}"\n'.format(item.replace('"', '""'))
        if item.endswith((*_DELIMITERS, '"'))
        else f"{item}\n"
        for item in items
    )


def read_labels(path: Path) -> list[str]:
    if labels := read_lines(path):
        return labels
    raise UserError(f"{path} lists no labels. Write one label on each line.")


def read_table(path: Path, required: Sequence[str]) -> list[tuple[int, dict[str, str]]]:
    """Each row's line number and its cells by lower-case column name.

    The header is the first line that names every required column, which also settles the
    delimiter. Titles above it and empty rows are passed over.
    """
    lines = io.StringIO(read_text(path)).readlines()
    try:
        for start, line in enumerate(lines[:_HEADER_WITHIN_LINES]):
            for delimiter in _DELIMITERS:
                reader = csv.reader(
                    [line, *lines[start + 1 :]], delimiter=delimiter, skipinitialspace=True
                )
                header = [name.strip().lower() for name in next(reader, [])]
                if set(required) <= set(header):
                    rows = ([cell.strip() for cell in row] for row in reader)
                    return [
                        (start + reader.line_num, dict(zip(header, row + [""] * len(header))))  # noqa: B905
                        for row in rows
                        if any(row) and [cell.lower() for cell in row] != header
                    ]
    except csv.Error as error:
        raise UserError(f"{path} is not a CSV table: {error}. Save it again as CSV.") from error
    raise UserError(f"{path} has no header row. Start it with: {', '.join(required)}.")


def csv_text(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, columns, extrasaction="ignore")
    writer.writeheader()
    writer.writerows({name: _inert(cell) for name, cell in row.items()} for row in rows)
    return "\ufeff" + text.getvalue()  # the mark makes Excel read it as UTF-8


def _inert(cell: object) -> object:
    """Spreadsheets would run a cell that starts like a formula."""
    if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{cell}"
    return cell
