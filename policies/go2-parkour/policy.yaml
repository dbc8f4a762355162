format: 1
name: go2-parkour
robot: go2
imu: body
joints:
- {name: FR_hip_joint, default: -0.1, kp: 40.0, kd: 1.0, action_scale: 0.27, sign: 1}
- {name: FR_thigh_joint, default: 0.8, kp: 40.0, kd: 1.0, action_scale: 0.27, sign: 1}
- {name: FR_calf_joint, default: -1.5, kp: 40.0, kd: 1.0, action_scale: 0.27, sign: 1}
- {name: FL_hip_joint, default: 0.1, kp: 40.0, kd: 1.0, action_scale: 0.27, sign: 1}
- {name: FL_thigh_joint, default: 0.8, kp: 40.0, kd: 1.0, action_scale: 0.27, sign: 1}
- {name: FL_calf_joint, default: -1.5, kp: 40.0, kd: 1.0, action_scale: 0.27, sign: 1}
- {name: RR_hip_joint, default: -0.1, kp: 40.0, kd: 1.0, action_scale: 0.27, sign: 1}
- {name: RR_thigh_joint, default: 1.0, kp: 40.0, kd: 1.0, action_scale: 0.27, sign: 1}
- {name: RR_calf_joint, default: -1.5, kp: 40.0, kd: 1.0, action_scale: 0.27, sign: 1}
- {name: RL_hip_joint, default: 0.1, kp: 40.0, kd: 1.0, action_scale: 0.27, sign: 1}
- {name: RL_thigh_joint, default: 1.0, kp: 40.0, kd: 1.0, action_scale: 0.27, sign: 1}
- {name: RL_calf_joint, default: -1.5, kp: 40.0, kd: 1.0, action_scale: 0.27, sign: 1}
held_joints: []
action_clip: [-8.0, 8.0]
observations:
- term: angular_velocity
  scale: [0.5]
  history: 2
  stride: 1
  trained_range:
  - [-1.97, 2.0]
  - [-2.04, 1.99]
  - [-1.42, 1.42]
- term: projected_gravity
  select: [0, 1]
  scale: [4.0]
  history: 1
  stride: 1
  trained_range:
  - [-2.75, 2.56]
  - [-2.34, 2.3]
- term: joint_position
  scale: [2.5]
  history: 2
  stride: 1
  trained_range:
  - [-1.32, 1.16]
  - [-2.53, 2.7]
  - [-2.56, 2.09]
  - [-1.18, 1.25]
  - [-2.52, 2.65]
  - [-2.47, 2.1]
  - [-1.07, 0.92]
  - [-1.32, 1.84]
  - [-1.38, 1.97]
  - [-0.91, 0.89]
  - [-1.27, 1.8]
  - [-1.34, 1.97]
- term: joint_velocity
  scale: [0.15]
  history: 2
  stride: 1
  trained_range:
  - [-1.73, 1.12]
  - [-2.73, 2.16]
  - [-3.93, 3.12]
  - [-1.17, 1.72]
  - [-2.66, 2.16]
  - [-3.96, 3.28]
  - [-0.88, 0.81]
  - [-1.55, 1.76]
  - [-2.97, 2.4]
  - [-0.8, 0.87]
  - [-1.55, 1.83]
  - [-2.98, 2.49]
- term: last_action
  scale: [0.6]
  history: 2
  stride: 1
  trained_range:
  - [-1.21, 1.24]
  - [-2.06, 2.52]
  - [-2.41, 4.39]
  - [-1.21, 1.07]
  - [-2.07, 2.55]
  - [-2.36, 4.15]
  - [-0.79, 0.98]
  - [-1.34, 1.61]
  - [-1.18, 3.43]
  - [-0.98, 0.69]
  - [-1.36, 1.55]
  - [-1.18, 3.48]
- term: command
  scale: [2.0, 2.0, 1.0]
  history: 1
  stride: 1
  trained_range:
  - [0.0, 2.39]
  - [0.0, 0.0]
  - [-1.97, 1.99]
- term: linear_velocity
  scale: [2.0]
  history: 1
  stride: 1
  trained_range:
  - [-0.78, 3.75]
  - [-1.24, 1.33]
  - [-2.37, 2.4]
- term: depth_age
  clip: [0.0, 0.5]
  scale: [6.0]
  history: 1
  stride: 1
  trained_range:
  - [0.07, 3.0]
recurrent:
- name: memory
  shape: [1, 2, 16, 128]
- name: angle
  shape: [1, 8]
camera:
  link: base
  position_m: [0.355, 0.0, 0.065]
  rpy_rad: [0.0, 0.3927, 0.0]
  fov_deg: [88.0, 58.0]
  width: 32
  height: 18
  crop: {top: 0, bottom: 0, left: 0, right: 0}
  inpaint: false
  blur_size: 1
  blur_sigma: 1.0
  range_m: [0.1, 2.0]
  output_range: [0.0, 1.0]
  frames: 1
  stride: 5
  hold: 5
  delay_s: [0.02, 0.08]
  blind_budget_s: 3.0
estimator:
  observations:
  - term: angular_velocity
    scale: [0.5]
    history: 10
    stride: 1
    trained_range:
    - [-2.01, 2.02]
    - [-2.05, 2.03]
    - [-1.45, 1.43]
  - term: projected_gravity
    scale: [3.0]
    history: 10
    stride: 1
    trained_range:
    - [-2.02, 1.9]
    - [-1.83, 1.78]
    - [-3.15, -1.7]
  - term: acceleration
    scale: [0.15]
    history: 10
    stride: 1
    trained_range:
    - [-4.92, 2.94]
    - [-2.13, 2.02]
    - [-1.28, 5.62]
  - term: joint_position
    scale: [2.0]
    history: 10
    stride: 1
    trained_range:
    - [-1.08, 0.94]
    - [-2.07, 2.08]
    - [-2.03, 1.66]
    - [-0.95, 1.01]
    - [-2.06, 2.07]
    - [-1.96, 1.68]
    - [-0.86, 0.75]
    - [-1.04, 1.49]
    - [-1.09, 1.57]
    - [-0.75, 0.7]
    - [-1.03, 1.46]
    - [-1.09, 1.55]
  - term: joint_velocity
    scale: [0.25]
    history: 10
    stride: 1
    trained_range:
    - [-2.76, 1.85]
    - [-4.66, 3.5]
    - [-6.48, 5.16]
    - [-1.94, 2.77]
    - [-4.55, 3.44]
    - [-6.48, 5.27]
    - [-1.47, 1.3]
    - [-2.72, 2.89]
    - [-4.72, 3.99]
    - [-1.35, 1.45]
    - [-2.66, 2.95]
    - [-4.76, 4.02]
commands:
  forward: [0.0, 1.2]
  lateral: [0.0, 0.0]
  yaw: [-2.0, 2.0]
limits: {}
provenance:
  recipe: go2-parkour
  commit: b7e1be9-dirty
  seed: 0
  stages: [teach, leap, harden, polish, estimate, copy, gate]
  steps: 30228480
  minutes: 124.3
  benchmark: []
