"""Running a job in a child process that can be ended at any moment."""

import contextlib
import json
import os
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Generator, Sequence
from typing import Any

from gesture_app.core.errors import UserError, explain

_TICK_S = 0.2
Message = dict[str, Any]
Send = Callable[[Message], None]


def run_child(module: str, request: Message, what: str) -> Generator[Message, None, None]:
    """The messages of a module that calls `serve`, and `{}` whenever it is quiet for a moment.

    Closing the iterator kills the child. Its error, or its death, is raised as a `UserError`.
    """
    with start(python_command(module)) as child:
        lines: queue.SimpleQueue[str] = queue.SimpleQueue()
        listener = threading.Thread(
            target=relay, args=(child, lines), name="gesture-app-child", daemon=True
        )
        listener.start()
        try:
            with contextlib.suppress(OSError):  # a dead child shows in its answers
                print(json.dumps(request), file=child.stdin, flush=True)
            while True:
                try:
                    line = lines.get(timeout=_TICK_S)
                except queue.Empty:
                    yield {}
                    continue
                if not line.endswith("\n"):
                    raise UserError(
                        f"{what} was stopped from outside, perhaps for lack of memory. "
                        "Nothing was lost. Close other programs and try again."
                    )
                message = json.loads(line)
                if "error" in message:
                    raise UserError(message["error"])
                if "finished" in message:
                    return
                yield message
        finally:
            child.kill()
            listener.join()


def python_command(module: str) -> tuple[str, ...]:
    return sys.executable, "-P", "-m", module


def start(command: Sequence[str]) -> "subprocess.Popen[str]":
    return subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=None if os.environ.get("GESTURE_APP_DEBUG") else subprocess.DEVNULL,
        text=True,
        start_new_session=True,  # so that Ctrl+C spares it, and its own children can die with it
    )


def relay(child: "subprocess.Popen[str]", lines: "queue.SimpleQueue[str]") -> None:
    """Pass on the child's lines, then "" when it ends."""
    for line in child.stdout or ():
        lines.put(line)
    lines.put("")


def answer_channel() -> Send:
    """In the child. Libraries print too, so the real standard output is kept for messages."""
    answers, sending = os.fdopen(os.dup(1), "w", buffering=1), threading.Lock()
    os.dup2(2, 1)

    def send(message: Message) -> None:
        with sending:
            answers.write(json.dumps(message) + "\n")

    return send


def serve(job: Callable[[Message, Send], None]) -> None:
    """In the child: run the one request. It ends with its parent, however that ends."""
    send, request = answer_channel(), json.loads(sys.stdin.readline())

    def end_with_parent() -> None:
        while os.read(0, 1):
            pass
        os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
    try:
        job(request, send)
        send({"finished": True})
    except Exception as error:
        send({"error": explain(error)})
        raise
