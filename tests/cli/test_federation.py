"""A real server and real sites, each in a process of its own, on loopback."""

import contextlib
import json
import shutil
import subprocess
import sys

import pytest

from gesture_app.core.errors import UserError
from gesture_app.training.federated.keys import key_for


@pytest.fixture
def launch(weights, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")  # the sites share two cores
    with contextlib.ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "gesture_app", "federate", *map(str, arguments)]
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
            process = stack.enter_context(subprocess.Popen(command, **pipes))
            stack.callback(process.kill)
            return process

        yield start


def line_with(process, words):
    return next(line for line in process.stdout if words in line)


@pytest.mark.parametrize("address", ["0.0.0.0:9170", "[::]:9170", "school.invalid:9170"])
def test_beyond_loopback_a_key_is_required(address):
    with pytest.raises(UserError, match="beyond this computer"):
        key_for(address, None)
    assert key_for("127.0.0.1:9170", None) is key_for("[::1]:1", None) is None


def test_keyed_sites_train_one_model_though_one_drops_out(app, launch, data, tmp_path):
    for group in ("ours", "theirs"):
        app("federate", "keys", tmp_path / group, "--sites", 2)
    for site, glosses in enumerate((("book", "drink"), ("drink", "mother")), 1):
        for gloss in glosses:
            (tmp_path / str(site) / gloss).mkdir(parents=True)
            for path in sorted((data / "signs" / "wlasl100" / "train" / gloss).iterdir())[:3]:
                shutil.copyfile(path, tmp_path / str(site) / gloss / path.name)
    options = ("--sites", 2, "--rounds", 6, "--out", tmp_path / "model", "--address", "127.0.0.1:0")
    server = launch("serve", "signs", *options, "--key", tmp_path / "ours" / "server.pem")
    at = ("--address", line_with(server, "Listening").split()[2])

    # This one trusts our server, but its own certificate is from another group.
    ours, theirs = (
        (tmp_path / g / "member-1.pem").read_text().rpartition("-----BEGIN")
        for g in ("ours", "theirs")
    )
    (tmp_path / "mixed.pem").write_text(theirs[0] + "".join(ours[1:]))
    for outsider in [
        launch("join", tmp_path / "1", *at, "--wait", 1, *key)
        for key in (("--key", tmp_path / "mixed.pem"), ())
    ]:
        assert outsider.wait() == 1 and "gesture-app: No server accepted" in outsider.stdout.read()

    stays, leaves = (
        launch("join", tmp_path / str(n), *at, "--key", tmp_path / "ours" / f"member-{n}.pem")
        for n in (1, 2)
    )
    assert "2 sites" in line_with(server, "Round 1:")
    leaves.kill()
    assert "1 site" in line_with(server, "Round 6:")
    assert server.wait() == stays.wait() == 0 and "6 rounds" in stays.stdout.read()
    card = json.loads((tmp_path / "model" / "model.json").read_text())
    assert card["labels"] == ["book", "drink", "mother", "none"]
    assert (
        app("evaluate", tmp_path / "model", tmp_path / "1", "--json").lines[0]["accuracy"] >= 0.75
    )
