import contextlib
import os
import re
import socket
import subprocess
import tempfile
import threading
import time
from pathlib import Path

import numpy as np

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


class VirtualSpeaker:
    """A PulseAudio server of its own, whose output is recorded as (time, loudness) blocks."""

    BLOCK_S = 0.01

    def __enter__(self):
        self._exit = contextlib.ExitStack()
        folder = Path(self._exit.enter_context(tempfile.TemporaryDirectory()))
        (folder / "alsa.conf").write_text("pcm.!default { type pulse }\n")
        self.environment = {
            "PULSE_SERVER": f"unix:{folder}/socket",
            "ALSA_CONFIG_PATH": str(folder / "alsa.conf"),
        }
        self._private = {**os.environ, "HOME": str(folder), "XDG_RUNTIME_DIR": str(folder)}
        self._start(
            *("pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm"),
            *("-L", f"module-native-protocol-unix socket={folder}/socket auth-anonymous=1"),
            *("-L", "module-null-sink sink_name=out"),
        )
        wait_until((folder / "socket").exists)
        recorder = self._start(
            *("parec", "-s", self.environment["PULSE_SERVER"], "-d", "out.monitor"),
            *("--format=s16le", "--rate=16000", "--channels=1", "--latency-msec=10"),
        )
        self.blocks, self.sound = [], bytearray()
        self._listener = threading.Thread(target=self._listen, args=(recorder.stdout,))
        self._listener.start()
        wait_until(lambda: self.blocks)
        return self

    def __exit__(self, *_):
        self._exit.close()
        self._listener.join()

    def loud_times_s(self):
        return [time_s for time_s, loudness in self.blocks if loudness > 100]

    def _start(self, *command):
        process = subprocess.Popen(
            command, env=self._private, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self._exit.callback(process.wait)
        self._exit.callback(process.kill)
        return process

    def _listen(self, pipe):
        with pipe:
            while len(block := pipe.read(320)) == 320:
                self.sound += block
                self.blocks.append((time.monotonic(), np.frombuffer(block, np.int16).std()))


def words_in(sound):
    """What Whisper hears in a virtual speaker's recording, in lower case."""
    from transformers import pipeline

    samples = np.frombuffer(bytes(sound), np.int16).astype(np.float32) / 32768
    loud = np.flatnonzero(np.abs(samples) > 0.01)
    listener = pipeline("automatic-speech-recognition", "openai/whisper-base")
    options = {"language": "en", "max_new_tokens": 80, "num_beams": 1}
    heard = listener(samples[max(0, loud[0] - 4000) : loud[-1]], generate_kwargs=options)["text"]
    return " ".join(re.findall(r"[\w']+", heard.lower()))
