"""`gesture-app` with no command."""

import argparse

from gesture_app.cli.qt_check import check_display, check_qt_libraries
from gesture_app.core.memory import share_one_heap


def run(args: argparse.Namespace) -> int:
    share_one_heap()
    check_display()
    check_qt_libraries()
    from gesture_app.ui.app import run_window

    return run_window(args.source, args.task, args.weights_dir)
