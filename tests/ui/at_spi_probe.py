"""Starts the app and reads it as a screen reader does. It runs under the system's Python."""

import json
import subprocess
import sys
import time
from pathlib import Path

import pyatspi
from gi.repository import GLib

announced, focused = [], []


def listen_until(condition, timeout_s):
    deadline_s = time.monotonic() + timeout_s
    while not condition() and time.monotonic() < deadline_s:
        if not GLib.MainContext.default().iteration(False):
            time.sleep(0.005)


def describe(node):
    x, y, width, height = node.queryComponent().getExtents(pyatspi.WINDOW_COORDS)
    place = {"left": x, "top": y, "right": x + width, "bottom": y + height}
    return {"name": node.name, "role": node.getRoleName(), **place}


def controls(node):
    states = node.getState()
    if states.contains(pyatspi.STATE_SHOWING):
        if states.contains(pyatspi.STATE_FOCUSABLE) and node.getRoleName() != "filler":
            yield describe(node)
        else:
            for child in filter(None, node):
                yield from controls(child)


def on_focus(event):
    if event.detail1 and event.source.getRoleName() not in ("list item", "table cell", "page tab"):
        focused.append(event.source)


def press(key):
    focused.clear()
    subprocess.run(["xdotool", "key", key], check=True)
    listen_until(lambda: focused, 1)
    return focused[-1] if focused else None


def walk(window, *keys):
    for key in keys:
        press(key)
    nodes = []
    while (node := press("Tab")) is not None and describe(node)["top"] and len(nodes) < 99:
        nodes.append(node)  # until the tabs at the top come round again
    stops = list(map(describe, nodes))  # all at once, since the page scrolls as it is walked
    return {"controls": [c for child in window for c in controls(child)], "stops": stops}


pyatspi.Registry.registerEventListener(
    lambda e: announced.append(e.any_data), "object:announcement"
)
pyatspi.Registry.registerEventListener(on_focus, "object:state-changed:focused")
with subprocess.Popen(sys.argv[2:]) as app:
    try:
        listen_until(lambda: any("stop sign" in text for text in announced), 90)
        subprocess.run(
            ["xdotool", "search", "--onlyvisible", "--name", "gesture-app", "windowfocus"],
            check=True,
        )
        window = next(iter(pyatspi.Registry.getDesktop(0)))[0]
        tabs = [walk(window, f"ctrl+{number}") for number in (1, 2, 3, 4)]
        tabs.append(walk(window, "ctrl+4", "Tab", "Right"))
        tabs.append(walk(window, "F2", "ctrl+1"))
    finally:
        app.terminate()
Path(sys.argv[1]).write_text(json.dumps({"announced": announced, "tabs": tabs}))
