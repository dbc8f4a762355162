"""A run's one checkpoint: written atomically, and read without running any code."""

import os
import pickle
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch

from surefoot.errors import SurefootError, brief

FORMAT = 1
FILE = "checkpoint.pt"


@dataclass
class Checkpoint:
    recipe: dict[str, Any]
    networks: dict[str, Any] = field(default_factory=dict)
    iterations: dict[str, int] = field(default_factory=dict)  # done so far, by stage
    seconds: dict[str, float] = field(default_factory=dict)
    optimizer: dict[str, Any] | None = None  # of the stage under way
    curriculum: dict[str, Any] = field(default_factory=dict)
    ranges: dict[str, Any] = field(default_factory=dict)  # (2, width) for each observation group
    processes: dict[str, int] = field(default_factory=dict)  # by stage, where there were several
    origin: dict[str, Any] = field(default_factory=dict)  # about the bundle that it started from, if it did

    def save(self, run: Path) -> None:
        partial = run / f"{FILE}.partial"
        with partial.open("wb") as file:
            torch.save({"format": FORMAT, **vars(self)}, file)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(run / FILE)

    @classmethod
    def load(cls, run: Path) -> "Checkpoint":
        path = run / FILE
        if not path.is_file():
            raise SurefootError(f"{run} is not a training run: it has no {FILE}")
        try:
            data = torch.load(path, map_location="cpu", weights_only=True)
        except (RuntimeError, OSError, EOFError, pickle.UnpicklingError) as error:
            raise SurefootError(f"{path} is damaged, or is not a Surefoot checkpoint: {brief(error)}") from None
        if not isinstance(data, dict) or data.pop("format", None) != FORMAT:
            raise SurefootError(f"{path} is not a Surefoot checkpoint of format {FORMAT}")
        return cls(**data)
