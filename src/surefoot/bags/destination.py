"""Where a new bag goes. The launch files check it before any node starts."""

import os
import shutil
import time
from pathlib import Path

from surefoot.errors import SurefootError

KEEP_FREE_MB = 500


def bag_folder(name: str, robot: str) -> Path:
    """A folder, or `auto` for a new one in the home folder."""
    if name.lower() == "auto":
        name = time.strftime(f"~/surefoot_bags/{robot}_%Y-%m-%d_%H-%M-%S")
    return Path(name).expanduser().resolve()


def check_folder(folder: Path, keep_free_mb: int) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise SurefootError(f"{folder} already exists. Name a new folder for the bag.")
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise SurefootError(f"cannot record in {folder}: {nearest} is not a folder that this user may write to")
    if (free_mb := shutil.disk_usage(nearest).free // 10**6) <= keep_free_mb:
        raise SurefootError(f"cannot record in {folder}: {free_mb} MB are free, and a bag leaves {keep_free_mb} MB")
