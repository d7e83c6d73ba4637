"""`gesture-app recipes`."""

import argparse
from dataclasses import asdict

from gesture_app.cli.console import emit, printable, tell
from gesture_app.training.recipe_files import list_recipes, own_recipes_dir


def run(args: argparse.Namespace) -> int:
    recipes, problems = list_recipes()
    width = max(len(recipe.name) for recipe in recipes)
    for recipe in recipes:
        line = f"{recipe.name:{width}}  {recipe.summary} ({', '.join(recipe.tasks)})"
        emit(asdict(recipe) if args.json else printable(line))
    tell("\n".join([*problems, f"Your own recipes are listed from {own_recipes_dir()}"]))
    return int(bool(problems))
