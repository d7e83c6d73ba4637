import contextlib
import socket
import subprocess
import threading
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def wait_until(condition, timeout_s=30):
    deadline_s = time.monotonic() + timeout_s
    while not condition():
        assert time.monotonic() < deadline_s, "timed out"
        time.sleep(0.005)


def ffmpeg(*arguments):
    subprocess.run(["ffmpeg", "-loglevel", "error", "-y", *map(str, arguments)], check=True)


def free_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"http://127.0.0.1:{probe.getsockname()[1]}/video"


@contextlib.contextmanager
def serving(clip, address):
    """Serve a clip in a loop as Motion JPEG, as phone camera apps do."""
    command = ["ffmpeg", "-loglevel", "quiet", "-re", "-stream_loop", "-1", "-i", str(clip)]
    command += ["-q:v", "4", "-f", "mpjpeg", "-listen", "1", address]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL) as server:
        try:
            yield server
        finally:
            server.kill()


class RecordingVoice:
    """Notes what it is asked to say. While `gate` is clear, it speaks until it is cut."""

    names = ("Low", "High")

    def __init__(self):
        self.started, self.spoken, self.failures = [], [], []
        self.gate = threading.Event()
        self.gate.set()

    def say(self, text, settings, cut):
        if not text:
            return
        self.started.append(text)
        if self.failures:
            raise self.failures.pop(0)
        while not self.gate.is_set():
            if cut.wait(0.002):
                return
        self.spoken.append(text)

    def close(self):
        pass
