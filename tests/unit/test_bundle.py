import os
import subprocess
import sys

import numpy as np
import pytest
import yaml

from surefoot.errors import SurefootError
from surefoot.policy.bundle import annotate_bundle, load_bundle, shipped_policies
from tests.support import CAMERA, ROOT, make_bundle


@pytest.fixture
def bundle(tmp_path):
    return make_bundle(tmp_path / "small", camera=CAMERA)


def edit(bundle, change):
    path = bundle.path / "policy.yaml"
    data = yaml.safe_load(path.read_text())
    change(data)
    path.write_text(yaml.safe_dump(data))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda d: d.update(format=2), "format is 2.*Upgrade"),
        (lambda d: d.update(robot="h1"), "unknown robot 'h1'"),
        (lambda d: d.update(imu="head"), "unknown IMU 'head'"),
        (lambda d: d.update(gains=1), "unknown key 'gains'"),
        (lambda d: d.pop("commands"), "commands is missing"),
        (lambda d: d["joints"].pop(3), "left_knee_joint is in neither"),
        (lambda d: d["joints"][0].update(name="left_knee_joint"), "listed twice"),
        (lambda d: d["joints"][0].update(kp=float("nan")), r"joints\[0\].kp"),
        (lambda d: d["joints"][0].update(kp=1e5), r"joints\[0\].kp"),
        (lambda d: d["joints"][3].update(default=-2), "outside its range"),
        (lambda d: d["observations"][0].update(term="height_scan"), "unknown observation term 'height_scan'"),
        (lambda d: d["observations"][0].update(history=4), "takes observation of shape"),
        (lambda d: d["commands"].update(forward=[0.2, 1]), "could not be stopped"),
        (lambda d: d["camera"].update(rpy_rad=[0, 0.5, 0]), "degrees from the robot's"),
        (lambda d: d.pop("camera"), "has the inputs"),
    ],
)
def test_a_bad_spec_is_refused_by_its_cause(bundle, change, message):
    edit(bundle, change)
    with pytest.raises(SurefootError, match=message):
        load_bundle(bundle.path)


@pytest.mark.parametrize("name", ["policy.yaml", "policy.onnx", "checks.npz"])
@pytest.mark.parametrize("keep", [None, 0.0, 0.5])
def test_a_missing_or_truncated_file_is_named(bundle, name, keep):
    path = bundle.path / name
    if keep is None:
        path.unlink()
    else:
        os.truncate(path, int(path.stat().st_size * keep))
    with pytest.raises(SurefootError, match=name):
        load_bundle(bundle.path)


def test_other_weights_fail_the_recorded_checks(bundle, tmp_path):
    other = make_bundle(tmp_path / "other", bias=0.1, camera=CAMERA)
    (bundle.path / "policy.onnx").write_bytes((other.path / "policy.onnx").read_bytes())
    with pytest.raises(SurefootError, match="does not give the action recorded"):
        load_bundle(bundle.path)


def test_a_huge_file_is_refused_unread(bundle):
    os.truncate(bundle.path / "policy.onnx", 10**9)
    with pytest.raises(SurefootError, match="limit of 200 MB"):
        load_bundle(bundle.path)


def test_nothing_in_a_bundle_is_run(bundle, tmp_path):
    marker, path = tmp_path / "ran", bundle.path / "policy.yaml"
    text = path.read_text()
    path.write_text(f"{text}x: !!python/object/apply:os.mkdir [{marker}]\n")
    with pytest.raises(SurefootError, match="invalid YAML"):
        load_bundle(bundle.path)
    assert not marker.exists()
    path.write_text(text)
    np.savez(bundle.path / "checks.npz", **{"policy.observation": np.array([{}], object)})
    with pytest.raises(SurefootError, match="damaged"):
        load_bundle(bundle.path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_another_editor_keeps_the_hash(bundle, encoding):
    path = bundle.path / "policy.yaml"
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode(encoding))
    assert load_bundle(bundle.path).hash == bundle.hash


def test_the_hash_follows_gains_and_not_notes(bundle):
    assert annotate_bundle(bundle, {"note": "x"}).hash == bundle.hash
    edit(bundle, lambda data: data["joints"][0].update(kp=21))
    assert load_bundle(bundle.path).hash != bundle.hash


def test_writing_loses_nothing(bundle, tmp_path):
    with pytest.raises(SurefootError, match="--force"):
        make_bundle(bundle.path, bias=1.0)
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(SurefootError, match="more than a bundle"):
        make_bundle(tmp_path)
    assert load_bundle(bundle.path).hash == bundle.hash
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("name", shipped_policies())
def test_a_shipped_policy_is_small_and_documented(name):
    path = shipped_policies()[name]
    bundle = load_bundle(name)
    assert bundle.spec.name == bundle.spec.provenance["recipe"] == name
    assert bundle.hash in (path / "README.md").read_text()
    assert sum(file.stat().st_size for file in path.iterdir()) < 10e6


def test_a_loaded_policy_starts_no_thread_so_nothing_reports_home():
    program = "import os, surefoot.policy.bundle as b; b.load_bundle('g1-run'); print(*os.listdir('/proc/self/task'))"
    environment = {"PYTHONPATH": str(ROOT / "src"), "OPENBLAS_NUM_THREADS": "1"}
    assert len(subprocess.check_output([sys.executable, "-c", program], env=environment).split()) == 1
