# The Hiking paper's running policy: the right half of Table VI.
extends: hiking-walk

policy:
  commands: {forward: [0, 3.05]}
  limits: {step_m: 0.45, drop_m: 0.45, gap_m: 0}

task:
  terrain:
    mix:
      {rough: 20, rough_stand: 5, gaps: 0, stairs_down: 0, stairs_up: 0, platform_down: 25, platform_up: 25,
       large_boxes: 0, small_boxes: 0, slope: 25}
  commands:
    speed: [1.95, 3.05]
    speed_on: {rough: [1.95, 3.05]}
    flying_start: true

stages:
  hike: null
  run:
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
    style: {motions: {run: 16, stand: 1}}

benchmark:
  - {course: "flat:length=20", speed_m_s: 2.5}
  - {course: "slope:angle=0.15", speed_m_s: 2.5}
  - {course: "platform:height=0.2", speed_m_s: 2.0}
