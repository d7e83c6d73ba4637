"""Finding models: the shipped ones and the user's own."""

from pathlib import Path
from typing import NamedTuple

from gesture_app.core.errors import UserError
from gesture_app.core.finding import NONE
from gesture_app.core.paths import home_dir, shipped_dir
from gesture_app.core.storage import recover, recover_all
from gesture_app.models.card import CARD_NAME, Card, read_card


class Listing(NamedTuple):
    """`name` is what `find_model` takes. `card` is None when `problem` says why it won't open."""

    name: str
    folder: Path
    shipped: bool
    card: Card | None
    problem: str = ""

    @property
    def label_count(self) -> int:
        return len(set(self.card.all_labels) - {NONE}) if self.card else 0

    @property
    def is_non_commercial(self) -> bool:
        return bool(self.card) and "non-commercial" in str(self.card and self.card.data)

    @property
    def description(self) -> str:
        if self.card is None:
            return self.problem
        parts = [f"{'Shipped' if self.shipped else 'Your'} model for {self.card.task}"]
        if self.label_count:
            parts.append(f"{self.label_count} labels")
        figures = self.card.validation
        if isinstance(figures.get("accuracy"), float):
            parts.append(f"{figures['accuracy']:.1%} right on {figures.get('samples')} samples")
        if isinstance(figures.get("ms_per_sample"), float):
            parts.append(f"{figures['ms_per_sample']:.0f} ms a sample")
        if self.is_non_commercial:
            parts.append("non-commercial use only")
        return ", ".join(parts)


def listing_of(folder: Path, name: str, shipped: bool = False) -> Listing:
    try:
        return Listing(name, folder, shipped, read_card(folder))
    except UserError as error:
        return Listing(name, folder, shipped, None, str(error))


def own_models_dir() -> Path:
    return home_dir() / "models"


def list_models() -> list[Listing]:
    listings: list[Listing] = []
    recover_all(own_models_dir())
    for root, shipped in ((shipped_dir("trained"), True), (own_models_dir(), False)):
        for path in sorted(root.glob(f"[!.]*/{CARD_NAME}")):
            folder = path.parent
            taken = any(listing.name == folder.name for listing in listings)
            listings.append(listing_of(folder, str(folder) if taken else folder.name, shipped))
    return listings


def find_model(name_or_folder: str) -> Path:
    """A listed name wins over a folder of that name; write `./NAME` for the folder."""
    listings = list_models()
    for listing in listings:
        if listing.name == name_or_folder:
            return listing.folder
    recover(Path(name_or_folder))
    if (Path(name_or_folder) / CARD_NAME).is_file():
        return Path(name_or_folder)
    raise UserError(
        f"There is no model “{name_or_folder}”. Give a folder that holds {CARD_NAME}, or one of: "
        f"{', '.join(listing.name for listing in listings)}."
    )
