format: 1
name: recipe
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
- {name: waist_yaw_joint, default: 0.0, kp: 50.0, kd: 2.0}
- {name: waist_roll_joint, default: 0.0, kp: 50.0, kd: 2.0}
- {name: waist_pitch_joint, default: 0.0, kp: 50.0, kd: 2.0}
- {name: left_shoulder_pitch_joint, default: 0.2, kp: 50.0, kd: 2.0}
- {name: left_shoulder_roll_joint, default: 0.2, kp: 50.0, kd: 2.0}
- {name: left_shoulder_yaw_joint, default: 0.0, kp: 50.0, kd: 2.0}
- {name: left_elbow_joint, default: 0.6, kp: 50.0, kd: 2.0}
- {name: left_wrist_roll_joint, default: 0.0, kp: 50.0, kd: 2.0}
- {name: left_wrist_pitch_joint, default: 0.0, kp: 50.0, kd: 2.0}
- {name: left_wrist_yaw_joint, default: 0.0, kp: 50.0, kd: 2.0}
- {name: right_shoulder_pitch_joint, default: 0.2, kp: 50.0, kd: 2.0}
- {name: right_shoulder_roll_joint, default: -0.2, kp: 50.0, kd: 2.0}
- {name: right_shoulder_yaw_joint, default: 0.0, kp: 50.0, kd: 2.0}
- {name: right_elbow_joint, default: 0.6, kp: 50.0, kd: 2.0}
- {name: right_wrist_roll_joint, default: 0.0, kp: 50.0, kd: 2.0}
- {name: right_wrist_pitch_joint, default: 0.0, kp: 50.0, kd: 2.0}
- {name: right_wrist_yaw_joint, default: 0.0, kp: 50.0, kd: 2.0}
action_clip: [-8.0, 8.0]
observations:
- term: joint_position
  scale: [1.0]
  history: 3
  stride: 1
  trained_range:
  - [-0.26, 0.22]
  - [-0.13, -0.01]
  - [-0.18, 0.24]
  - [0.12, 0.35]
  - [-0.04, 0.2]
  - [-0.08, 0.18]
  - [-0.14, 0.64]
  - [-0.05, 0.13]
  - [-0.24, -0.08]
  - [0.23, 0.35]
  - [-0.8, 0.28]
  - [-0.07, -0.02]
- term: command
  scale: [1.0]
  history: 1
  stride: 1
  trained_range:
  - [0.0, 0.69]
  - [0.0, 0.0]
  - [-1.0, 0.52]
- term: gait_sin
  scale: [1.0]
  history: 1
  stride: 1
  trained_range:
  - [-0.59, -0.59]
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
  recipe: recipe
  commit: a15590b
  seed: 0
  steps: 96
  minutes: 0.0
  benchmark: []
