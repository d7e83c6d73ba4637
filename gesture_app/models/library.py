"""Finding models: the shipped ones and the user's own."""

from pathlib import Path
from typing import NamedTuple

from gesture_app.core.errors import UserError
from gesture_app.core.finding import NONE
from gesture_app.core.paths import home_dir, shipped_dir
from gesture_app.models.card import CARD_NAME, Card, read_card


class Listing(NamedTuple):
    """`name` is what `find_model` takes. `card` is None when `problem` says why it won't open."""

    name: str
    folder: Path
    shipped: bool
    card: Card | None
    problem: str = ""

    @property
    def description(self) -> str:
        if self.card is None:
            return self.problem
        parts = [f"{'Shipped' if self.shipped else 'Your'} model for {self.card.task}"]
        if count := len(set(self.card.labels) - {NONE}):
            parts.append(f"{count} labels")
        figures = self.card.validation
        if isinstance(figures.get("accuracy"), float):
            parts.append(f"{figures['accuracy']:.1%} right on {figures.get('samples')} samples")
        if any("non-commercial" in str(source) for source in self.card.data):
            parts.append("non-commercial use only")
        return ", ".join(parts)


def own_models_dir() -> Path:
    return home_dir() / "models"


def list_models() -> list[Listing]:
    listings: list[Listing] = []
    for root, shipped in ((shipped_dir("trained"), True), (own_models_dir(), False)):
        for path in sorted(root.glob(f"[!.]*/{CARD_NAME}")):
            folder = path.parent
            taken = any(listing.name == folder.name for listing in listings)
            name = str(folder) if taken else folder.name
            try:
                listings.append(Listing(name, folder, shipped, read_card(folder)))
            except UserError as error:
                listings.append(Listing(name, folder, shipped, None, str(error)))
    return listings


def find_model(name_or_folder: str) -> Path:
    """A listed name wins over a folder of that name; write `./NAME` for the folder."""
    listings = list_models()
    for listing in listings:
        if listing.name == name_or_folder:
            return listing.folder
    if (Path(name_or_folder) / CARD_NAME).is_file():
        return Path(name_or_folder)
    raise UserError(
        f"There is no model “{name_or_folder}”. Give a folder that holds {CARD_NAME}, or one of: "
        f"{', '.join(listing.name for listing in listings)}."
    )
