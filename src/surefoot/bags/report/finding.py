"""What a check gives, and how it is run over a long recording."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from surefoot.bags.recording import Recording
from surefoot.geometry import Array

WINDOW_S = 20.0  # so that a fault which comes late is not lost in a long run's mean


@dataclass(frozen=True)
class Finding:
    kind: str
    text: str
    from_s: float
    to_s: float


def in_windows(recording: Recording, check: Callable[[Array], Mapping[str, str]], rows: Array) -> Iterator[Finding]:
    """`check` takes a window's indices into `rows`, and gives a text for each fault, by its kind and subject."""
    found: dict[str, Finding] = {}
    time_s = recording.time_s[rows]
    count = max(1, round(np.ptp(time_s) / WINDOW_S)) if len(rows) else 0
    for window in np.array_split(np.arange(len(rows)), min(count, len(rows))) if count else ():
        for subject, text in check(window).items():
            kind = subject.partition(" ")[0]
            first = found.get(subject, Finding(kind, text, round(float(time_s[window[0]]), 2), 0.0))
            found[subject] = Finding(kind, first.text, first.from_s, round(float(time_s[window[-1]]), 2))
    return iter(found.values())
