import json
import subprocess
import sys

import pytest


@pytest.fixture
def app(weights):
    """Runs a command in a process of its own. With --json, `lines` holds its parsed output."""

    def run(*arguments):
        command = [sys.executable, "-m", "gesture_app", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
        assert "Traceback" not in done.stderr and "Unexpected" not in done.stderr, done.stderr
        if "--json" in arguments:
            done.lines = [json.loads(line) for line in done.stdout.splitlines()]
        return done

    return run
