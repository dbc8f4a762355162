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
  - [-3.89, 3.94]
  - [-3.44, 3.09]
  - [-2.54, 2.72]
- term: projected_gravity
  select: [0, 1]
  scale: [4.0]
  history: 1
  stride: 1
  trained_range:
  - [-3.53, 3.31]
  - [-3.16, 3.31]
- term: joint_position
  scale: [2.5]
  history: 2
  stride: 1
  trained_range:
  - [-2.24, 1.77]
  - [-3.83, 3.74]
  - [-3.22, 2.43]
  - [-1.83, 2.17]
  - [-3.8, 3.81]
  - [-3.21, 2.44]
  - [-1.92, 1.39]
  - [-2.04, 2.79]
  - [-2.02, 2.32]
  - [-1.37, 1.83]
  - [-2.01, 2.84]
  - [-2.1, 2.25]
- term: joint_velocity
  scale: [0.15]
  history: 2
  stride: 1
  trained_range:
  - [-2.61, 1.88]
  - [-3.56, 3.26]
  - [-5.35, 4.85]
  - [-1.84, 2.55]
  - [-3.57, 3.24]
  - [-5.34, 5.07]
  - [-1.59, 1.54]
  - [-2.76, 2.98]
  - [-4.12, 3.66]
  - [-1.6, 1.64]
  - [-2.77, 2.95]
  - [-4.12, 3.72]
- term: last_action
  scale: [0.6]
  history: 2
  stride: 1
  trained_range:
  - [-2.13, 1.89]
  - [-3.15, 3.46]
  - [-3.46, 4.79]
  - [-1.84, 2.02]
  - [-3.21, 3.58]
  - [-3.32, 4.79]
  - [-1.64, 1.23]
  - [-2.3, 2.45]
  - [-1.68, 4.73]
  - [-1.25, 1.6]
  - [-2.36, 2.51]
  - [-1.72, 4.74]
- term: command
  scale: [2.0, 2.0, 1.0]
  history: 1
  stride: 1
  trained_range:
  - [0.0, 2.4]
  - [0.0, 0.0]
  - [-2.0, 2.0]
- term: linear_velocity
  scale: [2.0]
  history: 1
  stride: 1
  trained_range:
  - [-2.63, 4.68]
  - [-2.22, 2.51]
  - [-3.28, 3.04]
- term: depth_age
  clip: [0.0, 0.5]
  scale: [6.0]
  history: 1
  stride: 1
  trained_range:
  - [0.0, 3.0]
recurrent:
- name: memory
  shape: [1, 2, 16, 192]
- name: angle
  shape: [1, 8]
camera:
  link: base
  position_m: [0.355, 0.0, 0.065]
  rpy_rad: [0.0, 0.3927, 0.0]
  fov_deg: [88.0, 58.0]
  width: 48
  height: 27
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
    - [-3.89, 4.02]
    - [-3.43, 3.07]
    - [-2.49, 2.49]
  - term: projected_gravity
    scale: [3.0]
    history: 10
    stride: 1
    trained_range:
    - [-2.54, 2.45]
    - [-2.43, 2.46]
    - [-3.16, -1.16]
  - term: acceleration
    scale: [0.15]
    history: 10
    stride: 1
    trained_range:
    - [-11.7, 5.52]
    - [-5.12, 5.35]
    - [-3.83, 7.87]
  - term: joint_position
    scale: [2.0]
    history: 10
    stride: 1
    trained_range:
    - [-1.74, 1.43]
    - [-2.95, 2.94]
    - [-2.56, 1.92]
    - [-1.47, 1.74]
    - [-2.92, 2.98]
    - [-2.55, 1.93]
    - [-1.47, 1.09]
    - [-1.59, 2.21]
    - [-1.56, 1.82]
    - [-1.07, 1.48]
    - [-1.58, 2.24]
    - [-1.64, 1.76]
  - term: joint_velocity
    scale: [0.25]
    history: 10
    stride: 1
    trained_range:
    - [-4.31, 3.14]
    - [-5.92, 5.37]
    - [-8.77, 8.02]
    - [-3.11, 4.25]
    - [-5.94, 5.3]
    - [-8.74, 8.11]
    - [-2.63, 2.54]
    - [-4.57, 4.81]
    - [-6.6, 5.95]
    - [-2.65, 2.69]
    - [-4.59, 4.71]
    - [-6.62, 6.05]
commands:
  forward: [0.0, 1.2]
  lateral: [0.0, 0.0]
  yaw: [-2.0, 2.0]
limits: {}
provenance:
  recipe: go2-parkour
  commit: eccb4af
  seed: 0
  stages: [teach, leap, harden, polish, master, feel, follow, refeel, weigh]
  steps: 249847808
  minutes: 97.6
