# The A1's shipped policy, for a GPU. Its teacher begins as that of `nvm-cpu`, and goes on to gaps that need sight.
extends: nvm-cpu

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
  volume: {cell: 8, cnn: [32, 48], depth: 4, head: [64, 48]}
  layers: [384, 256, 192]

stages:
  look: null
  copy: null
  sharpen: null
  reach:
    learn: teacher
    iterations: 500
    envs: 512
    epochs: 2
    minibatches: 6
    entropy: 0.002
    noise: 0.38
    learning_rate: [1.3e-3, 1.3e-3]
    style: {motions: {trot: 19, stand: 1}, weight: 1.0, batch: 384, batches: 3, learning_rate: 5.0e-4}
    task:
      body: driven
      terrain:
        mix: {rough_stand: 5, a1_stages: 38, a1_narrow_stages: 4, a1_stones: 34, a1_scattered: 6, a1_stairs: 5, a1_obstacles: 8}
        difficulty_on: {a1_stages: [0, 0.8], a1_narrow_stages: [0.2, 1], a1_stones: [0.35, 1], a1_scattered: [0.2, 0.7]}
        levels: 5
        variants: 20
  glance: &glance
    learn: imitation
    iterations: 100
    envs: 2048
    steps: 25
    batch: 4000
    batches: 40
    buffer: 2000000
    heights: 1.0
    teacher_drives: 15
    learning_rate: [1.5e-3, 1.5e-3]
    task:
      body: full
      randomisation: &clean {scan_shift_m: 0}
  leap: &leap
    learn: teacher
    iterations: 300
    envs: 4096
    epochs: 3
    minibatches: 8
    entropy: 0.002
    noise: 0.36
    learning_rate: [1.2e-3, 1.2e-3]
    style: {motions: {trot: 19, stand: 1}, weight: 1.0, batch: 2048, batches: 2, learning_rate: 5.0e-4}
    task: {randomisation: {scan_shift_m: 0.03}}
  land:
    <<: *leap
    iterations: 80
    entropy: 0
    noise: 0.25
    learning_rate: [1.0e-3, 5.0e-5]
    task: {}
  clone:
    <<: *glance
    iterations: 300
    teacher_drives: 0
    learning_rate: [1.5e-3, 3.0e-5]
    task:
      terrain:
        difficulty_on: {a1_stages: [0.15, 0.7], a1_stones: [0.35, 0.85]}
        levels: 3
        variants: 40
      randomisation: *clean
  refine:
    <<: *leap
    learn: policy
    keep_encoder: true
    iterations: 250
    entropy: 0
    noise: 0.2
    kl: 0.01
    learning_rate: [4.0e-4, 2.0e-5]
    task: {}

benchmark:
  - {course: a1_stages, speed_m_s: 0.4}
  - {course: a1_stairs, speed_m_s: 0.4}
  - {course: a1_stones, speed_m_s: 0.4}
  - {course: a1_obstacles, speed_m_s: 0.4}

ablations:
  blind:
    policy:
      observations:
        - {term: joint_position, scale: 2.5, history: 2}
        - {term: joint_velocity, scale: 0.2}
        - {term: last_action, scale: 0.7, history: 2}
        - {term: projected_gravity, scale: [4, 4, 0.5]}
        - {term: angular_velocity, scale: 0.7}
        - {term: command, scale: [3, 3, 1.5]}
    stages:
      polish: {envs: 8192, iterations: 15}
      stretch: {envs: 8192, iterations: 15}
      reach: {learn: policy, envs: 8192, iterations: 100, epochs: 3, minibatches: 8}
      glance: null
      leap: {learn: policy, envs: 8192, iterations: 220, task: {body: full}}
      land: {learn: policy, envs: 8192, iterations: 60}
      clone: null
      refine: null
