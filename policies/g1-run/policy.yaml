format: 1
name: g1-run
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
held_joints:
- {name: waist_yaw_joint, default: 0.0, kp: 250.0, kd: 6.0}
- {name: waist_roll_joint, default: 0.0, kp: 250.0, kd: 6.0}
- {name: waist_pitch_joint, default: 0.0, kp: 250.0, kd: 6.0}
- {name: left_shoulder_pitch_joint, default: 0.2, kp: 50.0, kd: 2.0}
- {name: left_shoulder_roll_joint, default: 0.2, kp: 50.0, kd: 2.0}
- {name: left_shoulder_yaw_joint, default: 0.0, kp: 50.0, kd: 2.0}
- {name: left_elbow_joint, default: 0.6, kp: 50.0, kd: 2.0}
- {name: left_wrist_roll_joint, default: 0.0, kp: 20.0, kd: 0.8}
- {name: left_wrist_pitch_joint, default: 0.0, kp: 20.0, kd: 0.8}
- {name: left_wrist_yaw_joint, default: 0.0, kp: 20.0, kd: 0.8}
- {name: right_shoulder_pitch_joint, default: 0.2, kp: 50.0, kd: 2.0}
- {name: right_shoulder_roll_joint, default: -0.2, kp: 50.0, kd: 2.0}
- {name: right_shoulder_yaw_joint, default: 0.0, kp: 50.0, kd: 2.0}
- {name: right_elbow_joint, default: 0.6, kp: 50.0, kd: 2.0}
- {name: right_wrist_roll_joint, default: 0.0, kp: 20.0, kd: 0.8}
- {name: right_wrist_pitch_joint, default: 0.0, kp: 20.0, kd: 0.8}
- {name: right_wrist_yaw_joint, default: 0.0, kp: 20.0, kd: 0.8}
action_clip: [-8.0, 8.0]
observations:
- term: angular_velocity
  scale: [0.7]
  history: 6
  stride: 1
  trained_range:
  - [-2.24, 2.21]
  - [-2.38, 2.46]
  - [-2.75, 2.49]
- term: projected_gravity
  select: [0, 1]
  scale: [4.0]
  history: 6
  stride: 1
  trained_range:
  - [-2.39, 2.32]
  - [-1.59, 2.04]
- term: joint_position
  scale: [2.5]
  history: 6
  stride: 1
  trained_range:
  - [-2.35, 3.39]
  - [-1.03, 1.26]
  - [-2.31, 1.5]
  - [-1.69, 4.05]
  - [-1.62, 2.11]
  - [-0.87, 0.79]
  - [-2.46, 3.16]
  - [-1.11, 1.07]
  - [-1.62, 1.81]
  - [-1.76, 4.16]
  - [-1.66, 2.27]
  - [-0.79, 0.87]
- term: joint_velocity
  scale: [0.25]
  history: 4
  stride: 1
  trained_range:
  - [-3.03, 2.29]
  - [-1.4, 1.36]
  - [-2.72, 1.82]
  - [-3.86, 3.78]
  - [-3.92, 5.51]
  - [-2.25, 2.01]
  - [-3.14, 2.23]
  - [-1.25, 1.38]
  - [-2.06, 2.24]
  - [-3.97, 3.97]
  - [-4.09, 5.28]
  - [-1.99, 2.15]
- term: last_action
  scale: [0.7]
  history: 4
  stride: 1
  trained_range:
  - [-1.97, 2.55]
  - [-1.27, 1.83]
  - [-2.45, 1.1]
  - [-2.3, 3.94]
  - [-2.25, 4.79]
  - [-1.59, 1.12]
  - [-2.19, 2.27]
  - [-1.67, 1.29]
  - [-1.13, 2.06]
  - [-2.19, 4.16]
  - [-2.59, 4.59]
  - [-1.11, 2.17]
- term: command
  scale: [2.0]
  history: 1
  stride: 1
  trained_range:
  - [0.0, 5.57]
  - [0.0, 0.0]
  - [-2.0, 2.0]
