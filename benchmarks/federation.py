"""Three site processes on loopback against one that holds everything: every second gloss of
wlasl100."""

import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from benchmarks.common import DATA, print_machine
from benchmarks.teaching import tracked
from gesture_app.core.settings import Settings
from gesture_app.core.tables import read_table
from gesture_app.tasks.catalogue import choose
from gesture_app.training.evaluation import evaluate

FOLDER = DATA / "signs" / "wlasl100"
APP = [sys.executable, "-m", "gesture_app", "federate"]


def train(shares: list[list[dict]], rounds: int, folder: Path) -> Path:
    options = ["--sites", str(len(shares)), "--rounds", str(rounds), "--address", "127.0.0.1:0"]
    serve = [*APP, "serve", "signs", *options, "--out", folder / "model"]
    with subprocess.Popen(
        serve, stderr=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True
    ) as server:
        address = next(line for line in server.stderr if "Listening" in line).split()[2]
        sites = []
        for number, rows in enumerate(shares):
            for row in rows:
                link = folder / str(number) / row["file"]
                link.parent.mkdir(parents=True, exist_ok=True)
                link.symlink_to(FOLDER / row["file"])
            threads = {"OMP_NUM_THREADS": "1"} if len(shares) > 1 else {}
            join = [*APP, "join", folder / str(number), "--address", address]
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            sites.append(subprocess.Popen(join, env={**os.environ, **threads}, **quiet))
        server.communicate()
    for site in sites:
        site.wait()
    return folder / "model"


def main() -> None:
    print_machine()
    rows = [row for _, row in read_table(FOLDER / "index.csv", ("file", "label", "site"))]
    glosses = sorted({row["label"] for row in rows})[::2]
    rows = [row for row in rows if row["label"] in glosses and row["split"] == "train"]
    shares: list[list[dict]] = [[], [], []]
    for site, _ in Counter(row["site"] for row in rows).most_common():
        min(shares, key=len).extend(row for row in rows if row["site"] == site)
    validation = tracked("validation")
    for name, parts, rounds in (("Federated", shares, 30), ("Central", [rows], 1)):
        with tempfile.TemporaryDirectory() as folder:
            began_s, model = time.perf_counter(), train(parts, rounds, Path(folder))
            results = evaluate(choose(Settings(), model=str(model)), validation).results("")
            print(
                f"{name}, {[len(part) for part in parts]} clips: {results.accuracy:.1%} of "
                f"{len(results.rows)}, in {time.perf_counter() - began_s:.0f} s",
                flush=True,
            )


if __name__ == "__main__":
    main()
