# The Hiking paper's own training: one stage of PPO on all 29 joints, for a GPU. Tables III to VI.
robot: g1

policy:
  driven: .*
  commands: {forward: [0, 1], lateral: [0, 0], yaw: [-1, 1]}
  limits: {step_m: 0.45, drop_m: 0.45, gap_m: 0.7}
  observations:
    - {term: angular_velocity, scale: 0.25, history: 8}
    - {term: projected_gravity, history: 8}
    - {term: command, history: 8}
    - {term: joint_position, history: 8}
    - {term: joint_velocity, scale: 0.05, history: 8}
    - {term: last_action, history: 8}
  camera:
    width: 64
    height: 36
    crop: {top: 18, left: 16, right: 16}
    range_m: [0.0, 2.5]
    frames: 8
    stride: 5
    render_every: 1
    delay_s: [0.02, 0.08]
    blind_budget_s: 0.25
  symmetry: none
  encoder: pooled
  activation: elu
  experts: 4
  layers: [256, 128, 64]
  critic: clean
  critic_layers: [256, 128, 64]

task:
  body: full
  falls: {tilt_rad: 1.0, height_m: 0.5, trunk_n: 1.0}
  terrain:
    mix:
      {rough: 5, rough_stand: 5, gaps: 10, stairs_down: 15, stairs_up: 15, platform_down: 10, platform_up: 10,
       large_boxes: 10, small_boxes: 10, slope: 10}
  commands:
    speed: [0.45, 0.8]
    speed_on: {rough: [0.45, 1.0]}
    any_speed: 0
    stretch_s: [8, 12]
    pause: 0.05
    episode_s: 20
  rewards:
    velocity: 2.0
    turn_rate: 2.0
    heading_error: -1.0
    dont_wait: -0.5
    alive: 3.0
    stand_still: -0.3
    edge_penetration: -4.0
    air_time: 0.5
    slide: -0.4
    hip_deviation: -0.5
    sway: -0.05
    leg_torque: -1.5e-7
    joint_acceleration: -1.25e-7
    joint_velocity: -1.0e-4
    action_rate: -0.005
    trunk_tilt: -3.0
    tilt: -3.0
    foot_tilt: -0.4
    foot_height: -0.1
    feet_distance: -0.4
    energy: -5.0e-5
    upper_body: -0.004
    joint_limits: -1.0
    velocity_limits: -1.0
    torque_limits: -0.01
    collision: -1.0

stages:
  hike:
    learn: policy
    iterations: 30000
    envs: 4096
    epochs: 5
    minibatches: 4
    entropy: 0.006
    kl: 0.01
    noise: 1.0
    learning_rate: [1.0e-3, 1.0e-3]
    optimizer: adam
    style: {motions: {walk: 10, stairs: 6, stand: 1}}

# Tables I and II.
ablations:
  no_history: {policy: {camera: {frames: 1}}}
  no_goals: {task: {commands: {uniform: true}}}
  no_experts: {policy: {experts: 1, layers: [1024, 384, 128], critic_layers: [1024, 384, 128]}}
  no_style: {every_stage: {style: null}}
  height_map: {policy: {camera: null, height_map_hz: 10}}
  no_depth: {policy: {camera: null}}
  no_edge: {task: {rewards: {edge_penetration: 0}}}

benchmark:
  - {course: "stairs_up:rise=0.23"}
  - {course: "stairs_down:rise=0.23"}
  - {course: "gap:width=0.5,jitter=0.5"}
  - {course: small_boxes}
  - {course: stones}
