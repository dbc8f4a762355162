import os
import pickle

import mujoco
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from surefoot.errors import SurefootError
from surefoot.robots import G1
from surefoot.robots.model import build_spec
from surefoot_training.motions.files import read_clips
from surefoot_training.motions.gaits import Walk, gaits_of
from surefoot_training.motions.planner import Planner

MODEL = build_spec(G1).compile()


def poses(clip, read):
    data, found = mujoco.MjData(MODEL), []
    for data.qpos[:] in np.hstack([clip.position, clip.rotation.as_quat(scalar_first=True), clip.joints]):
        mujoco.mj_kinematics(MODEL, data)
        found.append(np.array(read(data)))
    return np.array(found)


@pytest.fixture(scope="module")
def walk():
    return Planner(G1).plan(Walk(0.6, 1.0, turn_rad_s=0.4))


def gmr(clip):
    quaternions = clip.rotation.as_quat(scalar_first=True)[:, [1, 2, 3, 0]]  # in Fortran order, as GMR's are
    joints = clip.joints.astype(np.float32)
    return {"fps": np.float64(50), "root_pos": clip.position, "root_rot": quaternions, "dof_pos": joints}


def assert_same(clips, clip, tolerance=1e-5):
    (found,), count = clips, len(clips[0].joints)
    assert count >= len(clip.joints) - 2
    np.testing.assert_allclose(found.position, clip.position[:count], atol=tolerance)
    np.testing.assert_allclose(found.joints, clip.joints[:count], atol=10 * tolerance)
    assert (found.rotation.inv() * clip.rotation[:count]).magnitude().max() < tolerance


@pytest.mark.parametrize("name", gaits_of(G1))
def test_planned_gaits_keep_their_feet_planted_and_their_joints_in_range(name):
    planner = Planner(G1)
    for gait in gaits_of(G1)[name]:
        clip = planner.plan(gait)
        soles = poses(clip, lambda data: [data.site(foot.link).xpos for foot in G1.feet])
        times, states = 0.02 * np.arange(len(soles)), clip.states()
        planned = np.stack([gait.foot(times, side)[0] for side in (1, -1)], 1)
        assert np.abs(soles - planned).max() < 0.03
        down = (np.diff(planned, axis=0) == 0).all(-1)
        assert down.any(1).all() == (gait.duty > 0.5)  # only a run has flight
        assert np.median(np.linalg.norm(np.diff(soles, axis=0), axis=-1)[down]) < 0.001
        assert states["linear_velocity"][:, 0].mean() == pytest.approx(gait.speed_m_s, abs=0.07)
        assert states["angular_velocity"][:, 2].mean() == pytest.approx(gait.turn_rad_s, abs=0.02)
        assert (np.abs(clip.joints - clip.joints.clip(*MODEL.jnt_range[1:].T)) < 1e-9).all()
        assert (np.abs(states["joint_velocity"]) < G1.joint_values("velocity_limit_rad_s")).all()


@pytest.mark.parametrize("protocol", [3, 4, 5])
def test_gmrs_pickles_are_read(tmp_path, walk, protocol):
    others = {"local_body_pos": None, "link_body_list": ["pelvis", "torso_link"]}
    (tmp_path / "a.PKL").write_bytes(pickle.dumps(gmr(walk) | others, protocol))
    assert_same(read_clips(tmp_path, G1), walk)


def test_a_pickles_code_is_never_run(tmp_path, walk):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    (tmp_path / "a.pkl").write_bytes(pickle.dumps(gmr(walk) | {"fps": Trap()}))
    with pytest.raises(SurefootError, match="holds a mkdir"):
        read_clips(tmp_path / "a.pkl", G1)
    assert not (tmp_path / "ran").exists()


def test_a_torso_rooted_archive_is_moved_to_the_pelvis_and_split_into_its_takes(tmp_path, walk):
    torso = poses(walk, lambda data: [*data.body("torso_link").xpos, *data.body("torso_link").xquat])
    joints = np.where(G1.joints_in("waist"), -walk.joints, walk.joints)[:, ::-1]
    arrays = {"base_pos_w": torso[:, :3], "base_quat_w": torso[:, 3:], "joint_pos": joints}
    twice = {key: np.vstack([values, values]) for key, values in arrays.items()}
    np.savez(tmp_path / "a.npz", framerate=50.0, joint_names=G1.joint_names[::-1], **twice)
    first, second = read_clips(tmp_path / "a.npz", G1)
    assert_same([first], walk)
    assert_same([second], walk)


def table(gait):
    times = np.arange(0, 1.99, 1 / 30)
    position, rotation = gait.base(times)
    return np.hstack([position, rotation.as_quat(), gait.arms(times, G1)])


@pytest.mark.parametrize(
    "style",
    [
        {},
        {"newline": "\r\n", "encoding": "utf-8-sig", "delimiter": ", "},
        {"delimiter": ";", "newline": ";\n;;;\n"},
        {"delimiter": "\t", "fmt": '"%f"', "header": "a comment"},
    ],
)
def test_a_csv_at_30_hz_is_resampled(tmp_path, walk, style):
    gait = Walk(0.6, 1.0, turn_rad_s=0.4)
    np.savetxt(tmp_path / "a.csv", table(gait), **{"delimiter": ","} | style)
    arms_only = type(walk)(walk.position, walk.rotation, gait.arms(0.02 * np.arange(len(walk.joints)), G1))
    assert_same(read_clips(tmp_path / "a.csv", G1), arms_only, 0.003)


def spoiled(columns, change):
    rows = table(Walk(0.6, 1.0))
    rows[:, columns] = change(rows[:, columns])
    return rows


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (table(Walk(0.6, 1.0)), {"header": "#N/A" + ",0" * 35, "comments": ""}, "#N/A"),
        (table(Walk(0.6, 1.0)), {"header": "x,y,z", "comments": ""}, "no header"),
        (table(Walk(0.6, 1.0))[:, :30], {}, "29 joints"),
        (np.zeros((0, 36)), {}, "fewer than two frames"),
        (spoiled(slice(7, None), np.degrees), {}, "radians"),
        (spoiled(slice(3, 7), lambda q: Rotation.from_quat(q).as_quat(scalar_first=True)), {}, "xyzw"),
        (spoiled(0, lambda x: x * np.nan), {}, "NaN"),
    ],
)
def test_a_bad_table_is_refused(tmp_path, rows, options, message):
    np.savetxt(tmp_path / "a.csv", rows, **{"delimiter": ","} | options)
    with pytest.raises(SurefootError, match=message):
        read_clips(tmp_path / "a.csv", G1)


@pytest.mark.parametrize("name", ["a.npz", "a.pkl", "a.bvh"])
def test_a_file_of_something_else_is_refused(tmp_path, name):
    (tmp_path / name).write_text("HIERARCHY\nROOT Hips")
    with pytest.raises(SurefootError, match=name):
        read_clips(tmp_path / name, G1)