- term: gait_sin
  scale: [1.5]
  history: 1
  stride: 1
  trained_range:
  - [-1.49, 1.5]
- term: gait_cos
  scale: [1.5]
  history: 1
  stride: 1
  trained_range:
  - [-1.5, 1.5]
- term: projected_gravity
  select: [0, 1]
  scale: [4.0]
  history: 8
  stride: 6
  trained_range:
  - [-2.39, 2.32]
  - [-1.59, 2.04]
- term: joint_position
  scale: [2.5]
  history: 8
  stride: 6
  trained_range:
  - [-2.35, 3.39]
  - [-1.03, 1.26]
  - [-2.31, 1.5]
  - [-1.69, 4.05]
  - [-1.62, 2.11]
  - [-0.87, 0.79]
  - [-2.46, 3.16]
  - [-1.11, 1.07]
  - [-1.62, 1.81]
  - [-1.76, 4.16]
  - [-1.66, 2.27]
  - [-0.79, 0.87]
gait_clock:
  period_s: 0.64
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
  blur_size: 3
  blur_sigma: 1.0
  range_m: [0.2, 2.7]
  output_range: [0.0, 1.0]
  frames: 8
  stride: 6
  delay_s: [0.02, 0.08]
  blind_budget_s: 0.25
estimator:
  observations:
  - term: angular_velocity
    scale: [0.5]
    history: 10
    stride: 1
    trained_range:
    - [-1.07, 0.99]
    - [-0.99, 1.06]
    - [-1.34, 1.11]
  - term: projected_gravity
    scale: [3.0]
    history: 10
    stride: 1
    trained_range:
    - [-1.46, 0.73]
    - [-0.8, 0.55]
    - [-3.15, -2.47]
  - term: acceleration
    scale: [0.15]
    history: 10
    stride: 1
    trained_range:
    - [-2.12, 1.97]
    - [-1.59, 1.95]
    - [-0.33, 4.12]
  - term: joint_position
    scale: [2.0]
    history: 10
    stride: 1
    trained_range:
    - [-1.16, 2.01]
    - [-0.56, 0.5]
    - [-0.93, 0.98]
    - [-0.9, 2.34]
    - [-1.16, 1.16]
    - [-0.48, 0.58]
    - [-1.14, 2.32]
    - [-0.61, 0.55]
    - [-1.33, 1.07]
    - [-1.29, 2.08]
    - [-1.03, 1.1]
    - [-0.58, 0.61]
  - term: joint_velocity
    scale: [0.25]
    history: 10
    stride: 1
    trained_range:
    - [-1.86, 1.69]
    - [-0.86, 0.82]
    - [-1.34, 1.18]
    - [-3.08, 2.38]
    - [-2.66, 4.09]
    - [-1.27, 1.21]
    - [-2.03, 1.59]
    - [-0.79, 0.88]
    - [-1.34, 1.41]
    - [-2.78, 2.53]
    - [-2.43, 3.8]
    - [-1.21, 1.48]
commands:
  forward: [0.0, 2.8]
  lateral: [0.0, 0.0]
  yaw: [-1.0, 1.0]
limits: {step_m: 0.2, drop_m: 0.2, gap_m: 0.0}
provenance:
  recipe: g1-run
  commit: 4849cd9
  seed: 0
  from: 186371fb722f4ab1
  stages: [appraise, stride, pace, estimate, settle]
  steps: 135647232
  minutes: 159.4
  benchmark:
  - {course: 'flat:length=20', condition: nominal, trials: 20, success_rate: 1.0, falls: 0, velocity_rmse: 0.0436}
  - {course: 'slope:angle=0.15', condition: nominal, trials: 20, success_rate: 1.0, falls: 0, velocity_rmse: 0.0512}
  - {course: 'platform:height=0.2,jitter=0.5', condition: nominal, trials: 20, success_rate: 1.0, falls: 0, velocity_rmse: 0.053}
