"""One spelling for each label, however it was filed or typed."""

import re
import unicodedata

from gesture_app.core.finding import NONE

_ALIASES = {"thanks": "thank you", "thankyou": "thank you", "idle": NONE}


def gloss_of(text: str) -> str:
    """A sign's name: lower case, with spaces between its words."""
    gloss = re.sub(r"[\s_-]+", " ", unicodedata.normalize("NFC", text).lower()).strip()
    return _ALIASES.get(gloss, gloss)


def label_of(text: str) -> str:
    """Single letters are capitals and `none` is lower case. Other labels stay as they are."""
    text = unicodedata.normalize("NFC", text.strip())
    if gloss_of(text) == NONE:
        return NONE
    return text.upper() if len(text) == 1 and text.isascii() else text
