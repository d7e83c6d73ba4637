import contextlib
import threading

import numpy as np
import pytest

from gesture_app.core.errors import UserError
from gesture_app.core.finding import words_of
from gesture_app.core.frame import Frame
from gesture_app.live.events import Captured, Recognised, SourceChanged, SourceState, TaskChanged
from gesture_app.live.loop import LiveLoop
from gesture_app.media.sources import Source, resolve_source
from gesture_app.tasks.protocol import Reading
from tests.helpers import free_address, serving, wait_until


class Run:
    def __init__(self):
        self.events = []
        self.loop = LiveLoop(self.events.append)

    def of(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def states(self):
        return [event.state for event in self.of(SourceChanged)]

    def text(self):
        return words_of(f for event in self.of(Recognised) for f in event.reading.committed)


class SlowTask:
    def __init__(self):
        self.gate, self.times_s = threading.Event(), []

    def update(self, frame):
        self.times_s.append(frame.time_s)
        self.gate.wait(30)
        return Reading()

    def finish(self):
        return []


@pytest.fixture
def run():
    made = Run()
    with contextlib.closing(made.loop):
        yield made


def counting_source(count):
    frames = (Frame(np.zeros((2, 2, 3), np.uint8), n / 1000) for n in range(count))
    return Source("counting", lambda: frames, live=False)


def test_the_preview_does_not_wait_and_recognition_gets_the_newest_frame(run):
    task = SlowTask()
    run.loop.use(lambda progress: task)
    run.loop.play(counting_source(50))
    wait_until(lambda: len(run.of(Captured)) == 50)
    task.gate.set()
    wait_until(lambda: SourceState.ENDED in run.states())
    assert len(task.times_s) <= 2
    assert task.times_s[-1] == 0.049


def test_fast_takes_every_frame(run):
    task = SlowTask()
    task.gate.set()
    run.loop.use(lambda progress: task)
    run.loop.play(counting_source(200), fast=True)
    wait_until(lambda: SourceState.ENDED in run.states())
    assert len(task.times_s) == 200


def test_a_task_that_fails_to_load_is_reported_and_can_be_replaced(run):
    def broken(progress):
        raise UserError("no weights")

    run.loop.use(broken)
    run.loop.use(lambda progress: SlowTask())
    wait_until(lambda: len(run.of(TaskChanged)) == 2)
    assert [event.problem for event in run.of(TaskChanged)] == ["no weights", ""]


def test_a_stream_is_awaited_lost_and_picked_up_again(run, letters, ball_clip):
    address = free_address()
    run.loop.use(lambda progress: letters)
    run.loop.play(resolve_source(address))
    wait_until(run.states)
    for outage in (1, 2):
        words = run.text().count("ALL")
        with serving(ball_clip, address):
            wait_until(lambda words=words: run.text().count("ALL") > words)
        wait_until(lambda outage=outage: run.states().count(SourceState.LOST) > outage)
    assert run.states() == [SourceState.LOST, SourceState.RESTORED] * 2 + [SourceState.LOST]
