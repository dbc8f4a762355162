format: 1
name: g1-wild
robot: g1
imu: pelvis
joints:
- {name: left_hip_pitch_joint, default: -0.312, kp: 40.179, kd: 2.5579, action_scale: 0.54755, sign: 1}
- {name: left_hip_roll_joint, default: 0.0, kp: 99.098, kd: 6.3088, action_scale: 0.35066, sign: 1}
- {name: left_hip_yaw_joint, default: 0.0, kp: 40.179, kd: 2.5579, action_scale: 0.54755, sign: 1}
- {name: left_knee_joint, default: 0.669, kp: 99.098, kd: 6.3088, action_scale: 0.35066, sign: 1}
- {name: left_ankle_pitch_joint, default: -0.363, kp: 28.501, kd: 1.8144, action_scale: 0.43858, sign: 1}
- {name: left_ankle_roll_joint, default: 0.0, kp: 28.501, kd: 1.8144, action_scale: 0.43858, sign: 1}
- {name: right_hip_pitch_joint, default: -0.312, kp: 40.179, kd: 2.5579, action_scale: 0.54755, sign: 1}
- {name: right_hip_roll_joint, default: 0.0, kp: 99.098, kd: 6.3088, action_scale: 0.35066, sign: 1}
- {name: right_hip_yaw_joint, default: 0.0, kp: 40.179, kd: 2.5579, action_scale: 0.54755, sign: 1}
- {name: right_knee_joint, default: 0.669, kp: 99.098, kd: 6.3088, action_scale: 0.35066, sign: 1}
- {name: right_ankle_pitch_joint, default: -0.363, kp: 28.501, kd: 1.8144, action_scale: 0.43858, sign: 1}
- {name: right_ankle_roll_joint, default: 0.0, kp: 28.501, kd: 1.8144, action_scale: 0.43858, sign: 1}
- {name: waist_yaw_joint, default: 0.0, kp: 250.0, kd: 6.0, action_scale: 0.088, sign: 1}
- {name: waist_roll_joint, default: 0.0, kp: 250.0, kd: 6.0, action_scale: 0.05, sign: 1}
- {name: waist_pitch_joint, default: 0.0, kp: 250.0, kd: 6.0, action_scale: 0.05, sign: 1}
- {name: left_shoulder_pitch_joint, default: 0.2, kp: 50.0, kd: 2.0, action_scale: 0.125, sign: 1}
- {name: left_shoulder_roll_joint, default: 0.2, kp: 50.0, kd: 2.0, action_scale: 0.125, sign: 1}
- {name: left_shoulder_yaw_joint, default: 0.0, kp: 50.0, kd: 2.0, action_scale: 0.125, sign: 1}
- {name: left_elbow_joint, default: 0.6, kp: 50.0, kd: 2.0, action_scale: 0.125, sign: 1}
- {name: left_wrist_roll_joint, default: 0.0, kp: 20.0, kd: 0.8, action_scale: 0.3125, sign: 1}
- {name: left_wrist_pitch_joint, default: 0.0, kp: 20.0, kd: 0.8, action_scale: 0.0625, sign: 1}
- {name: left_wrist_yaw_joint, default: 0.0, kp: 20.0, kd: 0.8, action_scale: 0.0625, sign: 1}
- {name: right_shoulder_pitch_joint, default: 0.2, kp: 50.0, kd: 2.0, action_scale: 0.125, sign: 1}
- {name: right_shoulder_roll_joint, default: -0.2, kp: 50.0, kd: 2.0, action_scale: 0.125, sign: 1}
- {name: right_shoulder_yaw_joint, default: 0.0, kp: 50.0, kd: 2.0, action_scale: 0.125, sign: 1}
- {name: right_elbow_joint, default: 0.6, kp: 50.0, kd: 2.0, action_scale: 0.125, sign: 1}
- {name: right_wrist_roll_joint, default: 0.0, kp: 20.0, kd: 0.8, action_scale: 0.3125, sign: 1}
- {name: right_wrist_pitch_joint, default: 0.0, kp: 20.0, kd: 0.8, action_scale: 0.0625, sign: 1}
- {name: right_wrist_yaw_joint, default: 0.0, kp: 20.0, kd: 0.8, action_scale: 0.0625, sign: 1}
held_joints: []
action_clip: [-8.0, 8.0]
observations:
- term: angular_velocity
  scale: [0.7]
  history: 6
  stride: 1
  trained_range:
  - [-2.37, 2.34]
  - [-1.91, 1.65]
  - [-2.1, 2.04]
- term: projected_gravity
  select: [0, 1]
  scale: [4.0]
  history: 6
  stride: 1
  trained_range:
  - [-2.47, 1.89]
  - [-1.85, 1.94]
- term: joint_position
  select: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]
  scale: [2.5]
  history: 6
  stride: 1
  trained_range:
  - [-2.68, 2.48]
  - [-0.87, 1.0]
  - [-1.6, 1.45]
  - [-1.8, 4.38]
  - [-1.51, 2.17]
  - [-0.77, 0.8]
  - [-2.65, 2.44]
  - [-0.97, 0.85]
  - [-1.53, 1.51]
  - [-1.83, 4.3]
  - [-1.53, 2.19]
  - [-0.78, 0.78]
