"""Errors that a user can meet."""


class UserError(Exception):
    """A failure whose message names the cause and the remedy. Shown as it is, with no traceback."""


class UnreadableError(UserError):
    """A picture shows nothing that can be answered for. The message is a short reason to say."""

    @property
    def sentence(self) -> str:
        return sentence(str(self))


class CancelledError(Exception):
    """The user stopped a long job."""


def explain(error: BaseException) -> str:
    """Word any error for a user."""
    if isinstance(error, UserError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        place = f" ({error.filename})" if error.filename else ""
        return f"{error.strerror}{place}. Check the path, its permissions and the free disk space."
    return f"Unexpected {type(error).__name__}: {error}. Try again, and report it if it repeats."


def sentence(words: str) -> str:
    return words[:1].upper() + words[1:]
