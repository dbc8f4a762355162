# The REAL paper's policy and task, which `real`, `real-cpu` and `go2-parkour` train.
robot: go2

policy:
  driven: _joint
  driven_gains: {_joint: [40, 1]}
  action_scale: 0.27
  commands: {forward: [0, 1.2], lateral: [0, 0], yaw: [-2, 2]}
  observations:
    - {term: angular_velocity, scale: 0.5, history: 2}
    - {term: projected_gravity, select: [0, 1], scale: 4}
    - {term: joint_position, scale: 2.5, history: 2}
    - {term: joint_velocity, scale: 0.15, history: 2}
    - {term: last_action, scale: 0.6, history: 2}
    - {term: command, scale: [2, 2, 1]}
    - {term: linear_velocity, scale: 2}
    - {term: depth_age, clip: [0, 0.5], scale: 6}
  camera:
    width: 87
    height: 58
    crop: {}
    range_m: [0.1, 2.0]
    inpaint: false
    blur_size: 1
    frames: 1
    stride: 5
    render_every: 5
    hold: 5
    delay_s: [0.02, 0.08]
    blind_budget_s: 3.0
  symmetry: none
  attention: {tokens: dots, heads: 4, width: 32}
  teacher_layers: [512, 256, 128]
  critic_layers: [512, 256, 128]
  memory: {channels: [32, 64], blocks: 2, heads: 4, head_width: 64, state: 32}
  layers: [512, 256, 128]

task:
  body: full
  terrain:
    mix:
      {waypoints: 12, rough_stand: 4, hurdles: 18, steps: 18, leaps: 18, ramps: 18, stairs_up: 4, stairs_down: 4,
       small_boxes: 4}
    variants: 8
    walls: 0.15
    by_distance: [0.4, 0.8]
  commands: {speed: [0.8, 1.2], any_speed: 0.15, wander: 0.1, pause: 0.04, episode_s: 20}
  randomisation:
    friction: [0.6, 2.0]
    friction_skew: 1
    payload_kg: [0, 3]
    center_of_mass_m: 0.2
    gains: [0.8, 1.2]
    push_m_s: 0.5
    push_every_s: 8
  depth:
    sigma_m: [0, 0.12]
    sigma_skew: 2.5
    valid_range_m: [0.1, 10]
    hole_share: [-0.1, 0.15]
    occlusion: 0.2
    frame_drop: 0.05
    loss: 0.1
  falls: {tilt_rad: 1.25, height_m: 0.125}
  clip_rewards: true
  rewards:
    goal_velocity: 1.5
    goal_heading: 0.5
    vertical_velocity: -1.0
    sway: -0.05
    tilt_on_flat: -1.0
    joint_acceleration: -2.5e-7
    collisions: -10.0
    action_change: -0.1
    torque_change: -1.0e-7
    torque: -1.0e-5
    hip_deviation: -0.5
    joint_deviation: -0.04
    any_stumble: -1.0
    feet_on_edges: -1.0
    # Ours, as the paper's robot never stops.
    joystick: 2.0
    fidget: -0.7
    standing_pose: -0.1

benchmark:
  - {course: hurdles, speed_m_s: 1.0}
  - {course: steps, speed_m_s: 1.0}
  - {course: gaps, speed_m_s: 1.0}
  - {course: ramps, speed_m_s: 1.0}
  - {course: "stairs_up:rise=0.17", speed_m_s: 1.0}
  - {course: "stairs_down:rise=0.17", speed_m_s: 1.0}

ablations:
  no_film: {policy: {memory: {film: false}}}
  no_mamba: {policy: {memory: {backbone: mlp}}}
  mlp_estimator: {policy: {estimator: mlp}}
  fixed_weight: {every_stage: {gate: {sharpness: 0}}}
