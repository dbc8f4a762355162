import json
import shutil

import numpy as np
import onnx
import onnxruntime
import pytest

from surefoot.errors import SurefootError
from surefoot.policy.importers import import_policy


def edited_copy(source, folder, file, old, new):
    shutil.copytree(source, folder, copy_function=shutil.copyfile)
    text = (folder / file).read_text()
    assert old in text
    (folder / file).write_text(text.replace(old, new))
    return folder


def run_original(path, values):
    session = onnxruntime.InferenceSession(path)
    return session.run(None, {session.get_inputs()[0].name: values})[0]


def test_the_joined_graph_equals_the_authors_two(hiking, reference):
    rng, exported = np.random.default_rng(0), reference / "hiking-stairs/exported"
    inputs = {name: rng.random(shape, np.float32) for name, shape in hiking.policy.inputs.items()}
    features = run_original(exported / "0-depth_encoder.onnx", inputs["depth"])
    expected = run_original(exported / "actor.onnx", np.hstack([inputs["observation"], features]))
    np.testing.assert_allclose(hiking.policy(inputs)[0], expected, atol=1e-4)
    assert (hiking.spec.imu, hiking.spec.camera.shape, hiking.spec.camera.frames) == ("torso", (18, 32), 8)


def test_unitree_gains_follow_the_motor_order(unitree):
    gains = {joint.name: joint.kp for joint in unitree.spec.joints}
    assert (gains["left_knee_joint"], gains["waist_yaw_joint"], gains["right_ankle_roll_joint"]) == (150, 200, 40)


def test_holosoma_equals_its_file(holosoma, holosoma_file):
    observation = np.random.default_rng(0).random((1, 100), np.float32)
    expected = run_original(holosoma_file, observation)
    np.testing.assert_allclose(holosoma.policy({"observation": observation})[0], expected, atol=1e-5)


@pytest.mark.parametrize(
    ("export", "file", "old", "new"),
    [
        ("hiking-stairs", "params/env.yaml", ":projected_gravity", ":height_scan"),
        ("unitree-rl-lab-g1", "params/deploy.yaml", "projected_gravity:", "height_scan:"),
    ],
)
def test_an_unknown_term_is_refused_by_name(reference, tmp_path, export, file, old, new):
    with pytest.raises(SurefootError, match=r"unknown observation term.*height_scan"):
        import_policy(edited_copy(reference / export, tmp_path / "in", file, old, new), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_an_unknown_holosoma_term_is_refused_by_name(holosoma_file, tmp_path):
    model = onnx.load(holosoma_file)
    config = {"observation": {"groups": {"actor_obs": {"terms": {"height_scan": {"scale": 1}}}}}}
    model.metadata_props.add(key="experiment_config", value=json.dumps(config))
    onnx.save(model, tmp_path / "other.onnx")
    with pytest.raises(SurefootError, match="height_scan"):
        import_policy(tmp_path / "other.onnx", tmp_path / "out")


def test_python_tags_are_read_and_not_run(reference, tmp_path):
    tag = f"extra: !!python/object/apply:os.mkdir [{tmp_path / 'ran'}]\nobservations:"
    source = edited_copy(reference / "hiking-stairs", tmp_path / "in", "params/env.yaml", "\nobservations:", f"\n{tag}")
    assert len(import_policy(source, tmp_path / "out").spec.joints) == 29
    assert not (tmp_path / "ran").exists()


def test_other_folders_and_files_are_refused(tmp_path):
    with pytest.raises(SurefootError, match="not a known export"):
        import_policy(tmp_path, tmp_path / "out")
    (tmp_path / "a.onnx").write_text("not a model")
    with pytest.raises(SurefootError, match=r"a\.onnx"):
        import_policy(tmp_path / "a.onnx", tmp_path / "out")