- term: joint_velocity
  select: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]
  scale: [0.25]
  history: 4
  stride: 1
  trained_range:
  - [-1.8, 1.68]
  - [-0.99, 1.06]
  - [-1.57, 1.23]
  - [-2.99, 3.62]
  - [-3.09, 3.61]
  - [-1.51, 1.42]
  - [-1.88, 1.6]
  - [-0.96, 1.04]
  - [-1.28, 1.45]
  - [-2.88, 3.77]
  - [-3.29, 3.76]
  - [-1.42, 1.47]
- term: last_action
  select: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]
  scale: [0.7]
  history: 4
  stride: 1
  trained_range:
  - [-1.91, 1.84]
  - [-0.93, 1.61]
  - [-1.63, 0.97]
  - [-2.11, 3.85]
  - [-1.84, 3.58]
  - [-1.24, 1.35]
  - [-1.9, 1.87]
  - [-1.6, 0.98]
  - [-0.94, 1.51]
  - [-2.16, 3.9]
  - [-1.76, 3.69]
  - [-1.04, 1.44]
- term: command
  scale: [2.0]
  history: 1
  stride: 1
  trained_range:
  - [0.0, 1.99]
  - [0.0, 0.0]
  - [-2.0, 2.0]
- term: gait_sin
  scale: [1.5]
  history: 1
  stride: 1
  trained_range:
  - [-1.45, 1.47]
- term: gait_cos
  scale: [1.5]
  history: 1
  stride: 1
  trained_range:
  - [-1.45, 1.45]
- term: projected_gravity
  select: [0, 1]
  scale: [4.0]
  history: 8
  stride: 6
  trained_range:
  - [-2.47, 1.89]
  - [-1.85, 1.94]
- term: joint_position
  select: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]
  scale: [2.5]
  history: 8
  stride: 6
  trained_range:
  - [-2.68, 2.48]
  - [-0.87, 1.0]
  - [-1.6, 1.45]
  - [-1.8, 4.38]
  - [-1.51, 2.17]
  - [-0.77, 0.8]
  - [-2.65, 2.44]
  - [-0.97, 0.85]
  - [-1.53, 1.51]
  - [-1.83, 4.3]
  - [-1.53, 2.19]
  - [-0.78, 0.78]
- term: joint_position
  select: [12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28]
  scale: [2.5]
  history: 1
  stride: 1
  trained_range:
  - [-0.16, 0.17]
  - [-0.69, 0.68]
  - [-0.3, 0.35]
  - [-0.3, 0.39]
  - [-0.38, 0.25]
  - [-0.2, 0.15]
  - [-0.15, 0.26]
  - [-0.41, 0.27]
  - [-0.16, 0.24]
  - [-0.19, 0.15]
  - [-0.31, 0.4]
  - [-0.26, 0.38]
  - [-0.17, 0.18]
  - [-0.16, 0.25]
  - [-0.27, 0.27]
  - [-0.14, 0.23]
  - [-0.16, 0.2]
- term: joint_velocity
  select: [12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28]
  scale: [0.25]
  history: 1
  stride: 1
  trained_range:
  - [-0.44, 0.47]
  - [-1.37, 1.42]
  - [-0.63, 0.65]
  - [-0.59, 0.63]
  - [-0.78, 0.54]
  - [-0.41, 0.37]
  - [-0.37, 0.49]
  - [-0.67, 0.58]
  - [-0.35, 0.37]
  - [-0.32, 0.32]
  - [-0.67, 0.61]
  - [-0.57, 0.74]
  - [-0.34, 0.41]
  - [-0.35, 0.5]
  - [-0.58, 0.66]
  - [-0.31, 0.4]
  - [-0.32, 0.35]
- term: last_action
  select: [12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28]
  scale: [0.35]
  history: 1
  stride: 1
  trained_range:
  - [-0.17, 0.16]
  - [-0.11, 0.14]
  - [-0.16, 0.3]
  - [-0.12, 0.16]
  - [-0.17, 0.13]
  - [-0.15, 0.12]
  - [-0.12, 0.14]
  - [-0.2, 0.15]
  - [-0.15, 0.19]
  - [-0.13, 0.15]
  - [-0.13, 0.17]
  - [-0.15, 0.15]
  - [-0.12, 0.15]
  - [-0.11, 0.14]
  - [-0.16, 0.16]
  - [-0.13, 0.16]
  - [-0.14, 0.13]
gait_clock:
  period_s: 0.8
  offsets: [0.0]
  stops: after_step
  standing: [0.0, 0.0]
recurrent: []
camera:
  link: torso_link
  position_m: [0.0576235, 0.01753, 0.42987]
  rpy_rad: [0.0, 0.8307767, 0.0]
  fov_deg: [89.51, 58.29]
  width: 40
  height: 36
  crop: {top: 12, bottom: 0, left: 10, right: 10}
  inpaint: true
  blur_size: 3
  blur_sigma: 1.0
  range_m: [0.2, 2.7]
  output_range: [0.0, 1.0]
  frames: 8
  stride: 6
  hold: 1
  delay_s: [0.02, 0.08]
  blind_budget_s: 0.25
commands:
  forward: [0.0, 1.0]
  lateral: [0.0, 0.0]
  yaw: [-1.0, 1.0]
limits: {step_m: 0.45, drop_m: 0.45, gap_m: 0.7}
provenance:
  recipe: g1-wild
  commit: b7e1be9-dirty
  seed: 0
  stages: [copy, appraise, apprentice, step, tread, follow, reappraise, refine]
  steps: 15949824
  minutes: 84.2
  benchmark: []
