# g1-hike, taught a quicker stride with a flight phase, on long tracks.
extends: g1-base
origin: g1-hike

policy:
  gait_clock: {period_s: 0.64}
  commands: {forward: [0, 2.8]}
  limits: {step_m: 0.2, drop_m: 0.2, gap_m: 0}

task:
  body: waist
  terrain:
    mix:
      {track: 32, track_platforms: 38, track_slopes: 18, rough_stand: 12, rough: 0, gaps: 0, stairs_down: 0,
       stairs_up: 0, platform_down: 0, platform_up: 0, large_boxes: 0, small_boxes: 0, slope: 0}
    levels: 6
    variants: 20
    walls: 0.15
    demotion: 0.6
  commands:
    speed: [1.7, 2.8]
    speed_on: {track_platforms: [1.4, 2.4]}
    any_speed: 0.3
    wander: 0.08
    stretch_s: [2.0, 4.0]
    pause: 0.12
    turn: 0.25
  randomisation: {friction: [0.45, 1.25], friction_skew: 0.8, push_m_s: 0.55, push_every_s: 4}
  rewards:
    alive: 4.0
    fall: -10.0
    tracking_error: -2.5
    heading_error: -0.3
    stumble: -3.0
    toe_drop: -0.8
    hard_landing: -0.7
    joint_limits: -5.0
    joint_velocity: -1.5e-4
    joint_acceleration: -1.0e-7
    action_rate: -0.02
    action_jerk: -0.015

stages:
  walk: null
  climb: null
  appraise:
    learn: critic
    iterations: 16
    epochs: 4
    minibatches: 8
    lam: 0.98
    noise: 0.28
    learning_rate: [3.0e-3, 1.5e-3]
  stride:
    learn: policy
    keep_encoder: true
    iterations: 300
    epochs: 2
    minibatches: 5
    entropy: 0.001
    kl: 0.03
    learning_rate: [8.0e-4, 4.0e-4]
  pace:
    learn: policy
    keep_encoder: true
    iterations: 130
    envs: 1280
    epochs: 2
    minibatches: 5
    entropy: 0
    noise: 0.2
    learning_rate: [5.0e-4, 4.0e-5]
    task:
      body: full
      commands: {pause: 0.2}
      rewards: {alive: 5.0, fall: -16.0, tracking_error: -5.0, mean_velocity: 1.5, action_jerk: -0.025}
  estimate:
    learn: estimator
    iterations: 60
    envs: 256
    steps: 16
    batches: 32
    learning_rate: [2.0e-3, 5.0e-5]
  settle:
    learn: policy
    keep_encoder: true
    iterations: 150
    epochs: 2
    minibatches: 5
    entropy: 0
    noise: 0.18
    learning_rate: [5.0e-4, 4.0e-5]
    task:
      # It must stand flat and square to sit down, and stay put where the guard stops it.
      terrain:
        mix: {rough_stand: 65, track: 22}
        barriers: 0.65
        difficulty: [0.5, 1.0]
        levels: 1
        variants: 100
      commands: {pause: 0.4, stretch_s: [1.8, 3.2]}
      rewards: {standing_pose: -0.9, stagger: -7.0, fidget: -2.0, foot_tilt: -2.0, hip_deviation: -2.0}

benchmark:
  - {course: "flat:length=20", speed_m_s: 2.7}
  - {course: "slope:angle=0.15", speed_m_s: 2.7}
  - {course: "platform:height=0.2,jitter=0.5", speed_m_s: 2.2}
