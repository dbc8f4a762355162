# The robot, the task and the first stages, which the other recipes build on.
robot: g1

policy:
  driven: hip|knee|ankle
  held_gains:
    waist: [250, 6]
    shoulder|elbow: [50, 2]
    wrist: [20, 0.8]
  gait_clock: {period_s: 0.8, stops: after_step}
  commands: {forward: [0, 1], lateral: [0, 0], yaw: [-1, 1]}
  observations:
    - {term: angular_velocity, scale: 0.7, history: 6}
    - {term: projected_gravity, select: [0, 1], scale: 4, history: 6}
    - {term: joint_position, scale: 2.5, history: 6}
    - {term: joint_velocity, scale: 0.25, history: 4}
    - {term: last_action, scale: 0.7, history: 4}
    - {term: command, scale: 2}
    - {term: gait_sin, scale: 1.5}
    - {term: gait_cos, scale: 1.5}
    # The pose at about the time of each depth frame, to place what it showed.
    - {term: projected_gravity, select: [0, 1], scale: 4, history: 8, stride: 6}
    - {term: joint_position, scale: 2.5, history: 8, stride: 6}
  camera:
    width: 40
    height: 36
    crop: {top: 12, left: 10, right: 10}
    range_m: [0.2, 2.7]
    frames: 8
    stride: 6
    render_every: 3
    delay_s: [0.02, 0.08]
    blind_budget_s: 0.25
  layers: [512, 256, 128]
  teacher_layers: [320, 192, 96]
  critic_layers: [256, 128]

task:
  terrain:
    mix:
      rough: 3
      rough_stand: 6
      gaps: 30
      stairs_down: 10
      stairs_up: 14
      platform_down: 6
      platform_up: 14
      large_boxes: 3
      small_boxes: 11
      slope: 3
  rewards:
    alive: 1.0
    fall: -3.0
    velocity: 2.0
    mean_velocity: 0.7
    turn_rate: 1.0
    heading_error: -0.7
    waiting: -1.0
    swing: 1.0
    stance: 0.5
    low_swing: -12.0
    over_pit: -2.0
    edge: -1.0
    slide: -0.4
    stumble: -1.0
    hard_landing: -1.0
    foot_tilt: -0.3
    feet_close: -0.5
    collision: -1.0
    fidget: -0.7
    standing_pose: -0.1
    tilt: -4.0
    sway: -0.04
    crouch: -2.0
    hip_deviation: -1.0
    joint_limits: -2.0
    joint_velocity: -3.0e-4
    velocity_limits: -0.5
    joint_acceleration: -1.5e-7
    torque: -1.0e-5
    action_rate: -0.015

stages:
  walk:
    learn: teacher
    iterations: 200
    envs: 512
    entropy: 0.004
    task:
      commands: {any_speed: 0.1, wander: 0.05, pause: 0.06}
      randomisation:
        {friction: [0.7, 1.2], payload_kg: [0, 2], gains: [0.95, 1.05], action_delay_s: [0, 0.01], push_m_s: 0.1}
  climb:
    learn: teacher
    iterations: 650
    envs: 768
    entropy: 0.003
    noise: 0.42
    task:
      # Waiting at an edge must cost more than trying, or the robot never learns to cross.
      rewards: {fall: -5.0, waiting: -3.5}
      randomisation: {friction: [0.5, 1.3], gains: [0.9, 1.1], action_delay_s: [0, 0.015], push_m_s: 0.3}
