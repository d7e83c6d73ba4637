import os
import subprocess
import sys

from tests.helpers import ROOT


def test_the_wheel_runs_outside_the_checkout(photo, weights, tmp_path):
    site = tmp_path / "site"
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation"]
    subprocess.run([*install, "--target", site, ROOT], check=True, capture_output=True)

    def run(*arguments):
        environment = {**os.environ, "PYTHONPATH": str(site)}
        command = [site / "bin" / "gesture-app", *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    assert str(site / "gesture_app" / "trained") in run("models", "--json")
    assert ": L (" in run("classify", photo("L"))
    assert (site / "gesture_app" / "assets" / "icon.svg").is_file()
