"""J and Z by the signer whom the letters model has not learned, and fluently spelled words."""

from rapidfuzz.distance import Levenshtein

from benchmarks.common import DATA, print_machine
from gesture_app.core.settings import Settings
from gesture_app.media.videos import Clip
from gesture_app.models.card import read_card
from gesture_app.tasks.answers import answer
from gesture_app.tasks.catalogue import choose
from gesture_app.training.datasets import read_dataset
from gesture_app.training.evaluation import evaluate
from gesture_app.training.splits import hold_out


def main() -> None:
    print_machine()
    choice = choose(Settings(), "letters")
    takes = [s for s in read_dataset(DATA / "signs" / "traduttore") if s.label in ("J", "Z")]
    unseen = hold_out(takes)[0]
    assert read_card(choice.folder).settings["sequence_unseen_signers"] == sorted(
        {s.signer for s in unseen}
    )
    figures = evaluate(choice, list(unseen)).to_json()
    print(f"J and Z: {figures['accuracy']:.1%} of {figures['samples']}", figures["by_label"])
    task = choice.load()
    clips = sorted((DATA / "signs" / "fingerspelled-words").glob("*/*.mp4"))
    read = {path.parent.name.upper(): answer(task, Clip(path)).text for path in clips}
    errors, letters = sum(map(Levenshtein.distance, read, read.values())), len("".join(read))
    print(f"Character error rate {errors / letters:.1%} ({errors} of {letters})", read)


if __name__ == "__main__":
    main()
