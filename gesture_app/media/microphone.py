"""Sound from the system's default microphone."""

import time
from collections.abc import Iterator

import numpy as np

from gesture_app.core.errors import UserError

RATE_HZ = 16_000
_BUFFER_S = 0.25  # room for a busy moment, in which samples would otherwise be dropped


def listen(block: int) -> Iterator[tuple[np.ndarray, float]]:
    """Blocks of mono samples from -1 to 1, each with the `time.monotonic` of its end."""
    try:
        import sounddevice  # loading it opens the sound system, and lists the devices once
    except OSError as error:
        raise UserError(
            "The microphone needs PortAudio. Run `sudo apt install libportaudio2`."
        ) from error
    try:
        with sounddevice.InputStream(RATE_HZ, block, channels=1, latency=_BUFFER_S) as stream:
            while True:
                samples = stream.read(block)[0][:, 0]
                yield samples, time.monotonic() - stream.read_available / RATE_HZ
    except sounddevice.PortAudioError as error:
        raise UserError(
            "No microphone answers. Connect one, choose it in the sound settings, and allow its "
            "use in the privacy settings."
        ) from error
