"""Frames that a trial leaves undeveloped change no result."""

import pytest

from surefoot.policy.bundle import load_bundle
from surefoot.sim.camera import DepthCamera
from surefoot.sim.conditions import get_condition
from surefoot.sim.lockstep import Lockstep
from surefoot.sim.trial import run_trial
from surefoot.terrain.catalog import plan_course


@pytest.mark.parametrize("covered_from_m", [99, 0.5])
def test_skimming_changes_no_trial_even_if_the_camera_fails_in_it(covered_from_m, monkeypatch):
    bundle, render, rendered = load_bundle("go2-parkour"), DepthCamera.render, []

    def counted(camera, data):
        rendered.append(True)
        return render(camera, data) * (data.qpos[0] < covered_from_m)

    def trial():
        rendered.clear()
        return run_trial(bundle, plan_course("flat"), get_condition("sensors"), 1.0, (0, 0)), len(rendered)

    monkeypatch.setattr(DepthCamera, "render", counted)
    skimmed, few = trial()
    monkeypatch.setattr(Lockstep, "_may_skip", lambda *_: False)
    whole, every = trial()
    assert skimmed == whole
    assert (whole.outcome, few < every / 4) == (("finished", True) if covered_from_m == 99 else ("stopped", False))
