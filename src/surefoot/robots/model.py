"""Builds a robot's MuJoCo model. The simulators step it; the estimator uses its kinematics."""

import xml.etree.ElementTree as ET
from collections.abc import Collection
from functools import cache

import mujoco

from surefoot.geometry import Array, from_rpy, multiply
from surefoot.robots.description import Robot
from surefoot.robots.urdf import read_urdf

PHYSICS_STEP_S = 0.005
GROUND = 1  # the contact bit of terrain; each side of the body has the bit 1 << side


def build_spec(robot: Robot, welded: Collection[str] = ()) -> mujoco.MjSpec:
    """A free-floating robot with capsules for meshes, and one PD actuator for each joint that moves.

    Joints in `welded` are fixed at their default angle. Sites are named after the IMUs, `camera` and
    each foot's link. Actuators start with no gains: see `set_gains`.
    """
    urdf = read_urdf(robot)
    for link in urdf.findall("link"):
        for shape in link.findall("visual") + link.findall("collision"):
            link.remove(shape)
    # MuJoCo numbers joints in the order of the file, and every array here follows the motors.
    slots = [index for index, part in enumerate(urdf) if part.tag == "joint" and part.get("name") in robot.joint_names]
    in_order = sorted((urdf[index] for index in slots), key=lambda part: robot.joint_names.index(part.attrib["name"]))
    for index, part in zip(slots, in_order, strict=True):
        urdf[index] = part
    spec = mujoco.MjSpec.from_string(ET.tostring(urdf, encoding="unicode"))
    spec.option.timestep = PHYSICS_STEP_S
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    spec.compiler.fusestatic = True
    spec.compiler.discardvisual = False
    spec.body(robot.base_link).add_freejoint()

    for joint in robot.joints:
        hinge = spec.joint(joint.name)
        if joint.name in welded:
            body = hinge.parent
            body.quat = multiply(body.quat, from_rpy(*(hinge.axis * joint.default_rad)))
            spec.delete(hinge)
            continue
        hinge.armature = joint.armature
        hinge.range = joint.lower_rad, joint.upper_rad
        hinge.actfrclimited = mujoco.mjtLimited.mjLIMITED_FALSE
        spec.add_actuator(
            name=joint.name,
            target=joint.name,
            trntype=mujoco.mjtTrn.mjTRN_JOINT,
            biastype=mujoco.mjtBias.mjBIAS_AFFINE,
            forcelimited=mujoco.mjtLimited.mjLIMITED_TRUE,
            forcerange=(-joint.torque_limit_nm, joint.torque_limit_nm),
        ).gainprm[0] = 0.0

    other_sides = {capsule.side for capsule in robot.capsules} - {0}
    for capsule in robot.capsules:
        spec.body(capsule.link).add_geom(
            type=mujoco.mjtGeom.mjGEOM_CAPSULE,
            fromto=(*capsule.start_m, *capsule.end_m),
            size=(capsule.radius_m, 0, 0),
            density=0,
            contype=1 << capsule.side if capsule.side else 0,
            conaffinity=GROUND + sum(1 << side for side in other_sides if capsule.side not in (0, side)),
            priority=1,  # so that a contact takes its friction from the robot
        )

    for imu in robot.imus:
        spec.body(imu.link).add_site(name=imu.name, pos=imu.position_m)
    for foot in robot.feet:
        # A link that something names is not fused, so the foot's contacts are told from the shin's.
        spec.add_exclude(bodyname1=foot.link, bodyname2=spec.body(foot.link).parent.name)
        spec.body(foot.link).add_site(name=foot.link, pos=foot.center_m)
    mount = robot.camera
    spec.body(mount.link).add_site(name="camera", pos=mount.position_m, quat=from_rpy(*mount.rpy_rad))
    return spec


@cache
def bare_model(robot: Robot) -> mujoco.MjModel:
    """For kinematics. It is shared, so do not change it."""
    return build_spec(robot).compile()


def set_gains(gainprm: Array, biasprm: Array, kp: Array, kd: Array) -> None:
    """Makes each actuator's torque kp (target - q) - kd dq (Hiking, equation 2). Works on batches too."""
    gainprm[..., 0] = kp
    biasprm[..., 1] = -kp
    biasprm[..., 2] = -kd
