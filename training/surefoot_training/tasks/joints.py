"""The driven joints' constants, as tensors in the order of the actions."""

import torch

from surefoot.policy.spec import PolicySpec


class Joints:
    def __init__(self, spec: PolicySpec, device: torch.device) -> None:
        robot = spec.description
        motors = robot.joint_indices(joint.name for joint in spec.joints)
        lower, upper, self.velocity_limit, self.torque_limit = (
            torch.tensor(robot.joint_values(field)[motors], dtype=torch.float32, device=device)
            for field in ("lower_rad", "upper_rad", "velocity_limit_rad_s", "torque_limit_nm")
        )
        self.middle, self.half_range = (lower + upper) / 2, (upper - lower) / 2
        self.default = lower.new_tensor([joint.default for joint in spec.joints])
        self.action_scale = lower.new_tensor([joint.action_scale for joint in spec.joints])
        self.kp, self.kd = lower.new_tensor([(joint.kp, joint.kd) for joint in spec.joints]).T
        self.legs = lower.new_tensor(robot.joints_in("leg")[motors])
        self.sideways_hips = lower.new_tensor(["hip" in j.name and "pitch" not in j.name for j in spec.joints])
