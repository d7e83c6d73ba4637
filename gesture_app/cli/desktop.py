"""`gesture-app desktop`."""

import argparse
import re
import sys

import platformdirs

from gesture_app.cli.console import emit
from gesture_app.core.children import python_command
from gesture_app.core.errors import UserError
from gesture_app.core.paths import shipped_dir
from gesture_app.core.storage import write_atomically


def run(args: argparse.Namespace) -> int:
    if sys.platform != "linux":
        raise UserError("Desktop entries are for Linux. Make a shortcut to gesture-app instead.")
    shared, assets = platformdirs.user_data_path(), shipped_dir("assets")
    entry = shared / "applications" / "gesture-app.desktop"
    icon = shared / "icons" / "hicolor" / "scalable" / "apps" / "gesture-app.svg"
    if args.remove:
        for path in (entry, icon):
            path.unlink(missing_ok=True)
        emit("Removed gesture-app from the applications menu.")
        return 0
    command = " ".join(map(_quoted, python_command("gesture_app")))
    template = (assets / entry.name).read_text("utf-8")
    write_atomically(icon, (assets / "icon.svg").read_bytes())
    write_atomically(entry, template.replace("Exec=gesture-app", f"Exec={command}"))
    emit(f"Added gesture-app to the applications menu: {entry}")
    return 0


def _quoted(argument: str) -> str:
    """An `Exec` line is unescaped twice: as a value, and then as a command."""
    escaped = re.sub(r'["`$\\]', r"\\\g<0>", argument).replace("\\", "\\\\").replace("%", "%%")
    return f'"{escaped}"'
