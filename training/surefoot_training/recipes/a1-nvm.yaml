# `nvm` as a CPU can afford it.
extends: nvm-base

policy:
  observations:
    - {term: joint_position, scale: 2.5, history: 2}
    - {term: joint_velocity, scale: 0.2}
    - {term: last_action, scale: 0.7, history: 2}
    - {term: projected_gravity, scale: [4, 4, 0.5]}
    - {term: angular_velocity, scale: 0.7}
    - {term: command, scale: [3, 3, 1.5]}
    - {term: depth_age, clip: [0, 0.3], scale: 15}
  camera: {stride: 20}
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
    iterations: 330
    entropy: 0.003
    noise: 0.42
    learning_rate: [2.0e-3, 1.4e-3]
    task:
      terrain: {mix: {rough_stand: 6, a1_gaps: 27, a1_scattered: 43, a1_stairs: 13, a1_obstacles: 11}}
      rewards: {trot: 1.5, foot_in_pit: -2.0, feet_on_edges: -0.5, fall: -1.0}
  widen:
    <<: *trot
    iterations: 400
    entropy: 0.001
    noise: 0.36
    learning_rate: [1.6e-3, 8.0e-4]
    task:
      terrain:
        mix: {a1_gaps: 32, a1_stones: 36, a1_scattered: 6, a1_stairs: 10, a1_obstacles: 10}
        difficulty: [0.15, 0.9]
        levels: 4
        variants: 20
      # A teacher that is unsure where the edges are keeps away from them, as the student must.
      randomisation: {scan_shift_m: 0.025}
      rewards: {trot: 1.0, fall: -2.0}
  polish:
    <<: *trot
    iterations: 150
    entropy: 0
    noise: 0.22
    learning_rate: [7.0e-4, 5.0e-5]
    task:
      body: full
      supervised: true
      terrain: {mix: {rough_stand: 9}}
      rewards: {fidget: -1.5, feet_up: -0.8, standing_pose: -0.2}
  stretch:
    <<: *trot
    iterations: 200
    entropy: 0
    noise: 0.25
    learning_rate: [1.0e-3, 1.0e-4]
    task:
      terrain:
        mix: {rough_stand: 7, a1_gaps: 38, a1_stones: 35, a1_scattered: 0, a1_stairs: 7, a1_obstacles: 13}
        difficulty_on: {a1_gaps: [0.65, 1.12], a1_stones: [0.25, 0.65]}
        levels: 2
        variants: 50
      randomisation: {scan_shift_m: 0.03, push_m_s: 0.2, sensor_noise: 0.6}
      rewards: {fall: -3.0}
  reach:
    <<: *trot
    iterations: 446
    entropy: 0.002
    noise: 0.38
    learning_rate: [1.3e-3, 1.3e-3]
    task:
      body: driven
      terrain:
        mix: {rough_stand: 5, a1_leaps: 38, a1_gaps: 4, a1_stones: 34, a1_scattered: 6, a1_stairs: 5, a1_obstacles: 8}
        difficulty_on: {a1_leaps: [0, 0.8], a1_gaps: [0.2, 1], a1_stones: [0.35, 1], a1_scattered: [0.2, 0.7]}
        levels: 5
        variants: 20
  land:
    <<: *trot
    iterations: 160
    entropy: 0
    noise: 0.25
    learning_rate: [1.0e-3, 5.0e-5]
    task:
      body: full
      terrain: {difficulty_on: {a1_leaps: [0.15, 0.7], a1_stones: [0.35, 0.85]}, levels: 3, variants: 30}
  copy: &copy
    learn: imitation
    iterations: 450
    envs: 128
    steps: 25
    batch: 400
    batches: 32
    buffer: 600000
    heights: 1.0
    teacher_drives: 25
    learning_rate: [1.5e-3, 3.0e-5]
    task: {terrain: {variants: 40}, randomisation: {scan_shift_m: 0}}
  align:
    <<: *trot
    iterations: 200
    entropy: 0
    noise: 0.28
    learning_rate: [1.3e-3, 1.0e-4]
    task:
      terrain:
        mix: {a1_stages: 44, a1_leaps: 5, a1_gaps: 2, a1_stones: 33, a1_scattered: 0, a1_stairs: 4, a1_obstacles: 7}
        difficulty_on: {a1_stages: [0.2, 0.85], a1_stones: [0.4, 0.85]}
      randomisation: {scan_shift_m: 0.03}
  copy_again:
    <<: *copy
    iterations: 150
    teacher_drives: 0
    learning_rate: [9.0e-4, 3.0e-5]
  # A copy steps as if it knew what the teacher does. PPO teaches it to step by what it can see.
  refine:
    <<: *trot
    learn: policy
    keep_encoder: true
    iterations: 220
    entropy: 0
    noise: 0.2
    kl: 0.01
    learning_rate: [4.0e-4, 2.0e-5]

ablations:
  blind:
    policy:
      camera: null
      layers: [192, 128, 64]
      observations:
        - {term: joint_position, scale: 2.5, history: 2}
        - {term: joint_velocity, scale: 0.2}
        - {term: last_action, scale: 0.7, history: 2}
        - {term: projected_gravity, scale: [4, 4, 0.5]}
        - {term: angular_velocity, scale: 0.7}
        - {term: command, scale: [3, 3, 1.5]}
    # It learns by PPO throughout, for a little more than the teacher and the student together.
    stages:
      trot: {learn: policy}
      cross: {learn: policy}
      widen: {learn: policy}
      polish: {learn: policy}
      stretch: {learn: policy}
      reach: {learn: policy, iterations: 864}
      land: {learn: policy}
      copy: null
      align: {learn: policy, iterations: 460}
      copy_again: null
      refine: null
