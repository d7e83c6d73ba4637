"""The child process that downloads a pretrained network and converts it for OpenVINO.

Only safetensors and JSON are fetched, and no code from the hub is run.
"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tqdm import tqdm

from gesture_app.core.children import Message, Send, serve
from gesture_app.core.errors import UserError
from gesture_app.runtime.hub import FACTS, NETWORK, Pretrained
from gesture_app.runtime.network import convert_and_save


def _download(wanted: Pretrained, report: Callable[[str, int, int], None]) -> Path:
    import huggingface_hub as hub

    class Reporter(tqdm):  # type: ignore[misc]
        def __init__(self, *args: Any, **options: Any) -> None:
            options.pop("name", None)
            super().__init__(*args, **{**options, "disable": False})

        def display(self, *args: Any, **options: Any) -> None:
            if self.unit == "B" and (self.total or 0) > max(self.n, 10**6):
                report(f"Downloading the {wanted.role}", int(self.n), int(self.total))

    try:
        patterns = ["*.json", "*.txt", "model*.safetensors"]
        return Path(
            hub.snapshot_download(wanted.name, allow_patterns=patterns, tqdm_class=Reporter)
        )
    except Exception as error:  # the client raises a different type for each way of failing
        raise UserError(
            f"The {wanted.role} {wanted.name} is missing and could not be downloaded. It is "
            "needed once: check the name and the internet connection, or point --weights-dir at "
            "a copy from another machine. Other tasks still work."
        ) from error


def convert(request: Message, send: Send) -> None:
    wanted, out = Pretrained(request["role"], request["name"]), Path(request["out"])

    def report(*state: Any) -> None:
        send({"progress": state})

    source = Path(wanted.name) if Path(wanted.name).is_dir() else _download(wanted, report)
    report(f"Preparing the {wanted.role}", 0, 1)
    import torch

    from gesture_app.runtime.wrappers import WRAPPERS

    try:
        network = WRAPPERS[wanted.role](source).eval()
        with torch.no_grad():
            example = torch.zeros(1, 3, *network.example_px)
            convert_and_save(network, example, out / NETWORK)
    except Exception as error:
        if isinstance(error, OSError) and error.strerror:
            raise
        raise UserError(
            f"{wanted.name} could not be used as an {wanted.role}: "
            f"{str(error).partition(chr(10))[0][:200]} Check the free disk space, or "
            "choose another with safetensors weights."
        ) from error
    sizes = {path.name: path.stat().st_size for path in out.iterdir()}
    (out / FACTS).write_text(json.dumps({**network.facts, "bytes": sizes}), "utf-8")


if __name__ == "__main__":
    serve(convert)
