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
  - [-1.17, 0.46]
  - [-1.84, 1.29]
  - [-2.26, 1.41]
  - [-0.39, 1.21]
  - [-1.79, 1.27]
  - [-2.27, 1.49]
  - [-1.05, 0.91]
  - [-1.22, 0.99]
  - [-2.3, 1.59]
  - [-0.86, 1.04]
  - [-1.18, 0.97]
  - [-2.29, 1.64]
- term: joint_velocity
  scale: [0.2]
  history: 1
  stride: 1
  trained_range:
  - [-0.86, 0.74]
  - [-1.43, 1.05]
  - [-3.01, 3.13]
  - [-0.78, 0.85]
  - [-1.36, 1.12]
  - [-2.98, 3.32]
  - [-1.22, 0.77]
  - [-1.11, 0.89]
  - [-2.71, 3.34]
  - [-0.82, 1.29]
  - [-1.12, 0.94]
  - [-2.76, 3.3]
- term: last_action
  scale: [0.7]
  history: 2
  stride: 1
  trained_range:
  - [-1.27, 0.66]
  - [-1.91, 1.03]
  - [-2.59, 2.02]
  - [-0.63, 1.3]
  - [-1.96, 1.0]
  - [-2.64, 2.12]
  - [-1.15, 1.09]
  - [-1.21, 1.0]
  - [-2.68, 2.17]
  - [-1.02, 1.15]
  - [-1.21, 1.03]
  - [-2.63, 2.24]
- term: projected_gravity
  scale: [4.0, 4.0, 0.5]
  history: 1
  stride: 1
  trained_range:
  - [-1.21, 0.89]
  - [-1.16, 1.23]
  - [-0.51, -0.42]
- term: command
  scale: [3.0, 3.0, 1.5]
  history: 1
  stride: 1
  trained_range:
  - [0.0, 1.54]
  - [0.0, 0.0]
  - [-1.34, 1.27]
- term: depth_age
  clip: [0.0, 0.3]
  scale: [15.0]
  history: 1
  stride: 1
  trained_range:
  - [0.24, 2.87]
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
  commit: e13d71c-dirty
  seed: 0
  stages: [trot, cross, widen, polish, look, stretch, copy, sharpen]
  steps: 17344640
  minutes: 104.2
  benchmark: []
