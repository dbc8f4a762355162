# The REAL paper on the Go2, at its own scale. It needs a GPU.
extends: go2-base

task: {supervised: true, rewards: {feet_up: -0.8}}

stages:
  teach:
    learn: teacher
    iterations: 20000
    envs: 4096
    minibatches: 4
    noise: 1.0
    kl: 0.01
    optimizer: adam
    learning_rate: [1.5e-4, 1.5e-4]
  estimate:
    learn: estimator
    iterations: 1000
    envs: 1024
    batch: 2048
    learning_rate: [1.0e-3, 1.0e-4]
  copy:
    learn: imitation
    iterations: 1000
    envs: 200
    steps: 100
    batch: 4000
    batches: 20
    buffer: 200000
    teacher_drives: 20
    learning_rate: [1.0e-3, 3.0e-4]
    task:
      terrain: {lanes: {blind: 0.2}}
  gate:
    learn: policy
    gate: {}
    iterations: 6000
    envs: 200
    steps: 100
    minibatches: 4
    entropy: 0
    noise: 0.2
    optimizer: adam
    learning_rate: [3.0e-4, 3.0e-5]
