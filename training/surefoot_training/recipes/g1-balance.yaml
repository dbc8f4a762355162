# The supervisor's blind fallback. It learns to walk only so that it can be told to stop in mid-stride.
robot: g1

policy:
  driven: hip|knee|ankle
  held_gains:
    waist: [250, 6]
    shoulder|elbow: [50, 2]
    wrist: [20, 0.8]
  gait_clock: {period_s: 0.8, stops: at_once}
  symmetry: augment
  commands: {forward: [0, 1], lateral: [0, 0], yaw: [-1, 1]}
  observations:
    - {term: angular_velocity, scale: 0.7, history: 4}
    - {term: projected_gravity, select: [0, 1], scale: 4, history: 4}
    - {term: joint_position, scale: 2.5, history: 4}
    - {term: joint_velocity, scale: 0.25, history: 3}
    - {term: last_action, scale: 0.7, history: 2}
    - {term: command, scale: 2}
    - {term: gait_sin, scale: 1.5}
    - {term: gait_cos, scale: 1.5}
  layers: [192, 128, 64]
  critic_layers: [128, 64]

task:
  terrain:
    mix: {rough: 1}
    difficulty: [0, 0.5]
    levels: 4
    variants: 40
    walls: 0
  commands: {any_speed: 0.1, wander: 0.05, pause: 0.05, ramp: false}
  randomisation:
    {friction: [0.7, 1.2], payload_kg: [0, 2], gains: [0.95, 1.05], action_delay_s: [0, 0.01], push_m_s: 0.1}
  rewards:
    alive: 2.0
    fall: -3.0
    velocity: 2.0
    mean_velocity: 0.7
    turn_rate: 0.7
    waiting: -1.0
    swing: 1.0
    stance: 0.4
    low_swing: -12.0
    slide: -0.4
    stumble: -1.0
    hard_landing: -0.5
    foot_tilt: -0.3
    feet_close: -0.5
    collision: -1.0
    fidget: -0.5
    standing_pose: -0.1
    tilt: -4.0
    sway: -0.04
    crouch: -2.0
    hip_deviation: -1.0
    joint_limits: -2.0
    joint_velocity: -3.0e-4
    joint_acceleration: -1.5e-7
    torque: -1.0e-5
    action_rate: -0.02

stages:
  walk:
    learn: policy
    iterations: 200
    envs: 512
    epochs: 2
    minibatches: 6
    entropy: 0.003
  stop:
    learn: policy
    iterations: 400
    envs: 512
    epochs: 2
    minibatches: 6
    entropy: 0.002
    noise: 0.35
    learning_rate: [2.0e-3, 6.0e-4]
    task:
      terrain: {mix: {rough: 90, rough_stand: 10}}
      commands: {speed: [0.5, 1.0], stretch_s: [1.0, 2.4], pause: 0.9, turn: 0.05}
      randomisation:
        {friction: [0.35, 1.3], payload_kg: [-0.5, 3.5], gains: [0.83, 1.17], action_delay_s: [0, 0.02], push_m_s: 0.5}
      rewards: {fall: -8.0}
  finish:
    learn: policy
    iterations: 80
    envs: 512
    epochs: 2
    minibatches: 6
    entropy: 0.001
    learning_rate: [6.0e-4, 1.0e-4]
    task: {body: full}

benchmark:
  - {course: flat}
  - {course: flat, condition: field}
