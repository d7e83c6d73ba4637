"""Words staged from the validation signers' photos: errors, and the wait for each letter."""

import numpy as np
from rapidfuzz.distance import Levenshtein

from benchmarks.common import DATA, print_machine
from gesture_app.core.finding import WORD
from gesture_app.core.settings import Settings
from gesture_app.tasks.answers import answer
from gesture_app.tasks.catalogue import choose
from tests.staging import stage

WORDS = "HELLO ANNA COFFEE QUICK BROWN FOX VILLAGE PUPPY DENIM BOOKS".split()  # mon95 has no T
SIGNERS = ("adi3220/s01", "adi3220/s02", "mon95/s03", "mon95/s04", "mon95/s05")


def photos_of(signer: str):
    folder, name = signer.split("/")
    root = DATA / "handshapes" / "validation" / folder
    return lambda letter: min(root.glob(f"{letter}/{name}_*.jpg"))


def main() -> None:
    print_machine()
    task = choose(Settings(), "letters").load()
    for fps in (30, 15):
        edits, waits_s, wrong = {"replace": 0, "delete": 0, "insert": 0}, [], []
        for signer in SIGNERS:
            for word in WORDS:
                staged = stage(f"{word} ", photos_of(signer), fps)
                text, findings, _ = answer(task, staged.frames)
                for edit in Levenshtein.editops(word, text.replace(" ", "")):
                    edits[edit.tag] += 1
                if text == word:
                    written_s = [found.end_s for found in findings if found.kind != WORD]
                    waits_s += list(np.subtract(written_s, staged.settled_s))
                else:
                    wrong.append(f"{word}>{text}")
        words, letters = len(SIGNERS) * len(WORDS), len(SIGNERS) * len("".join(WORDS))
        median, p95, longest = 1000 * np.quantile(waits_s, (0.5, 0.95, 1))
        print(
            f"{fps} frames/s: {words - len(wrong)} of {words} words exact. Of {letters} letters, "
            f"{edits['replace']} wrong, {edits['delete']} left out, {edits['insert']} added. Wait "
            f"in the exact words: median {median:.0f} ms, p95 {p95:.0f} ms, most {longest:.0f} ms"
        )
        print("   ", *wrong)


if __name__ == "__main__":
    main()
