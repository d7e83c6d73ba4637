"""A room to speak and listen in, and people to speak in it."""

import contextlib
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from scipy.io import wavfile
from scipy.signal import resample_poly

from tests.helpers import wait_until


class VirtualSpeaker:
    """A PulseAudio server of its own, whose output is recorded as (time, loudness) blocks.

    Its microphone hears all that the speaker plays, as a laptop's does.
    """

    BLOCK_S = 0.01

    def __init__(self, records=True):
        self._records = records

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

    def play(self, samples):
        """Start a sound in the room, from 16 kHz samples. Returns the player."""
        with tempfile.TemporaryFile() as file:
            file.write(samples.astype(np.float32).tobytes())
            file.seek(0)
            return self._start(
                *("pacat", "-s", self.environment["PULSE_SERVER"], "--latency-msec=100"),
                *("--format=float32le", "--rate=16000", "--channels=1"),
                stdin=file,
            )

    def loud_times_s(self):
        return [time_s for time_s, loudness in self.blocks if loudness > 100]

    def _start(self, *command, stdin=None):
        process = subprocess.Popen(
            command,
            env=self._private,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._exit.callback(process.wait)
        self._exit.callback(process.kill)
        return process

    def _listen(self, pipe):
        with pipe:
            while len(block := pipe.read(320)) == 320:
                if self.blocks and not self._records:
                    continue
                self.sound += block
                self.blocks.append((time.monotonic(), np.frombuffer(block, np.int16).std()))


def words_of(text):
    return re.findall(r"[\w']+", text.lower())


def words_in(sound):
    """What Whisper hears in a virtual speaker's recording, in lower case.

    It is the unconverted model, so that the check does not rest on our own captions.
    """
    from transformers import pipeline

    samples = np.frombuffer(bytes(sound), np.int16).astype(np.float32) / 32768
    loud = np.flatnonzero(np.abs(samples) > 0.01)
    listener = pipeline("automatic-speech-recognition", "openai/whisper-base")
    options = {"language": "en", "max_new_tokens": 80, "num_beams": 1}
    heard = listener(samples[max(0, loud[0] - 4000) : loud[-1]], generate_kwargs=options)["text"]
    return " ".join(words_of(heard))


def synthesised(lines, voice="en_US-ljspeech-medium", steady=True):
    """Each line as 16 kHz samples, in one of Piper's voices. Piper is GPL, and so runs apart.

    A `steady` voice says it the same way every time.
    """
    language, name, quality = voice.split("-")
    stem = f"en/{language}/{name}/{quality}/{voice}.onnx"
    model, _ = (hf_hub_download("rhasspy/piper-voices", stem + end) for end in ("", ".json"))
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "piper", "-m", model, "-d", folder]
        subprocess.run(
            command + ["--noise-scale", "0", "--noise-w-scale", "0"] * steady,
            input="\n".join(lines).encode(),
            env={**os.environ, "ORT_DISABLE_TELEMETRY": "1"},
            capture_output=True,
            check=True,
        )
        sounds = [wavfile.read(path) for path in sorted(Path(folder).iterdir())]
    return [resample_poly(samples / 2**16, 16000, rate).astype("f4") for rate, samples in sounds]
