format: 1
name: g1-balance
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
  - [-1.15, 1.22]
  - [-1.44, 1.33]
  - [-1.7, 1.43]
- term: projected_gravity
  select: [0, 1]
  scale: [4.0]
  history: 6
  stride: 1
  trained_range:
  - [-1.8, 0.91]
  - [-1.28, 0.99]
- term: joint_position
  scale: [2.5]
  history: 6
  stride: 1
  trained_range:
  - [-0.99, 2.16]
  - [-0.82, 0.74]
  - [-1.01, 0.86]
  - [-1.8, 1.77]
  - [-1.17, 1.13]
  - [-0.67, 0.7]
  - [-0.95, 2.53]
  - [-0.69, 0.57]
  - [-0.86, 1.22]
  - [-1.91, 1.51]
  - [-1.06, 1.25]
  - [-0.74, 0.66]
- term: joint_velocity
  scale: [0.25]
  history: 4
  stride: 1
  trained_range:
  - [-1.3, 1.04]
  - [-0.67, 0.7]
  - [-1.14, 1.29]
  - [-1.84, 2.55]
  - [-2.21, 2.14]
  - [-1.39, 1.49]
  - [-1.3, 1.23]
  - [-0.65, 0.62]
  - [-1.4, 1.2]
  - [-1.86, 2.61]
  - [-1.92, 2.09]
  - [-1.37, 1.38]
- term: last_action
  scale: [0.7]
  history: 3
  stride: 1
  trained_range:
  - [-1.06, 1.46]
  - [-0.93, 0.96]
  - [-1.06, 0.64]
  - [-2.08, 1.72]
  - [-1.5, 2.7]
  - [-0.87, 1.23]
  - [-1.02, 1.38]
  - [-0.96, 0.58]
  - [-0.66, 1.12]
  - [-2.12, 1.46]
  - [-1.48, 2.2]
  - [-1.23, 0.9]
- term: command
  scale: [2.0]
  history: 1
  stride: 1
  trained_range:
  - [0.0, 1.92]
  - [0.0, 0.0]
  - [-2.0, 2.0]
- term: gait_sin
  scale: [1.5]
  history: 1
  stride: 1
  trained_range:
  - [-1.38, 1.49]
- term: gait_cos
  scale: [1.5]
  history: 1
  stride: 1
  trained_range:
  - [-1.42, 1.38]
gait_clock:
  period_s: 0.8
  offsets: [0.0]
  stops: after_step
  standing: [0.0, 0.0]
recurrent: []
commands:
  forward: [0.0, 1.0]
  lateral: [0.0, 0.0]
  yaw: [-1.0, 1.0]
limits: {}
provenance:
  recipe: g1-balance
  commit: '1560881'
  seed: 0
  stages: [walk, climb, catch, sway, copy]
  steps: 20656128
  minutes: 47.6
  benchmark:
  - {course: flat, condition: nominal, trials: 20, success_rate: 1.0, falls: 0, velocity_rmse: 0.0176}
  - {course: flat, condition: field, trials: 20, success_rate: 0.9, falls: 2, velocity_rmse: 0.0891}
