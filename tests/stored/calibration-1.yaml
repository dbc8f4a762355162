format: 1
robot: g1
camera_rpy_error_rad: [0.002, 0.087, 0.0]
camera_height_error_m: -0.004
gyro_bias_rad_s:
  pelvis: [0.001, -0.002, 0.003]
  torso: [0.0, 0.002, -0.001]
joint_offset_rad: {left_ankle_pitch_joint: 0.05}
