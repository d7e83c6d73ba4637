"""Running a job in a child process that can be ended at any moment. Messages are JSON lines."""

import contextlib
import json
import os
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Generator, Sequence
from typing import Any

from gesture_app.core.errors import UserError, explain

_TICK_S = 0.2

Message = dict[str, Any]
Send = Callable[[Message], None]


class ChildDiedError(UserError):
    """A child process ended without a word. A fresh one may work."""


class Child:
    """`what` names it to the user. `send` may be called from any thread."""

    def __init__(self, command: Sequence[str], what: str) -> None:
        self._what = what
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if os.environ.get("GESTURE_APP_DEBUG") else subprocess.DEVNULL,
            text=True,
            start_new_session=True,  # Ctrl+C spares it, and its own children can die with it
        )
        self._sending = threading.Lock()
        self._lines: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._relay = threading.Thread(target=self._listen, name="gesture-app-child", daemon=True)
        self._relay.start()

    def send(self, message: Message) -> None:
        with self._sending, contextlib.suppress(OSError, ValueError):  # `receive` tells of death
            print(json.dumps(message), file=self._process.stdin, flush=True)

    def receive(self, timeout_s: float = _TICK_S) -> Message:
        """Its next message, or `{}` if it is quiet. Its error, or its death, is raised."""
        try:
            line = self._lines.get(timeout=timeout_s)
        except queue.Empty:
            return {}
        if not line.endswith("\n"):
            raise ChildDiedError(
                f"{self._what} was stopped from outside, perhaps for lack of memory. "
                "Nothing was lost. Close other programs and try again."
            )
        message: Message = json.loads(line)
        if "error" in message:
            raise UserError(message["error"])
        return message

    def close(self) -> None:
        with contextlib.suppress(OSError), self._process:
            if sys.platform == "win32":
                self._process.kill()
            else:
                os.killpg(self._process.pid, signal.SIGKILL)
            self._relay.join()

    def _listen(self) -> None:
        for line in self._process.stdout or ():
            self._lines.put(line)
        self._lines.put("")


def python_command(module: str) -> tuple[str, ...]:
    return sys.executable, "-P", "-m", module


def run_child(module: str, request: Message, what: str) -> Generator[Message, None, None]:
    """The messages of a module that calls `serve`. Closing the iterator kills the child."""
    with contextlib.closing(Child(python_command(module), what)) as child:
        child.send(request)
        while "finished" not in (message := child.receive()):
            yield message


def answer_channel() -> Send:
    """In the child. Libraries print too, so the real standard output is kept for messages."""
    answers, sending = os.fdopen(os.dup(1), "w", buffering=1), threading.Lock()
    os.dup2(2, 1)

    def send(message: Message) -> None:
        with sending:
            answers.write(json.dumps(message) + "\n")

    return send


def serve(job: Callable[[Message, Send], None], hear: Send = lambda message: None) -> None:
    """In the child: run the first request, while `hear` takes any that follow.

    It ends with its parent, however that ends.
    """
    # Not `sys.stdin`, whose lock a waiting thread would hold when the interpreter exits.
    send, requests = answer_channel(), map(json.loads, os.fdopen(os.dup(0), "rb", buffering=0))
    first = next(requests)

    def end_with_parent() -> None:
        try:
            for request in requests:
                hear(request)
        finally:
            os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
    try:
        job(first, send)
        send({"finished": True})
    except Exception as error:
        send({"error": explain(error)})
        raise
