import os
import re
import subprocess
import sys

import pytest

from gesture_app.core.settings import Settings
from gesture_app.speech.captions import fetch_recogniser
from gesture_app.tasks.catalogue import TASKS, choose
from tests.helpers import ROOT

ALONE = ["unshare", "--map-root-user", "--net"]


def watched(log, *command):
    """What it prints, and each of its processes' calls that names an internet socket."""
    environment = {k: v for k, v in os.environ.items() if k != "CI" and not k.startswith("HF_HUB")}
    trace = [
        "strace",
        "--seccomp-bpf",
        "-f",
        "-o",
        log,
        "-e",
        "trace=connect,sendto,sendmsg,sendmmsg",
    ]
    done = subprocess.run(
        [*ALONE, *trace, sys.executable, *command],
        cwd=ROOT,
        env=environment,
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout, re.findall(r".*AF_INET.*", log.read_text(errors="replace"))


def test_no_task_and_no_caption_opens_a_connection(sign_clip, virtual_speaker, tmp_path):
    if sys.platform != "linux" or subprocess.run([*ALONE, "true"], check=False).returncode:
        pytest.skip("this system allows no network namespace")
    for task in TASKS:
        choose(Settings(), task).fetch_weights()
    fetch_recogniser(Settings())
    log = tmp_path / "calls"
    assert watched(log, "-c", "import socket; socket.socket().connect_ex(('127.0.0.1', 9))")[1]
    said, calls = watched(log, "-m", "tests.every_task", sign_clip("milk"))
    assert (set(said.split()), calls) == (set(TASKS), [])
