# The shipped policy: real-cpu's teacher is trained on, and teaches a larger student. From `master` on, use a GPU.
extends: real-cpu

policy:
  camera: {width: 48, height: 27}
  memory: {channels: [24, 32], head_width: 48}
  layers: [448, 224]

stages:
  estimate: null
  copy: null
  gate: null
  master:
    learn: teacher
    iterations: 321
    envs: 16384
    epochs: 3
    minibatches: 8
    entropy: 0
    noise: 0.4
    learning_rate: [1.5e-3, 1.0e-4]
    task:
      terrain:
        mix: {rough_stand: 9, hurdles: 16, steps: 25, leaps: 26, ramps: 18, stairs_down: 2, stairs_up: 3}
        difficulty: [0.08, 1.04]
        variants: 250
        lanes: {rough: 0.85, blind: 0.22}
      rewards: {fall: -3.0, waiting: -1.5}
  feel: &feel
    learn: estimator
    iterations: 23
    envs: 8192
    steps: 16
    batch: 8192
    batches: 120
    buffer: 3000000
    learning_rate: [3.0e-3, 5.0e-5]
  follow:
    learn: imitation
    iterations: 35
    envs: 8192
    steps: 100
    batch: 25600
    batches: 200
    buffer: 3200000
    teacher_drives: 2
    learning_rate: [2.5e-3, 1.0e-4]
    task:
      depth: {frame_drop: 0.1}
  refeel:
    <<: *feel
    iterations: 13
    learning_rate: [6.0e-4, 2.0e-5]
  weigh:
    learn: policy
    gate: {threshold: 1.2}
    iterations: 77
    envs: 8192
    steps: 100
    epochs: 2
    minibatches: 20
    entropy: 0
    noise: 0.2
    kl: 0.03
    learning_rate: [3.0e-4, 2.0e-5]
