"""The model folder: `model.json` beside its weights."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any, get_origin

from gesture_app.core.errors import UserError
from gesture_app.core.storage import check_writable, drafted, write_atomically

FORMAT_VERSION = 2
CARD_NAME = "model.json"
WEIGHT_SUFFIXES = (".onnx", ".npz", ".safetensors")


@dataclass(frozen=True)
class Card:
    """All that is known of a model. docs/models.md describes each field."""

    task: str
    labels: list[str]
    recipe: str
    settings: dict[str, Any]
    preprocessing: dict[str, Any]
    thresholds: dict[str, float]
    data: list[dict[str, Any]]
    validation: dict[str, Any]
    mean_shapes: dict[str, list[list[float]]] = field(default_factory=dict)
    note: str = ""
    lessons: list[dict[str, str]] = field(default_factory=list)

    @property
    def is_private(self) -> bool:
        """Palm templates identify people, so their owner alone may read them."""
        return self.task == "palm"

    @property
    def all_labels(self) -> list[str]:
        """The trained labels, then those that were taught."""
        return list(dict.fromkeys([*self.labels, *(lesson["label"] for lesson in self.lessons)]))


def read_card(folder: Path) -> Card:
    path = folder / CARD_NAME
    try:
        stored = json.loads(path.read_text(encoding="utf-8-sig"))
        if stored["format_version"] > FORMAT_VERSION:
            raise UserError(f"The model {folder} is from a newer gesture-app. Upgrade the app.")
        present = [item for item in fields(Card) if item.name in stored]
        for item in present:
            if not isinstance(stored[item.name], get_origin(item.type) or str):
                raise TypeError(item.name)
        taught = [entry[key] for entry in stored.get("lessons", []) for key in ("label", "take")]
        if not all(isinstance(text, str) for text in stored["labels"] + taught):
            raise TypeError("labels")
        if not all(isinstance(source, dict) for source in stored["data"]):
            raise TypeError("data")
        return Card(**{item.name: stored[item.name] for item in present})
    except OSError as error:
        raise UserError(f"Could not read {path}: {error.strerror}. Check the folder.") from error
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise damaged(folder) from error


def write_card(folder: Path, card: Card) -> None:
    stored = {"format_version": FORMAT_VERSION, **asdict(card)}
    write_atomically(
        folder / CARD_NAME, json.dumps(stored, indent=2, ensure_ascii=False) + "\n", card.is_private
    )


def damaged(folder: Path) -> UserError:
    return UserError(f"{folder / CARD_NAME} is damaged. Copy or train the model again.")


def damaged_weights(path: Path) -> UserError:
    return UserError(
        f"The weights in {path} are missing or damaged. Copy or train the model again."
    )


def check_destination(folder: Path) -> None:
    """Refuse a place where saving would fail, or would destroy anything but an earlier model."""
    if folder.is_file():
        raise UserError(f"{folder} is a file. Choose a new folder.")
    inside = {path.name for path in folder.glob("*") if path.suffix != ".part"} - {".DS_Store"}
    of_a_model = CARD_NAME in inside and all(
        n == CARD_NAME or n.endswith(WEIGHT_SUFFIXES) for n in inside
    )
    if inside and not of_a_model:
        raise UserError(f"{folder} holds other files than a model. Choose a new folder.")
    check_writable(folder)


def weight_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("[!.]*") if path.suffix in WEIGHT_SUFFIXES)


def write_model(folder: Path, card: Card, weights: Mapping[str, bytes]) -> None:
    check_destination(folder)
    with drafted(folder.resolve(), card.is_private) as draft:
        for name, content in weights.items():
            write_atomically(draft / name, content, card.is_private)
        write_card(draft, card)
