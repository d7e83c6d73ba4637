"""Each enrolled person's own settings, which their palm brings back."""

import copy

from gesture_app.core.settings import PERSONAL, Settings


def remember_profile(settings: Settings, name: str) -> None:
    kept = {setting: copy.deepcopy(getattr(settings, setting)) for setting in PERSONAL}
    kept["models"].pop("palm", None)  # the enrolments are everyone's
    settings.profiles[name] = kept


def switch_profile(settings: Settings, name: str) -> None:
    """Keep the present person's settings, and take up another's.

    Someone new starts from the settings that were there before anyone was greeted.
    """
    remember_profile(settings, settings.profile)
    palms = {task: model for task, model in settings.models.items() if task == "palm"}
    for setting, value in settings.profiles.get(name, settings.profiles.get("", {})).items():
        setattr(settings, setting, copy.deepcopy(value))
    settings.models |= palms
    settings.profile = name


def is_shared(settings: Settings, model: str) -> bool:
    """Whether someone else's profile uses this model too."""
    others = (
        kept for name, kept in settings.profiles.items() if name not in (settings.profile, "")
    )
    return any(model in kept.get("models", {}).values() for kept in others)
