"""One step of the REAL student with its state carried, and over a window as the paper runs it."""

import numpy as np

from benchmarks.real_step import untrained_student, windowed
from benchmarks.speed.figure import Figure, compare, median_ms
from surefoot.policy.bundle import load_bundle


def real_step() -> dict[str, Figure]:
    """The mean over the ticks for which a frame is held. The first of them encodes it."""
    rng, bundle = np.random.default_rng(0), load_bundle("go2-parkour")
    assert bundle.spec.camera is not None
    ours, plain, hold = (
        bundle.policy,
        windowed(untrained_student("go2-parkour"), bundle.policy),
        bundle.spec.camera.hold,
    )
    step, window = (
        {name: rng.random(shape, np.float32) for name, shape in network.inputs.items()} for network in (ours, plain)
    )
    depth = step.pop("depth")

    def carried(_: int) -> None:
        seen = ours.see(depth)
        for _ in range(hold):
            ours.finish(step | seen)

    times = median_ms(1000, carried, lambda _: plain(window), lambda _: ours(step | {"depth": depth}))
    return {"real_step": compare(times[0] / hold, times[1], "ms", with_a_new_frame=times[2])}
