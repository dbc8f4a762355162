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
  # On the stones the policy falls too soon to learn by PPO. A teacher that is told the ground learns them, and shows it.
  apprentice:
    learn: apprentice
    teacher: g1-hike
    iterations: 70
    envs: 512
    steps: 12
    batch: 1024
    batches: 24
    teacher_drives: 10
    learning_rate: [3.0e-3, 3.0e-4]
    task:
      terrain:
        mix:
          {rough: 1, rough_stand: 1, gaps: 6, stairs_down: 0, stairs_up: 0, platform_down: 0, platform_up: 0,
           large_boxes: 0, small_boxes: 0, slope: 0, stones: 12}
        difficulty: [0.1, 0.95]
        levels: 6
        variants: 25
      commands: {speed: [0.5, 0.75], any_speed: 0.1, pause: 0.05, wander: 0}
      randomisation: {friction: [0.6, 1.3], push_m_s: 0.25}
  step: &step
    learn: teacher
    iterations: 400
    envs: 768
    epochs: 2
    minibatches: 6
    entropy: 0
    noise: 0.24
    kl: 0.03
    learning_rate: [1.0e-3, 1.5e-4]
    task:
      terrain: {mix: {rough: 0, rough_stand: 0, gaps: 0}}
      rewards: {fall: -4.0, swing: 1.0, stance: 0.5, low_swing: -12.0, edge: -1.0, edge_penetration: 0}
  tread:
    <<: *step
    iterations: 170
    noise: 0.19
    learning_rate: [5.0e-4, 5.0e-5]
    task:
      terrain: {difficulty: [0.62, 0.97], levels: 1, variants: 150}
      randomisation: {friction: [0.5, 1.3], push_m_s: 0.35}
      rewards: {over_pit: -6.0, edge: -1.5}
  follow:
    learn: imitation
    teacher: g1-hike
    except_on: [stones]
    iterations: 330
    envs: 512
    steps: 12
    batch: 1536
    batches: 10
    buffer: 500000
    teacher_drives: 15
    learning_rate: [1.5e-3, 3.0e-5]
    task:
      terrain:
        mix:
          {rough: 1, rough_stand: 3, gaps: 9, stairs_down: 9, stairs_up: 10, platform_down: 1, platform_up: 4,
           small_boxes: 20, slope: 1, stones: 42}
        difficulty: [0.5, 0.97]
        variants: 110
      commands: {speed: [0.5, 0.8], any_speed: 0.15, pause: 0.1, wander: 0.02}
  reappraise:
    learn: critic
    iterations: 10
    epochs: 4
    minibatches: 10
    lam: 0.99
    noise: 0.12
    learning_rate: [2.0e-3, 1.0e-3]
    style: *style
    task:
      body: full
      terrain: {mix: {stones: 30, small_boxes: 24, stairs_down: 16, stairs_up: 14}}
      rewards: {swing: 0, stance: 0, low_swing: 0, edge: 0, edge_penetration: -4.0}
  refine:
    learn: policy
    keep_encoder: true
    iterations: 30
    epochs: 2
    minibatches: 4
    entropy: 0
    lam: 0.96
    learning_rate: [2.0e-4, 2.0e-5]
    style: *style

ablations:
  # g1-hike's encoder takes eight frames, so this one learns its own.
  no_history: {every_stage: {keep_encoder: false}}
