"""Findings, as they are said."""

import re


def spoken(text: str) -> str:
    """Transcript text for the voice: words in lower case, or engines spell them out."""
    return re.sub(r"\b[A-Z]{2,}\b", lambda word: word[0].lower(), text)
