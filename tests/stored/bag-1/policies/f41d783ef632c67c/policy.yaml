format: 1
name: small
robot: g1
imu: pelvis
joints:
- {name: left_hip_pitch_joint, default: -0.312, kp: 20.0, kd: 1.0, action_scale: 0.25, sign: 1}
- {name: left_hip_roll_joint, default: 0.0, kp: 21.0, kd: 1.02, action_scale: 0.25, sign: 1}
- {name: left_hip_yaw_joint, default: 0.0, kp: 22.0, kd: 1.04, action_scale: 0.25, sign: 1}
- {name: left_knee_joint, default: 0.669, kp: 23.0, kd: 1.06, action_scale: 0.25, sign: 1}
- {name: left_ankle_pitch_joint, default: -0.363, kp: 24.0, kd: 1.08, action_scale: 0.25, sign: 1}
- {name: left_ankle_roll_joint, default: 0.0, kp: 25.0, kd: 1.1, action_scale: 0.25, sign: 1}
- {name: right_hip_pitch_joint, default: -0.312, kp: 26.0, kd: 1.12, action_scale: 0.25, sign: 1}
- {name: right_hip_roll_joint, default: 0.0, kp: 27.0, kd: 1.1400000000000001, action_scale: 0.25, sign: 1}
- {name: right_hip_yaw_joint, default: 0.0, kp: 28.0, kd: 1.16, action_scale: 0.25, sign: 1}
- {name: right_knee_joint, default: 0.669, kp: 29.0, kd: 1.18, action_scale: 0.25, sign: 1}
- {name: right_ankle_pitch_joint, default: -0.363, kp: 30.0, kd: 1.2, action_scale: 0.25, sign: 1}
- {name: right_ankle_roll_joint, default: 0.0, kp: 31.0, kd: 1.22, action_scale: 0.25, sign: 1}
- {name: waist_yaw_joint, default: 0.0, kp: 32.0, kd: 1.24, action_scale: 0.25, sign: 1}
- {name: waist_roll_joint, default: 0.0, kp: 33.0, kd: 1.26, action_scale: 0.25, sign: 1}
- {name: waist_pitch_joint, default: 0.0, kp: 34.0, kd: 1.28, action_scale: 0.25, sign: 1}
- {name: left_shoulder_pitch_joint, default: 0.2, kp: 35.0, kd: 1.3, action_scale: 0.25, sign: 1}
- {name: left_shoulder_roll_joint, default: 0.2, kp: 36.0, kd: 1.32, action_scale: 0.25, sign: 1}
- {name: left_shoulder_yaw_joint, default: 0.0, kp: 37.0, kd: 1.34, action_scale: 0.25, sign: 1}
- {name: left_elbow_joint, default: 0.6, kp: 38.0, kd: 1.3599999999999999, action_scale: 0.25, sign: 1}
- {name: left_wrist_roll_joint, default: 0.0, kp: 39.0, kd: 1.38, action_scale: 0.25, sign: 1}
- {name: left_wrist_pitch_joint, default: 0.0, kp: 40.0, kd: 1.4, action_scale: 0.25, sign: 1}
- {name: left_wrist_yaw_joint, default: 0.0, kp: 41.0, kd: 1.42, action_scale: 0.25, sign: 1}
- {name: right_shoulder_pitch_joint, default: 0.2, kp: 42.0, kd: 1.44, action_scale: 0.25, sign: 1}
- {name: right_shoulder_roll_joint, default: -0.2, kp: 43.0, kd: 1.46, action_scale: 0.25, sign: 1}
- {name: right_shoulder_yaw_joint, default: 0.0, kp: 44.0, kd: 1.48, action_scale: 0.25, sign: 1}
- {name: right_elbow_joint, default: 0.6, kp: 45.0, kd: 1.5, action_scale: 0.25, sign: 1}
- {name: right_wrist_roll_joint, default: 0.0, kp: 46.0, kd: 1.52, action_scale: 0.25, sign: 1}
- {name: right_wrist_pitch_joint, default: 0.0, kp: 47.0, kd: 1.54, action_scale: 0.25, sign: 1}
- {name: right_wrist_yaw_joint, default: 0.0, kp: 48.0, kd: 1.56, action_scale: 0.25, sign: 1}
held_joints: []
observations:
- term: command
  scale: [1.0]
  history: 1
  stride: 1
- term: projected_gravity
  scale: [1.0]
  history: 1
  stride: 1
- term: joint_position
  scale: [1.0]
  history: 2
  stride: 1
recurrent:
- name: memory
  shape: [1, 2]
camera:
  link: torso_link
  position_m: [0.0576235, 0.01753, 0.42987]
  rpy_rad: [0.0, 0.8307767, 0.0]
  fov_deg: [89.51, 58.29]
  width: 16
  height: 9
  crop: {top: 0, bottom: 0, left: 0, right: 0}
  inpaint: true
  blur_size: 1
  blur_sigma: 1.0
  range_m: [0.0, 2.5]
  output_range: [0.0, 1.0]
  frames: 3
  stride: 5
  hold: 1
  delay_s: [0.0, 0.04]
  blind_budget_s: 0.25
commands:
  forward: [0.0, 1.0]
  lateral: [-0.3, 0.3]
  yaw: [-1.0, 1.0]
limits: {}
provenance: {}
