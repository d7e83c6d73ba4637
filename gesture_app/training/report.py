"""An evaluation as one self-contained HTML page."""

from html import escape

from gesture_app.training.evaluation import Evaluation

_STYLE = """
:root { color-scheme: light dark; font: 15px system-ui, sans-serif }
body { max-width: 70em; margin: 2em auto; padding: 0 1em }
table { border-collapse: collapse } th, td { padding: .25em .5em; text-align: right }
td { border: 1px solid #8884 }
"""


def html_report(title: str, evaluation: Evaluation) -> str:
    figures = evaluation.to_json()
    confusion = evaluation.confusion()
    labels = sorted({label for pair in confusion for label in pair})
    header = "".join(f"<th scope=col>{escape(label)}</th>" for label in labels)
    rows = []
    for truth, accuracy in figures["by_label"].items():
        counts = [confusion[truth, answer] for answer in labels]
        cells = "".join(
            f'<td style="background:rgba(13,148,136,{count / sum(counts):.2f})">{count or ""}</td>'
            for count in counts
        )
        rows.append(f"<tr><th scope=row>{escape(truth)}</th>{cells}<td>{accuracy:.1%}</td></tr>")
    summary = "".join(f"<li>{escape(line)}</li>" for line in summary_lines(evaluation))
    return (
        f"<!doctype html><html lang=en><meta charset=utf-8><title>{escape(title)}</title>"
        f"<style>{_STYLE}</style><h1>{escape(title)}</h1><ul>{summary}</ul>"
        "<h2>Confusion matrix</h2><p>Rows are true labels; columns are answers.</p>"
        f"<table><tr><td></td>{header}<th scope=col>Accuracy</th></tr>"
        f"{''.join(rows)}</table></html>"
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
    mistakes = [(pair, n) for pair, n in evaluation.confusion().most_common() if pair[0] != pair[1]]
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
