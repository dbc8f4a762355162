# The Neural Volumetric Memory appendix's policy and task, which `nvm` and `a1-nvm` train.
robot: a1

policy:
  driven: _joint
  driven_gains: {_joint: [40, 0.8]}
  action_scale: 0.25
  commands: {forward: [0, 0.55], lateral: [0, 0], yaw: [-1, 1]}
  observations:
    - {term: joint_position, scale: 2.5, history: 2}
    - {term: joint_velocity, scale: 0.2}
    - {term: last_action, scale: 0.7, history: 2}
    - {term: projected_gravity, scale: [4, 4, 0.5]}
    # Ours, as the paper's robot neither stops nor steers, and ours holds its frames for five ticks.
    - {term: command, scale: [3, 3, 1.5]}
    - {term: depth_age, clip: [0, 0.3], scale: 15}
  camera:
    width: 64
    height: 64
    crop: {}
    range_m: [0.1, 0.9]
    blur_size: 1
    frames: 5
    stride: 15
    render_every: 5
    hold: 5
    delay_s: [0.02, 0.06]
    blind_budget_s: 0.25
  encoder: volumetric
  symmetry: augment
  teacher_knows_dynamics: true
  teacher_layers: [512, 256, 128]
  critic_layers: [512, 256, 128]
  layers: [512, 256, 128]

task:
  terrain:
    mix: {rough_stand: 7, a1_gaps: 28, a1_scattered: 35, a1_stairs: 17, a1_obstacles: 13}
    variants: 10
    walls: 0
    by_distance: [0.45, 0.7]
  commands: {speed: [0.38, 0.45], any_speed: 0.1, wander: 0.03, pause: 0.03, episode_s: 12}
  randomisation:
    friction: [0.6, 1.3]
    payload_kg: [0, 2]
    gains: [0.88, 1.12]
    action_delay_s: [0, 0.015]
    push_m_s: 0.3
    push_every_s: 8
    scan_shift_m: 0.015
  depth:
    salt_share: 0.01
    sigma_m: [0, 0.02]
    sigma_skew: 2
    valid_range_m: [0.1, 3]
    hole_share: [-0.15, 0.1]
    white_share: 0
    out_of_distribution: 0
    pitch_rad: 0.04
    position_m: 0.005
    loss: 0.1
  falls: {tilt_rad: 0.9, height_m: 0.12}
  rewards:
    forward: 1.0
    power: -0.005
    height_error: -2.0
    # Ours, for steering.
    turn_rate: 0.5

benchmark:
  - {course: a1_stages, speed_m_s: 0.4}
  - {course: a1_stairs, speed_m_s: 0.4}
  - {course: a1_stones, speed_m_s: 0.4}
  - {course: a1_obstacles, speed_m_s: 0.4}

ablations:
  frame_stack: {policy: {encoder: strided}}
  no_reconstruction: {policy: {volume: {reconstruction: 0}}}
