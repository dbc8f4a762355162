"""Finds the launch files, config and shipped policies."""

from functools import cache
from pathlib import Path

from surefoot.errors import SurefootError


@cache
def share_dir() -> Path:
    """The checkout's root, or share/surefoot under the prefix that this package is installed in."""
    package = Path(__file__).resolve().parent
    checkout = [package.parents[1]] if package.parent.name == "src" else []
    for folder in checkout + [parent / "share/surefoot" for parent in package.parents]:
        if (folder / "package.xml").is_file():
            return folder
    raise SurefootError(f"no share/surefoot folder lies above {package}. Reinstall surefoot.")
