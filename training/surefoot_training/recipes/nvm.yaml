# The appendix's reward and the authors' network sizes, for a GPU.
extends: nvm-base

task:
  body: full
  terrain: {mix: {a1_gaps: 14, a1_stages: 14, a1_stones: 20, a1_scattered: 15}}

stages:
  teach:
    learn: teacher
    iterations: 5000
    envs: 4096
    style: {motions: {trot: 19, stand: 1}, weight: 1.0}
  copy:
    learn: imitation
    iterations: 2000
    envs: 1024
    steps: 25
    batch: 2560
    batches: 20
    buffer: 500000
    teacher_drives: 20
    learning_rate: [1.0e-3, 5.0e-5]
