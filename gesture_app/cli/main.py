"""Parses the command line. Each command's module is imported only when it is run."""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from gesture_app import __version__
from gesture_app.core.errors import explain
from gesture_app.tasks.catalogue import TASKS

_SOURCE_HELP = "a camera's name or number, a video or picture, or a stream's address"
_DATA_HELP = "a folder of <label>/<file>, of several such sets, or a zip of one"
_RECIPE_HELP = "a name from `recipes`, or a TOML file"
_MODEL_HELP = "a model's name or folder; for scene, also a detector's hub name or folder"
_OPTIONS: dict[str, dict[str, object]] = {
    "--task": {"choices": list(TASKS), "help": "what to recognise"},
    "--model": {"help": _MODEL_HELP},
    "--labels": {"type": Path, "metavar": "FILE", "help": "answer only these labels, one a line"},
    "--json": {"action": "store_true", "help": "print JSON Lines and nothing else"},
    "--speak": {"action": "store_true", "help": "say the results aloud"},
    "--weights-dir": {
        "metavar": "DIR",
        "help": "where the pretrained networks are, on an offline machine",
    },
    "--no-gender": {"action": "store_true", "help": "say “a person”, and never guess"},
}


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="gesture-app",
        description=(
            "Speaks ASL letters, listed signs, objects and text, and captions speech. "
            "Without a command, it opens the window."
        ),
    )
    parser.add_argument("--version", action="version", version=f"gesture-app {__version__}")
    parser.add_argument("--source", metavar="CAMERA|FILE|URL", help=_SOURCE_HELP)
    _add_options(parser, "--task", "--weights-dir")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, summary: str, *options: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        _add_options(added, *options)
        return added

    reading = ("--task", "--model", "--labels", "--json", "--speak", "--weights-dir", "--no-gender")
    classify = command("classify", "read pictures, videos and folders", *reading)
    classify.add_argument("paths", nargs="+", type=Path, metavar="PATH")
    classify.add_argument("--annotate", type=Path, metavar="DIR", help="save marked copies here")
    classify.add_argument(
        "--srt", type=Path, metavar="DIR|FILE.srt", help="save a signed video's subtitles here"
    )

    watch = command("watch", "the live loop, without a window", *reading)
    watch.add_argument("source", metavar="SOURCE", help=_SOURCE_HELP)
    watch.add_argument(
        "--fast", action="store_true", help="take every frame of a file, at full speed"
    )

    watch.add_argument("--facing", choices=["user", "away"], help="which way the camera faces")
    watch.add_argument("--find", metavar="THING", help="guide the camera onto this thing")

    train = command("train", "make a model", "--task", "--weights-dir")
    train.add_argument("recipe", metavar="RECIPE", help=_RECIPE_HELP)
    train.add_argument("data", type=Path, metavar="DATA", help=_DATA_HELP)
    train.add_argument("--out", type=Path, required=True, metavar="DIR", help="the model's folder")
    train.add_argument(
        "--validation", type=Path, metavar="DATA", help="score on this; never learn it"
    )

    train.add_argument(
        "--add", type=Path, action="append", default=[], metavar="DATA", help="more data to learn"
    )

    evaluate = command("evaluate", "score a model", "--labels", "--json", "--weights-dir")
    evaluate.add_argument("model", metavar="MODEL", help=_MODEL_HELP)
    evaluate.add_argument("data", type=Path, metavar="DATA", help=_DATA_HELP)
    evaluate.add_argument("--report", type=Path, metavar="FILE", help="write an HTML report")

    teach = command(
        "teach", "add labels to a model from a few takes", "--task", "--model", "--weights-dir"
    )
    teach.add_argument("data", type=Path, metavar="DATA", help=_DATA_HELP)
    teach.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="the taught model's folder"
    )

    compare = command(
        "compare", "train and rank several recipes", "--task", "--json", "--weights-dir"
    )
    compare.add_argument("recipes", nargs="+", metavar="RECIPE", help=_RECIPE_HELP)
    compare.add_argument("--data", type=Path, required=True, metavar="DATA", help=_DATA_HELP)
    compare.add_argument("--validation", type=Path, metavar="DATA", help="score on this")
    compare.add_argument(
        "--report", type=Path, metavar="FILE", help="write HTML, and CSV beside it"
    )

    _add_federate(command("federate", "train one model across several sites"))
    command("recipes", "list the recipes", "--json")
    models = command("models", "list the shipped models and your own", "--json")
    models.add_argument(
        "--import", dest="imported", type=Path, metavar="FILE", help="add an exported model"
    )
    models.add_argument(
        "--export", nargs=2, metavar=("MODEL", "FILE"), help="save a model as one file"
    )
    desktop = command("desktop", "add the app to the applications menu, on Linux")
    desktop.add_argument("--remove", action="store_true", help="take it out again")

    doctor = command("doctor", "check camera, speech, weights and Qt", "--weights-dir")
    doctor.add_argument("--download", action="store_true", help="fetch the weights if missing")
    return parser


def _add_federate(parser: argparse.ArgumentParser) -> None:
    roles = parser.add_subparsers(dest="role", required=True, metavar="ROLE")
    serve = roles.add_parser("serve", help="gather the sites and save the model")
    serve.add_argument("recipe", metavar="RECIPE", help="signs, resnet-bilstm or gait-texture")
    serve.add_argument("--out", type=Path, required=True, metavar="DIR", help="the model's folder")
    serve.add_argument("--rounds", type=_count(1000), default=30, help="times to average")
    join = roles.add_parser("join", help="train on recordings that stay here")
    join.add_argument("data", type=Path, metavar="DATA", help=_DATA_HELP)
    join.add_argument("--wait", type=_count(86400), default=60, metavar="S", help="for the server")
    _add_options(join, "--weights-dir")
    keys = roles.add_parser("keys", help="make the key files for use beyond this computer")
    keys.add_argument("folder", type=Path, metavar="DIR")
    for role in (serve, keys):
        role.add_argument("--sites", type=_count(60), required=True, metavar="N", help="how many")
    for role in (serve, join):
        role.add_argument(
            "--address", default="127.0.0.1:9170", metavar="HOST:PORT", help="the server's"
        )
        role.add_argument("--key", type=Path, metavar="FILE", help="your file from `federate keys`")


def _count(most: int) -> Callable[[str], int]:
    def count(text: str) -> int:
        if not (text.isdecimal() and 1 <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"give a whole number from 1 to {most}")
        return int(text)

    return count


def _add_options(parser: argparse.ArgumentParser, *names: str) -> None:
    for name in names:
        # These two may also stand before the command, whose own default must not erase them.
        keep = {"default": argparse.SUPPRESS} if name in ("--task", "--weights-dir") else {}
        parser.add_argument(name, **_OPTIONS[name], **keep)  # type: ignore[arg-type]


def main(argv: Sequence[str] | None = None) -> int:
    args = build_parser().parse_args(argv, argparse.Namespace(task="", weights_dir=""))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    try:
        module = importlib.import_module(f"gesture_app.cli.{args.command or 'window'}")
        return int(module.run(args))
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except Exception as error:
        if os.environ.get("GESTURE_APP_DEBUG"):
            raise
        print(f"gesture-app: {explain(error)}", file=sys.stderr)
        return 1
