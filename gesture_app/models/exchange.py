"""Managing the user's own models: naming, deleting, and passing them on as one file."""

import contextlib
import io
import re
import shutil
import time
import unicodedata
import zipfile
from collections.abc import Callable
from pathlib import Path

from gesture_app.core.archives import unpack
from gesture_app.core.errors import UserError
from gesture_app.core.paths import unpacked_dir
from gesture_app.core.storage import draft_path, drafted, write_atomically
from gesture_app.models.card import CARD_NAME, WEIGHT_SUFFIXES, read_card, weight_files
from gesture_app.models.library import list_models, own_models_dir

SUFFIX = ".gesture-model"
MOST_BYTES = 500_000_000
_LONGEST_NAME = 60
_FORBIDDEN = re.compile(r'[\x00-\x1f<>:"/\\|?*]|^[. ]|[. ]$')
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
_BIN, _KEPT_S = ".deleted", 7 * 24 * 3600


def _is_taken(name: str) -> bool:
    taken = {listing.folder.name.casefold() for listing in list_models()}
    return name.casefold() in taken or (own_models_dir() / name).exists()


def folder_for(name: str) -> Path:
    """Where a new model of this name goes. It must be a name that every system can store."""
    name = unicodedata.normalize("NFC", name.strip())
    if not 0 < len(name) <= _LONGEST_NAME or _FORBIDDEN.search(name) or _DEVICE.fullmatch(name):
        raise UserError(
            f"“{name}” cannot be a model's name. Use up to {_LONGEST_NAME} letters, digits, "
            "spaces and dashes, and no name that Windows reserves, such as CON."
        )
    if _is_taken(name):
        raise UserError(f"There is already a model called “{name}”. Choose another name.")
    return own_models_dir() / name


def free_name(wanted: str) -> str:
    stem = _FORBIDDEN.sub("", wanted[: _LONGEST_NAME - 10]).strip(". ") or "model"
    stem = name = f"model {stem}" if _DEVICE.fullmatch(stem) else stem
    number = 1
    while _is_taken(name):
        number += 1
        name = f"{stem} {number}"
    return name


def is_own(folder: Path) -> bool:
    return folder.resolve().parent == own_models_dir().resolve()


def rename_model(folder: Path, name: str) -> Path:
    return folder.rename(folder_for(name))


def delete_model(folder: Path) -> Callable[[], Path]:
    """Returns the undo. The model waits in a hidden folder for a week."""
    bin_ = own_models_dir() / _BIN
    for old in bin_.glob("*"):
        if time.time() - old.stat().st_mtime > _KEPT_S:
            shutil.rmtree(old, ignore_errors=True)
    kept = draft_path(bin_ / folder.name) / folder.name
    kept.parent.mkdir(parents=True)
    folder.rename(kept)
    return lambda: kept.rename(folder_for(free_name(folder.name)))


def delete_palms() -> int:
    """Delete every enrolment for good, those in the bin too. Returns how many people they held."""
    shutil.rmtree(unpacked_dir(), ignore_errors=True)  # they may have been enrolled from a zip
    people = set()
    for path in list(own_models_dir().rglob(CARD_NAME)):
        with contextlib.suppress(UserError):
            if (card := read_card(path.parent)).is_private:
                people.update(card.all_labels)
                shutil.rmtree(path.parent)
    return len(people)


def export_model(folder: Path, file: Path) -> None:
    is_private = read_card(folder).is_private
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in (folder / CARD_NAME, *weight_files(folder)):
            archive.write(path, path.name)
    write_atomically(file, packed.getvalue(), is_private)


def import_model(file: Path, check: Callable[[Path], object]) -> Path:
    """`check` raises if the model in a folder will not run; until it passes, none is listed."""
    folder = folder_for(free_name(file.stem))
    with drafted(folder, private=True) as draft:
        unpacked = draft / "unpacked"
        unpack(file, unpacked, MOST_BYTES)
        cards = [path for path in unpacked.rglob(CARD_NAME) if "__MACOSX" not in path.parts]
        if len(cards) != 1:
            raise UserError(f"{file.name} holds no single model. Choose a file made by Export.")
        for path in cards[0].parent.glob("[!.]*"):
            if path.is_file() and (path.name == CARD_NAME or path.suffix in WEIGHT_SUFFIXES):
                path.rename(draft / path.name)
        shutil.rmtree(unpacked)
        try:
            check(draft)
        except UserError as error:
            raise UserError(str(error).replace(str(draft), file.name)) from error
    return folder
