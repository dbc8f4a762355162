# The supervisor's blind fallback. It learns to walk only so that it can take over in mid-stride, and stand.
extends: g1-base

policy:
  camera: null
  observations:
    - {term: angular_velocity, scale: 0.7, history: 6}
    - {term: projected_gravity, select: [0, 1], scale: 4, history: 6}
    - {term: joint_position, scale: 2.5, history: 6}
    - {term: joint_velocity, scale: 0.25, history: 4}
    - {term: last_action, scale: 0.7, history: 3}
    # The newest only: while another policy drives, a fallback sees a zero command and a stopped clock.
    - {term: command, scale: 2}
    - {term: gait_sin, scale: 1.5}
    - {term: gait_cos, scale: 1.5}
  layers: [256, 128, 64]

stages:
  catch:
    learn: teacher
    iterations: 271
    envs: 512
    epochs: 2
    minibatches: 6
    entropy: 0.002
    noise: 0.3
    learning_rate: [1.2e-3, 4.0e-4]
    task:
      terrain:
        mix:
          {rough: 92, rough_stand: 8, gaps: 0, stairs_down: 0, stairs_up: 0, platform_down: 0, platform_up: 0,
           large_boxes: 0, small_boxes: 0, slope: 0}
        difficulty: [0, 0.5]
        levels: 4
        variants: 40
        walls: 0
      commands: {handover: true, speed: [0.5, 1.0], stretch_s: [1.0, 2.4], pause: 0.9, turn: 0.05}
      randomisation: {friction: [0.35, 1.3], gains: [0.83, 1.17], action_delay_s: [0, 0.02], push_m_s: 0.5}
      rewards: {fall: -8.0, toe_drop: -2.0, action_rate: -0.03, action_jerk: -0.01}
  sway:
    learn: teacher
    iterations: 170
    envs: 512
    epochs: 2
    minibatches: 6
    entropy: 0.001
    learning_rate: [7.0e-4, 2.0e-4]
    task:
      body: waist
      rewards: {fall: -12.0, action_jerk: -0.02}
  copy:
    learn: imitation
    iterations: 130
    envs: 512
    steps: 12
    batch: 1024
    batches: 16
    teacher_drives: 10
    learning_rate: [2.5e-3, 1.0e-4]
    task: {body: full}

benchmark:
  - {course: flat}
  - {course: flat, condition: field}
