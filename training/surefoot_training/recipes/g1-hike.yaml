# The default G1 policy: g1-base, carried on over harder ground and wider randomisation, and last on the full model.
extends: g1-base

policy:
  limits: {step_m: 0.45, drop_m: 0.45, gap_m: 0.7}

stages:
  see:
    learn: imitation
    iterations: 250
    envs: 512
    steps: 12
    teacher_drives: 15
    learning_rate: [2.5e-3, 1.0e-4]
  leap:
    learn: teacher
    iterations: 713
    envs: 1024
    epochs: 2
    minibatches: 6
    entropy: 0.004
    kl: 0.025
    task:
      terrain:
        mix:
          {rough: 2, rough_stand: 5, gaps: 32, stairs_down: 13, stairs_up: 16, platform_down: 4, platform_up: 14,
           large_boxes: 2, small_boxes: 10, slope: 2}
        difficulty: [0.1, 1.0]
        variants: 16
        demotion: 0.7
      commands: {any_speed: 0.25, pause: 0.18, wander: 0.05}
      randomisation: {friction: [0.45, 1.3], payload_kg: [-0.5, 3.5], action_delay_s: [0, 0.02], push_m_s: 0.35}
      rewards: {fall: -7.0, alive: 1.5, tracking_error: -1.5, joint_limits: -4.0, action_rate: -0.035,
        action_jerk: -0.015}
  steady:
    learn: teacher
    iterations: 710
    envs: 1024
    epochs: 2
    minibatches: 6
    entropy: 0.002
    noise: 0.3
    learning_rate: [7.0e-4, 7.0e-4]
    task:
      terrain: {demotion: 0.85}
      commands: {stretch_s: [1.2, 2.8], pause: 0.14, turn: 0.25}
      rewards: {toe_drop: -2.5, stumble: -3.0, edge: -1.5, slide: -0.6, hard_landing: -1.3}
  harden:
    learn: teacher
    iterations: 1057
    envs: 1536
    epochs: 2
    minibatches: 6
    entropy: 0.002
    learning_rate: [9.0e-4, 2.5e-4]
    task:
      terrain:
        mix: {rough_stand: 4, gaps: 29, stairs_up: 20, platform_down: 3, platform_up: 13, small_boxes: 12}
        variants: 24
      randomisation: {friction: [0.3, 1.25], gains: [0.83, 1.17], push_m_s: 0.7, push_every_s: 4, scan_shift_m: 0.025}
      rewards: {fall: -10.0}
  sway:
    learn: teacher
    iterations: 620
    envs: 1536
    epochs: 2
    minibatches: 6
    entropy: 0.0008
    noise: 0.22
    learning_rate: [6.0e-4, 1.0e-4]
    task:
      # A gait that is tuned to a welded waist chatters on one that gives.
      body: waist
      terrain:
        mix: {gaps: 22, stairs_up: 25, stairs_down: 18, platform_up: 12, small_boxes: 10}
        difficulty: [0.25, 1.0]
      randomisation: {friction: [0.33, 1.2], push_m_s: 0.65}
      rewards: {action_jerk: -0.025}
  follow:
    learn: imitation
    iterations: 620
    envs: 512
    steps: 12
    batch: 1536
    batches: 8
    buffer: 400000
    teacher_drives: 10
    learning_rate: [2.5e-3, 6.0e-4]
  practise:
    learn: imitation
    iterations: 330
    envs: 512
    steps: 12
    batch: 1536
    batches: 8
    buffer: 500000
    learning_rate: [1.0e-3, 3.5e-4]
    task:
      # What the camera cannot show takes the most data: boxes beside the feet, and stairs under them after a stop.
      terrain:
        mix: {rough: 4, gaps: 18, stairs_up: 20, stairs_down: 18, platform_up: 9, small_boxes: 22}
        demotion: 0.6
      commands: {pause: 0.2, any_speed: 0.3}
      randomisation: {push_m_s: 0.55}
  finish:
    learn: imitation
    iterations: 180
    envs: 512
    steps: 12
    batch: 1536
    batches: 8
    buffer: 400000
    learning_rate: [3.5e-4, 2.0e-5]
    task: {body: full}
  estimate:
    learn: estimator
    iterations: 60
    envs: 256
    steps: 16
    batches: 32
    learning_rate: [3.0e-3, 1.0e-4]

benchmark:
  - {course: "stairs_up:rise=0.23"}
  - {course: "stairs_down:rise=0.23"}
  - {course: "platform:height=0.45"}
  - {course: "gap:width=0.7,jitter=0.5"}
  - {course: trail}
