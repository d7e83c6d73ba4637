"""The list of tasks, the same on every tab."""

from gesture_app.tasks.catalogue import TASKS
from gesture_app.ui.controller import Controller
from gesture_app.ui.widgets import Choice


class TaskBox(Choice):
    def __init__(self, controller: Controller) -> None:
        super().__init__("What to read", lambda task: controller.change("task", task))
        self._settings = controller.settings
        controller.settings_changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        self.offer(((kind.title, name) for name, kind in TASKS.items()), self._settings.task)
