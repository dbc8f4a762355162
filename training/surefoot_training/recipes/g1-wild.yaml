# hiking-walk as a CPU can afford it: g1-hike is copied into the mixture of experts, which then learns the paper's task.
extends: hiking-walk

policy:
  # The copy needs g1-hike's gains, clock, inputs and camera. It can then also keep its depth encoder.
  driven_gains: {waist: [250, 6], shoulder|elbow: [50, 2], wrist: [20, 0.8]}
  gait_clock: {period_s: 0.8, stops: after_step}
  observations:
    - {term: angular_velocity, scale: 0.7, history: 6}
    - {term: projected_gravity, select: [0, 1], scale: 4, history: 6}
    - {term: joint_position, select: &legs [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11], scale: 2.5, history: 6}
    - {term: joint_velocity, select: *legs, scale: 0.25, history: 4}
    - {term: last_action, select: *legs, scale: 0.7, history: 4}
    - {term: command, scale: 2}
    - {term: gait_sin, scale: 1.5}
    - {term: gait_cos, scale: 1.5}
    - {term: projected_gravity, select: [0, 1], scale: 4, history: 8, stride: 6}
    - {term: joint_position, select: *legs, scale: 2.5, history: 8, stride: 6}
    - term: joint_position
      select: &upper [12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28]
      scale: 2.5
    - {term: joint_velocity, select: *upper, scale: 0.25}
    - {term: last_action, select: *upper, scale: 0.35}
  camera: {width: 40, crop: {top: 12, left: 10, right: 10}, range_m: [0.2, 2.7], stride: 6, render_every: 3}
  encoder: strided
  symmetry: phase
  activation: swish
  critic: privileged
  critic_layers: [256, 128]
  discriminator_layers: [256, 128]

task:
  terrain:
    mix:
      {rough: 3, rough_stand: 5, gaps: 16, stairs_down: 17, stairs_up: 19, platform_down: 3, platform_up: 8,
       large_boxes: 1, small_boxes: 18, slope: 2, stones: 8}
    # No curriculum: a robot has too few episodes to climb one.
    difficulty: [0.45, 1.0]
    levels: 1
    variants: 110
  commands: {any_speed: 0.25, stretch_s: [1.2, 2.8], pause: 0.16, turn: 0.25, wander: 0.05, episode_s: 16}
  randomisation: {push_m_s: 0.55, push_every_s: 4}
  # Beside the paper's: what it finds in billions of steps, and would lose in a few million.
  rewards: {waiting: -6.0, tracking_error: -2.0, over_pit: -4.0, stumble: -3.0, action_jerk: -0.02}

stages:
  hike: null
  copy:
    learn: imitation
    teacher: g1-hike
    keep_encoder: true
    iterations: 230
    envs: 512
    steps: 12
    batch: 2048
    batches: 12
    buffer: 500000
    teacher_drives: 20
    learning_rate: [3.0e-3, 5.0e-5]
  appraise:
    learn: critic
    iterations: 16
    envs: 1536
    epochs: 4
    minibatches: 12
    lam: 0.99
    noise: 0.17
    learning_rate: [3.0e-3, 1.0e-3]
    # At the paper's weight, the prior pays the robot for dawdling.
    style: &style {motions: {walk: 10, stairs: 6, stand: 1}, weight: 5.0, batch: 1024, batches: 4, learning_rate: 3.0e-4}
    task:
      body: driven  # every joint is, so only the step is longer
      terrain: {mix: {stones: 38, small_boxes: 32}}
      randomisation: {push_m_s: 0.45}
      rewards: {alive: 5.0, tracking_error: -3.5}
  refine: &refine
    learn: policy
    keep_encoder: true
    iterations: 80
    envs: 1536
    epochs: 2
    minibatches: 4
    entropy: 0
    lam: 0.96
    learning_rate: [4.0e-4, 3.5e-4]
    style: *style
  practise:
    <<: *refine
    iterations: 130
    learning_rate: [3.5e-4, 1.5e-4]
  polish:
    <<: *refine
    iterations: 60
    noise: 0.12
    learning_rate: [1.5e-4, 1.0e-5]
    task: {body: full}
  estimate:
    learn: estimator
    iterations: 50
    envs: 256
    steps: 16
    batches: 32
    learning_rate: [3.0e-3, 1.0e-4]

ablations:
  # g1-hike's encoder takes eight frames, so this one learns its own.
  no_history: {every_stage: {keep_encoder: false}}
