"""One step of the REAL student with its state carried, and over a window as the paper runs it."""

import numpy as np

from benchmarks.real_step import untrained_student, windowed
from benchmarks.speed.figure import Figure, compare, median_ms
from surefoot.policy.bundle import load_bundle


def real_step() -> dict[str, Figure]:
    rng, ours = np.random.default_rng(0), load_bundle("go2-parkour").policy
    networks = ours, windowed(untrained_student("go2-parkour"), ours)
    given = [{name: rng.random(shape, np.float32) for name, shape in network.inputs.items()} for network in networks]
    works = (lambda _, pair=pair: pair[0](pair[1]) for pair in zip(networks, given, strict=True))
    return {"real_step": compare(*median_ms(2000, *works), "ms")}
