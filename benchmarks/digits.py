"""Trains the digits recipe without the highest fifth of the photo numbers, and scores on those.

The shipped model has seen every photo, so it cannot be scored this way.
"""

import shutil
import tempfile
from pathlib import Path

from benchmarks.common import DATA, print_machine
from gesture_app.cli.main import main as gesture_app


def main() -> None:
    print_machine()
    with tempfile.TemporaryDirectory() as name:
        train, held = Path(name, "train"), Path(name, "held")
        shutil.copytree(DATA / "handshapes" / "train", train, copy_function=shutil.copyfile)
        for folder in filter(Path.is_dir, [train, *train.rglob("*")]):
            folder.chmod(0o755)
        photos = sorted(train.glob("digits/*/*.jpg"), key=lambda path: int(path.stem[3:]))
        last_fifth = photos[-len(photos) // 5 :]
        for path in last_fifth:
            (held / path.parent.name).mkdir(parents=True, exist_ok=True)
            path.rename(held / path.parent.name / path.name)
        print(f"Holding out {last_fifth[0].stem} to {last_fifth[-1].stem}")
        gesture_app(
            ["train", "digits", str(train), "--out", f"{name}/m", "--validation", str(held)]
        )


if __name__ == "__main__":
    main()
