"""Reads retargeted motions: InstinctLab's .npz, GMR's .pkl or .npz, and LAFAN1-style .csv."""

import io
import warnings
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path

import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

from surefoot.errors import SurefootError, brief
from surefoot.geometry import Array
from surefoot.robots import Robot
from surefoot.robots.model import build_spec
from surefoot.settings import read_bytes
from surefoot_training.motions.clip import Clip
from surefoot_training.motions.pickled import pickled_arrays

SUFFIXES = (".npz", ".pkl", ".csv")
MAX_BYTES = 200_000_000
MAX_SECONDS = 4000
CSV_HZ = 30.0
_GMR = ("fps", "root_pos", "root_rot", "dof_pos")
_INSTINCT = ("framerate", "base_pos_w", "base_quat_w", "joint_pos")
# Files hold several takes end to end. No robot moves this fast, so these mark the joins.
_JUMP_M_S, _JUMP_RAD_S, _JOINT_JUMP_RAD_S = 7.0, 15.0, 40.0
_PAST_LIMIT_RAD = 0.5


def _table(content: bytes) -> Array:
    try:
        lines = [line for raw in content.decode("utf-8-sig").splitlines() if (line := raw.rstrip(",;\t "))]
        separator = next((mark for mark in ";\t" if lines and mark in lines[-1]), ",")
        if separator != ",":
            lines = [line.replace(",", ".") for line in lines]
        with warnings.catch_warnings(action="ignore"):  # about an empty file, which is refused later
            # A bare # begins a spreadsheet's error, and not a comment.
            rows = [line for line in lines if not line.startswith("# ")]
            return np.loadtxt(rows, delimiter=separator, quotechar='"', comments=None, ndmin=2)
    except ValueError as error:
        raise ValueError(f"it must be UTF-8, with only numbers and no header: {brief(error)}") from None


def _arrays(path: Path) -> Mapping[str, Array]:
    content, suffix = read_bytes(path, MAX_BYTES), path.suffix.lower()
    if suffix == ".pkl":
        return pickled_arrays(content, _GMR)
    if suffix == ".npz":
        with np.lib.npyio.NpzFile(io.BytesIO(content)) as archive:
            if archive.zip and sum(member.file_size for member in archive.zip.infolist()) > 2 * MAX_BYTES:
                raise ValueError(f"it unpacks to more than {2 * MAX_BYTES / 1e6:g} MB")
            return {key: archive[key] for key in (*_GMR, *_INSTINCT, "joint_names") if key in archive}
    return dict(zip(_GMR, (np.array(CSV_HZ), *np.split(_table(content), [3, 7], axis=1)), strict=True))


def _from_trunk(robot: Robot, position: Array, rotation: Rotation, joints: Array) -> tuple[Array, Rotation]:
    """The base's pose, from that of the link that carries the camera."""
    model = build_spec(robot).compile()
    data, offsets = mujoco.MjData(model), np.empty((len(joints), 7))
    trunk, data.qpos[:3] = data.body(robot.camera.link), 0
    for offset, data.qpos[7:] in zip(offsets, joints, strict=True):
        mujoco.mj_kinematics(model, data)
        offset[:3], offset[3:] = trunk.xpos, trunk.xquat
    base = rotation * Rotation.from_quat(offsets[:, 3:], scalar_first=True).inv()
    return position - base.apply(offsets[:, :3]), base


def _poses(arrays: Mapping[str, Array], robot: Robot) -> tuple[float, Array, Rotation, Array]:
    is_instinct = "base_pos_w" in arrays
    keys = _INSTINCT if is_instinct else _GMR
    if missing := [key for key in keys if key not in arrays]:
        raise ValueError(f"it has no {missing[0]}")
    hz, position, quaternion, joints = values = [np.array(arrays[key], float) for key in keys]
    names, frames = list(arrays.get("joint_names", robot.joint_names)), len(np.atleast_1d(position))
    if absent := [name for name in robot.joint_names if name not in names]:
        raise ValueError(f"it has no {absent[0]}")
    if frames < 2:
        raise ValueError("it has fewer than two frames")
    if [array.shape for array in values[1:]] != [(frames, 3), (frames, 4), (frames, len(names))]:
        raise ValueError(f"each frame must hold a position, a quaternion and the angles of {len(names)} joints")
    if not all(np.isfinite(array).all() for array in values):
        raise ValueError("it holds NaN or infinite values")
    if hz.size != 1 or not 10 <= hz.item() <= 1000 or frames > MAX_SECONDS * hz.item():
        raise ValueError(f"its rate must be from 10 to 1000 Hz, and its length at most {MAX_SECONDS} s")
    if np.abs(np.linalg.norm(quaternion, axis=1) - 1).max() > 0.05:
        raise ValueError("its quaternions do not have unit length")
    joints = joints[:, [names.index(name) for name in robot.joint_names]]
    excess = np.maximum(joints - robot.joint_values("upper_rad"), robot.joint_values("lower_rad") - joints).max(axis=0)
    if excess.max() > _PAST_LIMIT_RAD:
        raise ValueError(f"{robot.joint_names[excess.argmax()]} goes far past its limit. Angles are in radians")
    rotation = Rotation.from_quat(quaternion, scalar_first=is_instinct)
    if is_instinct:
        # Its model is rooted at the torso, which also turns the waist's joints the other way.
        joints[:, robot.joints_in("waist")] *= -1
        position, rotation = _from_trunk(robot, position, rotation, joints)
    if np.median(rotation.apply([0, 0, 1])[:, 2]) < 0.5:
        raise ValueError(f"the robot is not upright. Quaternions are {'wxyz' if is_instinct else 'xyzw'}, with z up")
    return hz.item(), position, rotation, joints


def read_clips(path: Path, robot: Robot) -> list[Clip]:
    """From a file, or from all in a folder."""
    if path.is_dir():
        files = sorted(file for file in path.rglob("*") if file.suffix.lower() in SUFFIXES and file.is_file())
        return [clip for file in files for clip in read_clips(file, robot)]
    if path.suffix.lower() not in SUFFIXES:
        raise SurefootError(f"{path} is not a motion. Give a folder, or a file that ends in {', '.join(SUFFIXES)}.")
    try:
        hz, position, rotation, joints = _poses(_arrays(path), robot)
    except (ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise SurefootError(f"cannot read the motion {path}: {brief(error)}") from None
    jumps = np.linalg.norm(np.diff(position, axis=0), axis=1) * hz > _JUMP_M_S
    jumps |= (rotation[:-1].inv() * rotation[1:]).magnitude() * hz > _JUMP_RAD_S
    jumps |= np.abs(np.diff(joints, axis=0)).max(axis=1) * hz > _JOINT_JUMP_RAD_S
    takes = np.split(np.arange(len(position)), np.flatnonzero(jumps) + 1)
    return [Clip.resampled(hz, position[take], rotation[take], joints[take]) for take in takes if len(take) > 1]
