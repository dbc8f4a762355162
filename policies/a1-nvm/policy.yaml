format: 1
name: a1-nvm
robot: a1
imu: body
joints:
- {name: FR_hip_joint, default: 0.0, kp: 40.0, kd: 0.8, action_scale: 0.25, sign: 1}
- {name: FR_thigh_joint, default: 0.9, kp: 40.0, kd: 0.8, action_scale: 0.25, sign: 1}
- {name: FR_calf_joint, default: -1.8, kp: 40.0, kd: 0.8, action_scale: 0.25, sign: 1}
- {name: FL_hip_joint, default: 0.0, kp: 40.0, kd: 0.8, action_scale: 0.25, sign: 1}
- {name: FL_thigh_joint, default: 0.9, kp: 40.0, kd: 0.8, action_scale: 0.25, sign: 1}
- {name: FL_calf_joint, default: -1.8, kp: 40.0, kd: 0.8, action_scale: 0.25, sign: 1}
- {name: RR_hip_joint, default: 0.0, kp: 40.0, kd: 0.8, action_scale: 0.25, sign: 1}
- {name: RR_thigh_joint, default: 0.9, kp: 40.0, kd: 0.8, action_scale: 0.25, sign: 1}
- {name: RR_calf_joint, default: -1.8, kp: 40.0, kd: 0.8, action_scale: 0.25, sign: 1}
- {name: RL_hip_joint, default: 0.0, kp: 40.0, kd: 0.8, action_scale: 0.25, sign: 1}
- {name: RL_thigh_joint, default: 0.9, kp: 40.0, kd: 0.8, action_scale: 0.25, sign: 1}
- {name: RL_calf_joint, default: -1.8, kp: 40.0, kd: 0.8, action_scale: 0.25, sign: 1}
held_joints: []
action_clip: [-8.0, 8.0]
observations:
- term: joint_position
  scale: [2.5]
  history: 2
  stride: 1
  trained_range:
  - [-1.11, 0.46]
  - [-1.98, 1.33]
  - [-2.24, 1.49]
  - [-0.43, 1.17]
  - [-1.95, 1.33]
  - [-2.25, 1.5]
  - [-1.02, 0.98]
  - [-1.22, 1.02]
  - [-2.29, 1.78]
  - [-0.98, 1.04]
  - [-1.27, 1.08]
  - [-2.27, 1.68]
- term: joint_velocity
  scale: [0.2]
  history: 1
  stride: 1
  trained_range:
  - [-0.84, 0.77]
  - [-1.37, 1.09]
  - [-3.04, 2.94]
  - [-0.74, 0.81]
  - [-1.35, 1.09]
  - [-3.06, 2.95]
  - [-1.24, 0.71]
  - [-1.05, 0.88]
  - [-2.86, 3.14]
  - [-0.75, 1.2]
  - [-1.05, 0.85]
  - [-2.82, 3.19]
- term: last_action
  scale: [0.7]
  history: 2
  stride: 1
  trained_range:
  - [-1.24, 0.66]
  - [-2.12, 1.07]
  - [-2.59, 2.15]
  - [-0.63, 1.28]
  - [-2.04, 1.06]
  - [-2.63, 2.21]
  - [-1.14, 1.16]
  - [-1.19, 1.09]
  - [-2.66, 2.32]
  - [-1.09, 1.15]
  - [-1.26, 1.09]
  - [-2.64, 2.18]
- term: projected_gravity
  scale: [4.0, 4.0, 0.5]
  history: 1
  stride: 1
  trained_range:
  - [-1.24, 0.86]
  - [-1.07, 1.09]
  - [-0.51, -0.43]
- term: command
  scale: [3.0, 3.0, 1.5]
  history: 1
  stride: 1
  trained_range:
  - [0.0, 1.57]
  - [0.0, 0.0]
  - [-1.4, 1.36]
- term: depth_age
  clip: [0.0, 0.3]
  scale: [15.0]
  history: 1
  stride: 1
  trained_range:
  - [0.24, 2.96]
recurrent: []
camera:
  link: trunk
  position_m: [0.27, 0.0, 0.03]
  rpy_rad: [0.0, 0.95, 0.0]
  fov_deg: [88.0, 58.0]
  width: 64
  height: 64
  crop: {top: 0, bottom: 0, left: 0, right: 0}
  inpaint: true
  blur_size: 1
  blur_sigma: 1.0
  range_m: [0.1, 0.9]
  output_range: [0.0, 1.0]
  frames: 5
  stride: 15
  hold: 5
  delay_s: [0.02, 0.06]
  blind_budget_s: 0.25
commands:
  forward: [0.0, 0.55]
  lateral: [0.0, 0.0]
  yaw: [-1.0, 1.0]
limits: {}
provenance:
  recipe: a1-nvm
  commit: 651b616-dirty
  seed: 0
  stages: [trot, cross, widen, polish, look, stretch, copy]
  steps: 16832640
  minutes: 84.7
  benchmark: []
