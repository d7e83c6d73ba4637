"""`gesture-app teach`."""

import argparse
import hashlib
from collections import defaultdict

from gesture_app.cli.console import chosen_task, emit, progress_bars, tell
from gesture_app.core.errors import UserError, explain
from gesture_app.models.card import check_destination, read_card
from gesture_app.models.lessons import Lesson
from gesture_app.tasks.teaching import commonest, label_for, study, teach
from gesture_app.training.datasets import read_dataset, takes_of


def run(args: argparse.Namespace) -> int:
    choice = chosen_task(args)
    check_destination(args.out)
    known, lessons, likenesses = read_card(choice.folder).all_labels, [], defaultdict(list)
    with progress_bars() as progress:
        takes = takes_of(read_dataset(args.data, choice.task, progress))
        task = choice.load(progress=progress)
        for done, (first, read_frames) in enumerate(takes):
            progress("Studying", done, len(takes))
            try:
                label, studied = label_for(first.label, known), study(task, read_frames())
            except (UserError, OSError) as error:
                tell(f"Skipped {first.path}: {explain(error)}")
                continue
            take = first.take or hashlib.sha256(first.path.read_bytes()).hexdigest()[:16]
            lessons.append(Lesson(label, take, studied.rows))
            likenesses[label].append(studied.looks_like)
    if not lessons:
        raise UserError("No take could be used. Mend what is listed above, and try again.")
    for label, seen in likenesses.items():
        if label not in known and (other := commonest(seen)):
            tell(f"“{label}” looks like “{other}”, and the two may be confused.")
    emit(f"Saved {teach(choice, lessons, args.out)}, taught: {', '.join(likenesses)}")
    return 0
