# `real` as a CPU can afford it.
extends: go2-base

policy:
  camera: {width: 32, height: 18}
  symmetry: augment
  attention: {tokens: rows, heads: 4, width: 16}
  teacher_layers: [256, 160, 96]
  critic_layers: [192, 96]
  memory: {channels: [16, 32], head_width: 32, state: 16}
  layers: [320, 160]

task:
  body: driven
  terrain:
    mix: {waypoints: 1, rough_stand: 4, hurdles: 13, steps: 27, leaps: 30, ramps: 15, stairs_down: 3, stairs_up: 5, small_boxes: 2}
    variants: 10
    lanes: {obstacles: 4, rough: 0.0}
  randomisation: {friction: [0.7, 1.3], payload_kg: [0, 2], center_of_mass_m: 0.03, gains: [0.9, 1.1], action_delay_s: [0, 0.015], push_m_s: 0.3}
  clip_rewards: false
  rewards: {waiting: -0.8, fall: -0.5, collisions: -1.0, vertical_velocity: -0.3, alive: 0.8, joint_acceleration: -1.0e-7, action_change: -0.05, sway: -0.03, any_stumble: -0.5, feet_on_edges: -0.5}

stages:
  teach: &teach
    learn: teacher
    iterations: 600
    envs: 512
    epochs: 2
    minibatches: 6
    entropy: 0.005
    noise: 0.7
    kl: 0.02
    optimizer: muon
    learning_rate: [2.0e-3, 2.0e-3]
  leap:
    <<: *teach
    iterations: 350
    entropy: 0.002
    noise: 0.65
    task:
      terrain: {mix: {hurdles: 11, steps: 24, leaps: 38, ramps: 17, stairs_down: 2, stairs_up: 3, small_boxes: 1}}
  harden:
    <<: *teach
    iterations: 900
    entropy: 0.001
    noise: 0.6
    learning_rate: [2.0e-3, 8.0e-4]
    task:
      supervised: true
      terrain:
        mix: {waypoints: 0, rough_stand: 8, hurdles: 16, steps: 17, leaps: 34, ramps: 19}
        # The curriculum keeps robots at their limit, where they forget the low hurdles.
        levels: 1
        variants: 130
        lanes: {rough: 0.4}
      randomisation: {friction: [0.4, 1.25], friction_skew: 0.7, payload_kg: [0, 3], gains: [0.85, 1.15], action_delay_s: [0, 0.02], push_m_s: 0.5, push_every_s: 6}
      rewards: {fall: -1.5, fidget: -1.5, joystick: 2.5}
  polish:
    <<: *teach
    iterations: 360
    entropy: 0
    noise: 0.33
    learning_rate: [1.0e-3, 5.0e-5]
    task:
      body: full
      terrain: {mix: {rough_stand: 12}, lanes: {rough: 0.8}}
      rewards: {feet_up: -0.8, standing_pose: -0.3}
  estimate:
    learn: estimator
    iterations: 50
    envs: 384
    steps: 16
    batches: 40
    learning_rate: [3.0e-3, 1.0e-4]
    task:
      terrain:
        mix: {rough_stand: 8, leaps: 30, ramps: 17, stairs_down: 3, stairs_up: 4}
        lanes: {rough: 0.7, blind: 0.18}
  copy:
    learn: imitation
    iterations: 100
    envs: 256
    steps: 100
    batch: 2000
    batches: 80
    buffer: 500000
    teacher_drives: 4
    learning_rate: [2.0e-3, 6.0e-5]
  gate:
    learn: policy
    gate: {}
    iterations: 8
    envs: 256
    steps: 100
    epochs: 2
    minibatches: 6
    entropy: 0
    noise: 0.15
    learning_rate: [1.0e-4, 2.0e-5]
