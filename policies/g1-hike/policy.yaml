format: 1
name: g1-hike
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
  - [-2.24, 2.18]
  - [-1.79, 1.66]
  - [-2.0, 2.0]
- term: projected_gravity
  select: [0, 1]
  scale: [4.0]
  history: 6
  stride: 1
  trained_range:
  - [-2.18, 1.94]
  - [-1.63, 1.62]
- term: joint_position
  scale: [2.5]
  history: 6
  stride: 1
  trained_range:
  - [-2.88, 2.34]
  - [-0.86, 0.93]
  - [-1.46, 1.41]
  - [-1.71, 4.53]
  - [-1.49, 1.94]
  - [-0.7, 0.73]
  - [-2.91, 2.32]
  - [-0.94, 0.87]
  - [-1.41, 1.4]
  - [-1.77, 4.55]
  - [-1.47, 2.16]
  - [-0.73, 0.75]
- term: joint_velocity
  scale: [0.25]
  history: 4
  stride: 1
  trained_range:
  - [-1.84, 1.6]
  - [-0.99, 0.94]
  - [-1.43, 1.18]
  - [-2.82, 3.67]
  - [-2.96, 3.3]
  - [-1.42, 1.28]
  - [-1.86, 1.59]
  - [-0.94, 1.01]
  - [-1.23, 1.37]
  - [-2.81, 3.59]
  - [-3.08, 3.3]
  - [-1.27, 1.28]
- term: last_action
  scale: [0.7]
  history: 4
  stride: 1
  trained_range:
  - [-1.94, 1.66]
  - [-1.0, 1.5]
  - [-1.51, 0.89]
  - [-2.0, 4.06]
  - [-1.85, 3.44]
  - [-1.04, 0.93]
  - [-1.86, 1.69]
  - [-1.5, 0.99]
  - [-0.89, 1.51]
  - [-1.92, 4.02]
  - [-1.67, 3.6]
  - [-0.96, 1.33]
- term: command
  scale: [2.0]
  history: 1
  stride: 1
  trained_range:
  - [0.0, 1.98]
  - [0.0, 0.0]
  - [-1.99, 2.0]
- term: gait_sin
  scale: [1.5]
  history: 1
  stride: 1
  trained_range:
  - [-1.46, 1.48]
- term: gait_cos
  scale: [1.5]
  history: 1
  stride: 1
  trained_range:
  - [-1.48, 1.48]
- term: projected_gravity
  select: [0, 1]
  scale: [4.0]
  history: 8
  stride: 6
  trained_range:
  - [-2.18, 1.94]
  - [-1.63, 1.62]
- term: joint_position
  scale: [2.5]
  history: 8
  stride: 6
  trained_range:
  - [-2.88, 2.34]
  - [-0.86, 0.93]
  - [-1.46, 1.41]
  - [-1.71, 4.53]
  - [-1.49, 1.94]
  - [-0.7, 0.73]
  - [-2.91, 2.32]
  - [-0.94, 0.87]
  - [-1.41, 1.4]
  - [-1.77, 4.55]
  - [-1.47, 2.16]
  - [-0.73, 0.75]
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
    - [-1.24, 1.13]
    - [-0.94, 0.97]
    - [-1.17, 1.25]
  - term: projected_gravity
    scale: [3.0]
    history: 10
    stride: 1
    trained_range:
    - [-1.57, 1.1]
    - [-1.01, 0.89]
    - [-3.14, -2.34]
  - term: acceleration
    scale: [0.15]
    history: 10
    stride: 1
    trained_range:
    - [-2.6, 2.14]
    - [-1.7, 2.66]
    - [-0.1, 5.47]
  - term: joint_position
    scale: [2.0]
    history: 10
    stride: 1
    trained_range:
    - [-1.71, 1.58]
    - [-0.57, 0.55]
    - [-0.9, 0.94]
    - [-1.08, 2.74]
    - [-1.04, 1.18]
    - [-0.42, 0.53]
    - [-1.6, 1.89]
    - [-0.6, 0.5]
    - [-1.13, 1.15]
    - [-1.4, 2.45]
    - [-0.99, 1.33]
    - [-0.51, 0.5]
  - term: joint_velocity
    scale: [0.25]
    history: 10
    stride: 1
    trained_range:
    - [-1.32, 1.28]
    - [-0.73, 0.78]
    - [-1.16, 0.91]
    - [-2.48, 2.55]
    - [-2.1, 2.53]
    - [-1.19, 0.97]
    - [-1.37, 1.19]
    - [-0.66, 0.8]
    - [-0.93, 1.04]
    - [-2.09, 2.68]
    - [-2.3, 2.37]
    - [-0.95, 1.02]
commands:
  forward: [0.0, 1.0]
  lateral: [0.0, 0.0]
  yaw: [-1.0, 1.0]
limits: {step_m: 0.45, drop_m: 0.45, gap_m: 0.7}
provenance:
  recipe: g1-hike
  commit: '1560881'
  seed: 0
  stages: [walk, climb, see, leap, steady, harden, sway, follow, practise, finish, estimate]
  steps: 119955456
  minutes: 102.8
  benchmark:
  - {course: 'stairs_up:rise=0.23', condition: nominal, trials: 20, success_rate: 1.0, falls: 0, velocity_rmse: 0.0325}
  - {course: 'stairs_down:rise=0.23', condition: nominal, trials: 20, success_rate: 1.0, falls: 0, velocity_rmse: 0.0464}
  - {course: 'platform:height=0.45', condition: nominal, trials: 20, success_rate: 1.0, falls: 0, velocity_rmse: 0.0537}
  - {course: 'gap:width=0.7,jitter=0.5', condition: nominal, trials: 20, success_rate: 1.0, falls: 0, velocity_rmse: 0.0314}
  - {course: trail, condition: nominal, trials: 20, success_rate: 1.0, falls: 0, velocity_rmse: 0.0326}
