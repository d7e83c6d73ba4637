"""Results in words, and as one self-contained HTML page."""

from collections.abc import Iterable, Sequence
from html import escape

from gesture_app.training.charts import convergence_chart, label_roc_chart
from gesture_app.training.evaluation import Evaluation
from gesture_app.training.results import Results

RATE_HEADINGS = ("Sensitivity", "Precision", "Specificity", "F-measure")
_MOST_MISTAKES = 500
_STYLE = """
:root { color-scheme: light dark; font: 15px system-ui, sans-serif }
body { max-width: 70em; margin: 2em auto; padding: 0 1em }
table { border-collapse: collapse } th, td { padding: .25em .5em; text-align: right }
td { border: 1px solid #8884 }
"""


def html_page(title: str, *parts: str) -> str:
    return (
        f"<!doctype html><html lang=en><meta charset=utf-8><title>{escape(title)}</title>"
        f"<style>{_STYLE}</style><h1>{escape(title)}</h1>{''.join(parts)}</html>"
    )


def html_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    head = "".join(f"<th scope=col>{escape(heading)}</th>" for heading in headings)
    body = "".join(
        "<tr><th "
        f"scope=row>{escape(first)}</th>{''.join(f'<td>{escape(c)}</td>' for c in cells)}</tr>"
        for first, *cells in rows
    )
    return f"<table><tr>{head}</tr>{body}</table>"


def html_list(lines: Iterable[str]) -> str:
    return f"<ul>{''.join(f'<li>{escape(line)}</li>' for line in lines)}</ul>"


def rate_rows(results: Results) -> list[list[str]]:
    return [[label, *(f"{r:.1%}" for r in rates)] for label, rates in results.rates.items()]


def html_report(
    title: str, results: Results, summary: Sequence[str], search: Sequence[float] = ()
) -> str:
    mistakes = [row for row in results.rows if row.label != row.answer][:_MOST_MISTAKES]
    cells = {cell: number for number, cell in enumerate(sorted({row[1:3] for row in mistakes}))}
    matrix = ["<tr><td></td>", *(f"<th scope=col>{escape(a)}</th>" for a in results.answers)]
    for truth in results.labels:
        counts = [results.confusion[truth, answer] for answer in results.answers]
        matrix.append(f"</tr><tr><th scope=row>{escape(truth)}</th>")
        for answer, count in zip(results.answers, counts, strict=True):
            number = cells.get((truth, answer))
            shown = f"{count or ''}" if number is None else f'<a href="#e{number}">{count}</a>'
            shade = f' style="background:rgba(13,148,136,{count / sum(counts):.2f})"' * bool(count)
            matrix.append(f"<td{shade}>{shown}</td>")
    listed = (
        f'<h3 id="e{number}">{escape(cell[0])} taken for {escape(cell[1])}</h3>'
        + html_list(row.path for row in mistakes if row[1:3] == cell)
        for cell, number in cells.items()
    )
    return html_page(
        title,
        html_list([f"Split: {results.split}", *summary]),
        "<h2>By label</h2>",
        html_table(("Label", *RATE_HEADINGS), rate_rows(results)),
        "<h2>Confusion matrix</h2><p>Rows are true labels; columns are answers.</p>",
        f"<table>{''.join(matrix)}</tr></table><h2>ROC curves</h2>{label_roc_chart(results)}",
        convergence_chart({"": search}) if search else "",
        "<h2>Mistakes</h2>" * bool(mistakes),
        *listed,
    )


def summary_lines(evaluation: Evaluation) -> list[str]:
    figures = evaluation.to_json()
    lines = [f"Accuracy: {figures['accuracy']:.1%} of {figures['samples']} samples"]
    if figures["found"] is not None:
        lines.append(f"Found: {figures['found']:.1%}")
    if figures["accuracy_when_sure"] is not None:
        lines.append(
            f"Sure of {figures['sure']:.1%}; of those, {figures['accuracy_when_sure']:.1%} right"
        )
    mistakes = [
        (pair, n)
        for pair, n in evaluation.results("").confusion.most_common()
        if pair[0] != pair[1]
    ]
    if mistakes:
        commonest = ", ".join(f"{truth} as {answer} ({n})" for (truth, answer), n in mistakes[:8])
        lines.append(f"Commonest errors: {commonest}")
    if figures["by_group"]:
        groups = ", ".join(f"{name} {share:.0%}" for name, share in figures["by_group"].items())
        lines.append(f"By group: {groups}")
    if evaluation.skipped:
        skipped = " ".join(sorted(evaluation.skipped))
        lines.append(f"Skipped {figures['skipped']} samples with other labels: {skipped}")
    return lines + [f"Counted as wrong: {error}" for error in figures["unreadable"]]
