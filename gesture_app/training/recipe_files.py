"""Recipes that users write, as TOML files."""

import math
import tomllib
from pathlib import Path
from typing import Any

from gesture_app.core.errors import UserError
from gesture_app.core.paths import home_dir
from gesture_app.core.tables import read_text
from gesture_app.methods.describers import Stage
from gesture_app.training.recipes import HANDS, PICTURES, RECIPES, TABLES, Recipe, stage
from gesture_app.training.stages import NETWORKS

_TASKS = (*PICTURES, *HANDS, "signs", "gait")
_OF_CLIPS = ("signs", "gait")
_MAY_BE_ZERO = ("seed", "dropout", "weight_decay", "passes")
_UNDER_ONE = ("share", "dropout", "shrinkage")
_MOST = {"side_px": 1024, "order": 64, "count": 2048, "keep": 2048, "words": 2048}
_LARGEST = 100_000


def own_recipes_dir() -> Path:
    return home_dir() / "recipes"


def list_recipes() -> tuple[list[Recipe], list[str]]:
    """The built-in recipes and the user's own, and a line for each file that will not open."""
    recipes, problems = list(RECIPES.values()), []
    for path in sorted(own_recipes_dir().glob("[!.]*.[tT][oO][mM][lL]")):
        try:
            if path.stem in RECIPES:
                raise UserError(f"{path} has the name of a built-in recipe. Rename the file.")
            recipes.append(read_recipe(path))
        except UserError as error:
            problems.append(str(error))
    return recipes, problems


def find_recipe(name_or_file: str) -> Recipe:
    if name_or_file in RECIPES:
        return RECIPES[name_or_file]
    own = [path for path in own_recipes_dir().glob("*") if path.stem == name_or_file]
    for path in (Path(name_or_file), *own):
        if path.is_file():
            return read_recipe(path)
    raise UserError(
        f"There is no recipe “{name_or_file}”. Give a TOML file, or a name from "
        "`gesture-app recipes`."
    )


def task_for(recipe: Recipe, asked: str) -> str:
    if asked and asked not in recipe.tasks:
        raise UserError(
            f"The recipe {recipe.name} trains {' or '.join(recipe.tasks)}, not {asked}. "
            "Choose another from `gesture-app recipes`."
        )
    return asked or recipe.tasks[0]


def read_recipe(path: Path) -> Recipe:
    try:
        return _parse(path.stem, tomllib.loads(read_text(path)))
    except tomllib.TOMLDecodeError as error:
        raise UserError(
            f'{path} is not valid TOML: {error}. Write each line as name = "text" or name = 1, '
            "with straight quotes and plain spaces."
        ) from error
    except ValueError as error:
        raise UserError(f"{path}: {error}.") from error


def _parse(name: str, written: dict[str, Any]) -> Recipe:
    _check_names(written, ("summary", "task", *TABLES), "a part of a recipe")
    if missing := [part for part in ("features", "classifier") if not written.get(part)]:
        example = f'{missing[0]} = "{next(iter(TABLES[missing[0]]))}"'
        raise ValueError(f"it has no {missing[0]}. Add a line such as {example}")
    task, listed = written.get("task", ""), written["features"]
    _check_names([task] if task else [], _TASKS, "a task that a recipe can train")
    features = tuple(
        _stage("features", f) for f in (listed if isinstance(listed, list) else [listed])
    )
    selection, classifier, search = (
        _stage(kind, written[kind]) if kind in written else None
        for kind in ("selection", "classifier", "search")
    )
    assert classifier
    names, only = [each["name"] for each in features], NETWORKS.get(classifier["name"])
    if only and (names != [only] or selection):
        raise ValueError(f"{classifier['name']} reads the features {only}, alone and unselected")
    if len(names) > 1 and {"sift", "dwt", "pose"} & set(names):
        raise ValueError("sift, dwt and pose cannot be joined with other features")
    if "pose" in names and (task != "gait" or classifier["name"] == "bilstm"):
        raise ValueError('pose sums up a whole walk. It needs task = "gait", and no bilstm')
    if classifier["name"] == "bilstm" and task not in _OF_CLIPS:
        raise ValueError('bilstm reads clips. Add the line task = "signs"')
    if task in _OF_CLIPS and (only or "sift" in names):
        raise ValueError(f"{only or 'sift'} is for still pictures. Choose other features")
    for setting, span in search["ranges"].items() if search else ():
        numbers = [key for key, value in classifier.items() if type(value) in (int, float)]
        _check_names([setting], numbers, f"a number that {classifier['name']} takes")
        if not isinstance(span, list) or len(span) != 2:
            raise ValueError(f"the range of {setting} must be two numbers, such as [1, 10]")
        for end in span:
            _check_value(setting, end, classifier[setting])
    tasks = (task,) if task else PICTURES + HANDS
    summary = str(written.get("summary") or ", ".join([*names, classifier["name"]]))
    return Recipe(
        name,
        summary,
        tasks,
        features=features,
        selection=selection,
        classifier=classifier,
        search=search,
    )


def _stage(kind: str, written: Any) -> Stage:
    settings = dict(written) if isinstance(written, dict) else {"name": written}
    name = settings.pop("name", "")
    _check_names([name], list(TABLES[kind]), f"a name for {kind}")
    defaults = TABLES[kind][name]
    _check_names(settings, list(defaults), f"a setting of {name}")
    for setting, value in settings.items():
        _check_value(setting, value, defaults[setting])
    _check_names([settings.get("unit", "sigmoid")], ("sigmoid", "gaussian"), "a unit")
    return stage(kind, name, **{key: type(defaults[key])(v) for key, v in settings.items()})


def _check_names(names: Any, known: Any, what: str) -> None:
    for name in names:
        if name not in list(known):
            raise ValueError(f"“{name}” is not {what}. Use one of: {', '.join(known) or 'none'}")


def _check_value(setting: str, value: Any, default: Any) -> None:
    if type(value) is not type(default) and (type(default), type(value)) != (float, int):
        raise ValueError(f"{setting} must be of the same kind as its default, {default!r}")
    if type(value) in (int, float):
        most = 1 if setting in _UNDER_ONE else _MOST.get(setting, _LARGEST)
        least = 0 if setting in _MAY_BE_ZERO else 4 if setting == "population" else math.ulp(0)
        if not (least <= value <= most or (setting == "seed" and value >= 0)):
            raise ValueError(
                f"{setting} cannot be {value}. Its default is {default}, and its limit {most}"
            )
