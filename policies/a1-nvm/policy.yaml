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
  - [-1.5, 1.21]
  - [-2.75, 1.57]
  - [-2.2, 1.88]
  - [-1.22, 1.55]
  - [-2.57, 1.67]
  - [-1.98, 1.7]
  - [-1.27, 1.09]
  - [-1.87, 1.49]
  - [-2.3, 1.89]
  - [-1.46, 1.35]
  - [-1.63, 1.4]
  - [-2.28, 1.95]
- term: joint_velocity
  scale: [0.2]
  history: 1
  stride: 1
  trained_range:
  - [-1.36, 1.11]
  - [-2.09, 1.47]
  - [-3.6, 3.53]
  - [-1.08, 1.53]
  - [-2.0, 1.38]
  - [-3.31, 3.34]
  - [-1.35, 1.04]
  - [-1.72, 1.24]
  - [-3.42, 3.23]
  - [-1.16, 1.29]
  - [-1.9, 1.2]
  - [-3.66, 3.13]
- term: last_action
  scale: [0.7]
  history: 2
  stride: 1
  trained_range:
  - [-1.66, 1.27]
  - [-2.96, 1.55]
  - [-2.51, 2.65]
  - [-1.3, 1.71]
  - [-2.75, 1.68]
  - [-2.24, 2.24]
  - [-1.33, 1.15]
  - [-1.99, 1.68]
  - [-2.71, 2.86]
  - [-1.5, 1.36]
  - [-1.73, 1.56]
  - [-2.68, 3.06]
- term: projected_gravity
  scale: [4.0, 4.0, 0.5]
  history: 1
  stride: 1
  trained_range:
  - [-1.69, 1.63]
  - [-1.69, 1.58]
  - [-0.52, -0.38]
- term: angular_velocity
  scale: [0.7]
  history: 1
  stride: 1
  trained_range:
  - [-2.39, 2.24]
  - [-1.72, 1.46]
  - [-0.98, 1.03]
- term: command
  scale: [3.0, 3.0, 1.5]
  history: 1
  stride: 1
  trained_range:
  - [0.0, 1.63]
  - [0.0, 0.0]
  - [-1.5, 1.5]
- term: depth_age
  clip: [0.0, 0.3]
  scale: [15.0]
  history: 1
  stride: 1
  trained_range:
  - [0.11, 3.72]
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
  stride: 20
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
  commit: c2f807b
  seed: 0
  stages: [trot, cross, widen, polish, stretch, reach, land, copy, align, copy_again, refine]
  steps: 30256128
  minutes: 166.8
