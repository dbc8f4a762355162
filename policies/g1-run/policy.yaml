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
  - [-1.91, 1.89]
  - [-1.92, 1.77]
  - [-2.06, 2.0]
- term: projected_gravity
  select: [0, 1]
  scale: [4.0]
  history: 6
  stride: 1
  trained_range:
  - [-2.04, 1.49]
  - [-1.26, 1.11]
- term: joint_position
  scale: [2.5]
  history: 6
  stride: 1
  trained_range:
  - [-2.06, 3.02]
  - [-0.88, 0.9]
  - [-1.42, 1.47]
  - [-1.45, 3.84]
  - [-1.52, 1.92]
  - [-0.78, 0.76]
  - [-2.04, 2.91]
  - [-0.87, 0.89]
  - [-1.53, 1.41]
  - [-1.61, 3.84]
  - [-1.51, 2.0]
  - [-0.77, 0.79]
- term: joint_velocity
  scale: [0.25]
  history: 4
  stride: 1
  trained_range:
  - [-2.68, 2.05]
  - [-1.19, 1.12]
  - [-1.99, 1.57]
  - [-3.76, 3.45]
  - [-3.53, 5.45]
  - [-1.75, 1.66]
  - [-2.83, 2.03]
  - [-1.06, 1.18]
  - [-1.7, 2.02]
  - [-3.72, 3.56]
  - [-3.63, 5.22]
  - [-1.69, 1.78]
- term: last_action
  scale: [0.7]
  history: 4
  stride: 1
  trained_range:
  - [-1.52, 2.06]
  - [-1.11, 1.5]
  - [-1.8, 1.06]
  - [-2.12, 3.69]
  - [-1.86, 4.59]
  - [-1.36, 0.9]
  - [-1.6, 1.99]
  - [-1.44, 1.1]
  - [-1.12, 1.75]
  - [-2.07, 3.8]
  - [-1.87, 4.56]
  - [-0.91, 1.65]
- term: command
  scale: [2.0]
  history: 1
  stride: 1
  trained_range:
  - [0.0, 5.52]
  - [0.0, 0.0]
  - [-2.0, 1.99]
- term: gait_sin
  scale: [1.5]
  history: 1
  stride: 1
  trained_range:
  - [-1.45, 1.46]
- term: gait_cos
  scale: [1.5]
  history: 1
  stride: 1
  trained_range:
  - [-1.47, 1.46]
- term: projected_gravity
  select: [0, 1]
  scale: [4.0]
  history: 8
  stride: 6
  trained_range:
  - [-2.04, 1.49]
  - [-1.26, 1.11]
- term: joint_position
  scale: [2.5]
  history: 8
  stride: 6
  trained_range:
  - [-2.06, 3.02]
  - [-0.88, 0.9]
  - [-1.42, 1.47]
  - [-1.45, 3.84]
  - [-1.52, 1.92]
  - [-0.78, 0.76]
  - [-2.04, 2.91]
  - [-0.87, 0.89]
  - [-1.53, 1.41]
  - [-1.61, 3.84]
  - [-1.51, 2.0]
  - [-0.77, 0.79]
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
  commit: cf1f442
  seed: 0
  from: 186371fb722f4ab1
  stages: [appraise, stride, pace, estimate]
  steps: 131960832
  minutes: 145.5
  benchmark:
  - {course: 'flat:length=20', condition: nominal, trials: 20, success_rate: 1.0, falls: 0, velocity_rmse: 0.0339}
  - {course: 'slope:angle=0.15', condition: nominal, trials: 20, success_rate: 1.0, falls: 0, velocity_rmse: 0.041}
  - {course: 'platform:height=0.2,jitter=0.5', condition: nominal, trials: 20, success_rate: 1.0, falls: 0, velocity_rmse: 0.0404}
