# `nvm` as a CPU can afford it.
extends: nvm-base

policy:
  teacher_layers: [192, 128, 64]
  critic_layers: [128, 64]
  discriminator_layers: [96, 48]
  volume: {cell: 16, cnn: [32, 64], channels: 16, depth: 3, fused: 32, head: [96, 64], kernel: 1}
  layers: [256, 192, 160]

task:
  rewards:
    alive: 0.6
    trot: 3
    heading_error: -0.2
    tracking_error: -1.5
    waiting: -0.5
    foot_in_pit: -1.0
    feet_on_edges: -0.2
    collisions: -0.3
    any_stumble: -0.3
    fall: -0.5
    sway: -0.02
    action_change: -0.03
    hip_deviation: -0.3
    fidget: -0.7
    feet_up: -0.3

stages:
  trot: &trot
    learn: teacher
    iterations: 200
    envs: 512
    epochs: 2
    minibatches: 6
    entropy: 0.007
    noise: 0.6
    style: {motions: {trot: 19, stand: 1}, weight: 1.0, batch: 384, batches: 3, learning_rate: 5.0e-4}
  cross:
    <<: *trot
    iterations: 600
    entropy: 0.003
    noise: 0.42
    learning_rate: [2.0e-3, 1.0e-3]
    task:
      terrain: {mix: {rough_stand: 6, a1_stages: 27, a1_stones: 43, a1_stairs: 13, a1_obstacles: 11}}
      rewards: {trot: 1.5, foot_in_pit: -2.0, feet_on_edges: -0.5, fall: -1.0}
  copy:
    learn: imitation
    iterations: 100
    envs: 128
    steps: 25
    batch: 320
    batches: 40
    buffer: 500000
    heights: 0.3
    teacher_drives: 10
    learning_rate: [1.5e-3, 5.0e-5]
