"""Unpacking a zip file that may have come from a stranger."""

import re
import shutil
import zipfile
import zlib
from pathlib import Path

from gesture_app.core.errors import UserError
from gesture_app.core.progress import Progress, silent

MOST_FILES = 200_000
_UTF8_NAMES = 0x800


def unpack(archive: Path, folder: Path, most_bytes: int, progress: Progress = silent) -> None:
    """Everything is checked before anything is written. Links are unpacked as plain files."""
    try:
        with zipfile.ZipFile(archive) as packed:
            members = [member for member in packed.infolist() if not member.is_dir()]
            # A member is never read past its stated size, so the statement can be trusted.
            if sum(m.file_size for m in members) > most_bytes or len(members) > MOST_FILES:
                raise UserError(
                    f"{archive.name} unpacks to over {most_bytes // 10**6} MB or {MOST_FILES} "
                    "files. If it is a data set, unpack it yourself and choose the folder."
                )
            targets = [folder.joinpath(*_parts(member, archive)) for member in members]
            for done, (member, target) in enumerate(zip(members, targets, strict=True)):
                progress("Unpacking", done, len(members))
                target.parent.mkdir(parents=True, exist_ok=True)
                with packed.open(member) as source, target.open("wb") as sink:
                    shutil.copyfileobj(source, sink)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise UserError(
            f"{archive.name} is cut short, damaged, locked with a password or not a zip file. "
            "Copy or pack it again."
        ) from error


def _parts(member: zipfile.ZipInfo, archive: Path) -> list[str]:
    name = member.filename
    if not member.flag_bits & _UTF8_NAMES:  # macOS writes UTF-8 without saying so
        name = name.encode("cp437", "replace").decode("utf-8", "surrogateescape")
        name = member.filename if re.search("[\udc80-\udcff]", name) else name
    parts = re.split(r"[/\\]", name)
    if not parts[0] or ".." in parts or re.match(r"[A-Za-z]:", name):
        raise UserError(
            f"{archive.name} holds a path that leads outside it ({name}), so it was not opened. "
            "Pack it again from inside its folder."
        )
    return parts
